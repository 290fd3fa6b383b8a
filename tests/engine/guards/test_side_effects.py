"""An effect happens both ways wherever it is allowed, and is an error both ways where it is not."""

import pytest

import kibitz
from kibitz import KibitzError
from kibitz.compiler import cells
from kibitz.compiler.machine import Machine, why_not_compiled
from kibitz.engine.loader.registry import find_game
from support import cases_game, play_both_ways

HELPERS = """
def pay(game):
    game.points += 100
    return "it paid"
"""
TOP = """
import functools, heapq, textwrap
import helpers
from collections import defaultdict
from helpers import pay
EFFECTS = {"pay": pay, "quick": lambda game: game.trail.append(100)}
LUCKY = Card("Lucky", effect=pay)
class Shop:
    def sell(self, game):
        return pay(game)
SHOP = Shop()
def grow(items):
    items += [100]
    return "it grew"
def grow_within(items):
    lists = [items]
    lists[0] += [100]
    return "it grew"
def fancy(game):
    lines, text = [], ""
    try:
        lines.append(textwrap.shorten(f"{game.points:>5} points".title(), 20))
    finally:
        text += "!"
    return "; ".join(lines).replace("1", "one") + text + str(len(game.discard))
"""
FIELDS = """
points: int = public()
trail: list[int] = public()
discard: Pile = public()
def bump(self):
    return pay(self)
@property
def bumped(self):
    return self.bump()
"""
IN_WORDS = [
    "self.say(EFFECTS['pay'](self))",
    "self.say(f\"{EFFECTS['quick'](self)}\")",
    "self.say(helpers.pay(self))",
    "self.tell(seat, 'And ' + LUCKY.effect(self))",
    "self.say(f'{SHOP.sell(self)!r:>9}')",
    "self.say(self.bumped)",
    "self.say(getattr(self, 'bump')())",
    "self.say(text=grow(self.trail))",
    "self.say(grow_within(self.trail))",
    "self.say(', '.join(str(n) for n in self.trail) + pay(self))",
    "self.say(listed(pay(self) for _ in range(1)))",
    "self.say('{} {}'.format(fancy(self), pay(self)))",
    "effect = EFFECTS['pay' if seat == 0 else 'pay']; self.say(effect(self))",
    "def inner(): return pay(self)\nself.say(inner())",
    "text = f'{pay(self)}'",
    "print(seat, end=pay(self))",
    "if self.trail.append(100): self.say('Never.')",
    "mine = [1, 100]; self.say(f'{mine.pop(0)}'); self.points = mine[0]",
    "self.say(f'{(n := 100)}'); self.points = n",
    "seen = defaultdict(int); self.say(f'{seen[3]}'); self.points = 100 * len(seen)",
    "self.say(f'{self.roll_die(1)} {fancy(self)}'); self.points = 99 + self.roll_die(1)",
    "self.say(fancy(self)); self.points = 100",
]


def write(folder, cases, **more):
    (folder / "helpers.py").write_text(HELPERS)
    return cases_game(folder, cases, top=TOP, head="players=1, cards=[LUCKY]", **more)


@pytest.fixture(scope="module")
def talkative(tmp_path_factory):
    return write(tmp_path_factory.mktemp("words"), IN_WORDS, fields=FIELDS)


@pytest.mark.parametrize(("number", "code"), list(enumerate(IN_WORDS)))
def test_an_effect_inside_words_happens_once_both_ways(talkative, number, code):
    position = play_both_ways(talkative, f"go {number}").position()
    assert position["points"] + sum(position["trail"]) == 100


@pytest.mark.parametrize(
    "code",
    [
        "self.say(f'{heapq.heappush(self.trail, 1)}')",
        "self.say(functools.partial(pay, self)())",
        "self.say(str(vars(self).update(points=1)))",
    ],
)
def test_an_effect_inside_words_that_can_not_be_compiled_is_not_left_out(tmp_path, code):
    path = write(tmp_path, [code], fields=FIELDS)
    line = path.read_text().splitlines().index(f"        {code}") + 1
    assert f"cases.py, line {line}: " in why_not_compiled(find_game(path).spec)


