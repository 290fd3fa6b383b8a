"""The rules of Nuke Nations, in the order of rulebook.md."""

from typing import Literal

from kibitz import Game, PerSeat, Seat, move, private, public

from .bulletin import dispatch, secrets, standings
from .intelligence import file_bulletin, file_report, imagine
from .options import MOST_TURNS, NukeOptions

NATIONS = ("Aurel", "Brisk", "Corvo", "Dunmar", "Elva", "Fenn", "Galt", "Hask")
OPEN, SECRET = "open order", "secret order"
ABSENT = ("build; bank", "build; arm", "build; shield")


class NukeNations(Game, players=(2, 8), seat_names=NATIONS, absent=ABSENT):
    """Trade, spy and strike by sealed orders. If the Fallout grows too great, nobody wins."""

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
    aimed: PerSeat[int] = public()  # Missiles in its strike
    counted: PerSeat[int | None] = public()  # by an inspection
    hits: PerSeat[int] = public()
    answer: PerSeat[int] = public()  # Missiles that it sent back at each striker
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

    def setup(self) -> None:
        self.power = [self.options.starting_power] * self.players

    def start(self) -> None:
        self.ask_sealed(
            self.seats, then=self.resolve, prompt=f"Turn {self.turn}: send the UN your orders."
        )

    def others(self, seat: Seat) -> list[Seat]:
        """Another nation."""
        return [other for other in self.seats if other != seat]

    def held(self, seat: Seat) -> range:
        return range(1, min(self.missiles[seat], self.options.largest_strike) + 1)

    # Open orders

    @move(step=OPEN)
    def build(self, seat: Seat) -> None:
        """Gain Power."""
        self.order[seat] = "build"

    @move(step=OPEN, nation=others)
    def trade(self, seat: Seat, nation: Seat) -> None:
        """Gain Power, and more if it trades with you too. You are open to its strike."""
        self.order[seat], self.target[seat] = "trade", nation

    @move(step=OPEN)
    def clean(self, seat: Seat) -> None:
        """Gain a little Power, and lower the Fallout."""
        self.order[seat] = "clean"

    @move(step=OPEN, nation=others)
    def inspect(self, seat: Seat, nation: Seat) -> None:
        """Have its Missiles counted, and gain Power if it has too many."""
        self.order[seat], self.target[seat] = "inspect", nation

    @move(step=OPEN, nation=others, missiles=held)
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

    # Resolution

    def resolve(self) -> None:
        self.count_missiles()
        self.launch_strikes()
        self.retaliate()
        self.settle_accounts()
        self.carry_out_secret_orders()
        self.publish_bulletin()
        if self.fallout >= self.fallout_limit:
            self.finish("the Fallout reached its limit", [])
        elif self.turn == self.options.turns:
            best = max(self.standing(seat) for seat in self.seats)
            self.finish("the world survived", [s for s in self.seats if self.standing(s) == best])
        else:
            self.turn += 1
            self.start()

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
        """Those whom its Shield and its retaliation answer: all but a betrayer."""
        return [
            s
            for s in self.seats
            if self.strikes(s) and self.target[s] == victim and not self.betrays(s)
        ]

    def count_missiles(self) -> None:
        for seat in self.seats:
            inspected = any(self.ordered(other, "inspect", seat) for other in self.seats)
            self.counted[seat] = self.missiles[seat] if inspected else None
            if self.sanctioned(seat):
                self.missiles[seat] = self.options.allowed_missiles

    def launch_strikes(self) -> None:
        for seat in self.seats:
            fired = self.aimed[seat] if self.strikes(seat) else 0
            self.missiles[seat] -= fired
            self.launched[seat] += fired
            shielded = self.shield[self.target[seat]] and not self.betrays(seat)
            self.hits[seat] = max(fired - self.options.shield_stops, 0) if shielded else fired
        for seat in self.seats:
            if self.strikers(seat):
                self.shield[seat] = False

    def retaliate(self) -> None:
        for seat in self.seats:
            strikers = len(self.strikers(seat))
            share = self.missiles[seat] // strikers if strikers else 0
            self.answer[seat] = min(share, self.options.largest_retaliation)
            self.missiles[seat] -= self.answer[seat] * strikers

    def settle_accounts(self) -> None:
        options = self.options
        changes = [
            self.income(seat) - options.sanction_power * self.sanctioned(seat)
            for seat in self.seats
        ]
        fallout = self.fallout - options.clean_fallout * self.order.count("clean")
        for seat in self.seats:
            if self.strikes(seat):
                victim, hits = self.target[seat], self.hits[seat]
                returned = 0 if self.betrays(seat) else self.answer[victim]
                changes[seat] += options.hit_power * hits - options.hit_damage * returned
                changes[victim] += options.hit_power * returned - options.hit_damage * hits
                fallout += options.hit_fallout * (hits + returned)
        self.power = [max(self.power[seat] + changes[seat], 0) for seat in self.seats]
        self.fallout = max(fallout, 0)

    def income(self, seat: Seat) -> int:
        order, nation, options = self.order[seat], self.target[seat], self.options
        if order == "trade":
            returned = self.ordered(nation, "trade", seat)
            return options.mutual_trade_power if returned else options.trade_power
        if order == "inspect":
            return options.inspect_power if self.sanctioned(nation) else 0
        if order == "build":
            return options.build_power
        return options.clean_power if order == "clean" else 0

    def armed(self, missiles: int) -> int:
        return min(missiles + self.options.arm_missiles, self.options.most_missiles)

    def carry_out_secret_orders(self) -> None:
        for seat, secret in zip(self.seats, self.secret, strict=True):
            if secret == "bank":
                self.reserve[seat] += self.options.bank_reserve
            elif secret == "arm":
                self.missiles[seat] = self.armed(self.missiles[seat])
            elif secret == "shield":
                self.shield[seat] = True
            elif self.secret[self.spied[seat]] == "bank":
                self.reserve[seat] += self.options.spy_reserve
        for seat, nation in zip(self.seats, self.spied, strict=True):
            if self.secret[seat] == "spy":
                self.tell(seat, f"Your spy reported: {secrets(self, nation)}")
                file_report(self, seat, nation)

    def publish_bulletin(self) -> None:
        self.say(f"UN bulletin, turn {self.turn}.")
        for seat in self.seats:
            self.say(dispatch(self, seat))
            file_bulletin(self, seat)
        self.say(standings(self))

    @property
    def fallout_limit(self) -> int:
        return self.options.fallout_per_nation * self.players - self.options.fallout_margin

    def standing(self, seat: Seat) -> tuple[int, int]:
        return self.score(seat), -self.launched[seat]

    def finish(self, reason: str, winners: list[Seat]) -> None:
        for seat in self.seats:
            self.say(secrets(self, seat))
        self.end(reason, winners=winners, reveal=True)

    def score(self, seat: Seat) -> int:
        return self.power[seat] + self.reserve[seat]

    def estimate(self, seat: Seat) -> int:
        """Arms count while there are turns left. Firing counts against, as the Fallout grows."""
        left = self.options.turns - len(self.spent[seat])
        arsenal = min(self.missiles[seat], 3) + self.shield[seat]
        blame = sum(self.spent[seat]) * min(left, 1) * 12 * self.fallout // self.fallout_limit
        return 4 * self.score(seat) + arsenal * min(4 * left, 7) - blame

    def guess(self, seat: Seat) -> None:
        imagine(self, seat)
