"""Take turns to place a stone. The first player joins top to bottom, and the second the sides."""

from kibitz import Game, Seat, move, public

SIZE = 11
STEPS = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]
NEIGHBOURS = [
    [
        (row + dr) * SIZE + column + dc
        for dr, dc in STEPS
        if 0 <= row + dr < SIZE and 0 <= column + dc < SIZE
    ]
    for row in range(SIZE)
    for column in range(SIZE)
]


class Hex(Game, players=2):
    """Join your two edges of the board."""

    stones: list[Seat | None] = public([None] * (SIZE * SIZE), size=SIZE * SIZE)

    def empty(self, seat: Seat) -> list[int]:
        """That cell is taken."""
        return [cell for cell, owner in enumerate(self.stones) if owner is None]

    def group(self, start: int) -> set[int]:
        seen, frontier = {start}, [start]
        while frontier:
            for other in NEIGHBOURS[frontier.pop()]:
                if other not in seen and self.stones[other] == self.stones[start]:
                    seen.add(other)
                    frontier.append(other)
        return seen

    @move(cell=empty)
    def place(self, seat: Seat, cell: int) -> None:
        """Place a stone on an empty cell."""
        self.stones[cell] = seat
        lines = [one // SIZE if seat == 0 else one % SIZE for one in self.group(cell)]
        if 0 in lines and SIZE - 1 in lines:
            self.end("a chain from edge to edge", winners=[seat])
        else:
            self.ask(self.left_of(seat))
