"""Where a game's fields and constants lie in memory, and how Python values become cells."""

import functools
import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from typing import Any, Protocol

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import to_int64
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.cell_numbers import CellNumbers
from kibitz.compiler.frontend.unification import join_all, with_extents
from kibitz.compiler.runtime.floats import float_cell
from kibitz.engine import limits
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.cards import Card, Cards, contents
from kibitz.engine.components.in_play import pile_of
from kibitz.engine.components.zones import Zone
from kibitz.engine.errors import RulesError
from kibitz.engine.model.game import Game
from kibitz.engine.model.moves import Move
from kibitz.engine.model.parts import PartTupleType
from kibitz.engine.model.sightlines import Sightlines
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import (
    CardType,
    CellType,
    ChoiceType,
    CollectionType,
    InPlayType,
    ListType,
    MappingType,
    OnType,
    OptionalType,
    RecordType,
    StrType,
    TupleType,
    ValueType,
    ZoneType,
    holds_cards,
)
from kibitz.engine.model.zone_dicts import items_of

_MAX_TUPLE_ITEMS = 12  # A longer constant tuple is treated as a sequence.


class Heap(Protocol):
    def cells(self, value: Any, typ: ValueType) -> list[int]: ...


class MemoryLayout:
    def __init__(
        self,
        spec: GameSpec,
        strings: Mapping[str, StrType] | None = None,
        named_tuples: Iterable[type] = (),
    ) -> None:
        """`strings` has the `str` fields and attributes that are given more than the usual ones.

        Constants of the classes in `named_tuples` are laid out as tuples, and not numbered.
        """
        self._named_tuples = frozenset(named_tuples)
        self.spec, self._strings = spec, dict(strings or {})
        self.field_types = {name: self.refined(one.type) for name, one in spec.fields.items()}
        self.deck = list(spec.cards)
        self.card_ids = {card: self.deck.index(card) for card in self.deck}
        self.card_type = CardType(tuple(self.card_ids))
        self.numbers = CellNumbers(spec)
        self.words = -(-max(1, len(self.deck), len(self.numbers.cells)) // 64)
        self.has_copies = len(self.card_ids) < len(self.deck)
        self.symbols: dict[object, int] = {
            cell: c.SYMBOLS + number for number, cell in enumerate(self.numbers.cells)
        }
        self.constants: list[int] = []
        self._interned: dict[tuple[int, ...], int] = {}
        self._constants_by_id: dict[int, tuple[object, ValueType, list[int]]] = {}

        verbs = spec.move_types
        self.move_width = 1 + max(
            (sum(self.width(p.type) for p in v.parts) for v in verbs), default=0
        )
        self.options = {name: c.HEADER_END + index for index, name in enumerate(spec.options)}
        self.sealed = c.HEADER_END + len(self.options)
        self.box = self.sealed + spec.seats[-1] * self.move_width
        self.fields: dict[str, int] = {}
        self.in_transit = self.box + self.words
        end = self.in_transit + self.words
        for name, field in spec.fields.items():
            self.fields[name] = end
            end += self.size(field.type)
        self.heap, self.has_heap = end, bool(spec.nested_fields) or spec.has_coroutines
        self.initial_state = end + c.HEAP_CELLS * self.has_heap
        self.moves = self.initial_state + (self.initial_state - c.STATE)
        self.arena = self.moves + limits.CHOICES * self.move_width
        self.event_log = self.arena + c.ARENA_CELLS
        self.removals = self.event_log + c.EVENT_LOG_CELLS
        self.facts = self.removals + c.REMOVAL_CELLS  # room for the history that a bot reads
        self.scratch = self.facts + c.FACT_CELLS  # room for a search to keep two states
        self.spare_heap = self.scratch + 2 * (self.initial_state - c.STATE)
        self.answers = self.spare_heap + self.initial_state - self.heap  # each seat's, to a choice
        self.first_constant = self.answers + spec.seats[-1] * self.words

    def refined(self, typ: ValueType) -> ValueType:
        """A declared type, with all that the compiler has found out about its strings."""
        match typ:
            case StrType(place=place):
                return self._strings.get(place, typ)
            case OptionalType(inner):
                return OptionalType(self.refined(inner))
            case ListType(item) | CollectionType(item):
                return replace(typ, item=self.refined(item))
            case MappingType(key, value):
                return replace(typ, key=self.refined(key), value=self.refined(value))
            case TupleType(items):
                return replace(typ, items=tuple(map(self.refined, items)))
        return typ

    def attributes(self, typ: RecordType) -> dict[str, tuple[int, ValueType]]:
        """Each attribute of a dataclass, with its offset and its type."""
        kinds = [self.refined(kind) for _, kind in typ.attributes]
        offsets = itertools.accumulate(map(self.width, kinds), initial=c.ITEMS)
        return dict(zip(dict(typ.attributes), zip(offsets, kinds, strict=False), strict=True))

    @functools.cached_property
    def clause_cells(self) -> list[list[tuple[int, int, int]]]:
        """For each verb, each clause's number, and where its parts begin and end in a row."""
        found = []
        for verb in self.spec.move_types:
            widths = (sum(self.width(part.type) for part in one.parts) for one in verb.clauses)
            edges = itertools.pairwise(itertools.accumulate(widths, initial=1))
            found.append([(one.number, *at) for one, at in zip(verb.clauses, edges, strict=True)])
        return found

    @functools.cached_property
    def start_with_room(self) -> set[ListType]:
        """The types of the list fields that are not full as a game begins."""
        fields = self.spec.fields.items()
        starts = (
            (self.field_types[name], [field.start] if field.per_seat else field.start)
            for name, field in fields
        )
        return {typ for start in starts for typ in lists_with_room(*start)}

    # Sizes

    def size(self, typ: ValueType) -> int:
        """How many cells a field takes. Its piles and inner lists lie inside it."""
        if isinstance(typ, OnType) and (planes := self.numbers.plane_values(typ)):
            return self.planes_at(typ) + len(planes) * self.words + 1
        if isinstance(typ, ListType):
            return c.ITEMS + typ.size * self.size(typ.item) + (not holds_cards(typ))
        if isinstance(typ, InPlayType):  # Its last cell points to its records.
            return self.size(t.PILE) + 1
        if isinstance(typ, ZoneType):
            return c.ITEMS + len(self.deck) if typ.ordered else self.words
        return self.words if typ == t.CELLS else 1

    def planes_at(self, typ: OnType) -> int:
        """How far into a field its planes begin. They follow its items."""
        return c.ITEMS + typ.size * self.stride(typ)

    def width(self, typ: ValueType) -> int:
        """How many cells a value takes. A pile, a list or a tuple is its address."""
        if isinstance(typ, PartTupleType):
            return len(typ.items)
        return self.words if typ in t.BITSETS else 3 if typ == t.RANGE else 1

    def stride(self, typ: ValueType) -> int:
        """How many cells there are from one item of a list or a pile to the next."""
        if isinstance(typ, t.SequenceType):
            return self.width(typ.item)
        return self.size(typ.item) if isinstance(typ, ListType) else 1

    # Constants

    def constant(self, value: object) -> tuple[ValueType, list[int]]:
        """A constant's type and cells. It is laid out once, however often it is named."""
        if id(value) not in self._constants_by_id:
            typ = self.type_of(value)
            self._constants_by_id[id(value)] = value, typ, self.cells(value, typ)
        return self._constants_by_id[id(value)][1:]

    def type_of(self, value: Any) -> ValueType:
        match value:
            case None:
                return t.NONE_TYPE
            case bool():
                return t.BOOL
            case Enum() if not isinstance(value, float):  # A mix of flags is not a member.
                return ChoiceType(tuple(dict.fromkeys([*type(value), value])))
            case int() if abs(value) < c.INT_LIMIT:
                return t.INT
            case float():
                return t.FLOAT
            case Card():
                return self.card_type
            case Cards():
                return t.CARDS
            case Cell():
                return self.numbers.type
            case Cells():
                return t.CELLS
            case range():
                return t.RANGE
            case tuple() if type(value) is tuple and len(value) <= _MAX_TUPLE_ITEMS:
                return t.TupleType(tuple(map(self.type_of, value)))
            case tuple() if type(value) in self._named_tuples:
                return t.TupleType(tuple(map(self.type_of, value)), type(value))
            case _ if type(value) in t.FORMS and (item := self.type_of_all(value)):
                return t.SequenceType(self.rows_of(item, value), t.FORMS[type(value)], frozen=True)
        return ChoiceType((t.to_symbol(value),))  # It is numbered, and read through tables.

    def rows_of(self, typ: ValueType, rows: Collection[Any]) -> ValueType:
        """The type of a table's rows. A coroutine might keep a row that bots then have to guess."""
        return typ if self.spec.has_coroutines else with_extents(typ, rows)

    def type_of_all(self, values: Collection[Any]) -> ValueType | None:
        """One type for all of these values, if there is one."""
        values = in_stable_order(values)
        types = [*map(self.type_of, values)]
        typ = join_all(types)
        if not typ and all(type(one) is ChoiceType for one in types):
            raise RulesError("two constants here differ but are equal; make == tell them apart")
        if typ or not all(isinstance(value, int | str | Enum | None) for value in values):
            return typ
        mixed = ChoiceType(tuple(dict.fromkeys(value for value in values if value is not None)))
        return OptionalType(mixed) if None in values else mixed

    def cell(self, value: object) -> int:
        """The cell that stands for a number, a card, None or any other single constant."""
        if value is None:
            return c.NONE
        if isinstance(value, int):
            if abs(value) >= c.INT_LIMIT:
                raise RulesError("a compiled number must be less than 2 ** 62; use math.inf")
            return int(value)
        if isinstance(value, float):
            return float_cell(value)
        if isinstance(value, Cell):
            return c.SYMBOLS + self.numbers.number(value)
        if not isinstance(value, Card):
            return self.symbols.setdefault(t.to_symbol(value), c.SYMBOLS + len(self.symbols))
        if value not in self.card_ids:
            raise RulesError(f"{value} is not one of this game's cards; add it to them")
        return self.card_ids[value]

    def cells(self, value: Any, typ: ValueType) -> list[int]:
        typ = t.UNKNOWN if value is None else t.without_none(typ)
        if typ == t.CARDS:
            return self._bits(value)
        if typ == t.CELLS:
            return self.words_of(self.numbers.bits(value))
        if isinstance(typ, PartTupleType):
            return list(map(self.cell, value))
        if typ == t.RANGE:
            return [value.start, value.stop, value.step]
        if isinstance(typ, t.TupleType | t.SequenceType):
            types = typ.items if isinstance(typ, t.TupleType) else itertools.repeat(typ.item)
            if isinstance(value, set | frozenset):  # Number the symbols in a repeatable order.
                self.cells(in_stable_order(value), typ)
            items = itertools.chain.from_iterable(map(self.cells, value, types))
            return [self.intern([len(value), len(value), *items])]
        return [self.cell(value)]

    def row(self, move: Move) -> list[int]:
        """Encode a move as a row of cells."""
        pairs = zip(move.values, move.type.parts, strict=True)
        cells = [cell for value, part in pairs for cell in self.cells(value, part.type)]
        return [move.type.number, *cells, *[0] * (self.move_width - 1 - len(cells))]

    def value(self, cells: Sequence[int], typ: ValueType) -> Any:
        """Decode the cells of one part of a move."""
        if typ == t.CARDS:
            bits = sum(cell % 2**64 << 64 * word for word, cell in enumerate(cells))
            return Cards(card for bit, card in enumerate(self.deck) if bits >> bit & 1)
        if isinstance(typ, PartTupleType):
            items = map(self.value, ([cell] for cell in cells), typ.items)
            return tuple.__new__(typ.record or tuple, items)
        typ = self.refined(typ)
        if isinstance(typ, CardType):
            return self.deck[cells[0]]
        if isinstance(typ, CellType):
            return self.numbers.cells[cells[0] - c.SYMBOLS]
        if isinstance(typ, ChoiceType):
            return next(value for value in typ.values if self.cell(value) == cells[0])
        return bool(cells[0]) if typ == t.BOOL else typ.fit(cells[0], limits.PLAYERS)

    def intern(self, cells: Sequence[int]) -> int:
        """The address of these cells among the constants. They are added if they are new."""
        key = tuple(cells)
        if key not in self._interned:
            self._interned[key] = self.first_constant + len(self.constants)
            self.constants += cells
        return self._interned[key]

    def _bits(self, cards: Iterable[Card | None]) -> list[int]:
        bits, previous, bit = 0, None, 0
        for card in cards:
            if card is not None:
                bit = bit + 1 if card is previous else self.cell(card)
                if bit >= len(self.deck) or self.deck[bit] is not card:
                    raise RulesError(
                        f"a set has more copies of {card} than the game does; use a list"
                    )
                bits, previous = bits | 1 << bit, card
        return self.words_of(bits)

    def words_of(self, bits: int) -> list[int]:
        return [to_int64(bits >> 64 * word) for word in range(self.words)]

    # States

    def field_cells(
        self, address: int, typ: ValueType, value: Any, heap: Heap | None = None
    ) -> Iterator[tuple[int, list[int]]]:
        """The cells that hold a field's value, by address. Unknown cards are left out.

        A nested value is added to `heap`, and its cell is its address there.
        """

        def cells(kind: ValueType, one: Any) -> list[int]:
            return (heap or self).cells(one, kind)

        if typ == t.HAND:
            yield address, self._bits(contents(value))
        elif typ == t.PILE:
            ids = self.card_ids
            yield address, [len(value), len(self.deck), *(ids.get(x, 0) for x in contents(value))]
        elif isinstance(typ, InPlayType):
            yield from self.field_cells(address, t.PILE, pile_of(value))
            yield address + self.size(t.PILE), cells(CollectionType(typ.record, tuple), value)
        elif not isinstance(typ, ListType):
            yield address, cells(typ, value)
        elif isinstance(typ.item, ZoneType | ListType):
            yield address, [len(value), typ.size]
            for index, item in enumerate(items_of(value)):
                yield from self.field_cells(
                    address + c.ITEMS + index * self.stride(typ), typ.item, item, heap
                )
        else:
            items = (cell for item in value for cell in cells(typ.item, item))
            yield address, [len(value), typ.size, *items]
            if isinstance(typ, OnType) and (planes := self.numbers.plane_values(typ)):
                sets = (self.cells(value.where(one), t.CELLS) for one in planes)
                yield address + self.planes_at(typ), [word for words in sets for word in words]

    def secret_cells(self, sightlines: Sightlines) -> Iterator[tuple[int, int, int]]:
        """Each run of cells that holds a secret other than cards: its ends, and who sees it."""
        yield self.sealed, self.box, 0
        for field in (one for one in self.spec.secret_values if not one.is_nested):
            first = self.fields[field.name]
            if field.is_private:
                stride = self.stride(field.type)
                for seat, viewers in enumerate(sightlines[field.name]):
                    own = first + c.ITEMS + seat * stride
                    yield own, own + stride, viewers
            else:
                yield first, first + self.size(field.type), 0

    def addresses(self, holding: ZoneType) -> list[int]:
        """The address of every zone of one type. An InPlay counts as a pile too."""

        def within(address: int, typ: ValueType) -> Iterator[int]:
            if typ == holding or (holding == t.PILE and isinstance(typ, InPlayType)):
                yield address
            elif isinstance(typ, ListType) and holds_cards(typ):
                for index in range(typ.size):
                    yield from within(address + c.ITEMS + index * self.stride(typ), typ.item)

        fields = self.spec.fields.items()
        return [at for name, field in fields for at in within(self.fields[name], field.type)]

    def zones(self, game: Game) -> Iterator[tuple[int, Zone]]:
        """Each pile and hand of a game, with its address."""

        def within(address: int, typ: ValueType, value: Any) -> Iterator[tuple[int, Zone]]:
            if isinstance(typ, ZoneType):
                yield address, pile_of(value)
            elif isinstance(typ, ListType) and isinstance(typ.item, ZoneType | ListType):
                for index, item in enumerate(items_of(value or ())):
                    yield from within(address + c.ITEMS + index * self.stride(typ), typ.item, item)

        for name, field in self.spec.fields.items():
            yield from within(self.fields[name], field.type, getattr(game, name))


def lists_with_room(typ: ValueType, value: Any) -> Iterator[ListType]:
    """The types of the lists in a field's value that have fewer items than they can hold."""
    if not isinstance(typ, ListType):
        return
    if not typ.fixed:
        yield from [typ] * (len(value or ()) != typ.size)
    elif isinstance(typ.item, ListType):
        for row in value if isinstance(value, list | tuple) and value else [None]:
            yield from lists_with_room(typ.item, row)


def in_stable_order(values: Collection[Any]) -> Collection[Any]:
    """A set's items in the same order on every run, so that the generated source is too."""
    return sorted(values, key=repr) if isinstance(values, set | frozenset) else values
