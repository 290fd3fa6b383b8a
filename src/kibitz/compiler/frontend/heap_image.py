"""Laying out Python's nested values as the cells of a compiled game's heap."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.engine.analysis.ordered_sets import OrderedFrozenSet
from kibitz.engine.errors import RulesError
from kibitz.engine.model.frozen import items_in
from kibitz.engine.model.types import (
    CollectionType,
    MappingType,
    NestedType,
    RecordType,
    StrType,
    TupleType,
    ValueType,
)


class HeapImage:
    """The cells from the start of the heap on. Each value is added once, as `tidying` adds it."""

    def __init__(self, layout: MemoryLayout) -> None:
        self._layout = layout
        self.image: list[int] = []
        self._added: dict[int, tuple[object, int]] = {}  # The value is kept so that its id is too.

    def cells(self, value: Any, typ: ValueType, at: int = 0) -> list[int]:
        """`at` is the address that they will go to, if that is in the heap."""
        typ = t.without_none(typ)
        if value is None:
            return [c.NONE]
        if isinstance(typ, StrType) and typ.is_made:
            return [0]
        if not isinstance(typ, NestedType):
            return self._layout.cells(value, typ)
        if not (can_change(typ) and id(value) in self._added):
            self._added[id(value)] = value, self._add(value, typ)
        return [self._added[id(value)][1]]

    def _add(self, value: Any, typ: NestedType) -> int:
        items: list[Any]
        if isinstance(typ, CollectionType):
            items = list(value)
            types = [typ.item] * len(items)
            self.image += [0, 0] if typ.cls is deque else []
        else:
            is_dict = isinstance(typ, MappingType)
            items = [list(value), list(value.values())] if is_dict else list(items_in(value))
            types = self.parts_of(typ)
        return self.add_object(len(items), items, types)

    def parts_of(self, typ: NestedType) -> list[ValueType]:
        return parts_of(self._layout, typ)

    def add_object(self, head: int, items: Sequence[Any], types: Sequence[ValueType]) -> int:
        start, size = len(self.image), sum(map(self._layout.width, types))
        self.image += [head, size, *[0] * size]
        if len(self.image) > c.HEAP_CELLS:
            raise RulesError(c.FAULTS[c.HEAP_FULL])
        at = start + c.ITEMS
        for item, typ in zip(items, types, strict=True):
            cells = self.cells(item, typ, self._layout.heap + at)
            self.image[at : at + len(cells)], at = cells, at + len(cells)
        return self._layout.heap + start


def parts_of(layout: MemoryLayout, typ: NestedType) -> list[ValueType]:
    """The types in a tuple, a dataclass, or a dict, which is a list of keys and one of values."""
    if isinstance(typ, MappingType):
        return [CollectionType(one, list, typ.size) for one in (typ.key, typ.value)]
    if isinstance(typ, RecordType):
        return [kind for _, kind in layout.attributes(typ).values()]
    assert isinstance(typ, TupleType)
    return list(typ.items)


def can_change(typ: NestedType) -> bool:
    """Only such a value need stay one value when it is kept in two places."""
    if isinstance(typ, RecordType):
        return not typ.is_frozen
    if isinstance(typ, CollectionType):
        return typ.cls not in (tuple, OrderedFrozenSet)
    return isinstance(typ, MappingType)
