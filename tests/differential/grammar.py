"""The Python that the fuzzer writes, as a typed grammar.

A line of EXPRESSIONS is a type and the ways to make one, separated by `;;`. In a rule:

    «int»        any expression of that type
    «@list:T»    a variable or a field of that type, so that changes to it are seen elsewhere
    «=int»       a variable of that type that may be assigned
    $T           a new variable, which is in scope in each hole that begins with `+`
    «block»      some statements; in «loop» they may break or continue
    T, U         any types of item, each the same throughout its rule
    K            a type of item that has an order and can be a key
    seq:T        anything that can be looped over, and sized:T anything that also has a length

A rule with `await` is used only in a coroutine, and only where Kibitz allows one.
A hole that is written twice with the same number, as «@list:T#1» is, has the same text both times.
"""

PRELUDE = """\
import functools
import itertools
import math
import operator
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from typing import NamedTuple

from kibitz import *

class Phase(Enum):
    DAY = 1
    DUSK = 2
    NIGHT = 3

class Level(IntEnum):
    LOW = 0
    MID = 1
    HIGH = 2

class Spot(NamedTuple):
    x: int
    y: int = 0

    def __add__(self, other):
        return Spot(self.x + other.x, self.y + other.y)

    @property
    def far(self):
        return abs(self.x) + abs(self.y)

@dataclass
class Unit:
    power: int
    marks: list[int] = field(default_factory=list)

    def hurt(self, amount):
        self.power -= amount % 5
        return self.power

@dataclass(frozen=True)
class Deal:
    good: str
    price: int = 1

FACES = [
    Card(f"{colour} {value}", colour=colour, value=value, rank=rank)
    for colour in ("red", "blue")
    for rank, value in enumerate([1, 2, "skip"], start=1)
]
DECK = Cards(FACES * 3)
PRIMES = [2, 3, 5, 7]
ROWS = [[1, 2], [3], [4, 5, 6]]
STEPS = [(0, 1), (2, -1), (1, 1)]
WORDS = ("red", "blue", "skip")
PRICES = {"red": 1, "blue": 4, "skip": 0}
SQUARES = {0: 0, 1: 1, 2.0: 4, 3: 9}
SPOTS = [Spot(0, 1), Spot(1, 0), Spot(-1, 2)]
DEALS = [Deal("red", 2), Deal("skip")]
WORD_DIE, ODD_DIE, PHASE_DIE = Die("red", "red", "blue"), Die(-1, 0, 0, 7), Die(*Phase)

def same(value):
    return value

def plainly(function):
    def wrapper(*arguments):
        return function(*arguments)
    return wrapper

def wrapped(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords)
    return wrapper

def repeated(times):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*arguments, **keywords):
            for _ in range(times - 1):
                function(*arguments, **keywords)
            return function(*arguments, **keywords)
        return wrapper
    return decorate

def applied(function, value):
    return function(value)

def lazily(function, items):
    return (function(item) for item in items)

class Table(Game, players=3, cards=DECK):
    notes: list[int] = public(size=300)
    count: int = public()
    flag: bool = public()
    spare: int | None = public()
    phase: Phase = public()
    level: Level = public()
    leader: Seat = public()
    dice: list[int] = public(size=40)
    track: list[int] = public([1, 2, 3], size=40)
    coins: PerSeat[int] = public(2)
    grid: list[list[int]] = public([[0, 1], [2, 3]])
    deck: Pile = public()
    heap: Pile = public()
    hands: PerSeat[Hand] = public()
    stock: dict[str, int] = public({"red": 1})
    ledgers: PerSeat[dict[int, int]] = public()
    tally: Counter[int] = public()
    bids: defaultdict[int, list[int]] = public()
    seen: set[int] = public()
    visited: set[Spot] = public()
    queue: deque[int] = public()
    rows: list[list[int]] = public()
    units: list[Unit] = public()
    squads: PerSeat[list[Unit]] = public()
    boss: Unit = public(Unit(9))
    offer: Deal = public(DEALS[0])
    spot: Spot = public()
    news: str = public("blue")
    words: list[str] = public(["red", "skip"])
    fuel: int = public(4)

    def setup(self):
        self.units = [Unit(1), Unit(1), self.boss]
        self.squads[0] = self.units[1:]
        self.rows = [[1], [2, 3]]
        self.dice = [self.roll_die() for _ in range(4)]
        self.deck.fill(DECK)
        self.deck.shuffle()
        self.deck.deal(self.heap, 3)
        for hand in self.hands:
            self.deck.deal(hand, 3)

    def note(self, number):
        self.notes.append(number % 1_000_003)
        return number

    def tick(self):
        self.count += 1
        return self.count

    def above(self, seat, low):
        return range(low, low + self.dice[0] % 3 + 1) if self.dice else [low]

    @move(low=range(2), high=above)
    def span(self, seat: Seat, low: int, high: int):
        return self.note(10 * low + high)

    def few(self, seat):
        return Cards(sorted(self.hands[seat])[:2])

    def handfuls(self, seat):
        return self.hands[seat].subsets(size=min(len(self.hands[seat]), 2))

    @move(cards=handfuls)
    def show(self, seat: Seat, cards: Cards):
        return self.note(sum(card.rank for card in cards))

    @move(cards=few)
    def shed(self, seat: Seat, cards: Cards):
        self.hands[seat].move(cards, self.heap)
        return len(cards)

    @move
    def nod(self, seat: Seat):
        return self.note(seat + 1)

    @move
    def shrug(self, seat: Seat):
        self.tick()
        return False

    @move(last_resort=True)
    def rest(self, seat):
        self.end("rested", winners=[])
"""

