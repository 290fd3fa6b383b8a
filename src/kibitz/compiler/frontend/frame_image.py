"""Laying out the coroutines that are waiting, as a seat knows them, in a compiled game's heap."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.findings import Site
from kibitz.compiler.frontend.heap_image import HeapImage
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.frontend.library.members import BoundMethod
from kibitz.engine.components.boards.cells import Cells
from kibitz.engine.components.cards import Card
from kibitz.engine.effects.frames import FieldPlace, Frame, GameMethod
from kibitz.engine.effects.stand_ins import BySeat, OneOf, SomeCards, UnknownCard
from kibitz.engine.errors import RulesError
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.types import (
    CollectionType,
    ListType,
    MappingType,
    NestedType,
    OptionalType,
    RecordType,
    TupleType,
    ValueType,
)


class FrameLayout(NamedTuple):
    number: int
    types: Sequence[ValueType]  # as `tidying.saved_type` gives them


class Blank(NamedTuple):
    """A cell that a bot fills anew in each world that it imagines."""

    cell: int
    is_set: bool  # whether a card is added to the set of cards there
    slot: int  # the unknown card that it copies, or else -1
    values: Sequence[int]  # the cells of which it is one, if it copies no card


class FrameImage(HeapImage):
    def __init__(self, layout: MemoryLayout, frames: Mapping[Site, FrameLayout]) -> None:
        super().__init__(layout)
        self._frames = frames
        self.blanks: list[Blank] = []

    def add_stack(self, frames: Sequence[Frame]) -> int:
        """Return the address of the innermost frame, or 0 if there is none."""
        address = 0
        for frame in frames:
            if (shape := self._frames.get(Site(frame.coroutine, frame.site))) is None:
                raise RulesError("a match is waiting at an `await` that compiled rules never reach")
            values = [*frame.values, *_kept_by_choice(frame)]
            types = [t.INT, *shape.types]
            address = self.add_object(shape.number, [address, *values[: len(shape.types)]], types)
        return address

    def cells(self, value: Any, typ: ValueType, at: int = 0) -> list[int]:
        plain = t.without_none(typ)
        match value:
            case _ if plain == t.UNKNOWN:
                return [c.NONE]
            case FieldPlace(field, path):
                return [self._address_of(field, path)]
            case GameMethod(function):
                return [self._layout.cell(BoundMethod(function))]
            case UnknownCard(number):
                self.blanks.append(Blank(at, False, number, ()))
                return [0]
            case OneOf(values) if values and self._layout.width(typ) == 1:
                fitting = (one for one in values if one is not None or typ != plain)
                choices = [self.cells(one, typ)[0] for one in fitting]
                self.blanks.append(Blank(at, False, -1, choices))
                return choices[:1]
            case OneOf():
                return self._any_value(typ)
            case BySeat(pairs):
                return super().cells(dict(pairs), typ, at)
            case None:
                return [c.NONE]
        if plain == t.CELLS:  # A choice keeps its options as a list.
            return self._layout.cells(Cells(value), plain)
        if plain == t.TRUTH:
            return [int(bool(value))]
        if plain == t.RANGE and not isinstance(value, range):  # `self.seats` is a tuple.
            step = value[1] - value[0] if value[1:] else 1
            return [int(value[0]), value[-1] + step, step] if value else [0, 0, 1]
        if plain in t.REFERENCES.values():
            bits = t.CARDS if plain == t.CARDS_REF else t.CELLS
            return [self.add_object(1, [value], [bits]) + c.ITEMS]
        if isinstance(value, SomeCards):
            return self._some_cards(value, typ, at)
        if isinstance(plain, ListType):  # Its field has since been given another list.
            return [self._old_list(value, plain)]
        return super().cells(value, typ, at)

    def _some_cards(self, value: SomeCards, typ: ValueType, at: int) -> list[int]:
        if typ != t.CARDS:
            return super().cells(list(value.items), typ, at)
        unknown = (one.number for one in value.items if isinstance(one, UnknownCard))
        self.blanks += [Blank(at, True, number, ()) for number in unknown]
        return self._layout.cells(sorted(one for one in value.items if isinstance(one, Card)), typ)

    def _address_of(self, field: str, path: Sequence[int]) -> int:
        address, typ = self._layout.fields[field], self._layout.field_types[field]
        for index in path:
            assert isinstance(typ, ListType)
            address, typ = address + c.ITEMS + index * self._layout.stride(typ), typ.item
        return address

    def _old_list(self, value: Any, typ: ListType) -> int:
        size = self._layout.size(typ)
        address = self.add_object(0, [0] * size, [t.INT] * size) + c.ITEMS
        for start, cells in self._layout.field_cells(address - self._layout.heap, typ, value):
            self.image[start : start + len(cells)] = cells
        return address

    def _any_value(self, typ: ValueType) -> list[int]:
        """Nothing is known of it, so it is the plainest value of its type."""
        layout = self._layout
        if isinstance(typ, OptionalType):
            return [c.NONE]
        if isinstance(typ, CollectionType | MappingType):
            return self.cells({}, typ)
        if isinstance(typ, TupleType | RecordType):
            types = self.parts_of(typ)
            return [self.add_object(len(types), [OneOf()] * len(types), types)]
        if typ == t.RANGE:
            return [0, 0, 1]
        if typ == t.PILE or isinstance(typ, ListType):
            return [self.add_object(0, [], [])]
        if t.is_zone(typ) or typ in t.REFERENCES.values():
            return [layout.in_transit]
        is_choice = t.is_scalar(typ) and not isinstance(typ, NestedType) and typ.default()
        return [layout.cell(typ.default())] if is_choice else [0] * layout.width(typ)


def _kept_by_choice(frame: Frame) -> list[Any]:
    if (question := frame.question) is None:
        return []
    if question.kind in (Kind.MOVE, Kind.SEALED, Kind.REACTION):
        return [None]
    who = list(question.seats) if question.together else question.seats[0]
    return [who, question.options, question.least, question.most]
