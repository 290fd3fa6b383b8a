"""Each day, choose a pace and a watch in secret. Then each merchant trades once."""

from enum import Enum
from typing import Literal

from route import STOPS

from kibitz import (
    STANDARD_DECK,
    Card,
    Cards,
    Game,
    Hand,
    IllegalMove,
    KibitzError,
    Options,
    PerSeat,
    Pile,
    Seat,
    Suit,
    hidden,
    listed,
    move,
    option,
    private,
    public,
    read_cards,
)
from kibitz.scene import (
    Arrow,
    Chips,
    Counter,
    Dice,
    Panel,
    Paper,
    Ring,
    Row,
    Scene,
    Space,
    Stack,
    Track,
    World,
)


class Kind(Enum):
    STAPLE = 1
    LUXURY = 2


LAMP = Card("Old Lamp", kind=Kind.LUXURY, rank=7, fragile=False, colour="#c8553d")
GOODS = read_cards("goods.csv", kind=Kind, rank=int, fragile=bool) + Cards({LAMP: 2})
FRAGILE, STAPLES = GOODS.where(fragile=True), GOODS.where(kind=Kind.STAPLE)
OMENS = STANDARD_DECK.where(rank=1) | STANDARD_DECK.where(rank=2)


class Customs(Options):
    days: int = option(4, "How long the journey is.", between=(1, 6))
    head_start: int = option(0, "Coins for the first seat.", between=(0, 500))
    storms: bool = option(True, "Whether a spade breaks glass.")
    wind: Literal["east", "west"] = option("east", "Which way the packs go round.")

    def check(self) -> None:
        if self.days == 1 and self.wind == "west":
            raise KibitzError("A west wind needs two days.")


