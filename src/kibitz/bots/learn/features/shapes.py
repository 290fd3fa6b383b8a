"""Working out the shapes of nested values, and their rows, from what they held in the survey."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.features import nested as s
from kibitz.bots.learn.features.blocks import as_table
from kibitz.bots.learn.features.coders import Coders, Traits
from kibitz.compiler import cells as c
from kibitz.compiler.frontend.heap_image import parts_of
from kibitz.compiler.machine import Cells, Machine
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CardType,
    ChoiceType,
    CollectionType,
    IntType,
    MappingType,
    OptionalType,
    RecordType,
    SeatType,
    TupleType,
    ValueType,
    without_none,
)

_SURVEYED = 6_000  # The survey of one shape stops once it has found this many things.
_MOST_ROWS = 6_000  # of one shape; its rarer labels get none of their own
_SPARE = 64  # This many things are read, beyond a few times as many as the survey found.
_SINGLE = IntType | BoolType | SeatType | ChoiceType
_SIZE = IntType(0)


class Shape(NamedTuple):
    root: int
    traits: Traits  # for each row of a block
    scale: float
    most: int  # how many things are read


class _Survey(NamedTuple):
    cells: dict[int, list[int]]  # by node
    labels: Counter[tuple[int, int, int]]  # by node, label and owner
    sizes: list[int]


class Shapes:
    def __init__(self, machine: Machine, coders: Coders) -> None:
        self._machine, self._layout, self._coders = machine, machine.layout, coders
        self._nodes: list[list[int]] = []
        self._types: list[ValueType | None] = []  # of each node's feature
        self._are_items: list[bool] = []  # Even the usual value of an item shows that it is there.
        self._labels: dict[int, int] = {}

    def nodes(self) -> Cells:
        return as_table(self._nodes, 8)

    def labels(self) -> Cells:
        """A hash table, from the key of a node and a label to their first row."""
        table = np.zeros((1 << (2 * len(self._labels)).bit_length(), 2), np.int64)
        for key, row in self._labels.items():
            place = key >> 1 & len(table) - 1
            while table[place, 0]:
                place = place + 1 & len(table) - 1
            table[place] = key, row
        return table

    def tree(self, typ: ValueType, *, is_item: bool = False) -> int:
        """Add the nodes of a type, none of which is a feature yet, and return their root."""
        root = self._reserve(1)
        self._fill(root, typ, 0, is_label=False, is_item=is_item)
        return root

    def shape(
        self,
        typ: ValueType,
        samples: Iterable[tuple[int, int]],
        most: int = s.MOST_FOUND,
        *,
        is_item: bool = False,
    ) -> Shape:
        """Each sample is an address and a viewer, in whichever position the machine then has."""
        root = self.tree(typ, is_item=is_item)
        survey, traits = self._survey(root, samples, most), Traits()
        buckets: dict[int, Traits] = {}
        for node, kind in enumerate(self._types[root:], root):
            if kind is not None:
                cells, is_item = survey.cells[node], self._are_items[node]
                coder = self._coders.of(kind, cells or [0, 9], skips_usual=bool(cells) > is_item)
                self._nodes[node][s.CODER], self._nodes[node][s.ROW] = coder.number, len(traits)
                buckets[node] = coder.traits
                traits += _traits(coder.traits, [node])
        for (node, label, owner), _ in survey.labels.most_common():
            if label and node in buckets and len(traits) + len(buckets[node]) <= _MOST_ROWS:
                self._labels[s.label_key(node, label)] = len(traits)
                whose = [(node, "owner", owner)] * bool(owner)
                traits += _traits(buckets[node], [node, *whose], (node, label))
        size = sum(survey.sizes) / max(len(survey.sizes), 1)
        room = 4 * max(survey.sizes, default=0) + _SPARE
        return Shape(root, traits, 1 / math.sqrt(max(size / 6, 1)), min(room, most))

    def _survey(self, root: int, samples: Iterable[tuple[int, int]], most: int) -> _Survey:
        survey, nodes = _Survey(defaultdict(list), Counter(), []), self.nodes()
        found = np.zeros((most, s.COLUMNS), np.int64)
        for address, viewer in samples:
            size = s.walk(self._machine.memory, nodes, root, address, viewer, found, most)
            survey.sizes.append(size)
            for node, cell, label, owner in found[:size].tolist():
                survey.cells[node].append(cell)
                survey.labels[node, label, owner] += 1
            if sum(survey.sizes) > _SURVEYED:
                break
        return survey

    def _reserve(self, count: int) -> int:
        self._nodes += [[] for _ in range(count)]
        self._types += [None] * count
        self._are_items += [False] * count
        return len(self._nodes) - count

    def _fill(
        self, node: int, declared: ValueType, offset: int, *, is_label: bool, is_item: bool
    ) -> None:
        typ = without_none(declared)
        children = list(self._children(typ, is_item=is_item))
        first, width = self._reserve(len(children)), self._layout.width(typ)
        self._nodes[node] = [
            _kind(typ),
            first,
            first + len(children),
            offset,
            width,
            is_label,
            -1,
            0,
        ]
        self._are_items[node] = is_item
        if isinstance(typ, _SINGLE):
            self._types[node] = typ
        elif isinstance(typ, CollectionType | MappingType | CardsType):
            self._types[node] = _SIZE
        elif isinstance(declared, OptionalType) and children:
            self._types[node] = IntType(0, 0)
        for child, (kind, at, labels, is_inner_item) in enumerate(children, first):
            self._fill(child, kind, at, is_label=labels, is_item=is_inner_item)

    def _children(
        self, typ: ValueType, *, is_item: bool
    ) -> Iterator[tuple[ValueType, int, bool, bool]]:
        """Each one's type and offset, whether it labels those after it, and if it is an item."""
        if isinstance(typ, CardsType):
            yield self._layout.card_type, 0, False, True
        elif isinstance(typ, CollectionType):
            yield typ.item, 0, False, True
        elif isinstance(typ, MappingType):
            # A tuple is only a label, so its value is what shows that it is there.
            is_single = isinstance(without_none(typ.key), _SINGLE)
            yield from ((typ.key, 0, is_single, True), (typ.value, 0, False, not is_single))
        elif isinstance(typ, TupleType | RecordType):
            parts, at, placed = parts_of(self._layout, typ), c.ITEMS, []
            for part in parts:
                placed.append((part, at))
                at += self._layout.width(part)
            labels = _labelling(typ, parts) if is_item else []
            for index in (*labels, *(one for one in range(len(parts)) if one not in labels)):
                yield *placed[index], index in labels, is_item