CHANGES = [
    "game.points += 1",
    "game.trail.append(1)",
    "game.trail.sort()",
    "game.trail = []",
    "row = game.grid[0]; row[0] = 1",
    "game.roll_die()",
    "game.shuffled([1, 2])",
    "game.deck.shuffle()",
    "game.deck.deal(game.hand)",
    "game.deck.move(game.deck.top, game.hand)",
    "game.deck.move_all(game.hand)",
    "game.hand.fill([STANDARD_DECK['3C']])",
    "game.deck.show()",
    "game.hand.show_none_of(STANDARD_DECK)",
    "game.say('Hello.')",
    "game.linger()",
    "game.ask(0)",
    "game.end('', winners=[])",
]
ASKING = {
    **dict.fromkeys(("check", "reason", "range"), lambda match: match.legal_moves(0)),
    "score": lambda match: match.play(0, "go 0"),
    "position": lambda match: match.position(),
    "scene": lambda match: match.observe(0).scene(),
}
PLACES = [*ASKING, "estimate"]


@pytest.fixture(scope="module")
def meddling(tmp_path_factory):
    """The option `place` picks what meddles, and `change` how. Change N is on line N + 2."""
    path = tmp_path_factory.mktemp("meddling") / "meddling.py"
    changes = [f"def change_{n}(game): {code}" for n, code in enumerate(CHANGES)]
    path.write_text(f"""from typing import *; from kibitz import *
{chr(10).join(changes)}
TABLE = [{", ".join(f"change_{n}" for n in range(len(CHANGES)))}]
class Choices(Options):
    place: Literal{PLACES} = "check"
    change: int = 0
def meddle(game, place):
    if game.options.place == place:
        TABLE[game.options.change](game)
    return False
class Meddling(Game, players=1, cards=STANDARD_DECK):
    options: Choices
    points: int = public(); trail: list[int] = public([2, 1]); deck: Pile = public()
    grid: list[list[int]] = public([[0]]); hand: Hand = public()
    def setup(self):
        self.deck.fill([STANDARD_DECK["2C"]])
    def numbers(self, seat):
        return range(2 + meddle(self, "range"))
    @move(n=numbers)
    def go(self, seat, n: int):
        if meddle(self, "check") or n:
            raise IllegalMove(f"no {{meddle(self, 'reason')}}")
        self.end("done")
    def score(self, seat):
        return meddle(self, "score") + 0
    def estimate(self, seat):
        return meddle(self, "estimate") + 0
    def position(self):
        return {{"meddled": meddle(self, "position")}}
def scene(game, viewer):
    meddle(game, "scene")
""")
    return path


@pytest.mark.parametrize("place", PLACES)
def test_only_a_move_s_effect_may_change_the_game(meddling, place):
    rules = find_game(meddling).spec
    for number in range(len(CHANGES)):
        options = {"place": place, "change": number}
        blamed = rf"^meddling\.py, line {number + 2}: .*(can't change the game|before it changes)"
        match = kibitz.new_match(meddling, options=options)
        if place in ASKING:
            with pytest.raises(KibitzError, match=blamed):
                ASKING[place](match)
            game = match.state.game
            assert (game.points, game.trail, game.grid, len(game.deck)) == (0, [2, 1], [[0]], 1)
        if place not in ("position", "scene"):
            machine = Machine(rules, 1, rules.checked_options(options))
            machine.run(cells.NEW_GAME)
            operation = {"score": (cells.PLAY_OUT, 1), "estimate": (cells.ESTIMATE,)}
            with pytest.raises(KibitzError, match=blamed):
                machine.run(*operation.get(place, (cells.LIST_MOVES,)))


def test_a_helper_may_serve_both_a_check_and_an_effect(game_file):
    body = """
        coins: int = public(5)
        def spend(self, cost, really):
            if really:
                self.coins -= cost
            return cost <= self.coins
        @move(cost=range(9))
        def buy(self, seat, cost: int):
            if not self.spend(cost, False):
                raise IllegalMove("too dear")
            self.spend(cost, True)
            self.ask(seat)
    """
    match = play_both_ways(game_file(body), "buy 3")
    assert match.legal_moves(0) == ["buy 0", "buy 1", "buy 2"]


