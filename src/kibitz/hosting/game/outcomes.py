"""Describes what the start and each move led to, so that a replay can be checked against it."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

from kibitz.engine.guards.write_guard import SCORES
from kibitz.engine.model.spelling import to_json
from kibitz.engine.play.match import Match
from kibitz.hosting.errors import NotNow

NO_REPLAY = "This table's moves no longer replay."


class MoveOutcome(TypedDict):
    """This is a stored format. It holds secrets, and its digest would confirm a guess at them."""

    lines: list[list[Any]]  # Each new line of the story is a text, and its one seat or None.
    digest: str | None  # Only a designer's game has this hash of the position.


class MoveHistory(NamedTuple):
    """The moves at a table that have not been undone or taken back."""

    moves: Sequence[tuple[int, str]]
    outcomes: Sequence[MoveOutcome | None]  # The start's comes first. None means not stored.

    def lines(self) -> list[list[Any]]:
        return [line for outcome in self.outcomes if outcome for line in outcome["lines"]]


def outcome_of(match: Match, story_length: int) -> MoveOutcome:
    """Describes what has happened since the story had this length."""
    lines = [[text, to] for text, to, _ in match.state.story[story_length:]]
    return {"lines": lines, "digest": _digest(match)}


def require_same(match: Match, stored: MoveOutcome | None, story_length: int | None = None) -> None:
    """Compares the position, and the story if given its length. A built-in game has no digest."""
    if not (stored and stored["digest"]):
        return
    same = (
        _digest(match) == stored["digest"]
        if story_length is None
        else outcome_of(match, story_length) == stored
    )
    if not same:
        raise NotNow(NO_REPLAY)


def _digest(match: Match) -> str | None:
    """Sealed moves are left out, since taking one back must not disturb those made after it."""
    if not match.config.loaded.bundle:
        return None
    state, decision, result = match.state, match.state.decision, match.result
    with state.zones.guard.read_only(SCORES):
        fields = {name: to_json(getattr(state.game, name)) for name in match.config.spec.fields}
    asked = decision and [
        decision.seats,
        [move_type.name for move_type in decision.move_types],
        decision.prompt,
    ]
    position = json.dumps([fields, asked, result and result.to_json()], sort_keys=True)
    return hashlib.blake2b(position.encode(), digest_size=8).hexdigest()
