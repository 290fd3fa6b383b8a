"""A summary of moves stands for exactly the legal moves."""

import itertools
import random
import re

import pytest

import kibitz
from kibitz.engine.loader.registry import built_in_names, find_game
from kibitz.engine.notation.move_list import summarise_moves, summarise_warnings
from support import ALLOTMENT, EXAMPLES, MARKET, SMUGGLERS, TOWPATH, random_play

GAMES = [*built_in_names(), *sorted(map(str, EXAMPLES.glob("*.py")))]
GAMES += [ALLOTMENT, MARKET, SMUGGLERS, TOWPATH]
SHAPES = """
from typing import Literal
from kibitz import *

DECK = Cards({Card("Old Rum"): 3, Card("Fire/Ice"): 1, Card("Gem"): 2, Card("Map"): 1})

class Shapes(Game, players=2, cards=DECK):
    def sets(self, seat):
        return DECK.subsets()

    @move(x=range(3), y=range(3))
    def step(self, seat: Seat, x: int, y: int): ...

    @move(card=DECK, n=range(-4, 9), rival=None)
    def slip(self, seat: Seat, card: Card, n: int, rival: Seat, way: Literal["up", "far down"]): ...

    @move(n=range(300))
    def bid(self, seat: Seat, n: int): ...

    @move(cards=sets)
    def swap(self, seat: Seat, cards: Cards): ...
"""


def read_choice(text):
    """Every value that one part of a pattern suggests, read as the manual tells a person to."""
    if found := re.fullmatch(r"any (\d+)(?:\.\.(\d+))? of (.*)", text):
        sizes, pool = range(int(found[1]), int(found[2] or found[1]) + 1), found[3].split(", ")
        sets = (c for n in sizes for c in itertools.combinations(pool, n))
        return sorted({" ".join(cards) or "nothing" for cards in sets})
    values = []
    for option in re.findall(r'(?:"[^"]*"|[^/])+', text) or [""]:
        if found := re.fullmatch(r"(-?\d+)\.\.(-?\d+)(?: by (\d+))?", option.strip()):
            values += map(str, range(int(found[1]), int(found[2]) + 1, int(found[3] or 1)))
        elif found := re.fullmatch(r"([a-z])(\d+)\.\.([a-z])\2", option.strip()):
            values += (f"{chr(n)}{found[2]}" for n in range(ord(found[1]), ord(found[3]) + 1))
        else:
            values.append(option.strip())
    return values


def suggested(summary, moves):
    """Every move that a summary suggests, and how many more it says that there are."""
    types = {move.type.name: len(move.type.parts) for move in moves}
    texts, more = [], 0
    for pattern in summary.split(" | "):
        if found := re.fullmatch(r"(\d+) more \(see hand\)", pattern):
            more += int(found[1])
            continue
        name = max((name for name in types if f"{pattern} ".startswith(f"{name} ")), key=len)
        rest = pattern[len(name) + 1 :]
        pieces = re.findall(r'\([^)]*\)|(?:"[^"]*"|\S)+', rest) if types[name] > 1 else [rest]
        for values in itertools.product(*(read_choice(piece.strip("()")) for piece in pieces)):
            texts.append(" ".join([name, *values]).replace('"', "").replace(",", "").strip())
    return sorted(texts), more


def spelt(moves):
    return sorted(str(move).replace(",", "") for move in moves)


def assert_exact(moves):
    assert suggested(summarise_moves(moves, limit=10**6), moves) == (spelt(moves), 0)


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    path = tmp_path_factory.mktemp("shapes") / "shapes.py"
    path.write_text(SHAPES)
    moves = kibitz.new_match(path, 2, 0).observe(0).partial_move().options
    return {name: list(group) for name, group in itertools.groupby(moves, lambda m: m.type.name)}


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.rpartition("/")[2])
def test_in_every_game_a_summary_is_the_legal_moves(game):
    for players in {find_game(game).spec.seats[0], find_game(game).spec.seats[-1]}:
        for match in itertools.islice(random_play(kibitz.new_match(game, players, 1)), 40):
            for seat in match.to_act[:1]:
                move = match.observe(seat).partial_move()
                assert_exact(move.options)
                assert " more" not in summarise_moves(move.options)
                if move.step and move.take(str(move.options[-1])) is None:
                    assert_exact(move.options)


@pytest.mark.parametrize("name", ["step", "slip", "bid", "swap"])
def test_any_selection_of_moves_is_summarised_exactly(shapes, name):
    picker = random.Random(0)
    for share in [0.05, 0.3, 0.6, 0.9, 0.99, 1] * 8:
        if moves := [move for move in shapes[name] if picker.random() < share]:
            assert_exact(moves)


def test_a_summary_that_is_cut_short_counts_the_rest(shapes):
    moves = [*shapes["slip"][::7], *shapes["swap"][::2], *shapes["step"]]
    summary = summarise_moves(moves, see="hand", limit=40)
    texts, more = suggested(summary, moves)
    assert set(texts) < set(spelt(moves))
    assert len(texts) + more == len(moves)
    assert summary.endswith("more (see hand) | step 0..2 0..2")


@pytest.mark.parametrize(
    ("name", "is_legal", "summary"),
    [
        ("step", lambda x, y: y == (x + 1) % 3, "step 0 1 | step 1 2 | step 2 0"),
        ("step", lambda x, y: x != 1 or y == 0, "step 0/2 0..2 | step 1 0"),
        ("bid", lambda n: n in range(10, 30, 5), "bid 10..25 by 5"),
        ("bid", lambda n: n in (1, 4, 5, 6, 9), "bid 1/4..6/9"),
        (
            "swap",
            lambda cards: len(cards) in (1, 2),
            'swap any 1..2 of Old Rum, Old Rum, "Fire/Ice", Gem, Gem, Map',
        ),
    ],
)
def test_how_a_summary_reads(shapes, name, is_legal, summary):
    assert summarise_moves([move for move in shapes[name] if is_legal(*move.values)]) == summary


def test_moves_with_the_same_warning_share_a_line(shapes):
    warnings = {"bid 1": "You lose.", "bid 7": "You lose.", "bid 999": "This is not legal."}
    assert summarise_warnings(shapes["bid"], warnings) == ["If you bid 1/7: You lose."]
