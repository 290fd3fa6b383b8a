"""Dicts, sets, tuples, dataclasses and strings as fields, in a match and compiled."""

import copy
import json
import textwrap
from pathlib import Path

import pytest

import kibitz
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.loader.registry import find_game
from support import assert_paths_agree, finished

HEAD = """\
import dataclasses
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from kibitz import *

IMP, OGRE = Card("Imp", health=2), Card("Ogre", health=5)
CARDS = Cards({IMP: 3, OGRE: 2})
GOODS = ["wool", "ore"]

class Spot(NamedTuple):
    x: int
    y: int

@dataclass
class Unit:
    card: Card
    damage: int = 0
    marks: list[str] = field(default_factory=list)

    @property
    def is_dead(self):
        return self.damage >= self.card.health

    def hurt(self, amount):
        self.damage += amount

@dataclass(frozen=True)
class Deal:
    good: str
    price: int

SPOTS = [Spot(x, y) for x in range(3) for y in range(2)]
BOSS, DEALS = Unit(OGRE, 1), [Deal("wool", 2), Deal("ore", 3)]

class Trial(Game, players=2, cards=CARDS):
"""
MOVE = """
    turn: int = public()

    @move(n=range(3))
    def act(self, seat: Seat, n: int):
{}
        self.turn += 1
        if self.turn == 12:
            self.end("the end", winners=[seat])
        else:
            self.ask(self.left_of(seat))
"""


@pytest.fixture
def game(tmp_path):
    def write(fields, rules="pass"):
        path = tmp_path / "trial.py"
        body = MOVE.format(textwrap.indent(textwrap.dedent(rules).strip("\n"), " " * 8))
        path.write_text(HEAD + textwrap.indent(textwrap.dedent(fields).strip("\n"), "    ") + body)
        return str(path)

    return write


def line_of(path, text):
    lines = Path(path).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def after(path, *moves):
    match = kibitz.new_match(path, seed=0)
    for move in moves:
        match.play(match.to_act[0], move)
    return match


def test_every_kind_of_value_plays_the_same_compiled(game):
    path = game(
        """
        stock: PerSeat[Counter[str]] = private({"wool": 1})
        owners: dict[Spot, Seat] = public()
        seen: set[tuple[Seat, int]] = public()
        units: PerSeat[list[Unit]] = public()
        leader: Unit | None = public()
        boss: Unit = public(BOSS)
        deal: Deal | None = public()
        rows: list[list[int]] = public()
        bids: defaultdict[Seat, list[int]] = hidden()
        queue: deque[Card] = public()
        spot: Spot = public()
        news: str = public()
        good: PerSeat[str] = public("wool")
        log: list[str] = public()
        offer: tuple[Cards, int] = public()
        """,
        """
        self.stock[seat][GOODS[n % 2]] += n
        self.owners[SPOTS[self.roll_die() - 1]] = seat
        if n == 2 and Spot(1, 1) in self.owners:
            del self.owners[Spot(1, 1)]
        self.seen.add((seat, n))
        self.units[seat].append(Unit(IMP if n else OGRE))
        self.leader = self.leader or self.units[seat][-1]
        self.leader.hurt(n)
        self.leader.marks.append(self.good[seat])
        if self.leader.is_dead:
            self.leader = None
        self.units[seat] = [unit for unit in self.units[seat] if not unit.is_dead]
        self.boss = dataclasses.replace(self.boss, damage=self.boss.damage + n)
        self.deal = DEALS[n] if n < 2 else Deal(self.good[seat], self.turn)
        if self.deal == DEALS[0] or self.leader is self.boss:
            self.rows.append([n] * n)
        for row in self.rows:
            row += [self.turn]
        self.bids[seat].append(len(self.bids))
        self.queue.appendleft(IMP)
        self.spot = Spot(self.spot.y, n)
        self.news = f"{seat} chose {n}"
        self.good[seat] = "ore" if self.good[seat] == "wool" else self.deal.good
        self.log += [self.news]
        self.offer = Cards([IMP] * n), sum(self.stock[seat].values())
        """,
    )
    assert why_not_compiled(find_game(path).spec) is None
    for seed in range(5):
        assert_paths_agree(path, 2, {}, seed)
    match = finished(kibitz.new_match(path, seed=1))
    assert (
        kibitz.replay(json.loads(json.dumps(match.record())), path).position() == match.position()
    )


def test_a_value_kept_in_two_places_stays_one_value(game):
    path = game(
        """
        units: list[Unit] = public()
        leader: Unit | None = public()
        """,
        """
        if self.leader:
            self.leader.damage += n
        else:
            self.units += [Unit(IMP), Unit(IMP)]
            self.leader = self.units[1]
        """,
    )
    match = after(path, "act 0", "act 1")
    clone = copy.copy(match)
    clone.play(0, "act 2")
    assert [unit["damage"] for unit in match.position()["units"]] == [0, 1]
    assert [unit["damage"] for unit in clone.position()["units"]] == [0, 3]


