"""The choices that a coroutine can wait for. A game may use any of these names for its own ends."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, TypeVar, overload

from kibitz.engine import limits
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.errors import RulesError
from kibitz.engine.model.items import Item, as_items

_T = TypeVar("_T")
_Options = Iterable[_T] | Sequence[Iterable[_T]] | Callable[[Seat], Iterable[_T]]
AWAITED = "choose", "choose_cards", "choose_player", "may", "react"


class Kind(Enum):
    ONE = auto()
    CARDS = auto()
    PLAYER = auto()
    MAY = auto()
    MOVE = auto()  # one of the game's own moves
    SEALED = auto()
    REACTION = auto()


class Choices:
    """Each choice is put to one seat. Given a list of seats, it is put to them all at once and in
    secret, and gives a dict of their choices. The options may then be a PerSeat field, or a method
    that takes the seat.
    """

    players: int

    if TYPE_CHECKING:

        def _writable_state(self) -> Any: ...
        def clockwise(self, first: int) -> list[Seat]: ...

        @overload
        async def choose(
            self, seat: int, options: Iterable[_T], prompt: str = "", *, optional: bool = False
        ) -> _T | None: ...
        @overload
        async def choose(
            self,
            seat: Iterable[int],
            options: _Options[Any],
            prompt: str = "",
            *,
            optional: bool = False,
        ) -> dict[Seat, Any]: ...
        async def choose(
            self, seat: Any, options: Any, prompt: str = "", *, optional: bool = False
        ) -> Any: ...

        @overload
        async def choose_cards(
            self, seat: int, cards: Iterable[Card], prompt: str = "", **how_many: int
        ) -> Cards: ...
        @overload
        async def choose_cards(
            self, seat: Iterable[int], cards: _Options[Card], prompt: str = "", **how_many: int
        ) -> dict[Seat, Cards]: ...
        async def choose_cards(
            self, seat: Any, cards: Any, prompt: str = "", **how_many: int
        ) -> Any: ...

        async def choose_player(
            self,
            seat: int | Iterable[int],
            prompt: str = "",
            *,
            among: Any = None,
            optional: bool = False,
        ) -> Any: ...
        async def may(self, seat: int | Iterable[int], prompt: str) -> Any: ...
        async def react(
            self, seats: int | Iterable[int], *moves: Callable[..., Any], prompt: str = ""
        ) -> bool: ...

    else:

        def choose(self, seat, options, prompt="", *, optional=False):
            """One of the options, or None if there are none or an `optional` choice is skipped."""
            stack = self._writable_state().stack
            return stack.choose(Kind.ONE, seat, options, prompt, int(not optional))

        def choose_cards(self, seat, cards, prompt="", *, count=None, at_least=0, up_to=None):
            """Some of the cards: exactly `count`, or from `at_least` `up_to` a number, or any."""
            if count is not None:
                at_least = up_to = count
            up_to = limits.CARDS if up_to is None else up_to
            if not (isinstance(at_least, int) and isinstance(up_to, int)):
                raise RulesError("`count`, `at_least` and `up_to` are whole numbers")
            stack = self._writable_state().stack
            return stack.choose(Kind.CARDS, seat, cards, prompt, at_least, up_to)

        def choose_player(self, seat, prompt="", *, among=None, optional=False):
            """One of the seats `among` these, or else one of the chooser's rivals."""
            among = self._other_seats if among is None else among
            stack = self._writable_state().stack
            return stack.choose(Kind.PLAYER, seat, among, prompt, int(not optional))

        def may(self, seat, prompt):
            """Whether the seat says yes."""
            return self._writable_state().stack.choose(Kind.MAY, seat, (), prompt)

        def react(self, seats, *moves, prompt=""):
            """Offer these moves out of turn, and say whether one was made and did not return False.

            All the seats are asked at once, even those who can only pass. If several react, only
            the first does, counting clockwise from the first seat that is given.
            """
            self._writable_state().wait_for_move(Kind.REACTION, seats, moves, prompt)
            return False

    def rivals(self, seat: int) -> list[Seat]:
        """The other seats, clockwise."""
        return self._other_seats(seat)

    def _other_seats(self, seat: int) -> list[Seat]:
        """`choose_player` uses this, since a game may have its own `rivals`."""
        return self.clockwise(seat)[1:]

    # Generated code calls these, and the moves that answer choices do.

    def _start_coroutine(self, coroutine: Any, *values: Any) -> Any:
        return self._writable_state().stack.start(coroutine, values)

    def _ask_and_wait(self, seat: int, *moves: Callable[..., Any], prompt: str = "") -> None:
        if not isinstance(seat, int):
            raise RulesError("ask() takes one seat; for several, use ask_sealed()")
        self._writable_state().wait_for_move(Kind.MOVE, seat, moves, prompt)

    def _ask_sealed_and_wait(
        self, seats: Iterable[int], *moves: Callable[..., Any], prompt: str = "", then: Any = None
    ) -> None:
        if then is not None:
            raise RulesError("with `await`, leave out `then`; the next line runs once all are in")
        self._writable_state().wait_for_move(Kind.SEALED, seats, moves, prompt)

    def _carry_on(self) -> None:
        """This is the `then` of sealed moves that a coroutine is waiting for."""

    def _answer_choice(self, seat: Seat, answer: object) -> None:
        self._writable_state().stack.answers[seat] = answer

    def _offered_cards(self, seat: Seat) -> Cards:
        offered = vars(self)["_state"].stack.offered(seat)
        return offered if isinstance(offered, Cards) else Cards()

    def _offered_sizes(self, seat: Seat) -> range:
        sizes: range = vars(self)["_state"].stack.sizes(seat)
        return sizes

    def _offered_seats(self, seat: Seat) -> list[Seat]:
        return list(vars(self)["_state"].stack.offered(seat))

    def _offered_cells(self, seat: Seat) -> list[Cell]:
        offered = vars(self)["_state"].stack.offered(seat)
        return list(offered) if _are_cells(offered) else []

    def _offered_items(self, seat: Seat) -> list[Item]:
        offered = vars(self)["_state"].stack.offered(seat)
        return [] if isinstance(offered, Cards) or _are_cells(offered) else as_items(offered)


def _are_cells(options: Iterable[object]) -> bool:
    return all(isinstance(one, Cell) for one in options)
