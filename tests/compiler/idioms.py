"""A second tour: the containers, functions and tables that designers reach for."""

import math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from enum import Enum
from itertools import combinations, product
from typing import NamedTuple

from kibitz import Card, Cards, Game, Hand, PerSeat, Pile, listed, move, public


class Phase(Enum):
    DAY = 1
    NIGHT = 2

    def after(self):
        return Phase(self.value % 2 + 1)


class Spot(NamedTuple):
    x: int
    y: int = 0

    def moved(self, step):
        return Spot(self.x + step[0], self.y + step[1])


@dataclass
class Shop:
    name: str
    needs: list
    rate: float


SHOPS = [Shop("inn", ["wood"], 1.5), Shop("mill", [], 2), Shop("bank", ["gold", "wood"], 0.1)]
ROWS = [{"name": "Go", "toll": 0}, {"name": "Inn", "toll": 3, "rents": [1, 2]}]
COSTS = {"wood": {"hut": 1, "ship": 2}, "gold": {"hut": 5, "crown": 7}}
GOODS = ("wood", "gold")
STEPS = [(0, 1), (1, 0), (-1, 0), (0, -1)]
STARTS = [Spot(0), Spot(1, 2)]
WALLS = {(0, 1), (1, 2)}
MAP = ["#..", ".#."]
EFFECTS = {"wood": lambda n: n + 10, "gold": lambda n: -n}
FACES = [Card(f"{c} {v}", colour=c, value=v) for c in ("red", "blue") for v in (1, 2, 7, "skip")]
DECK = Cards(FACES * 2)


def even(n):
    return n == 0 or odd(n - 1)


def odd(n):
    return n != 0 and even(n - 1)


def small(dice):
    for die in dice:
        if die < 4:
            yield die


def strength(dice):
    shape = sorted(Counter(dice).values(), reverse=True)
    if shape[0] >= 3:
        return 3, max(dice)
    return (0, *dice)


class Idioms(Game, players=3, cards=DECK):
    notes: list[int] = public(size=100)
    deck: Pile = public()
    hands: PerSeat[Hand] = public()
    wood: PerSeat[int] = public()
    gold: PerSeat[int] = public()
    grid: list[list[int]] = public([[0, 1], [2, 3]])
    dice: list[int] = public(size=6)
    phase: Phase = public()
    turn: int = public()

    def setup(self):
        self.deck.fill(DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 3)

    def start(self):
        self.turn += 1
        self.dice = [self.roll_die() for _ in range(5)]
        moves = [self.fractions, self.dicts, self.sets, self.syntax, self.functions]
        if self.turn % 2:
            moves += [self.tables, self.cards]
        if self.turn < 40:
            self.ask(self.turn % 3, *moves)
        else:
            self.end("enough", winners=[seat for seat in self.seats if self.dice[seat] > 4] or None)

    def score(self, seat):
        return self.wood[seat]

    def finish(self, notes):
        self.notes = notes
        self.start()

    @move
    def fractions(self, seat):
        n, lowest = self.dice[0], math.inf
        for die in self.dice:
            lowest = min(lowest, die)
        mean = sum(die / 10 for die in self.dice) / 5
        rate = SHOPS[n % 3].rate
        self.finish([lowest, round(n / 2), math.ceil(-n / 4), int(mean * 1e9), int(rate * n // 1)])

    @move
    def dicts(self, seat):
        counts, groups = {}, defaultdict(list)
        for die in self.dice:
            counts[die] = counts.get(die, 0) + 1
            groups[die % 2].append(die)
        notes = [max(counts, key=counts.get), counts.pop(1, -1), len(counts), sum(groups[1])]
        notes += {key + n: n for key, n in counts.items()}
        self.finish([*notes, int(strength(self.dice) > strength([3, 1, 2, 2, 6]))])

    @move
    def sets(self, seat):
        todo, seen, faces = deque([(0, 0)]), {(0, 0)}, set(self.dice)
        while todo:
            x, y = todo.popleft()
            for spot in ((x + dx, y + dy) for dx, dy in STEPS):
                if all(0 <= at < self.dice[0] for at in spot) and spot not in seen | WALLS:
                    seen.add(spot)
                    todo.append(spot)
        faces ^= {6, 1}
        notes = [*faces - {3}, *{5, 4, 2} & faces, max(set(self.dice), key=self.dice.count)]
        self.finish([len(seen), int({1, 2} <= faces), int(STARTS[seat % 2] in WALLS), *notes])

    @move
    def syntax(self, seat):
        first, *notes = self.dice
        match first, self.phase:
            case (1 | 2, Phase.DAY):
                notes.insert(1, -1)
            case (n, _) if (twice := 2 * n) > 8:
                notes[1:3] = [twice]
        for die in notes:
            if die == 6:
                break
        else:
            del notes[0]
        self.phase = self.phase.after()
        self.grid = [[*column] for column in zip(*self.grid, strict=True)]
        self.finish(notes[::-2] + [n for n in range(400) if n % first == 0][-1:])

    @move
    def functions(self, seat):
        n = self.dice[0]

        def fib(k):
            return n if k < 2 else fib(k - 1) + fib(k - 2)

        sevens = sum(a + b == 7 for a, b in combinations(self.dice, 2))
        widest = max(a - b for a, b in product(self.dice, range(n)))
        effect = EFFECTS[GOODS[n % 2]]
        self.finish([fib(n), int(even(n)), sum(map(effect, small(self.dice))), sevens, widest])

    @move
    def tables(self, seat):
        n, spot = self.dice[0], STARTS[seat % 2]
        for die in self.dice:
            spot = spot.moved(STEPS[die % 4])
        for good in SHOPS[n % 3].needs:
            getattr(self, good)[seat] += sum(COSTS[good].values())
        row, first = ROWS[n % 2], min(SHOPS[: n % 3 + 1], key=lambda shop: shop.name)
        notes = [*spot, row["toll"], row.get("rents", [0])[0], SHOPS.index(first)]
        self.finish([*notes, int(spot in STARTS), int(MAP[n % 2][n % 3] == "#")])

    def on_red(self, seat):
        self.gold[seat] += 1

    def on_blue(self, seat):
        self.wood[seat] += DECK["red " + "17"[seat % 2]].value

    @move
    def cards(self, seat):
        hand, top = self.hands[seat], self.deck.top
        playable = hand.where(value=top.value) or hand
        story = f"{seat} held " + listed([str(card) for card in playable])
        self.say(story)
        getattr(self, f"on_{top.colour}")(seat)
        points = sum(card.value if isinstance(card.value, int) else 20 for card in playable)
        playable = sorted(playable, key=lambda card: card.colour)
        places = (self.deck, self.hands[self.left_of(seat)])
        points += sum(len(place) for place in places)
        hand.move(playable[0], places[self.turn % 4 == 1])
        if self.turn % 4 == 1:
            places[1].move(max(places[1]), self.deck)
        self.deck.shuffle()
        self.deck.deal(hand)
        self.finish([points, int(top.name.startswith("red")), int(top.value == self.dice[0])])
