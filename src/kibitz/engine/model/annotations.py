"""Reading the type that an annotation declares."""

import dataclasses
import inspect
import types
import typing
from collections import Counter, defaultdict, deque
from enum import Enum
from typing import Annotated, Any, Literal

from kibitz.engine import limits
from kibitz.engine.analysis.ordered_sets import OrderedFrozenSet, OrderedSet
from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.dice import Die
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.components.seats import PER_SEAT, Seat
from kibitz.engine.components.zones import Hand, Pile
from kibitz.engine.errors import RulesError
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.on_board import On
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CardType,
    CellsType,
    CellType,
    ChoiceType,
    CollectionType,
    InPlayType,
    IntType,
    ListType,
    MappingType,
    NestedType,
    OnType,
    OptionalType,
    RecordType,
    SeatType,
    StrType,
    TupleType,
    ValueType,
    ZoneDictType,
    ZoneType,
    holds_cards,
    types_in,
    without_none,
)

_Between = tuple[int, int] | None
_COLLECTIONS: dict[Any, type] = {
    **dict.fromkeys((set, OrderedSet), OrderedSet),
    **dict.fromkeys((frozenset, OrderedFrozenSet), OrderedFrozenSet),
    deque: deque,
    tuple: tuple,
}
_EXAMPLES: dict[Any, str] = {
    **{cls: f"{cls.__name__}[int]" for cls in (list, *_COLLECTIONS)},
    **{cls: f"{cls.__name__}[str, int]" for cls in (dict, defaultdict, tuple)},
    Counter: "Counter[str]",
}


def type_of(
    annotation: Any, known: Constants, between: _Between = None, place: str = ""
) -> ValueType:
    """`place` names what is annotated. Lists get their sizes in `fields`."""
    return _Reader(known, place).read(annotation, between)


def as_nested(kind: ValueType) -> ValueType:
    """The type as it is inside a dict, a set, a tuple or a dataclass, where lists are Python's."""
    if holds_cards(kind):
        why = "a Hand or a Pile can't lie in a set, a tuple or a dataclass"
        raise RulesError(
            f"{why}; give it a field of its own, such as `hands: PerSeat[Hand] = private()`, and "
            "write self.hands[seat]. For several, use list[Pile] or dict[Suit, Pile]"
        )
    if not isinstance(kind, ListType):
        return kind
    if isinstance(kind, OnType):
        raise RulesError("give On[...] a field of its own, or make it PerSeat[On[...]]")
    if kind.per_seat:
        raise RulesError("PerSeat goes outermost, as in PerSeat[dict[str, int]]")
    return CollectionType(as_nested(kind.item), list)


