"""The rules of Nuke Nations: what the UN does with the orders, in the order of rulebook.md."""

from kibitz import Seat

from .bulletin import dispatch, secrets, standings
from .intelligence import file_bulletin, file_report, imagine
from .orders import Orders

GOAL = "End with the most Power plus Reserve. If Fallout fills up, all lose."
HOW_TO_PLAY = (
    "Each turn, every nation seals two orders: an open one that is published afterwards, and a "
    "secret one that never is. Nothing is sent until you have confirmed both.",
    "Build, Trade and Clean gain Power. Bank adds to your secret Reserve, which counts at the end.",
    "Arm gives you Missiles, and Strike uses them to take Power from another nation. It fires back "
    "with any that it has, and a Shield stops some of yours.",
    "Inspect punishes a nation that holds too many Missiles. Spy shows you its secrets.",
    "Every hit adds Fallout. If that reaches its limit, nobody wins. Talk all you like, since no "
    "promise binds you.",
)


class NukeNations(Orders, goal=GOAL, how_to_play=HOW_TO_PLAY):
    """Trade, spy and strike by sealed orders. If the Fallout grows too great, nobody wins."""

    def setup(self) -> None:
        self.power = [self.options.starting_power] * self.players

    def start(self) -> None:
        self.ask_sealed(
            self.seats, then=self.resolve, prompt=f"Turn {self.turn}: send the UN your orders."
        )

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
                self.tell(seat, f"Your spy reported: {self.secrets_of(nation)}")
                file_report(self, seat, nation)

    def secrets_of(self, seat: Seat) -> str:
        return secrets(seat, self.missiles[seat], self.shield[seat], self.reserve[seat])

    def publish_bulletin(self) -> None:
        self.say(f"UN bulletin, turn {self.turn}.")
        for seat in self.seats:
            self.say(dispatch(self, seat))
            file_bulletin(self, seat)
        self.say(standings(self))

    def standing(self, seat: Seat) -> tuple[int, int]:
        return self.score(seat), -self.launched[seat]

    def finish(self, reason: str, winners: list[Seat]) -> None:
        for seat in self.seats:
            self.say(self.secrets_of(seat))
        self.end(reason, winners=winners, reveal=True)

    def score(self, seat: Seat) -> int:
        return self.power[seat] + self.reserve[seat]

    def guess(self, seat: Seat) -> None:
        imagine(self, seat)
