"""Python whose meaning is easy to miss. It is the same both ways, or else is refused."""

import pytest

import kibitz
from kibitz import KibitzError
from kibitz.compiler import cells
from kibitz.compiler.frontend.emit.emitter import CompileError
from kibitz.compiler.frontend.program import Program
from kibitz.compiler.machine import Machine
from kibitz.engine.loader.registry import find_game
from kibitz.lab.simulation import Simulation
from support import cases_game, play_both_ways

TOP = """
    import functools, itertools, math
    from collections import Counter, deque
    from dataclasses import dataclass, field
    from enum import IntEnum, IntFlag

    class Level(IntEnum):
        LOW = 0
        HIGH = 1

    class Size(IntEnum):
        TINY = 0
        SMALL = 1

    class Ways(IntFlag):
        UP = 1
        DOWN = 2

    class Hex(NamedTuple):
        q: int
        r: int
        def __add__(self, other): return Hex(self.q + other.q, self.r + other.r)
        def __rmul__(self, times): return Hex(self.q * times, self.r * times)

    class Backwards(NamedTuple):
        n: int
        def __lt__(self, other): return self.n > other.n

    class Trump(Card):
        def __lt__(self, other): return self.rank < other.rank

    @dataclass(frozen=True)
    class Tile:
        cost: int
        bonus: int = field(compare=False)

    TILES = [Tile(1, 0), Tile(1, 5)]
    A, B = Trump("A", rank=3, value=1), Trump("B", rank=2, value="skip")
    C = Trump("C", rank=1, value=2)
    SQUARES = {1.0: 1, 2.0: 4}

    def fresh(spots, seen):
        for spot in spots:
            if spot not in seen:
                yield spot

    def naturals():
        n = 0
        while True:
            yield (n := n + 1)

    def leaves(n):
        if n < 2:
            yield n
        else:
            yield from leaves(n - 1)
            yield from leaves(n - 2)

    def growing():
        found = []
        return found, (sum(found) for _ in range(2))

    def is_level(value): return isinstance(value, Level)

    def pair(a, b): return [a, b]

    def doubled(function):
        @functools.wraps(function)
        def wrapper(*arguments, **keywords):
            return 2 * function(*arguments, **keywords)
        return wrapper

    @functools.cache
    def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)

    @functools.cache
    def row(n): return [n]

    @functools.cache
    def size_of(hand): return len(hand)

    @functools.lru_cache
    def upto(n): yield from range(n)
"""
FIELDS = """
    out: list[int] = public()
    count: int = public()
    level: Level = public(Level.HIGH)
    deck: Pile = public()
    hand: Hand = public()
    def setup(self): self.deck.fill([A, B, C])
    def estimate(self, seat): return 5
    def tick(self):
        self.count += 1
        return self.count
    def ticks(self):
        for _ in range(3):
            yield self.tick()
    @doubled
    def worth(self, base, extra=0): return self.count + base + extra
    @functools.cached_property
    def once(self): return self.count
    @functools.cache
    def remembered(self): return self.count
"""
HEAD = "players=2, cards=[A, A, B, C]"