# The types of item that a program picks a few of. Those in KEYS can be sorted and hashed.
KEYS = ["int", "float", "bool", "word", "level", "card", "pair", "spot"]
ITEMS = [*KEYS, "phase", "maybe", "mixed", "cards", "list:int", "hand", "pile", "unit", "deal"]
CONTAINERS = ["list", "list", "set", "deque", "dict", "iter", "tuple"]

# Where a hole names a family, it is filled with one of these.
FAMILIES = {
    "seq:T": "list:T list:T iter:T iter:T tuple:T deque:T set:T dict:T values:T",
    "sized:T": "list:T list:T tuple:T deque:T set:T dict:T",
    "seq:card": "list:card iter:card hand pile pile cards set:card values:card",
    "group": "hand pile cards",
    "holder": "hand pile",
    "number": "int float bool level",
}

FIELDS = {
    "int": ["self.count", "self.coins[seat]", "self.leader"],
    "bool": ["self.flag"],
    "maybe": ["self.spare"],
    "phase": ["self.phase"],
    "level": ["self.level"],
    "list:int": [
        "self.dice",
        "self.track",
        "self.dice",
        "self.track",
        "self.grid[0]",
        "self.boss.marks",
    ],
    "dict:word": ["self.stock"],
    "dict:int": ["self.ledgers[seat]", "self.ledgers[1]"],
    "counter:int": ["self.tally"],
    "groups:int": ["self.bids"],
    "set:int": ["self.seen"],
    "set:spot": ["self.visited"],
    "deque:int": ["self.queue"],
    "list:list:int": ["self.rows"],
    "list:unit": ["self.units", "self.squads[seat]", "self.squads[1]"],
    "list:word": ["self.words"],
    "unit": ["self.boss"],
    "deal": ["self.offer"],
    "spot": ["self.spot"],
    "word": ["self.news"],
    "hand": ["self.hands[seat]", "self.hands[1]"],
    "pile": ["self.deck", "self.heap"],
}

