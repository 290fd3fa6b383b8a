"""The faults that a check can find, and the lines of the rules that they point to."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from kibitz.engine.loader.registry import LoadedGame
from kibitz.util.errors import KibitzError


class FaultKind(Enum):
    TYPO = "A typo"
    PICTURE = "A picture that can't be shown"
    CRASH = "A crash"
    LOOP = "A loop that never returns"
    NO_MOVE = "A seat with no move"
    ENDLESS = "A game that never ends"
    LOST_CARD = "A lost card"
    LOST_CHANGE = "A lost change"
    NO_REPLAY = "A game that does not replay"
    LEAK = "A leaked secret"
    DISAGREEMENT = "Rules that run differently when compiled"
    BOTS = "A game that bots can't play"


class Fault(KibitzError):
    """The last move of the record causes the fault. A typo has no record."""

    def __init__(self, kind: FaultKind, text: str, record: dict[str, Any] | None = None) -> None:
        super().__init__(text)
        self.kind, self.record = kind, record and record | {"fault": f"{kind.value}. {text}"}


class SourceLine(NamedTuple):
    file: str
    number: int | None = None

    @classmethod
    def of(cls, function: Callable[..., object]) -> SourceLine:
        return cls(function.__code__.co_filename, function.__code__.co_firstlineno)

    @classmethod
    def matching(cls, loaded: LoadedGame, pattern: str) -> SourceLine:
        """Return the first line of the designer's code that matches, or else just the file."""
        for name, content in loaded.bundle.files if loaded.bundle else ():
            lines = content.decode(errors="replace").splitlines() if name.endswith(".py") else []
            for number, line in enumerate(lines, start=1):
                if re.search(pattern, line.partition("#")[0]):
                    return cls(name, number)
        return cls(loaded.spec.file)

    def __str__(self) -> str:
        return Path(self.file).name + (f", line {self.number}" if self.number else "")
