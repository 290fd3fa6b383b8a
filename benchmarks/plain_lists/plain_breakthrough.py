"""Move a pawn one row forward, straight or diagonally. It captures only diagonally.

You win by reaching the far row, or by capturing all of the other player's pawns.
"""

from kibitz import Game, Seat, move, public

SIZE = 8
FORWARD = [1, -1]
FAR_ROW = [SIZE - 1, 0]


class Breakthrough(Game, players=2):
    """Get one pawn to the far side."""

    pawns: list[Seat | None] = public([None] * (SIZE * SIZE))

    def setup(self) -> None:
        for square in range(2 * SIZE):
            self.pawns[square] = self.seats[0]
            self.pawns[-1 - square] = self.seats[1]

    def mine(self, seat: Seat) -> list[int]:
        """You have no pawn there."""
        return [square for square, owner in enumerate(self.pawns) if owner == seat]

    def steps(self, seat: Seat, pawn: int) -> list[int]:
        """A pawn moves one row forward, and captures only diagonally."""
        row, column = divmod(pawn, SIZE)
        found = []
        for sideways in (-1, 0, 1):
            if 0 <= column + sideways < SIZE:
                to = (row + FORWARD[seat]) * SIZE + column + sideways
                if self.pawns[to] is None or (sideways and self.pawns[to] != seat):
                    found.append(to)
        return found

    @move(pawn=mine, to=steps)
    def step(self, seat: Seat, pawn: int, to: int) -> None:
        """Move a pawn forward."""
        self.pawns[pawn], self.pawns[to] = None, seat
        other = self.left_of(seat)
        if to // SIZE == FAR_ROW[seat]:
            self.end("a breakthrough", winners=[seat])
        elif other not in self.pawns:
            self.end("the last capture", winners=[seat])
        else:
            self.ask(other)
