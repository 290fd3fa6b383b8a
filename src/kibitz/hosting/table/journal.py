"""What is stored of a table: a header that never changes, and an append-only journal of entries.

Entries' class names and fields are a stored format. Add fields with defaults, and rename nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from kibitz.engine.play.disclosure import Disclosure
from kibitz.hosting import desk
from kibitz.hosting.game.outcomes import MoveOutcome

Mover = Literal["person", "bot", "clock", "window"]


@dataclass(frozen=True)
class Settings:
    clock: int | None = None  # Each move is allowed this many seconds.
    hints: bool = True
    pace: float = 1.0  # A bot pauses this many seconds before it moves.
    reaction_time: int | None = None  # It is in seconds. With None, it follows from the clock.


@dataclass(frozen=True)
class TableHeader:
    id: str
    kind: str  # It says whether the game is a match or the desk.
    game: str
    players: int
    config: Mapping[str, Any]  # It holds whatever else fixes the game, including the seed.
    settings: Settings

    @property
    def master(self) -> int | None:
        """Returns the game master's seat, which follows the players', if the game has one."""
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
    invited: bool = False  # The person has yet to accept a rematch.
    outcome: MoveOutcome | None = field(default=None, repr=False)  # It is set if play began.


@dataclass(frozen=True)
class Keyed:
    """A seat gets another key, which replaces any earlier one for that use."""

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
    reading: float | None  # What followed takes this many seconds to read. None means sealed.
    told: bool = False  # If true, the seat is told privately what was moved for it.
    outcome: MoveOutcome | None = field(default=None, repr=False)
    disclosure: Disclosure = "secret"  # The default bars an undo among friends.


@dataclass(frozen=True)
class Drafted:
    """A seat has chosen these steps of a move so far. They stand if its time runs out."""

    seat: int
    clauses: str  # They are written as in a move, and are empty once the seat starts again.


@dataclass(frozen=True)
class Answered:
    """A seat's answer in a window. It is made as a move when the window closes."""

    seat: int
    move: str  # It is empty if the answer has been taken back.
    request_id: str | None = None  # A bot's answer has none.


@dataclass(frozen=True)
class Extended:
    """A seat asks for more time in a window, and everyone sees that."""

    seat: int


@dataclass(frozen=True)
class Retracted:
    seat: int


@dataclass(frozen=True)
class UndoAsked:
    """A seat asks the other people to let it undo its last move."""

    seat: int


@dataclass(frozen=True)
class UndoAnswered:
    """A seat answers the open request. The seat that asked withdraws it by not agreeing."""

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
    asked_by: int | None  # None means that the clock caused it.


@dataclass(frozen=True)
class Returned:
    seat: int


@dataclass(frozen=True)
class Said:
    seat: int
    text: str
    to: int | None = None  # If it is set, only this other seat hears the message.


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
    | Answered
    | Extended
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