class Caravan(
    Game,
    players=(2, 4),
    typical=3,
    cards=GOODS + OMENS,
    title="The Salt Caravan",
    seat_names=["Amber", "Basalt", "Cedar", "Dune"],
    absent="walk 1; sleep",
):
    """Sell well, and keep your glass whole."""

    options: Customs
    stock: Pile = hidden()
    omens: Pile
    omen: Pile = public()
    packs: PerSeat[Hand] = private()
    stalls: list[Pile] = public(size=2)
    coins: PerSeat[int] = public(3)
    buried: PerSeat[int] = private(between=(0, 50))
    digs: PerSeat[int] = public()
    at: PerSeat[int] = public(between=(0, len(STOPS) - 1))
    watching: PerSeat[bool] = public()
    gave_to: PerSeat[Seat | None] = public()
    last_sold: Card | None = public()
    dice: list[int] = public([1, 1], between=(1, 6))
    queue: list[Seat] = public(size=4)
    weather: Literal["fair", "storm"] = public("fair")
    day: int = public(1)

    def setup(self) -> None:
        self.stock.fill(GOODS)
        self.stock.shuffle()
        self.omens.fill(OMENS)
        self.omens.shuffle()
        for pack in self.packs:
            self.stock.deal(pack, 4)
        self.coins[0] += self.options.head_start

    def start(self) -> None:
        self.ask_sealed(
            self.seats, self.walk, self.sleep, self.watch, then=self.camp, prompt="Set out."
        )

    @move(step="pace", stops=range(1, 3))
    def walk(self, seat: Seat, stops: int) -> None:
        """Go on by so many stops."""
        self.at[seat] = (self.at[seat] + stops) % len(STOPS)
        self.say(f"{seat} reached the {STOPS[self.at[seat]].name}.")

    @move(step="night")
    def sleep(self, seat: Seat) -> None:
        self.watching[seat] = False

    @move(step="night")
    def watch(self, seat: Seat) -> None:
        """Pay a coin to keep your glass safe."""
        if self.coins[seat] < 1:
            raise IllegalMove("a watch costs a coin")
        self.coins[seat] -= 1
        self.watching[seat] = True

    def camp(self) -> None:
        self.omens.deal(self.omen, face_up=True)
        stormy = self.options.storms and self.omen.top.suit == Suit.SPADES
        self.weather = "storm" if stormy else "fair"
        self.dice = [self.roll_die(), self.roll_die(6)]
        self.say(f"The omen was {self.omen[-1]}, and the dice {listed(self.dice)}.")
        for seat in self.seats:
            if stormy and not self.watching[seat]:
                self.packs[seat].move(self.packs[seat] & FRAGILE, self.stalls[0])
                self.packs[seat].show_none_of(FRAGILE)
        self.linger()
        self.queue = self.clockwise(self.shuffled(self.seats)[0])
        self.next_trader()

    def next_trader(self) -> None:
        if self.queue:
            self.ask(self.queue.pop(0), self.sell, self.give, self.bury, self.peek, self.pass_)
        elif self.day == self.options.days:
            self.end("the last day", reveal=True)
        else:
            self.day += 1
            self.pass_around(self.packs, 1 if self.options.wind == "east" else -1)
            self.stalls[1].move_all(self.stock)
            self.stock.shuffle()
            for pack in self.packs:
                self.stock.deal(pack, min(1, len(self.stock)))
            self.start()

    def pairs(self, seat: Seat) -> list[Cards]:
        """Two cards from your pack."""
        return self.packs[seat].subsets(size=2)

    @move(goods=pairs)
    def sell(self, seat: Seat, goods: Cards) -> None:
        """Sell two cards."""
        price = sum(card.rank for card in goods) + STOPS[self.at[seat]].bonus
        price += max(self.dice) * (goods.count(LAMP) > 0 or goods <= STAPLES)
        price += len(self.packs[seat].where(rank=1))
        self.packs[seat].move(goods, self.stalls[1], face_up=True)
        self.coins[seat] += price
        self.last_sold = max(goods)
        self.say(f"{seat} sold {goods} for {price}.")
        self.next_trader()

    @move(card=packs)
    def give(self, seat: Seat, card: Card, to: Seat, openly: bool) -> None:
        """Give a card away, for four coins."""
        if to == seat:
            raise IllegalMove("a gift is for someone else")
        self.packs[seat].move(card, self.packs[to], face_up=openly)
        self.coins[seat] += 4
        self.gave_to[seat] = to
        self.say(f"{seat} gave {to} a card.")
        self.next_trader()

    @move
    def bury(self, seat: Seat, depth: Literal["shallow", "deep"]) -> None:
        """Bury a few coins, which nobody else can count."""
        if self.at[seat] != 2:
            raise IllegalMove("only the Dunes hide anything")
        self.buried[seat] += self.roll_die(3) + 2 * (depth == "deep")
        self.digs[seat] += 1
        self.say(f"{seat} dug a hole.")
        self.tell(seat, f"You have {self.buried[seat]} buried.")
        self.next_trader()

    @move
    def peek(self, seat: Seat, kind: Kind) -> None:
        """Look at the next omen, and at what your neighbour has of one kind."""
        if not self.packs[seat]:
            raise IllegalMove("you have nothing to trade")
        self.omens.show(self.omens.top, to=seat)
        pack = self.packs[self.left_of(seat)]
        pack.show(pack & STAPLES if kind is Kind.STAPLE else pack - STAPLES, to=seat)
        self.say(f"{seat} asked about {kind} goods.")
        self.next_trader()

    @move(last_resort=True)
    def pass_(self, seat: Seat) -> None:
        self.say(f"{seat} passed.")
        self.next_trader()

    def score(self, seat: Seat) -> int:
        return self.coins[seat] + self.buried[seat]

    def estimate(self, seat: Seat) -> int:
        return 2 * self.score(seat) + len(self.packs[seat])

    def guess(self, seat: Seat) -> None:
        for other in self.seats:
            if other != seat:
                self.buried[other] = sum(self.roll_die(5) for _ in range(self.digs[other]))

    def position(self) -> dict[str, object]:
        return {"unsold": len(GOODS - self.stalls[1])}


def scene(game: Caravan, viewer: Seat | None) -> Scene:
    spaces = [
        Space(
            stop.name,
            colour="#33aa77" if stop.bonus else "",
            group="green" if stop.bonus else "",
            value=f"+{stop.bonus}",
            links=[(number + 2) % len(STOPS)],
            pawns=[seat for seat in game.seats if game.at[seat] == number],
        )
        for number, stop in enumerate(STOPS)
    ]
    gifts = [
        Arrow(seat, to, "gift", tone="friendly")
        for seat, to in zip(game.seats, game.gave_to, strict=True)
        if to is not None
    ]
    panels = [
        Panel(
            seat,
            [
                Chips("Coins", game.coins[seat]),
                Counter("Buried", game.buried[seat]),
                Row("Pack", game.packs[seat], verb="sell" if seat == viewer else ""),
            ],
            status="watching" if game.watching[seat] else "",
        )
        for seat in game.seats
    ]
    parts = [
        Ring(spaces),
        World(gifts, captions=[f"{coins} coins" for coins in game.coins]),
        Track("Day", game.day, game.options.days, danger=game.weather == "storm"),
        Stack("Omens", len(game.omens), game.omens.top, verb="peek"),
        Row("Sold", game.stalls[1], note="goes back to the stock"),
        Dice("Dice", game.dice, sides=6),
        Paper("News", [f"The weather is {game.weather}."]),
    ]
    notes = {"bury deep": "Two coins more."}
    return Scene([*parts, *panels], notes=notes, marks={"watch": {GOODS["Glass"]: "safe"}})
