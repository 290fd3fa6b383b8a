"""What many tests share: games to test with, and ways to play and inspect them."""

import json
import os
import random
import sqlite3
import textwrap
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest

import kibitz
from kibitz.bots.compiled_match import CompiledMatch
from kibitz.bots.search.searcher import CompiledProblem, searcher_for
from kibitz.check.checked_match import CheckedMatch
from kibitz.check.differential import Lockstep
from kibitz.compiler import cells
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.zones import info_of
from kibitz.engine.knowledge.card_tracker import CardTracker
from kibitz.engine.loader.registry import built_in_names, find_game
from kibitz.engine.play.config import MatchConfig

FIXTURES = Path(__file__).parent / "fixtures"
EXAMPLES = Path(__file__).parents[1] / "examples"
HEARTS, SMUGGLERS = str(EXAMPLES / "hearts.py"), str(FIXTURES / "smugglers.py")
MARKET = str(Path(__file__).parent / "lab" / "market.py")
AMBUSH = str(Path(__file__).parent / "bots" / "ambush.py")
RIVER_FAIR = str(EXAMPLES / "river_fair.py")
ALLOTMENT, TOWPATH = str(FIXTURES / "allotment.py"), str(FIXTURES / "towpath.py")
SAMPLES = Path(__file__).parent / "promises" / "0.1"  # files that release 0.1 wrote
CARAVAN = SAMPLES / "caravan" / "caravan.py"

# Player counts and options which, between them, set every option of every built-in game.
VARIANTS = {
    "bailout": [
        (3, {"cost": "rent", "threshold": "over", "bank": 12000}),
        (8, {"cost": "flat", "red_chips": "wipe", "bank": 8000}),
        (2, {"max_rounds": 3, "milestones": "gained", "last_handout": 1}),
    ],
    "bidwar-blackjack": [
        (8, {"splitting": True, "insurance": True, "hands": 4}),
        (3, {"splitting": True, "insurance": True, "hands": 30, "chips": 1000}),
        (5, {"chips": 7, "maximum": 3}),
        (4, {"minimum": 10, "maximum": 25, "increment": 5, "chips": 58, "insurance": True}),
        (2, {"minimum": 1, "maximum": 200, "chips": 500}),
    ],
    "christmas-shop-assistant": [
        (3, {"precedence": "strict", "plays": "open", "rounds": 16}),
        (7, {"precedence": "strict", "cards": "two"}),
        (10, {"plays": "open", "cards": "two", "rounds": 2}),
    ],
    "nuke-nations": [
        (3, {"turns": 20, "arm_missiles": 3, "most_missiles": 12, "allowed_missiles": 5}),
        (5, {"largest_strike": 6, "largest_retaliation": 1, "shield_stops": 1, "hit_fallout": 0}),
        (2, {"starting_power": 0, "hit_damage": 9, "hit_power": 1, "sanction_power": 7}),
        (4, {"build_power": 0, "trade_power": 1, "mutual_trade_power": 9, "inspect_power": 1}),
        (2, {"clean_power": 3, "clean_fallout": 0, "fallout_per_nation": 2, "fallout_margin": 3}),
        (8, {"bank_reserve": 5, "spy_reserve": 1, "allowed_missiles": 0}),
    ],
    "one-mans-trash": [
        (6, {"tie": "holders", "hand_size": 7}),
        (3, {"hand_size": 4, "max_turns": 5, "bargain": True}),
    ],
}


class Case(NamedTuple):
    """A game with one player count and one set of options."""

    game: str
    players: int
    options: dict

    def __str__(self):
        return "-".join([Path(self.game).stem, str(self.players), *self.options])

    def match(self, seed):
        return kibitz.new_match(self.game, self.players, seed, self.options)

    def run(self, seed):
        """A match that is checked after every move, as `kibitz check` does."""
        return CheckedMatch(self.match(seed).config)


WRECKERS, FOOD_FIGHT = str(EXAMPLES / "wreckers.py"), str(EXAMPLES / "food_fight.py")
BALLOON_POST, LOOKOUTS = str(EXAMPLES / "balloon_post.py"), str(FIXTURES.parent / "lookouts.py")
MARCHES, LOST_ISLE = str(EXAMPLES / "marches.py"), str(EXAMPLES / "lost_isle.py")
GAMES = [*built_in_names(), HEARTS, SMUGGLERS, WRECKERS, BALLOON_POST, FOOD_FIGHT, LOOKOUTS]
GAMES += [MARCHES, LOST_ISLE]
CASES = [
    *(Case(game, players, {}) for game in GAMES for players in find_game(game).spec.seats),
    *(Case(game, *variant) for game, variants in VARIANTS.items() for variant in variants),
]

# For the quick run: each game as it is usually played, and each built-in game's first variant.
QUICK_CASES = [
    *(Case(game, find_game(game).spec.typical, {}) for game in GAMES),
    *(Case(game, *variants[0]) for game, variants in VARIANTS.items()),
]


def quick_sample(values, *, quick):
    """Parameters for a test, of which the quick run tries only those in `quick`."""
    assert all(value in values for value in quick)
    return [pytest.param(v, marks=() if v in quick else pytest.mark.exhaustive) for v in values]


