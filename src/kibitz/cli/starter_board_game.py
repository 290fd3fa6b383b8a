"""On your turn, place a stone on an empty square, or step one of yours onto a rival's next to it.

The stone that you step on is captured. After eight turns each, the largest group of joined stones
wins.
"""

# The text above is the rulebook. After each change, run `kibitz check` on this file.
# mypy: disable-error-code="valid-type"

from kibitz import Cell, Cells, Game, Grid, On, Seat, move, public

BOARD = Grid(6, 6, holes="c3 d4")  # A board may also be a HexGrid, a Route or a Map.
TURNS = 8


class Starter(Game, players=(2, 4)):
    """Build the largest group of stones."""

    # All that changes in play is a field, and the table is drawn from them.
    stones: On[BOARD, Seat | None] = public()  # for each cell, whose stone is there, or None
    round: int = public(1)

    # A method like these gives the choices for a part of a move. Its docstring explains a refusal.
    def empty(self, seat: Seat) -> Cells:
        """That square is taken."""
        return self.stones.empty

    def mine(self, seat: Seat) -> Cells:
        """You have no stone there."""
        return self.stones.where(seat)

    def rivals_beside(self, seat: Seat, source: Cell) -> Cells:
        """You can capture only a rival's stone that is next to yours."""
        return (source.neighbours & self.stones.occupied) - self.mine(seat)

    # A move takes the seat that makes it, and then its parts. This one is typed `place b2`.
    @move(cell=empty, announced=True)
    def place(self, seat: Seat, cell: Cell) -> None:
        """Place a stone."""
        self.stones[cell] = seat
        self.say(f"{seat} placed a stone on {cell}.")
        self.next_turn(seat)

    @move(source=mine, target=rivals_beside, announced=True)
    def capture(self, seat: Seat, source: Cell, target: Cell) -> None:
        """Step onto a rival's stone, and remove it."""
        self.say(f"{seat} captured {self.stones[target]}'s stone on {target}.")
        self.stones.move(source, target)
        self.next_turn(seat)

    # Every move finishes by asking for the next one, or by ending the game.
    def next_turn(self, seat: Seat) -> None:
        if seat != self.seats[-1]:
            self.ask(self.left_of(seat))
        elif self.round < TURNS:
            self.round += 1
            self.ask(self.seats[0])
        else:
            self.end("the last round")

    def score(self, seat: Seat) -> int:
        return max((len(group) for group in self.mine(seat).groups()), default=0)