def test_a_check_may_change_its_own_copy_of_a_list(game_file):
    body = """
        grid: list[list[int]] = public([[0], [1]])
        @move
        def go(self, seat):
            trial, rows = copy.deepcopy(self.grid), copy.copy(self.grid)
            trial[0][0] = 1
            rows.pop()
            if trial[0] != trial[1]:
                raise IllegalMove("no")
    """
    match = kibitz.new_match(game_file(body, top="import copy"))
    assert (match.legal_moves(0), match.position()) == (["go"], {"grid": [[0], [1]]})


def test_odd_checks_and_ranges_mean_what_they_say(game_file):
    body = """
        total: int = public()
        @move(n=(n * n for n in range(4)))
        @counted
        def wrapped(self, seat, n: int):
            self.ask(seat)
        @move(n=range(3))
        def odd(self, seat, n: int):
            spare = [1, 2, 3]
            if n == 0:
                raise IllegalMove("")
            if spare.pop() < n:
                raise IllegalMove
            self.total += sum(spare)
            self.ask(seat)
    """
    top = """import functools
def counted(method):
    @functools.wraps(method)
    def wrapper(self, *parts):
        if parts[1] == 1:
            raise IllegalMove("not one")
        self.total += parts[1]
        method(self, *parts)
    return wrapper"""
    match = play_both_ways(game_file(body, top=top), "wrapped 9", "odd 2")
    assert match.position() == {"total": 12}
    assert match.legal_moves(0) == ["wrapped 0", "wrapped 4", "wrapped 9", "odd 1", "odd 2"]
    with pytest.raises(kibitz.IllegalMove, match="the rules forbid it"):
        match.play(0, "odd 0")
    hiding = "@move\n@counted\ndef go(self, seat):\n  raise IllegalMove('no')"
    with pytest.raises(KibitzError, match="line 12: a decorator hides this move's checks"):
        find_game(game_file(hiding, top=top))


def test_a_scene_or_a_check_may_try_things_on_a_copy_of_the_game(game_file):
    body = """
        points: PerSeat[int] = public(1)
        deck: Pile = public()
        hand: Hand = public()
        def setup(self):
            self.deck.fill(STANDARD_DECK)
        def preview(self):
            trial = copy.deepcopy(self)
            trial.points = [5, 5]
            trial.points[0] += 1
            trial.deck.deal(trial.hand, 2)
            return sum(trial.points) + len(trial.hand)
        @move
        def go(self, seat):
            if self.preview() != 13:
                raise IllegalMove("no")
    """
    top = "import copy; from kibitz.scene import *\n"
    top += "def scene(game, viewer): return Scene([Counter('', game.preview())])"
    seen = kibitz.new_match(game_file(body, top=top)).observe(0)
    assert (seen.legal_moves, seen.scene().parts[0].value) == (["go"], 13)
    assert (seen.to_json()["view"]["points"], seen.to_json()["view"]["hand"]) == ([1, 1], [])


def test_a_scene_s_copy_of_the_game_tells_no_story(game_file):
    top = "import copy\ndef scene(game, viewer): copy.deepcopy(game).say('Hello.')"
    match = kibitz.new_match(game_file("@move\ndef go(self, seat): pass", top=top))
    with pytest.raises(KibitzError, match="line 3: a scene's copy of the game can only change"):
        match.observe(0).scene()


def test_heapq_changes_a_field_only_where_the_rules_may(game_file):
    body = """
        bids: list[int] = public([1, 3, 2], size=4)
        @move
        def go(self, seat):
            if self.bids[0] == 0 and heapq.heappop(self.bids): raise IllegalMove
            heapq.heappush(self.bids, 0)
            self.ask(seat)
    """
    match = kibitz.new_match(game_file(body, top="import heapq"))
    match.play(0, "go")
    with pytest.raises(
        KibitzError, match="line 7: a move must raise IllegalMove before it changes"
    ):
        match.legal_moves(0)
    assert match.position()["bids"] == [0, 1, 2, 3]