# What ends an expression. Every type needs one that is made only of smaller types.
LEAVES = """
int: 0 ;; 1 ;; 2 ;; 3 ;; 5 ;; (-1) ;; (-4)
big: 2_000_000_000 ;; 2_000_000_001 ;; 2_000_000_002 ;; 2**31 ;; (2**53 + 1) ;; 2**61 ;; (-2**61)
big: 4611686018427387903 ;; (-4611686018427387903) ;; 3037000500 ;; 10**18
float: 0.5 ;; 0.1 ;; 2.0 ;; (-1.5) ;; 0.0
bool: True ;; False
word: "red" ;; "blue" ;; "skip"
phase: Phase.DAY ;; Phase.NIGHT
level: Level.LOW ;; Level.HIGH
maybe: None ;; «int»
mixed: FACES[«int» % 6].value
card: FACES[0] ;; FACES[2] ;; FACES[4]
cards: Cards([FACES[1], FACES[1]]) ;; DECK.where(rank=1) ;; Cards()
pair: («int», «int»)
spot: Spot(«int», «int»)
unit: Unit(«int») ;; self.boss
deal: DEALS[1] ;; Deal(«word», «int»)
hand: self.hands[0]
pile: self.heap
list:T: [«T», «T», «T»] ;; [«T», «T»] ;; [«T»]
seat: seat ;; 0 ;; 1 ;; («int» % 3)
tuple:T: («T», «T»)
set:K: {«K», «K»}
deque:T: deque(«list:T»)
dict:K: {«K»: «int», «K»: «int»}
counter:K: Counter(«list:K»)
groups:K: defaultdict(list)
values:T: {0: «T», 1: «T»}.values()
iter:T: ($T for $T in «list:T»)
"""

