"""Take turns to drop a disc down a column. Four in a row win, and a full rack is a draw."""

from kibitz import Game, IllegalMove, Seat, move, public

WIDTH, HEIGHT = 7, 6
LINES = [
    [(row + up * i) * WIDTH + column + across * i for i in range(4)]
    for row in range(HEIGHT)
    for column in range(WIDTH)
    for up, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
    if row + 3 * up < HEIGHT and 0 <= column + 3 * across < WIDTH
]
LINES_THROUGH = [[line for line in LINES if slot in line] for slot in range(WIDTH * HEIGHT)]


class ConnectFour(Game, players=2):
    """Make four in a row."""

    discs: list[Seat | None] = public([None] * (WIDTH * HEIGHT))
    heights: list[int] = public([0] * WIDTH)

    @move(column=range(WIDTH))
    def drop(self, seat: Seat, column: int) -> None:
        """Drop a disc down a column."""
        if self.heights[column] == HEIGHT:
            raise IllegalMove("that column is full")
        slot = self.heights[column] * WIDTH + column
        self.discs[slot] = seat
        self.heights[column] += 1
        if any(all(self.discs[i] == seat for i in line) for line in LINES_THROUGH[slot]):
            self.end("four in a row", winners=[seat])
        elif all(height == HEIGHT for height in self.heights):
            self.end("a full rack", winners=[])
        else:
            self.ask(self.left_of(seat))