def test_a_field_takes_a_copy_of_a_constant(game):
    path = game(
        """
        START = {"wool": [1]}
        stock: dict[str, list[int]] = public()
        """,
        """
        self.stock = self.START
        self.stock["wool"].append(n)
        """,
    )
    assert after(path, "act 1", "act 2").position()["stock"] == {"wool": [1, 2]}


def test_a_constant_dataclass_cannot_be_changed_for_the_next_match(game):
    path = game("units: list[Unit] = public()", "self.units.append(BOSS)\nself.units[0].hurt(1)")
    with pytest.raises(kibitz.KibitzError, match="store a copy of it"):
        after(path, "act 0")


@pytest.mark.parametrize(
    "change", ["self.stock['ore'] = 1", "self.seen.add(1)", "self.boss.damage = 2"]
)
def test_a_check_cannot_change_a_nested_value(game, change):
    path = game(
        """
        stock: Counter[str] = public()
        seen: set[int] = public()
        boss: Unit = public()
        """,
        f"{change}\nif n > 5:\n    raise IllegalMove('no')",
    )
    with pytest.raises(kibitz.KibitzError, match=f"line {line_of(path, change)}: .*checks first"):
        after(path).legal_moves(0)


def test_a_check_may_look_at_a_missing_key_and_change_a_copy(game):
    path = game(
        """
        used: defaultdict[int, int] = public()
        seen: set[int] = public()
        """,
        """
        mine = self.seen | {n}
        mine.add(7)
        if self.used[n] > 5 or len(mine) > 9:
            raise IllegalMove("no")
        """,
    )
    match = after(path)
    assert len(match.legal_moves(0)) == 3
    assert match.position()["used"] == {}


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ("self.stock['ore'] = -1", "in `stock`, each value must be a whole number from 0 to 9"),
        ("self.stock[3] = 1", "in `stock`, each key must be text"),
        ("self.boss.dmg = 1", "Unit has no `dmg`"),
        ("self.boss.card = 'Imp'", "`card` must be a card"),
        ("self.seen.update([1, 2, 3])", "room for only 2 items; give it a larger size"),
    ],
)
def test_a_bad_value_is_blamed_on_its_own_line(game, bad, why):
    path = game(
        """
        stock: dict[str, int] = public(between=(0, 9))
        seen: set[int] = public(size=2)
        boss: Unit = public()
        """,
        f"self.stock['wool'] = -5\nself.stock['wool'] = 0\n{bad}\nself.boss.damage += 1",
    )
    match = after(path)
    before = match.position()
    with pytest.raises(kibitz.KibitzError, match=f"line {line_of(path, bad)}: .*{why}"):
        match.play(0, "act 0")
    assert match.position() == before


@pytest.mark.parametrize(
    ("annotation", "remedy"),
    [
        ("dict", r"as in dict\[str, int\]"),
        ("set[list[int]]", "make it a tuple"),
        ("dict[Unit, int]", "frozen=True"),
        ("dict[str, PerSeat[int]]", "PerSeat goes outermost"),
        ("int | str", "one type"),
        ("float", "use an int"),
    ],
)
def test_a_type_that_cannot_be_kept_says_what_to_write(game, annotation, remedy):
    path = game(f"thing: {annotation} = public()")
    with pytest.raises(kibitz.KibitzError, match=f"line {line_of(path, 'thing')}: .*{remedy}"):
        after(path)


@pytest.mark.parametrize(("seen_by", "seer"), [("", 0), ('seen_by="others"', 1)])
def test_a_private_dict_is_seen_only_by_those_who_may(game, seen_by, seer):
    field = f"stock: PerSeat[Counter[str]] = private({seen_by})"
    match = after(game(field, "self.stock[seat]['ore'] = 7"))
    match.play(0, "act 0")
    assert match.observe(seer).to_json()["view"]["stock"] == [{"ore": 7}, None]
    assert match.observe(1 - seer).to_json()["view"]["stock"] == [None, {}]


def test_a_position_can_be_stated_as_json_gives_it(game):
    path = game(
        """
        owners: dict[Spot, Seat] = public()
        units: list[Unit] = public()
        seen: set[int] = public()
        """,
        "self.owners[Spot(n, -1)] = seat\nself.units.append(Unit(OGRE, n))\nself.seen.add(n)",
    )
    position = json.loads(json.dumps(after(path, "act 2", "act 1").position()))
    assert position["owners"] == {"2,-1": 0, "1,-1": 1}
    assert kibitz.new_match(path, position=position).position() == position


def test_a_list_field_that_is_stored_twice_gives_two_copies(game):
    path = game(
        """
        dice: list[int] = public([1, 2])
        rows: list[list[int]] = public()
        """,
        """
        if self.rows:
            self.rows[0][0] += 1
        else:
            self.rows += [self.dice, self.dice]
        """,
    )
    assert after(path, "act 0", "act 0").position()["rows"] == [[2, 2], [1, 2]]
    assert_paths_agree(path, 2, {}, 0)
