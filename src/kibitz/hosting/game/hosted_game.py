"""What a table needs of whatever is played at it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, NoReturn, Protocol

from kibitz.engine.model.moves import Move
from kibitz.engine.notation.partial_move import PartialMove
from kibitz.engine.play.disclosure import Disclosure
from kibitz.engine.play.state import Result, stored_result
from kibitz.engine.view.scene import Paper, Scene
from kibitz.hosting.errors import NotNow
from kibitz.hosting.game.outcomes import MoveHistory, MoveOutcome


class MoveContext(NamedTuple):
    """What a move may need to know of its table."""

    now: float
    names: Sequence[str]  # of the players
    among_friends: bool = False  # whether several people play, so that its disclosure matters


class MoveMade(NamedTuple):
    """These become the fields of the same names in the journal's `Moved`."""

    move: str
    reading: float | None
    disclosure: Disclosure = "secret"


class TimeAllowed(NamedTuple):
    start: float
    seconds: float


class Reveal(NamedTuple):
    """The table at a moment where the rules lingered."""

    scene: Scene
    story_length: int  # lines of the viewer's story by then
    seconds: float  # to take it in


@dataclass(frozen=True)
class GameView:
    """What lies before one viewer."""

    scene: Scene | None = None
    prompt: str = ""
    moves: Sequence[Move] = ()
    in_secret: bool = False  # whether the moves being asked for are sealed
    sealed_move: str | None = None
    story: Sequence[str] = ()
    writing: Literal["", "orders", "close", "next"] = ""  # what is open, if it is free text
    draft: Callable[[], PartialMove] | None = field(
        default=None, compare=False
    )  # begins a typed move


class HostedGame(Protocol):
    """A viewer is a seat's number, or None for a spectator. RulesError halts the table."""

    needs_reload: (
        bool  # whether a failure has left it unlike its journal, so that it must be read again
    )

    @property
    def to_act(self) -> tuple[int, ...]: ...

    @property
    def roles(self) -> tuple[str, ...]:
        """The game's own names for its seats, if it has any."""

    @property
    def moves_made(self) -> int: ...

    @property
    def result(self) -> Result | None: ...

    def submit(self, seat: int, text: str, moment: MoveContext) -> MoveMade:
        """Make a move, which may be abbreviated."""

    def repeat(self, seat: int, played: str) -> None:
        """Make a move that was stored, given the text that `submit` gave."""

    def retract(self, seat: int) -> None: ...

    def outcome(self) -> MoveOutcome | None:
        """Of the move just made, or else of the start. None if the moves alone fix it."""

    def confirm(self, stored: MoveOutcome | None) -> None:
        """Raises NotNow if `outcome` is not the one that was stored."""

    def restore(
        self, moves: Sequence[tuple[int, str]], outcomes: Sequence[MoveOutcome | None] = ()
    ) -> None:
        """Start again, and make these moves. Each must have the outcome that was stored."""

    def time_allowed(self, usual: TimeAllowed | None) -> TimeAllowed | None:
        """The time for what is being asked, given what the table's own clock would allow."""

    def overdue_seat(self) -> int:
        """The seat for which a move is made when time runs out."""

    def absent_move(self, seat: int) -> str | None:
        """The move that the rules make for that seat. None: a bot chooses."""

    def apply_draft(self, seat: int, chosen: str, move: str) -> str:
        """A move that is made for a seat, with the clauses that it had chosen put in."""

    def view(self, viewer: int | None) -> GameView: ...

    def view_key(self, viewer: int | None) -> object:
        """Within one decision, it is equal for as long as the viewer's outlook is."""

    def story(self, viewer: int | None) -> list[str]:
        """Not a copy: it may go on growing."""

    def reveals(self, viewer: int | None) -> list[Reveal]:
        """Those that led up to the question now being asked."""

    def prepare_bot_move(self, seat: int, bot: str) -> Callable[[], str]:
        """A function that chooses the seat's move from what it knows. It may run on any thread."""

    def record(self) -> dict[str, Any]: ...


class UnavailableGame:
    """A contest whose rules are not at hand. Its story can still be read, and any record."""

    to_act: tuple[int, ...] = ()
    roles: tuple[str, ...] = ()
    needs_reload = False

    def __init__(self, reason: str, record: Mapping[str, Any] | None, past: MoveHistory) -> None:
        self.reason, self._record, self.moves_made = reason, dict(record or {}), len(past.moves)
        self._lines = (
            [[line["text"], line["to"]] for line in record["log"]] if record else past.lines()
        )
        ended = self._record.get("result")
        self.result = stored_result(ended) if ended else None

    def view(self, viewer: int | None) -> GameView:
        notes = [Paper("No table to show", [self.reason])] if self.result else []
        return GameView(Scene(notes), story=self.story(viewer))

    def view_key(self, viewer: int | None) -> object:
        return None

    def story(self, viewer: int | None) -> list[str]:
        return [text for text, to in self._lines if to in (None, viewer)]

    def reveals(self, viewer: int | None) -> list[Reveal]:
        return []

    def record(self) -> dict[str, Any]:
        return self._record

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise NotNow(self.reason)

    submit = repeat = retract = restore = prepare_bot_move = outcome = confirm = _refuse
    time_allowed = overdue_seat = absent_move = apply_draft = _refuse
