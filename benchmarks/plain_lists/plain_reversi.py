"""Place a disc so that it traps a line of the other player's discs, and turn them over.

A player who can't place a disc passes. When neither can, the one with more discs wins.
"""

from kibitz import Game, Seat, move, public

SIZE = 8
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


def ray(square: int, dr: int, dc: int) -> list[int]:
    row, column = divmod(square, SIZE)
    steps = [(row + dr * i, column + dc * i) for i in range(1, SIZE)]
    return [r * SIZE + c for r, c in steps if 0 <= r < SIZE and 0 <= c < SIZE]


RAYS = [[ray(square, dr, dc) for dr, dc in DIRECTIONS] for square in range(SIZE * SIZE)]


class Reversi(Game, players=2):
    """Finish with more discs."""

    discs: list[Seat | None] = public([None] * (SIZE * SIZE))

    def setup(self) -> None:
        self.discs[28] = self.discs[35] = self.seats[0]
        self.discs[27] = self.discs[36] = self.seats[1]

    def trapped(self, seat: Seat, line: list[int]) -> list[int]:
        found: list[int] = []
        for square in line:
            if self.discs[square] is None:
                break
            if self.discs[square] == seat:
                return found
            found.append(square)
        return []

    def can_place(self, seat: Seat, square: int) -> bool:
        return self.discs[square] is None and any(self.trapped(seat, one) for one in RAYS[square])

    def openings(self, seat: Seat) -> list[int]:
        """A disc must trap at least one of the other player's."""
        return [square for square in range(SIZE * SIZE) if self.can_place(seat, square)]

    @move(square=openings)
    def place(self, seat: Seat, square: int) -> None:
        """Place a disc, and turn over those that it traps."""
        for line in RAYS[square]:
            for other in self.trapped(seat, line):
                self.discs[other] = seat
        self.discs[square] = seat
        self.go_on(seat)

    @move(last_resort=True)
    def pass_(self, seat: Seat) -> None:
        """Pass, when you can't place a disc."""
        self.go_on(seat)

    def go_on(self, seat: Seat) -> None:
        if any(self.can_place(one, at) for one in self.seats for at in range(SIZE * SIZE)):
            self.ask(self.left_of(seat))
        else:
            self.end("no disc could be placed")

    def score(self, seat: Seat) -> int:
        return self.discs.count(seat)
