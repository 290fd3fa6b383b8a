"""A game's state as places: zones, values and lists of values, each with its blocks of rows."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from kibitz.bots.learn.features.blocks import Blocks
from kibitz.bots.learn.features.coders import Coder, Coders, Traits
from kibitz.bots.learn.features.relations import relation_masks
from kibitz.bots.learn.features.shapes import Shape, Shapes
from kibitz.bots.learn.features.survey import Survey
from kibitz.compiler import cells as c
from kibitz.compiler.machine import Machine
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.seats import is_among
from kibitz.engine.knowledge.trail import CLUED_POSITIONS
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.types import (
    CollectionType,
    InPlayType,
    IntType,
    ListType,
    OnType,
    ValueType,
    ZoneType,
)

MOST_CELLS = 600  # of one field that are read, unless it lies on a board
_MOST_BOARD_ROWS = 2_500  # for one thing about every cell; with more, neighbours share their rows
_MOST_SAMPLES = 40  # places on a board whose values in the survey are looked at
NUMBER = IntType()


class Place(NamedTuple):
    """One zone, value, list of values or nested value in a field."""

    field: Field
    path: tuple[tuple[int, bool], ...]  # each index that leads to it, and whether that is a seat
    address: int
    type: ValueType
    viewers: int  # seats, as bits
    cell: Cell | None = None  # the one that it lies on, which is left out of its path

    @property
    def seat(self) -> int | None:
        return next((index for index, is_seat in self.path if is_seat), None)

    def is_visible_to(self, viewer: int) -> bool:
        return is_among(viewer, self.viewers)

    @property
    def faces_outwards(self) -> bool:
        is_pile = isinstance(self.type, ZoneType) and self.type.ordered
        return is_pile and self.field.visibility is Visibility.OTHERS


class Places:
    """A place has the same block for every viewer that stands in the same relation to it."""

    def __init__(self, machine: Machine, survey: Survey, fixed_rows: int) -> None:
        self.machine, self.layout, self.survey = machine, machine.layout, survey
        self.spec, self.players = machine.layout.spec, survey.players
        self.blocks = Blocks(fixed_rows)
        self.coders = Coders(self.layout, self.players)
        self.shapes = Shapes(machine, self.coders)
        self._shapes: dict[str, Shape] = {}
        self._made: dict[Hashable, Coder] = {}
        self._lengths: dict[str, list[int]] = {}
        self._mean_sizes: dict[str, float] = {}
        self.cells = {cell: number for number, cell in enumerate(self.spec.constants.cells)}
        self.by_field = {
            name: _first_few(list(_places(machine, self.players, field)))
            for name, field in self.spec.fields.items()
        }
        self.every = [place for each in self.by_field.values() for place in each]
        self.zone_numbers = {address: info.number for address, info in machine.zones}
        outwards = [info.number for _, info in machine.zones if info.faces_outwards]
        self.first_clues = {zone: index * CLUED_POSITIONS for index, zone in enumerate(outwards)}
        self.relations, self.mutual = relation_masks(self.layout.deck, self.layout.words)

    def value_coder(self, place: Place) -> Coder:
        name, typ, cells = place.field.name, place.type, list[int]()
        for each in () if name in self._made else self._sampled(place.field):
            values = self.survey.cells(each.address)
            if isinstance(typ, ListType):
                for item in range(min(values.max(), MOST_CELLS)):
                    items = self.survey.cells(each.address + c.ITEMS + item)
                    cells += items[values > item][::7].tolist()
            else:
                cells += values.tolist()
        return self.coder(name, typ.item if isinstance(typ, ListType) else typ, cells)

    def shape(self, place: Place) -> Shape:
        """That of a nested field, or of one seat's part of it."""
        if place.field.name not in self._shapes:
            typ = self.nested_value(place)[1]
            self._shapes[place.field.name] = self.shapes.shape(typ, self.samples(place.field))
        return self._shapes[place.field.name]

    def nested_value(self, place: Place) -> tuple[int, ValueType]:
        """Its cell and its type. The last cell of an InPlay points to its records."""
        if isinstance(typ := place.type, InPlayType):
            return place.address + self.layout.size(typ) - 1, CollectionType(typ.record, tuple)
        return place.address, typ

    def samples(self, field: Field) -> Iterator[tuple[int, int]]:
        """Put each position of the survey in the machine, and yield addresses and viewers."""
        for number in self.survey.visit():
            for place in self.by_field[field.name]:
                yield self.nested_value(place)[0], number % self.players

    def coder(self, key: Hashable, typ: ValueType, cells: Sequence[int]) -> Coder:
        if key not in self._made:
            self._made[key] = self.coders.of(typ, cells)
        return self._made[key]

    def sizes(self, field: Field) -> list[int]:
        return self.survey.zone_sizes(tuple(p.address for p in self._sampled(field)))

    def lengths(self, field: Field) -> list[int]:
        """How long a field's lists were in the survey."""
        if field.name not in self._lengths:
            each = (self.survey.cells(one.address) for one in self._sampled(field))
            self._lengths[field.name] = [length for cells in each for length in cells.tolist()]
        return self._lengths[field.name]

    def _sampled(self, field: Field) -> list[Place]:
        every = self.by_field[field.name]
        return every[:: 1 + len(every) // _MOST_SAMPLES] if every[0].cell else every

    def mean_size(self, field: Field) -> float:
        if field.name not in self._mean_sizes:
            self._mean_sizes[field.name] = mean([size for size in self.sizes(field) if size])
        return self._mean_sizes[field.name]

    def keys(
        self, role: str, place: Place, viewer: int, rows: int = 1
    ) -> tuple[Hashable, Hashable]:
        """The key of a place's block as the viewer counts seats, and the key of its family.

        On a board, the sides may play in different directions. So each viewer has its own rows for
        each cell, as long as there is room for so many.
        """
        path = [(i - viewer) % self.players if is_seat else i for i, is_seat in place.path]
        if place.cell:
            room = max(_MOST_BOARD_ROWS // max(rows, 1), 1)
            count, side = len(self.by_field[place.field.name]), tuple(path)
            patch = place.cell.index * min(room, count) // count
            whose = viewer if count * self.players <= room else None
            return (role, place.field.name, side, patch, whose), (role, place.field.name, side)
        is_alone = place.seat == viewer or (place.seat is not None and self.players == 2)
        is_alone = not path or (is_alone and len(path) == 1)
        family = None if is_alone else (role, place.field.name, "family", place.seat == viewer)
        return (role, place.field.name, *path), family

    def block(self, role: str, place: Place, viewer: int, traits: Traits, scale: float = 1) -> int:
        key, family = self.keys(role, place, viewer, len(traits))
        scale *= self.board_scale(place)
        return self.blocks.add(key, traits, family, scale, is_input="belief" not in role)

    def board_scale(self, place: Place) -> float:
        """A board has many places, so each counts for less."""
        return 1 / math.sqrt(max(len(self.by_field[place.field.name]) / 6, 1)) if place.cell else 1

    def card_block(self, role: str, place: Place, viewer: int) -> int:
        size = self.mean_size(place.field)
        alike = max(size / len(self.layout.card_ids), 1)  # how many copies of a card are usual
        scale = 1 / math.sqrt(max(size / 4, 1) * alike)
        return self.block(role, place, viewer, self.coders.card_traits, scale)


def _places(machine: Machine, players: int, field: Field) -> Iterator[Place]:
    layout, viewers = machine.layout, machine.sightlines[field.name]

    def within(
        path: tuple[tuple[int, bool], ...], address: int, typ: ValueType, cell: Cell | None = None
    ) -> Iterator[Place]:
        if isinstance(typ, ListType) and typ.fixed:
            for index in range(players if typ.per_seat else typ.size):
                item = address + c.ITEMS + index * layout.stride(typ)
                if isinstance(typ, OnType):
                    yield from within(path, item, typ.item, typ.board[index])
                else:
                    yield from within((*path, (index, typ.per_seat)), item, typ.item, cell)
        else:
            seen_by = viewers[path[0][0] if field.per_seat else 0]
            yield Place(field, path, address, typ, seen_by, cell)

    typ = layout.field_types[field.name] if field.is_nested else field.type
    return within((), layout.fields[field.name], typ)


def _first_few(places: list[Place]) -> list[Place]:
    return places if places and places[0].cell else places[:MOST_CELLS]


def mean(numbers: Sequence[int]) -> float:
    return sum(numbers) / max(len(numbers), 1)
