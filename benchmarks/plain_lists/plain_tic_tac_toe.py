"""Take turns to mark a square. Three marks in a row win, and a full board is a draw."""

from kibitz import Game, IllegalMove, Seat, move, public

ROWS = [(0, 1, 2), (3, 4, 5), (6, 7, 8)]
COLUMNS = [(0, 3, 6), (1, 4, 7), (2, 5, 8)]
LINES = [*ROWS, *COLUMNS, (0, 4, 8), (2, 4, 6)]


class TicTacToe(Game, players=2):
    """Make three in a row."""

    squares: list[Seat | None] = public([None] * 9)

    @move(square=range(9))
    def mark(self, seat: Seat, square: int) -> None:
        """Mark an empty square."""
        if self.squares[square] is not None:
            raise IllegalMove("that square is taken")
        self.squares[square] = seat
        if any(all(self.squares[i] == seat for i in line) for line in LINES):
            self.end("three in a row", winners=[seat])
        elif None not in self.squares:
            self.end("a full board", winners=[])
        else:
            self.ask(self.left_of(seat))
