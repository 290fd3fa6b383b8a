"""What a check can find."""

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
    """The last move of the record brings it about. A fault in the text alone has no record."""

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
    def matching(cls, listing: LoadedGame, pattern: str) -> SourceLine:
        """The first line of a designer's Python that has this in it; failing that, the file."""
        for name, content in listing.bundle.files if listing.bundle else ():
            lines = content.decode(errors="replace").splitlines() if name.endswith(".py") else []
            for number, line in enumerate(lines, start=1):
                if re.search(pattern, line.partition("#")[0]):
                    return cls(name, number)
        return cls(listing.spec.file)

    def __str__(self) -> str:
        return Path(self.file).name + (f", line {self.number}" if self.number else "")
