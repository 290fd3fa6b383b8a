"""Each player has two rows of pawns. A pawn steps one square forward, straight or on a slant.

It may step on a slant onto a rival's pawn, which is captured. Reach the far row, or capture every
pawn, and you win.
"""

from kibitz import Cell, Cells, Direction, Game, Grid, On, Seat, move, public

BOARD = Grid(8, 8)
HOMES = [BOARD.rows[6] | BOARD.rows[7], BOARD.rows[0] | BOARD.rows[1]]
GOALS = [BOARD.bottom, BOARD.top]
FORWARD = [Direction.SOUTH, Direction.NORTH]


class Breakthrough(Game, players=2):
    """Race a pawn through your rival's lines to the far row."""

    pawns: On[BOARD, Seat | None] = public({HOMES[0]: 0, HOMES[1]: 1})

    def mine(self, seat: Seat) -> Cells:
        """You have no pawn there."""
        return self.pawns.where(seat)

    def steps(self, seat: Seat, source: Cell) -> Cells:
        """A pawn can step one square forward, and can capture only on a slant."""
        ahead = Cells(source).step(FORWARD[seat])
        slants = ahead.step(Direction.EAST) | ahead.step(Direction.WEST)
        return (ahead & self.pawns.empty) | (slants - self.mine(seat))

    @move(source=mine, target=steps, announced=True)
    def step(self, seat: Seat, source: Cell, target: Cell) -> None:
        """Step a pawn forward."""
        rival = self.left_of(seat)
        how = "captured on" if self.pawns[target] == rival else "stepped to"
        self.say(f"{seat} {how} {target}, from {source}.")
        self.pawns.move(source, target)
        if target in GOALS[seat]:
            self.end("a breakthrough", winners=[seat])
        elif not self.mine(rival):
            self.end("the last pawn was captured", winners=[seat])
        else:
            self.ask(rival)
