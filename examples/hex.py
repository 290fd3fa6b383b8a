"""Take turns to place a stone on any empty hex.

The first player tries to join the top edge to the bottom with a chain of stones, and the second
the left edge to the right. One of them must succeed. There is no swap rule.
"""

from kibitz import Cell, Cells, Game, HexGrid, On, Seat, move, public

BOARD = HexGrid(11, 11, outline="rhombus")
EDGES = [(BOARD.top, BOARD.bottom), (BOARD.left, BOARD.right)]


class Hex(Game, players=2, seat_names=["Top to bottom", "Left to right"]):
    """Join your two edges of the board with a chain of stones."""

    stones: On[BOARD, Seat | None] = public()

    def empty(self, seat: Seat) -> Cells:
        """That hex is taken."""
        return self.stones.empty

    @move(cell=empty, announced=True)
    def place(self, seat: Seat, cell: Cell) -> None:
        """Place a stone."""
        self.stones[cell] = seat
        self.say(f"{seat} placed a stone on {cell}.")
        chain = self.stones.where(seat).group(cell)
        one, other = EDGES[seat]
        if chain & one and chain & other:
            self.end("a chain from edge to edge", winners=[seat])
        else:
            self.ask(self.left_of(seat))
