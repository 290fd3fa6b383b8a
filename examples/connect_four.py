"""Take turns to drop a disc into a column, where it falls as far as it can.

The first to have four discs in a line wins, whether across, up or on a slant. If the grid fills
first, the game is a draw.
"""

from kibitz import Cell, Cells, Direction, Game, Grid, On, Seat, move, public

BOARD = Grid(7, 6)


class ConnectFour(Game, players=2):
    """Drop discs into a grid, and be the first with four in a line."""

    discs: On[BOARD, Seat | None] = public()

    def landings(self, seat: Seat) -> Cells:
        """A disc must land on the bottom row, or on top of another."""
        return (BOARD.bottom | self.discs.occupied.step(Direction.NORTH)) & self.discs.empty

    @move(cell=landings, announced=True)
    def drop(self, seat: Seat, cell: Cell) -> None:
        """Drop a disc into a column."""
        self.discs[cell] = seat
        self.say(f"{seat} dropped a disc to {cell}.")
        if self.discs.where(seat).lines(4):
            self.end("four in a line", winners=[seat])
        elif not self.discs.empty:
            self.end("a full grid", winners=[])
        else:
            self.ask(self.left_of(seat))