EXPRESSIONS = """
T: («T» if «bool» else «T») ;; («=T» := «T») ;; «@list:T»[«int» % 2 - 1] ;; [«T», «T»][«bool»]
T: next(«iter:T», «T») ;; next(«@iter:T», «T») ;; next(iter(«seq:T»), «T») ;; {«K#1»: «T»}[«K#1»]
T: («@list:T#1».pop() if «@list:T#1» else «T») ;; («@deque:T#1».popleft() if «@deque:T#1» else «T»)
T: max(«seq:T», key=lambda $T: «+K», default=«T») ;; min(«T», «T», key=lambda $T: «+int»)
T: applied(lambda $U: «+T», «U») ;; (lambda $U=«U»: «+T»)() ;; («T», «U»)[0] ;; («T» or «T»)
K: max(«K», «K») ;; min(«seq:K», default=«K») ;; max(«@dict:K#1», key=«@dict:K#1».get, default=«K»)
int: («int» + «int») ;; («int» - «int») ;; («int» * «int») ;; («int» // («int» or 2)) ;; (-«int»)
int: («int» % («int» or 3)) ;; («int» & «int») ;; («int» | «int») ;; («int» ^ «int») ;; (~«int»)
int: («int» << «int» % 63) ;; («int» >> «int» % 70) ;; («int» ** («int» % 5)) ;; abs(«int»)
int: («int» and «int») ;; divmod(«int», «int» or 1)[«bool»] ;; («bool» + «bool») ;; («level» * «int»)
int: len(«sized:T») ;; len(«group») ;; sum(«seq:int») ;; sum(«seq:bool», «int») ;; int(«number»)
int: sum(«+int» for $T in «seq:T») ;; round(«float») ;; math.floor(«float») ;; math.ceil(«number»)
int: round(«big» if «bool» else «float») ;; math.isqrt(abs(«int»)) ;; math.gcd(«int», «int») ;; math.prod(«seq:int») ;; («maybe» or «int»)
int: math.comb(«int» % 70, «int» % 40) ;; «list:T».count(«T») ;; «dict:K».get(«K», «int»)
int: «@dict:K».pop(«K», «int») ;; «@dict:K».setdefault(«K», «int») ;; «counter:K»[«K»]
int: «counter:K».total() ;; len(«@groups:K»[«K»]) ;; «card».rank ;; «group».count(«card»)
int: «phase».value ;; «level».value ;; «spot».far ;; «spot».x ;; «pair»[«bool»] ;; PRICES[«word»]
int: SQUARES.get(«int», «int») ;; PRIMES[«int» % 4] ;; len(range(«int», «int», «int» or 1))
int: functools.reduce(lambda total, $T: total * 3 + «+int», «seq:T», «int»)
int: self.tick() ;; self.note(«int») ;; self.roll_die() ;; self.left_of(«int», steps=«int»)
int: self.left_of(steps=«int», seat=«int») ;; len(«dict:K».items())
float: («number» / («number» or 4)) ;; («float» + «number») ;; («number» - «float») ;; (-«float»)
float: («float» * «number») ;; («float» // («number» or 2)) ;; («number» % («float» or 0.5))
float: (abs(«float») ** («int» % 5)) ;; ((«int» or 2) ** («int» % 5 - 2)) ;; abs(«float») ;; «int»
float: float(«number») ;; math.sqrt(abs(«number»)) ;; sum(«seq:float») ;; min(math.inf, «number»)
float: math.copysign(«number», «float») ;; math.log2(abs(«number») + 1)
bool: («K» < «K») ;; («K» >= «K») ;; («T» == «T») ;; («T» != «T») ;; («int» <= «int» < «int»)
bool: («number» == «number») ;; («number» > «number») ;; («mixed» == «number») ;; («mixed» == «word»)
bool: (not «T») ;; bool(«sized:T») ;; («bool» and «bool») ;; («bool» ^ «bool») ;; («maybe» is None)
bool: («T» in «seq:T») ;; («T» not in «@list:T») ;; («K» in «@set:K») ;; («K» not in «@dict:K»)
bool: («maybe» in (1, 2, None)) ;; («mixed» in (1, "skip")) ;; («int» in range(«int», «int» % 9))
bool: any(«+bool» for $T in «seq:T») ;; all(«seq:T») ;; any([«+bool» for $T in «seq:T»])
bool: («list:K» < «list:K») ;; («list:T» == «list:T») ;; («set:K» <= «set:K») ;; («set:K» == «set:K»)
bool: («dict:K» == «dict:K») ;; («counter:K» == «counter:K») ;; («deque:T» == «deque:T»)
bool: «set:K».isdisjoint(«seq:K») ;; «set:K».issuperset(«seq:K») ;; «set:K».issubset(«seq:K»)
bool: («group» <= «group») ;; («group» == «group») ;; («card» in «group») ;; («phase» is «phase»)
bool: («big» + «int» % 3 > float(«big»)) ;; («mixed» == «big» + «int»)
bool: («level» is Level.MID) ;; isinstance(«mixed», int) ;; isinstance(«float», float)
bool: isinstance(«T», «class»)
class: int ;; bool ;; Level ;; tuple ;; Spot ;; list ;; str ;; Card
word: «card».colour ;; WORDS[«int» % 3]
phase: Phase(«int» % 3 + 1)
level: Level(«int» % 3)
maybe: «dict:K».get(«K») ;; max(«seq:int», default=None) ;; («maybe» and «int»)
mixed: («mixed» if «bool» else «int») ;; FACES[«int» % 6].value
card: FACES[«int» % 6] ;; («pile#1».top if «pile#1» else «card») ;; min(«group», default=«card»)
cards: («group» - «group») ;; («group» & «group») ;; («group» | «group») ;; («group» + «cards»)
cards: «group».where(colour=«word») ;; «group».where(value=«mixed») ;; Cards(«seq:card»)
cards: «group».where(rank=«int») ;; Cards({«card»: «int» % 3})
pair: divmod(«int», 3) ;; («int», «bool»)
spot: («spot» + «spot») ;; Spot(y=«int», x=«int») ;; «spot»._replace(y=«int») ;; (SPOTS[«int» % 3] + «spot»)
spot: (SPOTS[1] if «bool» else «spot»)
hand: self.hands[«int» % 3]
values:card: («group» or «list:card») ;; («holder» if «bool» else «holder») ;; («cards» or «hand»)
list:T: [] ;; list(«seq:T») ;; [«+T» for $U in «seq:U»] ;; [«+T» for $U in «seq:U» if «+bool»]
list:T: [«+T» for $U in «seq:U» for $K in «seq:K»] ;; [*«seq:T», «T»] ;; («list:T» + «list:T»)
list:T: ([«T»] * («int» % 4)) ;; «list:T»[«maybe»:«maybe»] ;; «list:T»[::«int» or -1]
list:T: «list:T».copy() ;; sorted(«seq:T», key=lambda $T: «+K», reverse=«bool»)
list:T: sorted(«seq:T», reverse=«bool», key=lambda $T: «+int») ;; self.shuffled(«seq:T»)
list:T: [item for stream in [(«+T» for _ in range(2)) for $U in «seq:U»] for item in stream]
list:K: sorted(«seq:K») ;; [key for key, _ in «counter:K».most_common(«maybe»)] ;; list(«groups:K»)
list:int: self.clockwise(«int») ;; PRIMES[«int» % 3:] ;; «@groups:K»[«K»] ;; list(ROWS[«int» % 3])
list:card: «pile»[-2:]
tuple:T: tuple(«seq:T») ;; («tuple:T» + «tuple:T») ;; (*«seq:T», «T») ;; «tuple:T»[1:]
set:K: set() ;; set(«seq:K») ;; {«+K» for $T in «seq:T»} ;; («set:K» | «set:K») ;; «set:K».copy()
set:K: («set:K» & «set:K») ;; («set:K» - «set:K») ;; («set:K» ^ «set:K») ;; «set:K».union(«seq:K»)
set:K: «set:K».intersection(«seq:K») ;; «set:K».symmetric_difference(«seq:K»)
deque:T: deque() ;; deque(«seq:T») ;; «deque:T».copy()
dict:K: {} ;; {«+K»: «+int» for $T in «seq:T»} ;; dict(zip(«seq:K», «seq:int»)) ;; «dict:K».copy()
dict:K: dict.fromkeys(«seq:K», «int») ;; {**«dict:K», «K»: «int»} ;; dict(«counter:K»)
counter:K: Counter() ;; Counter(«seq:K») ;; Counter(«dict:K»)
values:int: «@dict:K».values() ;; range(«int» % 5) ;; range(«int» % 7, -1, -2) ;; self.seats ;; PRIMES
values:K: «@dict:K».keys()
values:T: («list:T» if «bool» else «iter:T») ;; («list:T» or «tuple:T»)
values:pair: «@dict:int».items() ;; STEPS
iter:T: («+T» for $U in «seq:U») ;; ($T for $T in «seq:T» if «+bool») ;; iter(«seq:T»)
iter:T: («+T» for $U in «seq:U» for $K in «seq:K») ;; map(lambda $U: «+T», «seq:U»)
iter:T: filter(lambda $T: «+bool», «seq:T») ;; filter(None, «seq:T») ;; reversed(«@list:T»)
iter:T: reversed(«tuple:T») ;; itertools.chain(«seq:T», «seq:T») ;; lazily(lambda $U: «+T», «seq:U»)
iter:T: itertools.chain.from_iterable(«+seq:T» for $U in «seq:U») ;; reversed(«deque:T»)
iter:T: (item for _, item in zip(«seq:U», «seq:T»))
iter:K: (key for key, _ in itertools.groupby(«seq:K»)) ;; reversed(«dict:K»)
iter:int: itertools.accumulate(«seq:int») ;; map(abs, «seq:int») ;; map(operator.add, «seq:int», «seq:int»)
iter:int: (sum(run) for _, run in itertools.groupby(«seq:int», key=lambda $int: «+bool»))
iter:int: (sum(run) for _, run in list(itertools.groupby(«seq:int»)))
iter:int: («+int» for row in ROWS for $int in row) ;; («+int» for _, $int in STEPS)
iter:pair: zip(«seq:int», «seq:int») ;; enumerate(«seq:int», «int») ;; itertools.pairwise(«seq:int»)
iter:pair: itertools.combinations(«seq:int», 2) ;; itertools.product(«seq:int», «seq:int»)
iter:pair: zip(«@iter:int#1», «@iter:int#1») ;; zip(*[«list:int», «list:int»])
iter:card: reversed(«pile»)
unit: Unit(«int», [«int»]) ;; replace(«unit», power=«int») ;; Unit(marks=«unit».marks, power=«int»)
deal: replace(«deal», price=«int») ;; DEALS[«bool»]
int: «unit».power ;; «unit».hurt(«int») ;; «deal».price ;; self.roll_die(ODD_DIE)
bool: («unit» is «unit») ;; («@list:unit» is «@list:unit»)
word: «deal».good ;; self.roll_die(WORD_DIE)
phase: self.roll_die(PHASE_DIE)
list:int: «unit».marks
"""