def skip_for_lack_of(what):
    """Skips a test that needs a program which is not installed. In CI, the test fails instead."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs {what}.")


def sample(name):
    """Reads one of the JSON files that release 0.1 wrote."""
    return json.loads((SAMPLES / name).read_bytes())


def restore(dump, folder):
    """Makes `tables.db` in the folder from one of the frozen SQL dumps."""
    with closing(sqlite3.connect(folder / "tables.db")) as database:
        database.executescript((SAMPLES / dump).read_text(encoding="utf-8"))


def as_of(old, new):
    """Returns the JSON data `new` without the keys that `old` lacks, for comparing the two."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_of(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_of, old, new))
    return new


def random_play(match, seed=0):
    """Plays random moves to the end, and yields the match before each move and after the last.

    Where several seats owe a sealed move, they move in a random order.
    """
    picker = random.Random(seed)
    while match.to_act:
        yield match
        seat = picker.choice(match.to_act)
        match.play(seat, picker.choice(match.legal_moves(seat)))
    yield match


def finished(match, seed=0):
    for _ in random_play(match, seed):
        pass
    return match


def refusal(match, seat, move):
    """Returns why a move is refused, and checks that it is not listed and changes nothing."""
    before = match.position()
    assert move not in match.legal_moves(seat)
    with pytest.raises(kibitz.IllegalMove) as refused:
        match.play(seat, move)
    assert match.position() == before
    return str(refused.value)


def knows_of(match, seat, card):
    """Whether the card's name appears anywhere in the seat's observation."""
    return card in json.dumps(match.observe(seat).to_json())


def sampled_machines(seen, count, seed=0):
    """Yields a bot's machine `count` times, each time with the hidden cards dealt afresh."""
    searcher = searcher_for(seen.view.spec, seen.players, seen.view.game.options)
    chance = FastRandom(seed)
    for _ in range(count):
        searcher.observe(seen)
        CompiledProblem(searcher, 1, chance)
        yield searcher.machine


def sampled_worlds(seen, count, seed=0):
    """Yields the worlds that a bot samples. Each maps a zone's number to the cards in the zone."""
    for machine in sampled_machines(seen, count, seed):
        zones = machine.layout.zones(seen.view.game)
        yield {info_of(zone).number: _cards_at(machine, at, zone) for at, zone in zones}


def _cards_at(machine, address, zone):
    m, deck = machine.memory, machine.layout.deck
    if info_of(zone).ordered:
        return [deck[card] for card in m[address + cells.ITEMS :][: m[address]]]
    return [card for bit, card in enumerate(deck) if m[address + bit // 64] >> bit % 64 & 1]


def assert_paths_agree(game, players, options, seed):
    """Plays one random game in CPython and compiled, comparing them at every move."""
    return lockstep(game, players, seed, options).play_at_random()


def lockstep(game, players=None, seed=0, options=None):
    """A match that runs both in CPython and compiled, and raises an error if the two differ."""
    return Lockstep(MatchConfig.checked(find_game(game), players, seed, options, FastRandom.name))


def play_both_ways(game, *moves, players=None, seed=0):
    """Plays these moves in CPython and compiled, each for the first seat that owes a move."""
    both = lockstep(game, players, seed)
    for text in moves:
        seat = both.match.state.to_act[0]
        both.play(seat, {str(move): move for move in both.legal_moves(seat)}[text])
    return both.match


def cases_game(
    folder, cases, *, fields, top="", head="players=2", after="self.end('', winners=[])"
):
    """Writes a game whose move `go N` runs the Nth piece of code, and returns its path.

    A compile takes about a second, so tests of many small cases share one such game.
    """
    lines = ["from typing import *", "from kibitz import *", textwrap.dedent(top)]
    lines += [f"class Cases(Game, {head}):", textwrap.indent(textwrap.dedent(fields), "    ")]
    for number, code in enumerate(cases):
        body = textwrap.indent(textwrap.dedent(code).strip("\n"), " " * 8)
        lines += [f"    def case_{number}(self, seat):", body]
    lines += [f"    @move(n=range({len(cases)}))", "    def go(self, seat: Seat, n: int):"]
    lines += [f"        if n == {n}: self.case_{n}(seat)" for n in range(len(cases))]
    path = folder / "cases.py"
    path.write_text("\n".join([*lines, f"        {after}\n"]))
    return path


def assert_card_trackers_agree(match):
    """Checks that each seat's compiled card tracker has the same slots as the interpreted one."""
    config, zones = match.config, match.state.zones
    compiled = CompiledMatch(config.spec, config.players, config.options)
    compiled.start(config.seed)
    for seat, move in match.state.moves:
        compiled.apply_move(seat, move)
    compiled.catch_up(0)
    width = compiled._machine.layout.words + 1
    seen = 64 * (width - 1)
    for seat in range(match.players):
        tracker = CardTracker(config.spec.cards, len(zones), seat)
        tracker.catch_up(zones.events)
        for (length, *words), slots in zip(
            compiled._slots[seat].tolist(), tracker._slots, strict=False
        ):
            wide = [words[at * width :][:width] for at in range(length)]
            bits = [sum(word % 2**64 << 64 * n for n, word in enumerate(one)) for one in wide]
            assert [one % 2**seen << 1 | one >> seen for one in bits] == slots
