"""The class that a game's rules extend."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, TypeVar, overload

from kibitz.engine.components.cards import Card
from kibitz.engine.components.dice import Die
from kibitz.engine.components.position_marks import drawn_by_lot
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.components.zones import Hand, ZoneSet, pass_around
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.write_guard import WriteGuard
from kibitz.engine.model.card_layout import CardLayout
from kibitz.engine.model.checked_lists import FieldOwner, assigned_value
from kibitz.engine.model.choices import Choices
from kibitz.engine.model.declarations import read_spec
from kibitz.engine.model.options import Options
from kibitz.engine.model.sightlines import sightlines
from kibitz.engine.model.spec import GameSpec
from kibitz.util.text import suggestion

_T = TypeVar("_T")


class GameState(Protocol):
    """What a game's methods need of the state that it is part of."""

    zones: ZoneSet

    def ask(
        self,
        seats: Iterable[int],
        moves: Sequence[Callable[..., Any]],
        then: Callable[[], Any] | None,
        prompt: str,
    ) -> None: ...
    def end(
        self, reason: str, winners: Iterable[int] | None, reveal: bool, cap: bool | None
    ) -> None: ...
    def narrate(self, text: str, to: int | None) -> None: ...
    def linger(self) -> None: ...
    def roll(self, die: int | Die) -> Any: ...