class _Reader:
    def __init__(self, known: Constants, place: str, within: tuple[type, ...] = ()) -> None:
        self._known, self._place, self._within = known, place, within

    def read(self, annotation: Any, between: _Between = None) -> ValueType:
        origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
        if origin is Annotated and PER_SEAT in arguments:
            (item,) = typing.get_args(arguments[0])
            return ListType(self.read(item, between), 0, per_seat=True)
        if origin is Annotated and isinstance(arguments[1], Board):
            return self._on(arguments[1], self.read(typing.get_args(arguments[0])[0], between))
        dice = [one for one in (annotation, *arguments[1:]) if isinstance(one, Die)]
        if dice and origin in (None, Annotated):
            return _faces(dice[0], between)
        if origin in (typing.Union, types.UnionType):
            return self._union(arguments, between)
        if (origin or annotation) in _EXAMPLES:
            return self._container(origin or annotation, arguments, between)
        if (origin or annotation) is InPlay:
            return self._in_play(arguments, between)
        if annotation is int:
            return _numbers(between)
        if between:
            raise RulesError("`between` is for whole numbers")
        if origin is Literal:
            return ChoiceType(arguments)
        if isinstance(annotation, type) and issubclass(annotation, Enum):
            return ChoiceType(tuple(annotation))
        if dataclasses.is_dataclass(annotation) or hasattr(annotation, "_fields"):
            return self._record(annotation)
        return self._simple(annotation)

    def _on(self, board: Board, item: ValueType) -> ValueType:
        if board not in self._known.boards:
            raise RulesError("make the board at the top of the file, as in BOARD = Grid(8, 8)")
        if any(isinstance(one, OnType | ZoneDictType) for one in types_in(item)):
            raise RulesError("a cell can't hold a board or a dict of piles; use several fields")
        return OnType(item, len(board), board=board)

    def _cells(self, annotation: Any) -> ValueType:
        if not self._known.boards:
            raise RulesError("the game has no board; make one, as in BOARD = Grid(8, 8)")
        return CellsType() if annotation is Cells else CellType(self._known.cells)

    def _simple(self, annotation: Any) -> ValueType:
        cards = self._known.cards
        if annotation in (Cell, Cells):
            return self._cells(annotation)
        if annotation is On or isinstance(annotation, Board):
            raise RulesError("say what lies on which board, as in On[BOARD, Seat | None]")
        if annotation is str:
            return StrType(self._known.strings, self._place)
        if isinstance(annotation, type) and issubclass(annotation, Card):
            annotation = Card
        if annotation in (Card, Cards, Hand, Pile) and not cards:
            raise RulesError("the game has no cards; add cards=... to its class line")
        simple = {
            bool: BoolType(),
            Seat: SeatType(),
            Card: CardType(tuple(dict.fromkeys(cards))),
            Cards: CardsType(),
            Hand: ZoneType(ordered=False),
            Pile: ZoneType(ordered=True),
        }
        if annotation in simple:
            return simple[annotation]
        name = getattr(annotation, "__name__", annotation)
        if annotation is float:
            raise RulesError("a float can't be kept; use an int, and count in halves or tenths")
        if isinstance(annotation, type) and annotation.__module__ != "builtins":
            raise RulesError(f"{name} can't be used here; make it a @dataclass or a NamedTuple")
        raise RulesError(
            f"{name} can't be used here; use int, bool, str, Seat, Card, Cell, a Literal, "
            "an Enum, Hand, Pile, or a list, dict, set, tuple, dataclass or PerSeat of those"
        )

    def _union(self, arguments: tuple[Any, ...], between: _Between) -> ValueType:
        others = [one for one in arguments if one is not type(None)]
        if len(others) > 1:
            raise RulesError("a value has one type, or is None; use a dataclass or two fields")
        kind = self.read(others[0], between)
        if isinstance(kind, CardsType) or holds_cards(kind):
            raise RulesError("cards can't be None; leave them empty instead")
        if isinstance(kind, CellsType):
            raise RulesError("a set of cells can't be None; leave it empty instead")
        return OptionalType(as_nested(kind))

    def _container(self, cls: Any, arguments: tuple[Any, ...], between: _Between) -> ValueType:
        if cls is tuple and arguments and arguments[1:] != (...,):
            return TupleType(tuple(as_nested(self.read(one, between)) for one in arguments))
        if len(arguments) != (2 if cls in (dict, defaultdict, tuple) else 1):
            raise RulesError(f"say what it holds, as in {_EXAMPLES[cls]}")
        if cls in (dict, defaultdict, Counter):
            held = int if cls is Counter else arguments[1]
            key, value = self._key(arguments[0]), self.read(held, between)
            if holds_cards(value):
                return ZoneDictType(value, 0, key=key)
            value = as_nested(value)
            factory = _factory(value) if cls is defaultdict else Counter if cls is Counter else None
            return MappingType(key, value, factory)
        if cls is not list:
            is_set = _COLLECTIONS[cls] not in (deque, tuple)
            item = self._key(arguments[0], between) if is_set else self.read(arguments[0], between)
            return CollectionType(as_nested(item), _COLLECTIONS[cls])
        listed = ListType(self.read(arguments[0], between), 0)
        if isinstance(listed.item, OnType):
            return listed
        wide = NestedType | StrType | CardsType | CellsType
        is_flat = not any(isinstance(kind, wide) for kind in types_in(listed))
        return listed if is_flat else as_nested(listed)

    def _in_play(self, arguments: tuple[Any, ...], between: _Between) -> ValueType:
        record = self.read(arguments[0], between) if arguments else None
        if not isinstance(record, RecordType) or record.is_frozen:
            raise RulesError(
                "InPlay takes a @dataclass that is not frozen, as in InPlay[Creature]; "
                "for cards with no state of their own, use a Pile"
            )
        cls, given = record.cls, inspect.signature(record.cls).parameters
        cards = (name for name, kind in record.attributes if isinstance(kind, CardType))
        if (card_name := next((name for name in cards if name in given), None)) is None:
            raise RulesError(f"give {cls.__name__} an attribute for its card, as in `card: Card`")
        for name, one in given.items():
            if name != card_name and one.default is one.empty:
                raise RulesError(
                    f"a card enters play as {cls.__name__}({card_name}), so `{name}` needs a "
                    "default; if it depends on the card, set it in __post_init__()"
                )
        return InPlayType(True, record, card_name)

    def _key(self, annotation: Any, between: _Between = None) -> ValueType:
        kind = as_nested(self.read(annotation, between))
        for one in types_in(kind):
            if isinstance(one, RecordType) and not one.is_frozen:
                raise RulesError(f"{one} can't be a key or in a set; use @dataclass(frozen=True)")
            if isinstance(one, MappingType) or getattr(one, "cls", 0) in (list, deque, OrderedSet):
                raise RulesError(f"{one} can't be a key or in a set; make it a tuple")
        return kind

    def _record(self, cls: Any) -> ValueType:
        if cls in self._within:
            raise RulesError(f"a {cls.__name__} can't hold another; keep its number or its name")
        is_tuple = issubclass(cls, tuple)
        names = cls._fields if is_tuple else [field.name for field in dataclasses.fields(cls)]
        hints, kinds = typing.get_type_hints(cls, include_extras=True), []
        for name in names:
            place = f"{cls.__name__}.{name}"
            if name not in hints:
                raise RulesError(f"`{place}` has no type; write it as a class, on NamedTuple")
            try:
                reader = _Reader(self._known, place, (*self._within, cls))
                kinds.append(as_nested(reader.read(hints[name])))
            except RulesError as error:
                raise RulesError(f"in `{place}`, {error}") from None
        if is_tuple:
            return TupleType(tuple(kinds), cls)
        return RecordType(cls, tuple(zip(names, kinds, strict=True)))


def _numbers(between: _Between) -> IntType:
    match between:
        case None:
            return IntType()
        case (int(low), int(high)) if -limits.NUMBER <= low <= high <= limits.NUMBER:
            return IntType(low, high)
    raise RulesError("`between` is the least and the most, as in between=(1, 6)")


def _faces(die: Die, between: _Between) -> ValueType:
    if between:
        raise RulesError("a Die already says what it can show; leave `between` out")
    if all(type(face) is int for face in die.faces):
        return IntType(min(die.faces), max(die.faces), die=die)
    return ChoiceType(tuple(dict.fromkeys(die.faces)), die=die)


def _factory(value: ValueType) -> Any:
    match without_none(value):
        case IntType():
            return int
        case CollectionType(cls=cls) if cls in (list, OrderedSet):
            return cls
        case MappingType(factory=None):
            return dict
    raise RulesError("a defaultdict holds numbers, lists, sets or dicts; for others, use a dict")
