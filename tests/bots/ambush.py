"""Ambush: nested secrets, cards in play, choices in turn and together, and reactions."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from kibitz import (
    Card,
    Cards,
    Game,
    IllegalMove,
    InPlay,
    PerSeat,
    Pile,
    Seat,
    hidden,
    move,
    private,
    public,
)

TROOPS = Cards({Card(name, power=power): 1 for power, name in enumerate(["Imp", "Orc", "Ogre"], 1)})
Good = Literal["salt", "wine", "fur"]
GOODS = ["salt", "wine", "fur"]


class Spot(NamedTuple):
    x: int
    y: int


SPOTS = [Spot(x, y) for x in range(2) for y in range(2)]


@dataclass
class Troop:
    card: Card
    owner: Seat
    wounds: int = 0


@dataclass
class Guard:
    card: Card
    drills: int = 0


class Ambush(Game, players=3, cards=TROOPS + TROOPS):
    """Raid the camps, and hope that nobody is lying in wait."""

    troops: list[Troop] = public()
    guards: PerSeat[InPlay[Guard]] = public()
    reserve: Pile = hidden()
    camps: dict[Spot, Seat] = public()
    goods: PerSeat[Counter[Good]] = private()
    traps: PerSeat[dict[Spot, list[int]]] = private()
    buried: dict[Good, list[int]] = hidden({"salt": [1]})
    motto: str = public("")
    points: PerSeat[int] = public()
    turn: int = public()

    def setup(self):
        self.reserve.fill(TROOPS + TROOPS)
        self.reserve.shuffle()
        for guards in self.guards:
            self.reserve.deal(guards, 2)
        self.buried["salt"].append(self.roll_die())
        for seat in self.seats:
            self.goods[seat][GOODS[self.roll_die(3) - 1]] += 1

    def guess(self, seat: Seat):
        self.buried["salt"].append(self.roll_die())
        for rival in self.rivals(seat):
            self.goods[rival][GOODS[self.roll_die(3) - 1]] += 1

    def start(self):
        self.ask(self.seats[0], self.drill, self.camp, self.trade, self.raid)

    @move(guard=guards)
    def drill(self, seat: Seat, guard: Guard):
        """Drill one of your guards."""
        guard.drills += 1
        self.points[seat] += guard.drills == guard.card.power
        self.next_turn(seat)

    @move(spot=SPOTS)
    async def camp(self, seat: Seat, spot: Spot):
        """Pitch a camp, and raise a troop."""
        self.camps[spot] = seat
        self.traps[seat].setdefault(spot, []).append(self.turn)
        card = await self.choose(seat, TROOPS, "Raise a troop.")
        self.troops.append(Troop(card, seat))
        self.say(f"{seat} raised {card}.")
        self.next_turn(seat)

    @move
    async def trade(self, seat: Seat):
        """Everyone takes a good in secret."""
        wishes = await self.choose(self.seats, GOODS, "Take a good.")
        for one, good in wishes.items():
            self.goods[one][good] += 1
        spot = await self.choose(seat, SPOTS, "Name a market.")
        self.points[seat] += spot in self.camps
        self.motto = "peace"
        self.next_turn(seat)

    @move
    async def raid(self, seat: Seat):
        """Wound a troop, unless someone foils it."""
        bold = await self.may(seat, "Charge?")
        target = await self.choose(seat, self.troops, "Wound a troop.", optional=True)
        if not await self.react(self.rivals(seat), self.foil) and target:
            target.wounds += 1 + bold
            self.points[seat] += target.card.power
            self.say(f"{seat} wounded {target.card}.")
        self.next_turn(seat)

    @move(good=GOODS, announced=True)
    def foil(self, seat: Seat, good: Good):
        """Spend a good."""
        if not self.goods[seat][good]:
            raise IllegalMove("you have none")
        self.goods[seat][good] -= 1

    def next_turn(self, seat):
        self.turn += 1
        if self.turn == 12:
            return self.end("nightfall")
        return self.ask(self.left_of(seat), self.drill, self.camp, self.trade, self.raid)

    def score(self, seat: Seat):
        return self.points[seat]
