"""Keeping the rules from changing a game while they are only being asked about it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget

CHECKS = (
    "a move must raise IllegalMove before it changes or tells anything, and its ranges may do "
    "neither; put the checks first, in statements of their own"
)
SCORES = "score(), estimate() and position() can't change the game or tell anything"
TEAMS = "the method that gives a seat's team can't change the game or tell anything"
SCENES = "a scene can't change the game; work on a copy, made with list() or copy.deepcopy()"


class WriteGuard:
    """Says whether a game may change now. Its fields, zones and dice all ask the same guard."""

    __slots__ = ("drew_lots", "on_assign", "refusal", "running", "thawed")

    def __init__(self, refusal: str = "") -> None:
        self.refusal = refusal  # why nothing may change now; empty if anything may
        self.running = False  # whether the rules are taking effect
        self.drew_lots = False  # whether this call of the rules has rolled or drawn lots
        # This is called when a field copies a container, with its name and the old and new values.
        self.on_assign: Callable[[str, Any, object], None] | None = None
        # If the game has nested values, each rule runs inside the context that this gives.
        self.thawed: Callable[[], AbstractContextManager[None]] | None = None

    def __deepcopy__(self, memo: object) -> WriteGuard:
        """A copy of a game is for trying things on, so it may always be changed."""
        return WriteGuard()

    def require_writable(self) -> None:
        if self.refusal:
            raise RulesError(self.refusal)

    def read_only(self, refusal: str) -> _ReadOnly:
        """Use this in a `with`. Inside it, any change raises a RulesError with this text."""
        return _ReadOnly(self, refusal)

    def run(self, rule: Callable[..., object], *arguments: object) -> None:
        """Call one of the rules, and let it change the game."""
        self.running, self.drew_lots = True, False
        try:
            if self.thawed is None:
                rule(*arguments)
            else:
                with self.thawed():
                    rule(*arguments)
        finally:
            self.running = False


class _ReadOnly(Budget):
    __slots__ = ("_before", "_guard", "_refusal")

    def __init__(self, guard: WriteGuard, refusal: str) -> None:
        self._guard, self._refusal = guard, refusal

    def __enter__(self) -> None:
        guard = self._guard
        self._before = guard.refusal, guard.running
        guard.refusal, guard.running = self._refusal, False
        super().__enter__()

    def __exit__(self, *_: object) -> None:
        self._guard.refusal, self._guard.running = self._before
        super().__exit__()