class Game(Choices):
    """A game: annotated fields, `setup`, `start`, and a method for each kind of move.

    Every move ends by saying what comes next, with `ask`, `ask_sealed` or `end`.
    """

    players: int
    seats: tuple[Seat, ...]
    options: Options

    if TYPE_CHECKING:
        _spec: ClassVar[GameSpec]
        _settings: ClassVar[dict[str, Any]]
        _state: GameState
        _guard: WriteGuard

    def __init_subclass__(
        cls,
        *,
        players: int | tuple[int, int] | None = None,
        typical: int | None = None,
        cards: Iterable[Card] | None = None,
        card_layout: CardLayout | Sequence[CardLayout] | None = None,
        title: str | None = None,
        version: int | None = None,
        seat_names: Iterable[str] | None = None,
        absent: str | Iterable[str] | None = None,
        aim: Literal["win", "score"] | None = None,
        teams: str | None = None,
        cooperative: bool | None = None,
        goal: str | None = None,
        how_to_play: str | Sequence[str] | None = None,
    ) -> None:
        given: dict[str, Any] = {
            "players": players,
            "typical": typical,
            "cards": cards,
            "card_layout": card_layout,
            "version": version,
            "seat_names": seat_names,
            "absent": absent,
            "aim": aim,
            "teams": teams,
            "cooperative": cooperative,
            "goal": goal,
            "how_to_play": how_to_play,
        }
        inherited = getattr(cls, "_settings", {})
        cls._settings = inherited | {key: v for key, v in given.items() if v is not None}
        cls._spec = read_spec(cls, Game, cls._settings | {"title": title})

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            field = self._spec.fields.get(name)
            if field is None:
                hint = suggestion(name, self._spec.fields) or " Declare it in the class."
                raise RulesError(f"`{name}` is not a field.{hint}")
            values, owner = self.__dict__, FieldOwner(name, self.players, self._guard)
            values[name] = assigned_value(owner, field.type, values[name], value)

    def _writable_state(self) -> GameState:
        """The state, for something that only a move's effect may do."""
        self._guard.require_writable()
        if "_state" not in vars(self):
            why = "a scene's copy of the game can only change its fields and move its cards"
            raise RulesError(f"{why}; do this outside the helper that the scene calls")
        return self._state

    # What a game defines.

    def setup(self) -> None:
        """Lay the table: shuffle, deal, roll. A stated position takes effect after this."""

    def start(self) -> Any:
        """Begin play by asking for the first move."""
        self.ask(0)

    def score(self, seat: Seat) -> int:
        """A seat's final score. Left undefined, it is 1 for a winner and 0 for the rest."""
        raise RulesError("define score(), or give end() its winners")

    def estimate(self, seat: Seat) -> int:
        """For bots: how well a seat stands in an unfinished game. Only differences matter.

        Without it, a bot plays each world that it imagines to the end, at random.
        """
        return 0

    def guess(self, seat: Seat) -> None:
        """For bots: fill the secret fields other than cards with values that `seat` finds possible.

        What the seat can't see has been reset to its starting value, so this cannot cheat.
        Kibitz writes this method itself if the secrets are all dice.
        """

    def position(self) -> dict[str, object]:
        """Keys to add to the fields in `Match.position()`."""
        return {}

    # What comes next.

    def ask(self, seat: int, *moves: Callable[..., Any], prompt: str = "") -> Any:
        """Ask a seat for one of these moves, or for any move of the game if none is named.

        With `await`, it waits for the move, and gives what the move returns.
        """
        self._writable_state().ask([seat], moves, None, prompt)

    def ask_sealed(
        self,
        seats: Iterable[int],
        *moves: Callable[..., Any],
        then: Callable[[], Any] | None = None,
        prompt: str = "",
    ) -> Any:
        """Ask seats to choose in secret. Then their moves run in seat order, and then `then`.

        With `await`, it takes no `then`, and waits for the moves.
        """
        if then is None:
            raise RulesError("say what follows, as in then=self.reveal, or else `await` it")
        self._writable_state().ask(seats, moves, then, prompt)

    def end(
        self,
        reason: str,
        *,
        winners: Iterable[int] | None = None,
        reveal: bool = False,
        cap: bool | None = None,
    ) -> None:
        """End the game. Unless the winners are given, the highest scores share the win.

        A team wins together, and its score is the mean of its seats' scores.
        With `reveal`, everyone then sees every field. `cap` tells playtests whether this ending
        is there only to stop a long game; without it they guess from the reason.
        """
        self._writable_state().end(
            reason, winners, bool(reveal), None if cap is None else bool(cap)
        )

    # The story.

    def say(self, text: str) -> None:
        """Tell everyone what happened. Use the past tense: a seat may be shown as "You"."""
        self._writable_state().narrate(text, None)

    def tell(self, seat: int, text: str) -> None:
        """Tell one seat something that the others do not hear."""
        self._writable_state().narrate(text, seat)

    def linger(self) -> None:
        """Let players see the table as it now stands, before the rules clear a reveal away."""
        self._writable_state().linger()

    # Chance and seating.

    @overload
    def roll_die(self, sides: int = 6) -> int: ...
    @overload
    def roll_die(self, sides: Die) -> Any: ...
    def roll_die(self, sides: int | Die = 6) -> Any:
        """Roll a die that is numbered from 1 to `sides`, or a `Die`, and give the face it shows."""
        return self._writable_state().roll(sides)

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        """The items in a random order, as when lots are drawn."""
        lots = list(map(drawn_by_lot, items))
        self._writable_state().zones.chance.shuffle(lots)
        self._guard.drew_lots = True
        return lots

    def pass_around(self, hands: list[Hand], steps: int = 1) -> None:
        """Pass every hand of a PerSeat field so many seats to the left, or with -1 to the right."""
        whole = isinstance(hands, list) and len(hands) == self.players
        if not (whole and all(isinstance(hand, Hand) for hand in hands)):
            raise RulesError("pass_around() takes a field that is PerSeat[Hand]")
        self._guard.require_writable()
        pass_around(hands, steps)

    def left_of(self, seat: int, steps: int = 1) -> Seat:
        """The seat so many places clockwise."""
        return self.seats[(seat + steps) % self.players]

    def clockwise(self, first: int) -> list[Seat]:
        """Every seat, clockwise from this one."""
        return [self.left_of(first, steps) for steps in range(self.players)]


def spec_of(cls: type[Game]) -> GameSpec:
    spec: GameSpec = vars(cls)["_spec"]
    return spec


def assemble_game(
    cls: type[Game], players: int, options: Options, zones: ZoneSet, fields: dict[str, Any]
) -> Game:
    """A game with these values in its fields. It can't ask, say or roll until it is attached."""
    game = object.__new__(cls)
    seats = SEATS[:players]
    vars(game).update(fields, players=players, seats=seats, options=options, _guard=zones.guard)
    return game


def blank_game(spec: GameSpec, players: int, options: Options, zones: ZoneSet) -> Game:
    """A game with every field at its starting value."""
    viewers = sightlines(spec, players, options)
    fields = {
        name: field.create(zones, players, viewers[name]) for name, field in spec.fields.items()
    }
    return assemble_game(spec.cls, players, options, zones, fields)


def attach(game: Game, state: GameState) -> None:
    vars(game)["_state"] = state
