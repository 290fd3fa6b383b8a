"""Keeping the rules from changing a game while they are only being asked about it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget

CHECKS = (
    "a move must raise IllegalMove before it changes or tells anything, and its ranges may do "
    "neither; put the checks first, in statements of their own"
)
SCORES = "score(), estimate() and position() can't change the game or tell anything"
SCENES = "a scene can't change the game; work on a copy, made with list() or copy.deepcopy()"


class WriteGuard:
    """A game's fields, piles and dice share one, and ask it before every change."""

    __slots__ = ("drew_lots", "on_assign", "refusal", "running")

    def __init__(self, refusal: str = "") -> None:
        self.refusal = refusal  # why nothing may change now; empty if anything may
        self.running = False  # whether the rules are taking effect
        self.drew_lots = False  # whether they have rolled or drawn lots since they began to
        # Told of each list that is assigned: the field's name, the old list and the given one.
        self.on_assign: Callable[[str, list[Any], object], None] | None = None

    def __deepcopy__(self, memo: object) -> WriteGuard:
        """A copy of a game is for trying things on, so it may always be changed."""
        return WriteGuard()

    def require_writable(self) -> None:
        if self.refusal:
            raise RulesError(self.refusal)

    def read_only(self, refusal: str) -> _ReadOnly:
        """For a `with`, inside which any change is refused in these words."""
        return _ReadOnly(self, refusal)

    def run(self, rule: Callable[..., object], *arguments: object) -> None:
        """Let one of the rules take effect."""
        self.running, self.drew_lots = True, False
        try:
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
