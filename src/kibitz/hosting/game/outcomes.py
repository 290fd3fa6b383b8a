"""What the start and each move led to. It is stored, so that a replay can be held to it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

from kibitz.engine.guards.write_guard import SCORES
from kibitz.engine.model.types import to_json
from kibitz.engine.play.match import Match
from kibitz.hosting.errors import NotNow

NO_REPLAY = "This table's moves no longer replay."


class MoveOutcome(TypedDict):
    """A stored format. It holds secrets, and its digest would confirm a guess at them."""

    lines: list[list[Any]]  # added to the story: each a text, and its one seat or None
    digest: str | None  # of the position, in a designer's game


class MoveHistory(NamedTuple):
    """The moves that stand at a table."""

    moves: Sequence[tuple[int, str]]
    outcomes: Sequence[MoveOutcome | None]  # of the start, then of each move; None if not stored

    def lines(self) -> list[list[Any]]:
        return [line for outcome in self.outcomes if outcome for line in outcome["lines"]]


def outcome_of(match: Match, told: int) -> MoveOutcome:
    """Of whatever has happened since the story was `told` lines long."""
    lines = [[text, to] for text, to, _ in match.state.story[told:]]
    return {"lines": lines, "digest": _digest(match)}


def require_same(match: Match, stored: MoveOutcome | None, told: int | None = None) -> None:
    """The position, and with `told` the story. A built-in game has no digest, and may reword."""
    if not (stored and stored["digest"]):
        return
    same = _digest(match) == stored["digest"] if told is None else outcome_of(match, told) == stored
    if not same:
        raise NotNow(NO_REPLAY)


def _digest(match: Match) -> str | None:
    """Sealed moves are left out, since taking one back must not disturb those made after it."""
    if not match.config.loaded.bundle:
        return None
    state, question, result = match.state, match.state.decision, match.result
    with state.zones.guard.read_only(SCORES):
        fields = {name: to_json(getattr(state.game, name)) for name in match.config.spec.fields}
    asked = question and [question.seats, [verb.name for verb in question.verbs], question.prompt]
    position = json.dumps([fields, asked, result and result.to_json()], sort_keys=True)
    return hashlib.blake2b(position.encode(), digest_size=8).hexdigest()