WAITS = """
T: («T» if await self.may(«seat», "?") else «T») ;; [«T», «T»][await self.choose(«seat», range(2))]
T: (await self.relay(«seat», «T»)) ;; (await self.relay(value=«T», seat=«seat»))
int: (await self.choose(«seat», [«int», «int», 4])) ;; (await self.choose(«seat», range(«int» % 3 + 1)))
int: (await self.choose_player(«seat»)) ;; (await self.choose_player(«seat», among=[0, «seat»]))
int: (await self.ask(«seat», self.span, self.shed, self.show)) ;; (await self.descend(«int» % 3))
maybe: (await self.choose(«seat», «list:int», optional=«bool»)) ;; (await self.choose_player(«seat», optional=True))
bool: (await self.may(«seat», "?")) ;; (await self.react(self.rivals(«seat»), self.nod, self.shrug))
bool: (await self.react(«seat», self.veto)) ;; («bool» and await self.may(«seat», "?"))
bool: any((await self.may(self.seats, "?")).values())
word: (await self.choose(«seat», WORDS)) ;; (await self.choose(«seat», [«word», «word»], "Which?"))
phase: (await self.choose(«seat», list(Phase)))
spot: (await self.choose(«seat», [«spot», *SPOTS]))
pair: (await self.choose(«seat», [«pair», «pair»]))
unit: (await self.choose(«seat», «list:unit») or «unit») ;; (await self.choose(«seat», [«unit», «unit»]))
deal: (await self.choose(«seat», DEALS))
card: (await self.choose(«seat», «group», optional=«bool») or «card») ;; (await self.choose(«seat», [«card», «card»]))
cards: (await self.choose_cards(«seat», «group», up_to=2)) ;; (await self.choose_cards(«seat», «group», count=«int» % 3))
cards: (await self.choose_cards(self.seats, self.hands, count=1))[«seat»]
dict:int: (await self.choose(self.seats, [1, 2, «int»])) ;; (await self.choose_player([«seat», «seat»]))
values:card: [card for card in (await self.choose(self.seats, self.few, optional=True)).values() if card]
list:T: [await self.relay(«seat», «+T») for $U in «sized:U» if «+bool»]
"""

