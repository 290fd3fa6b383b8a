"""Finds the moves and events that need another option, so that their absence is not a flaw."""

import functools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from kibitz.engine.model.spelling import spelling
from kibitz.lab.measure.events import declared_events, events_reached
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.run.variant import Variant
from kibitz.util.errors import KibitzError

_RANDOM_MOVES = 2_000  # for each setting of the options


class RuleCoverage(NamedTuple):
    verbs: set[str]
    events: set[int]


@functools.lru_cache(maxsize=16)
def option_dependent(variant: Variant) -> RuleCoverage:
    """Find what is inside a test of an option, or comes up in random play only with another."""
    events = enumerate(declared_events(variant.spec))
    found = RuleCoverage(set(), {n for n, e in events if "options." in " ".join(e.conditions)})
    others = [random_coverage(other) for other in _neighbours(variant)]
    usual = random_coverage(variant) if others else found
    for other in others:
        found.verbs.update(other.verbs - usual.verbs)
        found.events.update(other.events - usual.events)
    return found


def _neighbours(variant: Variant) -> Iterator[Variant]:
    """Yield each variant that differs from this one in a single switch or choice."""
    for name, value in variant.options:
        for other in set(variant.option_choices(name)) - {spelling(value)}:
            with suppress(KibitzError):
                yield variant.with_options({name: other})


@functools.lru_cache(maxsize=16)
def random_coverage(variant: Variant) -> RuleCoverage:
    found, moves, number = RuleCoverage(set(), set()), 0, 0
    with suppress(KibitzError):  # A fault under other options must not stop this playtest.
        while moves < _RANDOM_MOVES:
            game = BotGame(variant, 0, number)
            for turn in game.turns(_RANDOM_MOVES):
                found.verbs.update(clause.name for verb in turn.verbs for clause in verb.clauses)
                turn.play(turn.choose(RANDOM_PLAYER))
            found.events.update(events_reached(game.state))
            moves, number = moves + game.match.moves_made + 1, number + 1
    return found
