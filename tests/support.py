"""What several test folders share: the games to try, and ways to play and inspect them."""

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
from kibitz.bots.compiled_tracker import SEEN, SLOT
from kibitz.bots.search.searcher import CompiledProblem, searcher_for
from kibitz.check.differential import Lockstep
from kibitz.check.runs import Run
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
ALLOTMENT, TOWPATH = str(FIXTURES / "allotment.py"), str(FIXTURES / "towpath.py")
SAMPLES = Path(__file__).parent / "promises" / "0.1"  # frozen at that release
CARAVAN = SAMPLES / "caravan" / "caravan.py"

VARIANTS = {
    "bailout": [
        (3, {"cost": "rent", "threshold": "over", "bank": 12000}),
        (8, {"cost": "flat", "red_chips": "wipe", "bank": 8000}),
        (2, {"max_rounds": 3}),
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
        (3, {"hand_size": 4, "max_turns": 5}),
    ],
}


class Case(NamedTuple):
    game: str
    players: int
    options: dict

    def __str__(self):
        return "-".join([Path(self.game).stem, str(self.players), *self.options])

    def match(self, seed):
        return kibitz.new_match(self.game, self.players, seed, self.options)

    def run(self, seed):
        """A game under the eye of `kibitz check`."""
        return Run(self.match(seed).config)


WRECKERS = str(EXAMPLES / "wreckers.py")
GAMES = [*built_in_names(), HEARTS, SMUGGLERS, WRECKERS]
CASES = [
    *(Case(game, players, {}) for game in GAMES for players in find_game(game).spec.seats),
    *(Case(game, *variant) for game, variants in VARIANTS.items() for variant in variants),
]


def lacking(what):
    """Skip a test that needs a program which is not here. In CI, that is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This needs {what}.")


def sample(name):
    return json.loads((SAMPLES / name).read_bytes())


def restore(dump, folder):
    with closing(sqlite3.connect(folder / "tables.db")) as database:
        database.executescript((SAMPLES / dump).read_text(encoding="utf-8"))


def as_of(old, new):
    """JSON without the keys that have been added since `old`, so that the two can be compared."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_of(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_of, old, new))
    return new


def random_play(match, seed=0):
    """Plays to the end, sealing in any order, and yields before each move and once at the end."""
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
    """Why a move is refused. It must not be listed as legal, and must change nothing."""
    before = match.position()
    assert move not in match.legal_moves(seat)
    with pytest.raises(kibitz.IllegalMove) as refused:
        match.play(seat, move)
    assert match.position() == before
    return str(refused.value)


def knows_of(match, seat, card):
    return card in json.dumps(match.observe(seat).to_json())


def imagining(seen, count, seed=0):
    """A bot's machine, with each of the worlds that it imagines in turn."""
    mind, chance = (
        searcher_for(seen.view.spec, seen.players, seen.view.game.options),
        FastRandom(seed),
    )
    for _ in range(count):
        mind.observe(seen)
        CompiledProblem(mind, 1, chance)
        yield mind.machine


def sampled_worlds(seen, count, seed=0):
    """Worlds as a bot imagines them: for each, the cards of every place by its number."""
    for machine in imagining(seen, count, seed):
        holders = machine.image.holders(seen.view.game)
        yield {info_of(h).number: _cards_at(machine, at, h) for at, h in holders}


def _cards_at(machine, address, holder):
    m, deck = machine.memory, machine.image.deck
    if info_of(holder).ordered:
        return [deck[card] for card in m[address + cells.ITEMS :][: m[address]]]
    return [card for bit, card in enumerate(deck) if m[address + bit // 64] >> bit % 64 & 1]


def assert_paths_agree(game, players, options, seed):
    """Plays one random game in CPython and compiled, comparing them at every move."""
    return duet(game, players, seed, options).play_at_random()


def duet(game, players=None, seed=0, options=None):
    """A game that is played in CPython and compiled at once, and fails where the two differ."""
    return Lockstep(MatchConfig.checked(find_game(game), players, seed, options, FastRandom.name))


def play_both_ways(game, *moves, players=None, seed=0):
    """Makes each move for the first seat that owes one, and gives the match."""
    both = duet(game, players, seed)
    for text in moves:
        seat = both.match.state.to_act[0]
        both.play(seat, {str(move): move for move in both.legal(seat)}[text])
    return both.match


def cases_game(
    folder, cases, *, fields, top="", head="players=2", after="self.end('', winners=[])"
):
    """A game whose move `go N` runs the Nth of these pieces of code, so that it compiles once."""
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


def assert_compiled_memory_agrees(match):
    """Each seat's compiled card memory must hold the very slots that the interpreted one does."""
    opening, layout = match.config, match.state.zones
    shadow = CompiledMatch(opening.spec, opening.players, opening.options)
    shadow.begin(opening.seed)
    for seat, move in match.state.moves:
        shadow.follow(seat, move)
    shadow.catch_up(0)
    for seat in range(match.players):
        memory = CardTracker(opening.spec.cards, len(layout), seat)
        memory.catch_up(layout.events)
        for (length, *words), slots in zip(
            shadow._slots[seat].tolist(), memory._slots, strict=False
        ):
            wide = [words[at * SLOT :][:SLOT] for at in range(length)]
            bits = [sum(word % 2**64 << 64 * n for n, word in enumerate(one)) for one in wide]
            assert [one % 2**SEEN << 1 | one >> SEEN for one in bits] == slots
