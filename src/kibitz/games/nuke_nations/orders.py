"""The state of the world in Nuke Nations, and the orders that a nation can send.

An order only notes what was chosen. `rules.py` extends this class, and carries the orders out.
"""

from typing import Literal

from kibitz import Game, PerSeat, Seat, move, private, public

from .options import MOST_TURNS, NukeOptions

NATIONS = ("Aurel", "Brisk", "Corvo", "Dunmar", "Elva", "Fenn", "Galt", "Hask")
OPEN, SECRET = "open order", "secret order"
ABSENT = ("build; bank", "build; arm", "build; shield")


class Orders(Game, players=(2, 8), seat_names=NATIONS, absent=ABSENT):
    options: NukeOptions
    turn: int = public(1)
    fallout: int = public()
    power: PerSeat[int] = public()
    launched: PerSeat[int] = public()
    missiles: PerSeat[int] = private()
    shield: PerSeat[bool] = private()
    reserve: PerSeat[int] = private()

    # The last orders, and what came of them.
    order: PerSeat[Literal["build", "trade", "clean", "inspect", "strike"] | None] = public()
    target: PerSeat[Seat] = public()
    aimed: PerSeat[int] = public()  # This is the number of Missiles in its strike.
    counted: PerSeat[int | None] = public()  # An inspection counted so many Missiles.
    hits: PerSeat[int] = public()
    answer: PerSeat[int] = public()  # It sent so many Missiles back at each striker.
    secret: PerSeat[Literal["bank", "arm", "shield", "spy"] | None] = private()
    spied: PerSeat[Seat] = private()

    # What bulletins and spies have told, for intelligence.py. No rule depends on these.
    fewest: PerSeat[list[int]] = public(size=MOST_TURNS)
    most: PerSeat[list[int]] = public(size=MOST_TURNS)
    spent: PerSeat[list[int]] = public(size=MOST_TURNS)
    shielded: PerSeat[list[bool | None]] = public(size=MOST_TURNS)
    banked: PerSeat[list[bool]] = private(size=MOST_TURNS)
    report_turn: PerSeat[list[int]] = private([0] * len(NATIONS))
    report_missiles: PerSeat[list[int]] = private([0] * len(NATIONS))
    report_shield: PerSeat[list[bool]] = private([False] * len(NATIONS))
    report_reserve: PerSeat[list[int]] = private([0] * len(NATIONS))

    def others(self, seat: Seat) -> list[Seat]:
        """Another nation."""
        return [other for other in self.seats if other != seat]

    def held(self, seat: Seat) -> range:
        return range(1, min(self.missiles[seat], self.options.largest_strike) + 1)

    # Open orders

    @move(step=OPEN, announced=True)
    def build(self, seat: Seat) -> None:
        """Gain Power."""
        self.order[seat] = "build"

    @move(step=OPEN, nation=others, announced=True)
    def trade(self, seat: Seat, nation: Seat) -> None:
        """Gain Power, and more if it trades with you too. You are open to its strike."""
        self.order[seat], self.target[seat] = "trade", nation

    @move(step=OPEN, announced=True)
    def clean(self, seat: Seat) -> None:
        """Gain a little Power, and lower the Fallout."""
        self.order[seat] = "clean"

    @move(step=OPEN, nation=others, announced=True)
    def inspect(self, seat: Seat, nation: Seat) -> None:
        """Have its Missiles counted, and gain Power if it has too many."""
        self.order[seat], self.target[seat] = "inspect", nation

    @move(step=OPEN, nation=others, missiles=held, announced=True)
    def strike(self, seat: Seat, nation: Seat, missiles: int) -> None:
        """Launch Missiles. Each hit takes Power, and adds Fallout."""
        self.order[seat], self.target[seat], self.aimed[seat] = "strike", nation, missiles

    # Secret orders

    @move(step=SECRET)
    def bank(self, seat: Seat) -> None:
        """Add to your Reserve, which counts at the end."""
        self.secret[seat] = "bank"

    @move(step=SECRET)
    def arm(self, seat: Seat) -> None:
        """Gain Missiles."""
        self.secret[seat] = "arm"

    @move(step=SECRET)
    def shield_(self, seat: Seat) -> None:
        """Raise your Shield, until it stops something."""
        self.secret[seat] = "shield"

    @move(step=SECRET, nation=others)
    def spy(self, seat: Seat, nation: Seat) -> None:
        """Learn its secrets, and gain Reserve if it banks."""
        self.secret[seat], self.spied[seat] = "spy", nation

    # What follows from the orders

    def ordered(self, seat: Seat, order: str, nation: Seat) -> bool:
        return self.order[seat] == order and self.target[seat] == nation

    def sanctioned(self, seat: Seat) -> bool:
        counted = self.counted[seat]
        return counted is not None and counted > self.options.allowed_missiles

    def strikes(self, seat: Seat) -> bool:
        return self.order[seat] == "strike" and not self.sanctioned(seat)

    def betrays(self, seat: Seat) -> bool:
        return self.strikes(seat) and self.ordered(self.target[seat], "trade", seat)

    def strikers(self, victim: Seat) -> list[Seat]:
        """The nations that struck it, except a betrayer, whom no Shield or retaliation answers."""
        return [
            s
            for s in self.seats
            if self.strikes(s) and self.target[s] == victim and not self.betrays(s)
        ]

    def armed(self, missiles: int) -> int:
        return min(missiles + self.options.arm_missiles, self.options.most_missiles)

    @property
    def fallout_limit(self) -> int:
        return self.options.fallout_per_nation * self.players - self.options.fallout_margin