def _kind(typ: ValueType) -> int:
    if isinstance(typ, CollectionType):
        is_bag = typ.is_set or isinstance(without_none(typ.item), RecordType | TupleType)
        return s.BAG if is_bag else s.LIST
    if isinstance(typ, TupleType | RecordType):
        return s.RECORD
    kinds = {SeatType: s.SEAT, CardType: s.CARD, CardsType: s.CARDS, MappingType: s.DICT}
    return kinds.get(type(typ), s.PLAIN)


def _labelling(typ: TupleType | RecordType, parts: list[ValueType]) -> list[int]:
    """The parts that say which one it is. For co-ordinates, that is all of them."""
    kinds = list(map(without_none, parts))
    if isinstance(typ, TupleType) and all(isinstance(kind, IntType) for kind in kinds):
        return list(range(len(kinds)))
    seats, cards, choices = (
        [index for index, kind in enumerate(kinds) if isinstance(kind, wanted)]
        for wanted in (SeatType, CardType, ChoiceType)
    )
    return [*seats[:1], *(cards or choices)[:1]]


def _traits(buckets: Traits, groups: list[Hashable], label: Hashable = None) -> Traits:
    """Each bucket learns from the same one in each group, and from its like under one label."""
    return [
        [
            *(((group, "bucket", bucket), 0.7) for group in groups),
            *(((group, trait), amount) for group in groups for trait, amount in own),
            *(((label, trait), amount) for trait, amount in own if label is not None),
        ]
        for bucket, own in enumerate(buckets)
    ]
