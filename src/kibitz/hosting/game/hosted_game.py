"""The interface between a table and the game that is played at it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, NoReturn, Protocol

from kibitz.bots.background.learner import BackgroundLearner
from kibitz.engine.model.card_styles import NO_STYLES, CardStyles
from kibitz.engine.model.moves import Move
from kibitz.engine.model.steps import NO_STEPS, Step, Steps
from kibitz.engine.notation.partial_move import PartialMove
from kibitz.engine.play.disclosure import Disclosure
from kibitz.engine.play.offers import Offer
from kibitz.engine.play.state import Result, stored_result
from kibitz.engine.view.scene import Paper, Scene
from kibitz.engine.view.seat_boards import Owners
from kibitz.hosting.errors import NotNow
from kibitz.hosting.game.hints import Hint
from kibitz.hosting.game.outcomes import MoveHistory, MoveOutcome


class MoveContext(NamedTuple):
    """The facts about a table that a move may need."""

    now: float
    names: Sequence[str]  # These are the players' names.
    among_friends: bool = False  # A move's disclosure matters only if several people play.


class MoveMade(NamedTuple):
    """These become the fields of the same names in the journal's `Moved`."""

    move: str
    reading: float | None
    disclosure: Disclosure = "secret"


class TimeAllowed(NamedTuple):
    start: float
    seconds: float


class Reveal(NamedTuple):
    """The scene at a moment where the rules called `linger`."""

    scene: Scene
    story_length: int  # The viewer's story had this many lines by then.
    seconds: float  # This is how long the scene is shown.


@dataclass(frozen=True)
class GameView:
    """The game as one viewer sees it."""

    scene: Scene | None = None
    prompt: str = ""
    moves: Sequence[Move] = ()  # A big move is not among these, and is offered in `steps`.
    in_secret: bool = False  # It is true if the moves being asked for are sealed.
    sealed_move: str | None = None
    story: Sequence[str] = ()
    writing: Literal["", "orders", "close", "next"] = ""  # It names the free text that is wanted.
    winning_team: str = ""  # It is empty unless the viewer knows that one team has won.
    # This function begins a move that is typed a clause at a time.
    draft: Callable[[], PartialMove] | None = field(default=None, compare=False)
    steps: Steps = NO_STEPS
    card_styles: CardStyles = NO_STYLES
    board_owners: Mapping[Move, Owners] = field(default_factory=dict)

    @property
    def has_moves(self) -> bool:
        return bool(self.moves or self.steps.offered)


class HostedGame(Protocol):
    """A viewer is a seat's number, or None for a spectator. RulesError halts the table."""

    needs_reload: bool  # It is true if a failure has left the game out of step with its journal.

    @property
    def to_act(self) -> tuple[int, ...]: ...

    @property
    def roles(self) -> tuple[str, ...]:
        """Returns the game's own names for its seats, if it has any."""

    @property
    def moves_made(self) -> int: ...

    @property
    def result(self) -> Result | None: ...

    @property
    def offer(self) -> Offer | None:
        """Returns the reaction or optional choice for which a window must be kept open, if any."""

    def read(self, seat: int, text: str) -> str:
        """Returns the legal move that the text abbreviates, without making it."""

    def submit(self, seat: int, text: str, context: MoveContext) -> MoveMade:
        """Make a move, which may be abbreviated."""

    def repeat(self, seat: int, played: str) -> None:
        """Make a stored move again, given the text that `submit` returned."""

    def retract(self, seat: int) -> None: ...

    def outcome(self) -> MoveOutcome | None:
        """Returns the last move's outcome, or the start's, or None if the moves alone fix it."""

    def confirm(self, stored: MoveOutcome | None) -> None:
        """Raises NotNow if `outcome` is not the one that was stored."""

    def restore(
        self, moves: Sequence[tuple[int, str]], outcomes: Sequence[MoveOutcome | None] = ()
    ) -> None:
        """Start again, and make these moves. Each must have the outcome that was stored."""

    def time_allowed(self, usual: TimeAllowed | None) -> TimeAllowed | None:
        """Returns the time for this decision, given what the table's own clock would allow."""

    def overdue_seat(self) -> int:
        """Returns the seat for which a move is made when time runs out."""

    def absent_move(self, seat: int) -> str | None:
        """Returns the move that the rules make for an absent seat, or None if a bot must choose."""

    def apply_draft(self, seat: int, chosen: str, move: str) -> str:
        """Adds the clauses that a seat had already chosen to a move that is made for it."""

    def read_step(self, seat: int, text: str, draft: str) -> Step | None:
        """Returns the step of a big move that the text means, if any. It is legal unless whole."""

    def view(self, viewer: int | None, draft: str = "") -> GameView: ...

    def view_key(self, viewer: int | None) -> object:
        """Returns a cache key. Within one decision, it changes whenever the viewer's view does."""

    def story(self, viewer: int | None) -> list[str]:
        """Returns the viewer's story. The list is not a copy, so it may go on growing."""

    def reveals(self, viewer: int | None) -> list[Reveal]:
        """Returns the reveals that led up to the current decision."""

    def prepare_bot_move(
        self, seat: int, bot: str, learner: BackgroundLearner | None = None
    ) -> Callable[[], str]:
        """Returns a function that chooses a move from what the seat knows, on any thread.

        The bot uses plain search unless the learner has its model ready.
        """

    def prepare_hint(self, seat: int, learner: BackgroundLearner) -> Callable[[], Hint]:
        """Returns a function that makes a hint from what the seat knows, on any thread."""

    def record(self) -> dict[str, Any]: ...


class UnavailableGame:
    """Stands in for a game whose rules are missing. Its story and any record can still be read."""

    to_act: tuple[int, ...] = ()
    roles: tuple[str, ...] = ()
    offer = None
    needs_reload = False

    def __init__(self, reason: str, record: Mapping[str, Any] | None, history: MoveHistory) -> None:
        self.reason, self._record, self.moves_made = reason, dict(record or {}), len(history.moves)
        log = [[line["text"], line["to"]] for line in self._record.get("log", ())]
        self._lines = log if record else history.lines()
        ended = self._record.get("result")
        self.result = stored_result(ended) if ended else None

    def view(self, viewer: int | None, draft: str = "") -> GameView:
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

    read = submit = repeat = retract = restore = prepare_bot_move = outcome = confirm = _refuse
    time_allowed = overdue_seat = absent_move = apply_draft = prepare_hint = read_step = _refuse