# In each, `seat` is 0, which the compiler can't know.
RIGHT = {
    "a generator sees what its loop changes": (
        "seen = set()\nfor n in fresh([1, 1, 2], seen): seen.add(n); self.out.append(n)",
        [1, 2],
    ),
    "a generator runs only as far as it is asked": (
        "g = self.ticks(); self.out = [self.count, next(g), self.count]",
        [0, 1, 1],
    ),
    "a generator goes on from where it stopped": (
        "g = (n for n in range(5)); self.out = [2 in g, sum(g), sum(g)]",
        [1, 7, 0],
    ),
    "a generator may be endless": ("self.out = [next(n for n in naturals() if n * n > 50)]", [8]),
    "a generator may call itself": ("self.out = list(leaves(4))", [1, 0, 1, 1, 0]),
    "a generator sees a later assignment": (
        "n = 1; g = (x + n for x in [1, 2]); n = 10; self.out = list(g)",
        [11, 12],
    ),
    "a generator in a loop sees the loop's assignment": (
        "n = 0\nfor x in (x for x in [1, 3, 2] if x > n): n = x; self.out.append(x)",
        [1, 3],
    ),
    "a generator sees the last item of a comprehension": (
        "self.out = [next(g) for g in [(n for _ in 'a') for n in range(3)]]",
        [2, 2, 2],
    ),
    "a generator takes hold of its source at once": (
        "g = (c.rank for c in self.deck); self.deck.deal(self.hand); self.out = list(g)",
        [3, 2, 1],
    ),
    "a generator sees a list that was empty when it was made": (
        "found, g = growing(); found.append(4); self.out = list(g)",
        [4, 4],
    ),
    "map and filter are lazy": (
        "xs = [1]; g = filter(None, map(lambda x: x * 2, xs)); xs += [0, 2]; self.out = list(g)",
        [2, 4],
    ),
    "zip takes from each source in turn": (
        "g = iter(range(7)); self.out = [a * b for a, b in zip(g, g)] + list(g)",
        [0, 6, 20],
    ),
    "a loop asks a finished zip for nothing more": (
        "g = iter(range(5))\nfor _ in zip(g, 'a'): pass\nself.out = list(g)",
        [2, 3, 4],
    ),
    "itertools are lazy": (
        "xs = [1]; g = itertools.accumulate(itertools.chain(xs, xs)); xs.append(2)\n"
        "self.out = list(g)",
        [1, 3, 4, 6],
    ),
    "a group ends when the next is asked for": (
        "self.out = [sum(g) for _, g in itertools.groupby([1, 1, 2])]\n"
        "self.out += [sum(g) for _, g in list(itertools.groupby([1, 1, 2]))]",
        [2, 2, 0, 0],
    ),
    "extend lets its generator see what it has added": (
        "xs = []; xs.extend(n for n in [1, 1, 2] if n not in xs); self.out = xs",
        [1, 2],
    ),
    "words use up a generator": (
        "g = self.ticks(); self.say(listed(g)); self.out = [self.count, sum(g)]",
        [3, 0],
    ),
    "reversed follows its list": (
        "xs = [1, 2, 3]\nfor x in reversed(xs): xs[0] = 9; self.out.append(x)",
        [3, 2, 9],
    ),
    "a dict's items follow the dict": (
        "d = {1: 2}; items = d.items(); d[3] = 4; self.out = [k * v for k, v in items]",
        [2, 12],
    ),
    "a loop over a dict may add a key and take it back": (
        "d = {1: 0, 2: 0}\nfor k in d: d[9] = 0; del d[9]; self.out.append(k)",
        [1, 2],
    ),
    "a loop over a set visits the items that it began with": (
        "s = {1, 2}\nfor n in s: s.discard(2); s.add(n + 5); self.out.append(n)\nself.out += s",
        [1, 2, 1, 6, 7],
    ),
    "a list looks empty to its own sort": (
        "xs = [2, 2, 1]; xs.sort(key=xs.count); self.out = xs",
        [2, 2, 1],
    ),
    "a hand or a list follows the hand": (
        "held = [self.deck or [A]]; self.deck.deal(self.hand); self.out = [len(held[0])]",
        [2],
    ),
    "a walrus leaves earlier operands alone": (
        "n = seat; self.out = [*pair(n, n := 5), n < (n := 6), {n: (n := 1)}[6]]",
        [0, 5, 1, 1],
    ),
    "arguments are worked out from left to right": (
        "self.out = [sum([self.tick()], self.tick() * 10), max((self.tick() for _ in 'a'), "
        "default=self.tick()), *pair(self.tick(), *(self.tick(),))]",
        [21, 4, 5, 6],
    ),
    "keywords are worked out as they are written": (
        "self.deck.deal(count=self.tick(), to=[self.deck, self.hand][self.count])\n"
        "self.out = [len(self.hand)]",
        [1],
    ),
    "a default is worked out when its function is made": (
        "n = seat + 1; f = lambda n=n: n; n = 5; self.out = [f(), f(n)]",
        [1, 5],
    ),
    "a pattern that fails binds nothing": (
        "n = 1\nmatch 5, seat:\n    case n, 1: pass\nself.out = [n]",
        [1],
    ),
    "text is no sequence to a pattern": (
        "match ('ab', 'cd')[seat]:\n    case [_, _]: self.out = [1]\n    case _: self.out = [2]",
        [2],
    ),
    "a large number is not a word": (
        "n = seat + 2_000_000_001; self.out = [sum(B.value == n + k for k in range(99) "
        "for B in self.deck)]",
        [0],
    ),
    "a large number is compared exactly with a float": (
        "n = 2**53 + 1 + seat; self.out = [n == float(n), n > float(n)]",
        [0, 1],
    ),
    "a large number that might have been a fraction is not rounded": (
        "self.out = [round(0.5 if seat else 2**53 + 1) % 10]",
        [3],
    ),
    "empty text among numbers is false": ("self.out = [bool(7 if seat else ('', 1)[seat])]", [0]),
    "roots, powers and combinations are exact": (
        "self.out = [math.isqrt((2**31 - 1) ** 2 - 1 + seat) - 2**31, (seat - 1) ** (2**61 + 1), "
        "math.comb(62, 31 + seat) % 1000, seat << 100]",
        [-2, -1, 88, 0],
    ),
    "a whole number finds a float among keys": ("self.out = [SQUARES.get(seat + 2, 0)]", [4]),
    "a member of an IntEnum is not its number": (
        "self.out = [isinstance(self.level, Level), Level.HIGH is Size.SMALL, ~Ways.UP]",
        [1, 0, 2],
    ),
    "two IntEnums with the same numbers stay apart": (
        "self.out = [is_level(self.level), is_level(Size(seat))]",
        [1, 0],
    ),
    "a count of zero is no count": (
        "c = Counter([1]); c[2] += 0; del c[3]\n"
        "self.out = [c == Counter([1]), len(c.most_common(-1))]",
        [1, 0],
    ),
    "a dict gives the copies of cards": ("self.out = [len(Cards({A: 2, B: seat + 0}))]", [2]),
    "cards may have their own order": ("self.out = [c.rank for c in sorted(self.deck)]", [1, 2, 3]),
    "a NamedTuple may have its own operators": (
        "self.out = list(Hex(seat, 1) + 2 * Hex(3, 4))",
        [6, 9],
    ),
    "super() reaches Game's own methods": ("self.out = [super().estimate(seat)]", [0]),
    "a decorator passes on all arguments": ("self.out = [self.worth(1, extra=2)]", [6]),
    "a cached function remembers as it calls itself": ("self.out = [fib(80 + seat) % 1000]", [685]),
}
BOTH_FAIL = {
    "a dict grows in a loop": "d = {1: 0}\nfor n in d.values(): d[2] = n",
    "a deque changes in a loop": "q = deque([1, 1])\nfor n in q: q.append(q.popleft())",
    "a generator runs itself": "gs = []; gs.append(next(gs[0]) + 1 for _ in 'a'); next(gs[0])",
    "a float power overflows": "self.count = int(1e100 ** (4 + seat) > 0)",
    "cards go face up unseen": "with unseen(self.deck): self.deck.move(A, self.deck, face_up=True)",
    "cards leave the unseen places": "with unseen(self.deck): self.deck.deal(self.hand)",
    "cards are shown unseen": "with unseen(self.deck, by=1): self.deck.show(to=0)",
}
PAST_A_LIMIT = {
    "a sum": "n = 2**61 + seat; self.out = [n + n > 0]",
    "a difference": "n = -(2**61) + seat; self.out = [(n - 2**61 or None) is None]",
    "a total": "self.out = [sum([2**61 + seat] * 4) > 0]",
    "a product": "self.out = [(seat + 3) * 2**61 > 0.5]",
    "an inverse": "self.out = [~(2**61 - 1 + 2**61 + seat) < 0]",
    "a quotient": "self.out = [(2**53 + 1 + seat) / 3 > 0]",
    "a tiny fraction": "self.out = [(seat + 1e-100) ** 2 > 0]",
    "keys that are replaced": "d = {1: 0, 2: 0}\nfor k in d:\n    if k == 1: d[3] = d.pop(2)",
}
REFUSED = {
    "self.count = self.once": "`once` is cached, so it may be out of date; use a plain",
    "self.count = self.remembered()": "`remembered` is cached",
    "self.count = size_of(self.hand)": "when it is given a Hand.*remove the cache",
    "row(seat).append(1)": "this list can't be changed",
    "self.out = list(upto(2))": "a cached generator is used up by its first caller",
    "self.count = seat & 2**64 - 1": r"less than 2 \*\* 62",
    "self.count = (seat + 1) is Level.HIGH": "compare them with ==",
    "self.count = isinstance(seat or True, bool)": "test the value itself",
    "self.count = (self.hand and None or self.deck and 1) is None": "test each part for None",
    "self.count = Backwards(seat) < Backwards(1)": r"Backwards's __lt__\(\) can't be compiled",
    "self.count = TILES[seat].bonus": "differ but are equal",
    "self.count = deque([1]) == [1]": "a deque can't be compared with a list",
    "self.count = len({[seat]})": "can't be in a key or a set; make it a tuple",
    "self.out.sort(reverse=self.deck)": "a number is needed here, not a Pile",
    "g = ((n := x) for x in [1])": "`:=` can't be compiled in a generator that is kept",
    "xs = self.out if seat else (1,); xs += [1]": "write `a = a \\+ b`",
}
CASES = {name: code for name, (code, _) in RIGHT.items()} | BOTH_FAIL | PAST_A_LIMIT


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meaning")
    return cases_game(folder, CASES.values(), fields=FIELDS, top=TOP, head=HEAD)


