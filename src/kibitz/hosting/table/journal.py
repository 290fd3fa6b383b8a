"""What is stored of a table: a heading that never changes, and entries that are only added to.

These names and fields are a stored format. Add fields with defaults, and rename nothing.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from kibitz.engine.play.disclosure import Disclosure
from kibitz.hosting import desk
from kibitz.hosting.game.outcomes import MoveOutcome

Mover = Literal["person", "bot", "clock"]


@dataclass(frozen=True)
class Settings:
    clock: int | None = None  # seconds for each move
    hints: bool = True
    pace: float = 1.0  # seconds before a bot's move


@dataclass(frozen=True)
class TableHeader:
    id: str
    kind: str  # which kind of contest
    game: str
    players: int
    config: Mapping[str, Any]  # what else fixes the contest, its seed included
    settings: Settings

    @property
    def master(self) -> int | None:
        """The seat of a person who runs the game and does not play. It follows the players'."""
        return self.players if self.kind == desk.KIND else None

    @property
    def seats(self) -> range:
        return range(self.players + (self.master is not None))


@dataclass(frozen=True)
class Seated:
    seat: int
    name: str
    key: str | None = None
    bot: str | None = None
    invited: bool = False  # to a rematch, and yet to accept
    outcome: MoveOutcome | None = field(
        default=None, repr=False
    )  # of the start, if this began play


@dataclass(frozen=True)
class Keyed:
    """Another key to a seat, in place of any earlier one for that use."""

    seat: int
    use: Literal["browser", "recovery"]
    key: str


@dataclass(frozen=True)
class Renamed:
    seat: int
    name: str


@dataclass(frozen=True)
class Unseated:
    seat: int


@dataclass(frozen=True)
class Moved:
    seat: int
    move: str
    by: Mover
    request_id: str | None
    reading: float | None  # seconds to take in what followed; None while the move stays sealed
    told: bool = False  # whether the seat is told privately what was moved for it
    outcome: MoveOutcome | None = field(default=None, repr=False)
    disclosure: Disclosure = "secret"  # what it may have shown; the default bars an undo by friends


@dataclass(frozen=True)
class Drafted:
    """The steps of a move that a seat has chosen so far. They stand if its time runs out."""

    seat: int
    clauses: str  # as in a move; empty once the seat has started again


@dataclass(frozen=True)
class Retracted:
    seat: int


@dataclass(frozen=True)
class UndoAsked:
    """A seat asks the other people to let it undo its last move."""

    seat: int


@dataclass(frozen=True)
class UndoAnswered:
    """An answer to the open request. Its own seat withdraws it by not agreeing."""

    seat: int
    agrees: bool


@dataclass(frozen=True)
class Undone:
    seat: int
    moves_kept: int


@dataclass(frozen=True)
class Left:
    """A bot stands in from here on."""

    seat: int
    asked_by: int | None  # None: the clock


@dataclass(frozen=True)
class Returned:
    seat: int


@dataclass(frozen=True)
class Said:
    seat: int
    text: str
    to: int | None = None  # the one other seat that hears it


@dataclass(frozen=True)
class Rated:
    seat: int
    stars: int
    comment: str


@dataclass(frozen=True)
class Rematched:
    seat: int
    table: str


@dataclass(frozen=True)
class Halted:
    message: str


Entry = (
    Seated
    | Keyed
    | Renamed
    | Unseated
    | Moved
    | Drafted
    | Retracted
    | UndoAsked
    | UndoAnswered
    | Undone
    | Left
    | Returned
    | Said
    | Rated
    | Rematched
    | Halted
)
ENTRY_KINDS: dict[str, type[Entry]] = {kind.__name__.lower(): kind for kind in get_args(Entry)}
