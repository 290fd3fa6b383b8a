"""The moves and events that belong to an option, and so are not idle while it is off."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from kibitz.engine.model.types import BoolType, ChoiceType, spelling
from kibitz.lab.measure.events import declared_events, events_reached
from kibitz.lab.measure.metrics import MAX_MOVES
from kibitz.lab.playing import Playing
from kibitz.lab.run.variant import Variant
from kibitz.util.errors import KibitzError

_MOVES = 2_000  # of random play, for each way of setting the options


class RuleCoverage(NamedTuple):
    verbs: set[str]
    events: set[int]


@functools.lru_cache(maxsize=16)
def option_dependent(variant: Variant) -> RuleCoverage:
    """Those that stand under a test of an option, or that random play meets only with another."""
    events = enumerate(declared_events(variant.rules))
    found = RuleCoverage(
        set(), {n for n, event in events if "options." in " ".join(event.conditions)}
    )
    others = [_met(other) for other in _neighbours(variant)]
    usual = _met(variant) if others else found
    for other in others:
        found.verbs.update(other.verbs - usual.verbs)
        found.events.update(other.events - usual.events)
    return found


def _neighbours(variant: Variant) -> Iterator[Variant]:
    """With one switch or choice changed."""
    for name, value in variant.options:
        kind = variant.rules.options[name].kind
        values = (
            kind.values
            if isinstance(kind, ChoiceType)
            else [not value] * isinstance(kind, BoolType)
        )
        for other in {spelling(one): one for one in values}.keys() - {spelling(value)}:
            with suppress(KibitzError):
                yield variant.with_options({name: other})


def _met(variant: Variant) -> RuleCoverage:
    met, moves, number = RuleCoverage(set(), set()), 0, 0
    with suppress(KibitzError):  # a fault under other options is not this playtest's business
        while moves < _MOVES:
            playing = Playing(variant, 0, number)
            for turn in playing.turns(MAX_MOVES):
                met.verbs.update(clause.name for verb in set(turn.verbs) for clause in verb.clauses)
                turn.play(turn.best(0))
            met.events.update(events_reached(playing.state))
            moves, number = moves + playing.match.moves_made + 1, number + 1
    return met