def compiled(game, name):
    spec = find_game(game).spec
    machine = Machine(spec, 2, spec.checked_options({}))
    machine.run(cells.NEW_GAME)
    machine.submit(0, machine.legal(0)[list(CASES).index(name)].tolist())


def move_for(name):
    return f"go {list(CASES).index(name)}"


@pytest.mark.parametrize("name", RIGHT)
def test_both_ways_give_pythons_value(game, name):
    assert play_both_ways(game, move_for(name)).position()["out"] == RIGHT[name][1]


@pytest.mark.parametrize("name", BOTH_FAIL)
def test_both_ways_fail_at_the_same_line(game, name):
    with pytest.raises(KibitzError, match=r"^cases\.py, line \d+") as plain:
        kibitz.new_match(game).play(0, move_for(name))
    with pytest.raises(KibitzError, match=f"^{str(plain.value).partition(':')[0]}:"):
        compiled(game, name)


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_compiled_rules_stop_at_a_limit_and_give_no_wrong_value(game, name):
    kibitz.new_match(game).play(0, move_for(name))
    with pytest.raises(KibitzError, match=r"line \d+: (a number is too large|a dict's keys were)"):
        compiled(game, name)


@pytest.mark.parametrize("code", REFUSED)
def test_what_would_run_differently_is_refused(tmp_path, code):
    spec = find_game(cases_game(tmp_path, [code], fields=FIELDS, top=TOP, head=HEAD)).spec
    with pytest.raises(CompileError, match=rf"^cases\.py, line \d+: .*{REFUSED[code]}"):
        Program(spec)


def test_a_game_that_soon_meets_a_limit_is_played_in_cpython(game_file):
    body = """
        points: int = public()
        @move
        def go(self, seat):
            self.points = (3 + seat) ** 50 % 1000
            self.end("done")
        def score(self, seat): return self.points
    """
    plan = Simulation.create(str(game_file(body)), 2, {}, ["random"], 1)
    assert plan.variant.compile_error.startswith("mine.py, line 7: a number is too large")
    assert plan.tally(range(1)).scores == [249, 249]