# A compiled coroutine keeps one type in each variable, so each call gets a copy of this one.
RELAY = "async def {}(self, seat, value):\n    await self.may(seat, 'Go on?')\n    return value"

# Only a game with coroutines has these methods.
COROUTINES = """
async def descend(self, depth):
    return depth and await self.choose(depth, (3, 4)) + 2 * await self.descend(depth - 1)

@move
async def veto(self, seat: Seat):
    if self.fuel <= 0:
        raise IllegalMove("it is too late")
    self.fuel -= 1
    return not await self.react(self.rivals(seat), self.veto)
"""

# A rule's lines are separated by ` // `, and each `>` at the start of one indents it.
STATEMENTS = """
«=T» = «T» ;; «=T», «=U» = «T», «U» ;; «=T#1», «=T#2» = «=T#2», «=T#1» ;; «=T» = «=T» = «T»
«=list:T» = «list:T» ;; «=iter:T» = «iter:T» ;; «=int» += «int» ;; «=int» -= «int» ;; «=int» *= «int»
«=float» += «number» ;; «=list:T» += «list:T» ;; «=set:K» |= «set:K» ;; «=set:K» -= «set:K»
«=set:K» ^= «set:K» ;; «=set:K» &= «set:K» ;; «=tuple:T» += «tuple:T» ;; «=cards» -= «group»
«=T», *«=list:T» = [«T», *«seq:T»] ;; «=int», «=int» = «pair» ;; «=list:T» *= «int» % 3
«@list:T».append(«T») ;; «@list:T».insert(«int», «T») ;; «@list:T».reverse() ;; «@list:T».clear()
«@list:T».extend(«sized:T») ;; «@list:K».sort() ;; «@list:T».sort(key=lambda $T: «+int»)
«@list:T#1».extend($T for $T in «seq:T» if len(«@list:T#1») < 9 and «+bool»)
«@list:T»[«maybe»:«maybe»] = «seq:T» ;; del «@list:T»[«int»:«maybe»]
if «@list:T#1»: // > «@list:T#1»[«int» % len(«@list:T#1»)] = «T»
if «@list:T#1»: // > del «@list:T#1»[«int» % len(«@list:T#1»)]
if «@list:T#1»: // > «@list:T#1».remove(«@list:T#1»[-1])
if «@list:T#1»: // > «@list:T#1»[0], «@list:T#1»[-1] = «@list:T#1»[-1], «T»
if «@list:int#1»: // > «@list:int#1»[«int» % 2 - 1] += «int»
if «@list:list:int#1»: // > «@list:list:int#1»[«int» % 2 - 1].append(«int»)
«@set:K».add(«K») ;; «@set:K».discard(«K») ;; «@set:K».update(«seq:K») ;; «@set:K».clear()
if «@set:K#1»: // > «=K» = «@set:K#1».pop()
«@deque:T».append(«T») ;; «@deque:T».appendleft(«T») ;; «@deque:T».extend(«list:T»)
if «@deque:T#1»: // > «@deque:T#1».append(«@deque:T#1».popleft())
«@dict:K»[«K»] = «int» ;; «@dict:K».pop(«K», None) ;; «@dict:K».update(«dict:K») ;; «@dict:K».clear()
«@dict:K».update((«+K», «+int») for $T in «seq:T») ;; «@counter:K»[«K»] += «int»
«@counter:K».update(«list:K») ;; del «@counter:K»[«K»] ;; «@groups:K»[«K»].append(«int»)
self.count = «int» % 100 ;; self.count += «int» % 100 ;; self.flag = «bool» ;; self.spare = «maybe»
self.phase = «phase» ;; self.level = «level» ;; self.leader = «int» % 3 ;; self.note(«int»)
self.coins[«int» % 3] += «int» % 9 ;; self.grid[«bool»][0] = «int»
self.dice = «list:int» ;; self.dice, self.track = self.track, self.dice ;; self.grid[0] = «list:int»[:2]
if «pile#1»: // > «pile#1».deal(«hand»)
if «holder#1»: // > «holder#1».move(max(«holder#1»), «holder»)
if «pile#1»: // > «pile#1».move(«pile#1».top, to=«holder»)
«holder#1».move(«holder#1» & «group», «holder») ;; «holder».move_all(«holder») ;; «pile».shuffle()
self.deck.deal(count=«int» % 2, to=«hand») ;; self.pass_around(self.hands, «int»)
«holder».move(«card», «holder», face_up=«bool») ;; «pile#1».move(«pile#1»[«maybe»:«maybe»], «holder»)
«holder#1».move(«holder#1» & «group», «pile», bottom=«bool») ;; «holder».move_all(«pile», bottom=True)
«pile#1».move(«pile#1»[«maybe»:«maybe»], «pile», bottom=True) ;; «pile».deal(«pile», «int» % 3, bottom=«bool»)
for $card in «pile#1»: // > if «+bool» and $card in «pile#1»: // >> «pile#1».move($card, «holder»)
«holder#1».move([$card for $card in «@list:card»[:1] if $card in «holder#1»], «holder»)
with unseen(self.hands, self.deck, self.heap): // > «block»
self.say(f'''{ «T» } and { «list:T» }''') ;; self.tell(«int» % 3, str(«int»)) ;; self.say(listed(«iter:int»))
self.say(", ".join(str(«+int») for $T in «seq:T»)) ;; if «bool»: // > self.say(str(«T»))
if «bool»: // > «block» ;; if «T»: // > «block» // else: // > «block»
for $T in «seq:T»: // > «+loop» ;; for $T in «@list:T»: // > «+loop» ;; for $T in «iter:T»: // > «+loop»
for $T in «seq:T»: // > «+loop» // else: // > «block» ;; for $card in «seq:card»: // > «+loop»
for $int, $T in enumerate(«seq:T»): // > «+loop» ;; for $T, $U in zip(«seq:T», «seq:U»): // > «+loop»
for $pair in «iter:pair»: // > «+loop» ;; for $int in «@dict:K».values(): // > «+loop»
for $K, $int in «@dict:K».items(): // > «+loop» ;; for $K in «@set:K»: // > «+loop»
for row in ROWS: // > for $int in row: // >> «+loop» ;; for $pair in STEPS: // > «+loop»
for $T in reversed(«@list:T»): // > «+loop» ;; for $T in «@deque:T»: // > «+loop»
$int = 0 // while ($int := $int + 1) < 4 and «bool»: // > «loop»
match «pair»: // > case (0 | 1, $int) if «+bool»: // >> «+block» // > case («=int», 2): // >> «block»
match «T»: // > case [_, _]: // >> «block» // > case None: // >> «block» // > case _: // >> «block»
match «list:T»: // > case [$T]: // >> «+block» // > case []: // >> «block»
«unit».power += «int» % 9 ;; «unit».marks.append(«int» % 9) ;; «unit».marks = «list:int» ;; «@unit».hurt(«int»)
self.boss = «unit» ;; self.units = «list:unit» ;; self.squads[«seat»] = «list:unit» ;; self.offer = «deal»
self.stock = «dict:word» ;; self.ledgers[«seat»] = «dict:int» ;; self.seen = «set:int» ;; self.news = «word»
self.rows.append(«list:int») ;; self.queue = «deque:int» ;; self.tally = «counter:int» ;; self.spot = «spot»
self.units.append(«unit») ;; self.seen |= «set:int» ;; self.words = «list:word» ;; self.tally[«int»] += 1
await self.may(«seat», "?") ;; await self.ask_sealed(self.rivals(«seat»), self.span, self.nod)
await self.ask_sealed([«seat», «seat»], self.shed) ;; assert await self.choose(«seat», [1, 2])
while await self.may(«seat», "?"): // > «loop» ;; while await self.may(«seat», "?"): // > «loop» // else: // > «block»
for $int in itertools.count(«int», «int»): // > «+loop» // > if await self.choose(«seat», range(3)): // >> break
for $T in itertools.cycle([«T», «T»]): // > if await self.choose(«seat», range(3)) == 0: // >> break // > «+loop»
for $T in «seq:T»: // > await self.may(«seat», "?") // > «+loop» // else: // > «block»
if $int := await self.choose(«seat», range(3)): // > «+block» // elif «bool»: // > «block»
match await self.choose(«seat», WORDS): // > case "red": // >> «block» // > case $word: // >> «+block»
"""

