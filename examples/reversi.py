"""Place a disc so that a straight line of your rival's discs lies between it and one of yours.

Those discs become yours. If you have no such place, you pass. When neither player can place a
disc, the one with more discs wins.
"""

from kibitz import Cell, Cells, Game, Grid, On, Seat, listed, move, public

BOARD = Grid(8, 8, diagonals=True)


class Reversi(Game, players=2):
    """Trap your rival's discs between your own, and turn them over."""

    discs: On[BOARD, Seat | None] = public({"d5 e4": 0, "d4 e5": 1})

    def traps(self, seat: Seat) -> Cells:
        """A disc must trap a line of your rival's discs."""
        mine, theirs = self.discs.where(seat), self.discs.where(self.left_of(seat))
        beyond = Cells()
        for direction in BOARD.directions:
            beyond |= mine.ray(direction, through=theirs).step(direction)
        return beyond & self.discs.empty

    @move(cell=traps, announced=True)
    def place(self, seat: Seat, cell: Cell) -> None:
        """Place a disc, and turn over all that it traps."""
        mine, theirs = self.discs.where(seat), self.discs.where(self.left_of(seat))
        trapped = Cells()
        for direction in BOARD.directions:
            line = cell.ray(direction, through=theirs)
            if line.step(direction) & mine:
                trapped |= line
        self.discs[trapped | cell] = seat
        self.say(f"{seat} placed a disc on {cell}, and turned {listed(trapped)}.")
        rival = self.left_of(seat)
        if self.traps(rival):
            self.ask(rival, self.place)
        elif self.traps(seat):
            self.ask(rival, self.pass_)
        else:
            self.end("neither player could move")

    @move(announced=True)
    def pass_(self, seat: Seat) -> None:
        """You have nowhere to place a disc."""
        self.say(f"{seat} passed.")
        self.ask(self.left_of(seat), self.place)

    def start(self) -> None:
        self.ask(0, self.place)

    def score(self, seat: Seat) -> int:
        return len(self.discs.where(seat))
