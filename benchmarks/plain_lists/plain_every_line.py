"""Connect Four, written so that all 69 lines are tested after each move."""

from kibitz import Game, Seat, move, public

WIDTH, HEIGHT = 7, 6
LINES = [
    [(row + up * i, column + across * i) for i in range(4)]
    for row in range(HEIGHT)
    for column in range(WIDTH)
    for up, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
    if row + 3 * up < HEIGHT and 0 <= column + 3 * across < WIDTH
]


class EveryLine(Game, players=2):
    """Make four in a row."""

    rack: list[list[Seat | None]] = public([[None] * WIDTH for _ in range(HEIGHT)])

    def open_columns(self, seat: Seat) -> list[int]:
        """That column is full."""
        return [column for column in range(WIDTH) if self.rack[-1][column] is None]

    @move(column=open_columns)
    def drop(self, seat: Seat, column: int) -> None:
        """Drop a disc down a column."""
        row = 0
        while self.rack[row][column] is not None:
            row += 1
        self.rack[row][column] = seat
        if any(all(self.rack[r][c] == seat for r, c in line) for line in LINES):
            self.end("four in a row", winners=[seat])
        elif not self.open_columns(seat):
            self.end("a full rack", winners=[])
        else:
            self.ask(self.left_of(seat))