# How a value of each type, written `?`, becomes a number to note. Any other is looped over.
AS_NUMBER = {
    "int": "?",
    "float": "int(? % 1000 * 1e6) + isinstance(?, float)",
    "bool": "?",
    "word": "PRICES[?]",
    "phase": "?.value",
    "level": "?",
    "maybe": "-7 if ? is None else ?",
    "mixed": "-7 if ? == 'skip' else ?",
    "card": "FACES.index(?)",
    "pair": "?[0] % 999 * 1000 + ?[1] % 999",
    "spot": "?.x % 999 * 1000 + ?.y % 999",
    "unit": "?.power % 999 * 1000 + sum(?.marks) % 999 + (? is self.boss)",
    "deal": "?.price % 999 * 10 + PRICES[?.good]",
}

DECORATORS = ["plainly", "wrapped", "wrapped", "repeated(2)"]
CACHES = ["functools.cache", "functools.lru_cache(8)"]

# A program has one theme: a pattern for the rules that it favours, its items and its containers.
THEMES = {
    "numbers": (
        r"^[^@$]*(«(int|float|number)» [-+*/%&|^<>=]|math\.|abs|sum|round|[-~]«)",
        ["float", "maybe", "mixed"],
        [None],
    ),
    "flags and members": (
        r"level|«bool» [+^]|isinstance|«number»|leader",
        ["bool", "level", "maybe"],
        [None, "list", "dict"],
    ),
    "laziness": (
        r"iter|map|filter|zip|lazily|^\(.* for |next|tick|:=",
        ["pair", "list:int"],
        ["iter", "iter", "list"],
    ),
    "changes in loops": (r"^for |«@", KEYS, ["list", "set", "dict", "deque", "iter"]),
    "aliases": (
        r"«@list|«=list|\* \(|self\.(dice|grid)|lambda",
        ["list:int"],
        ["list", "tuple", "iter"],
    ),
    "order": (r":=|tick|self\.note|roll_die|pop|=«", ITEMS, CONTAINERS),
    "cards": (
        r"card|pile|hand|holder|group»",
        ["card", "card", "cards", "hand", "pile"],
        CONTAINERS,
    ),
    "nested fields": (
        r"unit|deal|self\.(stock|ledgers|seen|rows|queue|tally|words|news)|«@",
        ["unit", "unit", "unit", "deal", "word", "spot", "list:int"],
        ["list", "list", "dict", "set", "deque"],
    ),
    "cards in play": (r"unit", ["unit"], ["list", "list", "tuple"]),
    "slips": (r"^$", ITEMS, CONTAINERS),  # now and then, a value of the wrong type
    "anything": (r"^$", ITEMS, CONTAINERS),
}
