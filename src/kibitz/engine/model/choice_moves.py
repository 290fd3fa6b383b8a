"""The moves by which players answer a coroutine's choices. A game gets only those that it needs."""

# ruff: noqa: SLF001 (These are a part of `Choices`.)

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from kibitz.engine.analysis.coroutines.splitting import is_coroutine
from kibitz.engine.analysis.source import LOADER
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.model.choices import Choices, Kind
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.items import Item, ItemType
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.parts import MovePart
from kibitz.engine.model.ranges import with_spellings
from kibitz.engine.model.types import CardsType, CardType, CellType, SeatType


def choose_card(game: Choices, seat: Seat, card: Card) -> None:
    game._answer_choice(seat, card)


def choose_cards(game: Choices, seat: Seat, cards: Cards) -> None:
    game._answer_choice(seat, cards)


def choose_cell(game: Choices, seat: Seat, cell: Cell) -> None:
    game._answer_choice(seat, cell)


def choose_player(game: Choices, seat: Seat, player: Seat) -> None:
    game._answer_choice(seat, player)


def choose_option(game: Choices, seat: Seat, option: Item) -> None:
    game._answer_choice(seat, option)


def skip(game: Choices, seat: Seat) -> None:
    game._answer_choice(seat, None)


def yes(game: Choices, seat: Seat) -> None:
    game._answer_choice(seat, True)


def no(game: Choices, seat: Seat) -> None:
    game._answer_choice(seat, False)


def pass_(game: Choices, seat: Seat) -> bool:
    """Let it happen."""
    return False


def _cards(game: Choices, seat: Seat) -> Cards:
    """One of the cards that are on offer."""
    return game._offered_cards(seat)


def _sizes(game: Choices, seat: Seat) -> range:
    return game._offered_sizes(seat)


def _seats(game: Choices, seat: Seat) -> list[Seat]:
    return game._offered_seats(seat)


def _cells(game: Choices, seat: Seat) -> list[Cell]:
    return game._offered_cells(seat)


def _items(game: Choices, seat: Seat) -> list[Item]:
    return game._offered_items(seat)


# For each kind of choice: the method that asks for it, and the moves that answer it.
ANSWERS: Mapping[Kind, tuple[str, tuple[Callable[..., Any], ...]]] = {
    Kind.ONE: ("choose", (choose_card, choose_cell, choose_option, skip)),
    Kind.CARDS: ("choose_cards", (choose_cards,)),
    Kind.PLAYER: ("choose_player", (choose_player, skip)),
    Kind.MAY: ("may", (yes, no)),
    Kind.REACTION: ("react", (pass_,)),
}


@dataclass(frozen=True, eq=False)
class ChoiceMove(MoveType):
    @property
    def name(self) -> str:
        return self.method.__name__.partition("_")[0]

    @property
    def is_built_in(self) -> bool:
        return True


def has_coroutines(members: Mapping[str, object], known: Constants) -> bool:
    """The loader splits every `async def` of a designer's files, wherever it lies."""
    if any(map(is_coroutine, members.values())):
        return True
    if not any(LOADER in vars(module) for module in known.modules):
        return False
    return any(isinstance(n, ast.AsyncFunctionDef) for tree in known.trees for n in ast.walk(tree))


def choice_moves(first: int, known: Constants, seat_names: tuple[str, ...]) -> Iterator[MoveType]:
    """They are numbered from `first`."""
    nodes = (node for tree in known.trees for node in ast.walk(tree))
    calls = (node.value for node in nodes if isinstance(node, ast.Await))
    awaited = {getattr(call.func, "attr", "") for call in calls if isinstance(call, ast.Call)}
    methods = [one for asking, each in ANSWERS.values() if asking in awaited for one in each]
    if not known.cards:
        methods = [one for one in methods if one not in (choose_card, choose_cards)]
    if not known.boards:
        methods = [one for one in methods if one is not choose_cell]
    faces = CardType(tuple(dict.fromkeys(known.cards)))
    parts: dict[Any, Any] = {
        choose_card: MovePart("card", faces, _cards),  # type: ignore[arg-type]
        choose_cards: MovePart("cards", CardsType(), _cards, pooled=True, sizes=_sizes),  # type: ignore[arg-type]
        choose_cell: MovePart("cell", CellType(known.cells), _cells),  # type: ignore[arg-type]
        choose_player: MovePart("player", SeatType(), _seats, seat_names),  # type: ignore[arg-type]
        choose_option: MovePart("option", ItemType(), _items),  # type: ignore[arg-type]
    }
    in_order = sorted(dict.fromkeys(methods), key=lambda method: method is skip)
    for number, method in enumerate(in_order, start=first):
        own = with_spellings([parts[method]] if method in parts else [], known.cards)
        yield ChoiceMove(number, method, own, False, None, method)  # type: ignore[arg-type]
