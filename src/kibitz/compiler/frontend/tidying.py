"""The code that runs after a rule, to check its nested values and pack them into the heap.

See `runtime.heap`. `heap_image` lays out Python's values in the very same order.
"""

from collections import deque

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import item_cell, read_field
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import is_among
from kibitz.compiler.frontend.findings import Site
from kibitz.compiler.frontend.frame_image import FrameLayout
from kibitz.compiler.frontend.heap_image import can_change, parts_of
from kibitz.compiler.frontend.library.frames import saved_types
from kibitz.compiler.frontend.types import Value
from kibitz.compiler.runtime.call_stack import CALLER, FIRST_SAVED
from kibitz.engine.model.types import (
    CardType,
    ChoiceType,
    CollectionType,
    InPlayType,
    IntType,
    ListType,
    MappingType,
    NestedType,
    OptionalType,
    SeatType,
    StrType,
    TupleType,
    ValueType,
    holds_cards,
    holds_nested,
)


def emit_tidying(f: Emitter) -> list[str]:
    """Emit the hook's code, and return the kernels that it calls."""
    layout, packer = f.layout, Packer(f)
    if not layout.has_heap:
        return []
    f.emit(f"m[{c.HEAP_NEXT}] = {layout.heap}")
    for field in layout.spec.nested_fields:
        cell, typ = str(layout.fields[field.name]), layout.field_types[field.name]
        if field.in_play:
            _pack_in_play(f, packer, cell, typ)
        else:
            _pack_field(f, packer, cell, typ, field.name)
    if layout.spec.has_coroutines:
        _pack_frames(f, packer)
    f.emit(f"adopt_spare_heap(m, {layout.heap})")
    return packer.kernels


def _pack_field(f: Emitter, packer: "Packer", cell: str, typ: ValueType, name: str = "") -> None:
    if not isinstance(typ, ListType):
        packer.pack(f, cell, cell, typ)
        return
    items, index = read_field(f, cell, typ, name), f.new_name()
    with f.block(f"for {index} in range(m[{items.code}])"):
        _pack_field(f, packer, f.temp(item_cell(f, items, index)), typ.item)


def _pack_in_play(f: Emitter, packer: "Packer", zone: str, typ: ValueType) -> None:
    layout, index = f.layout, f.new_name()
    if isinstance(typ, ListType):
        with f.block(f"for {index} in range(m[{zone}])"):
            _pack_in_play(f, packer, f.temp(item_cell(f, Value(zone, typ), index)), typ.item)
        return
    assert isinstance(typ, InPlayType)
    cell = f"{zone} + {layout.size(t.PILE)}"
    packer.pack(f, cell, cell, CollectionType(typ.record, tuple, len(layout.deck)))
    to_spare, card = layout.spare_heap - layout.heap, layout.attributes(typ.record)[typ.card_name]
    with f.block(f"for {index} in range(m[{zone}])"):  # Each must still name its own card.
        record = f"m[m[{cell}] + {to_spare + c.ITEMS} + {index}]"
        f.ensure(
            f"m[{record} + {to_spare + card[0]}] == m[{zone} + {c.ITEMS} + {index}]", c.BAD_VALUE
        )


def frame_layouts(f: Emitter) -> dict[Site, FrameLayout]:
    """Those of the sites at which a coroutine can be left waiting."""
    findings = f.program.findings
    return {
        site: FrameLayout(findings.number_of(site), [*map(_saved_type, saved_types(f, site))])
        for site in findings.saved
        if site.number
    }


def _saved_type(typ: ValueType) -> ValueType:
    """A variable's type in the terms of a declaration, which is all that packing need know."""
    match typ:
        case OptionalType(inner):
            return OptionalType(_saved_type(inner))
        case t.SequenceType(item, form):
            cls = {t.Form.TUPLE: tuple, t.Form.DEQUE: deque}.get(form, list)
            return CollectionType(_saved_type(item), cls, c.HEAP_CELLS)
        case t.TupleType(items):
            return TupleType(tuple(map(_saved_type, items)))
        case t.DictType(keys, values) | t.DictViewType(t.DictType(keys, values)):
            return MappingType(_saved_type(keys.item), _saved_type(values.item), None, c.HEAP_CELLS)
        case _ if typ == t.TEXT:
            return StrType(("",), is_made=True)
    return typ


def _pack_frames(f: Emitter, packer: "Packer") -> None:
    layout = f.layout
    to_spare, room = layout.spare_heap - layout.heap, f"{layout.heap}, {f.site()}"
    f.emit(f"old, link = m[{c.STACK}], {c.STACK}")
    with f.block("while old != 0"):
        f.emit("new = reserve(m, m[old], m[old + 1], " + room + ")")
        for number, types in frame_layouts(f).values():
            with f.block(f"if m[old] == {number}"):
                at = FIRST_SAVED
                for typ in types:
                    packer.pack_saved(f, f"old + {at}", f"new + {to_spare + at}", typ)
                    at += layout.width(typ)
        f.emit(f"m[link], link, old = new, new + {to_spare + CALLER}, m[old + {CALLER}]")
    f.emit("m[link] = 0")


class Packer:
    """It has a kernel for each nested type, which copies a value and returns its new address."""

    def __init__(self, f: Emitter) -> None:
        self._program, self._layout = f.program, f.layout
        self._names: dict[ValueType, str] = {}
        self.kernels: list[str] = []

    def pack_saved(self, f: Emitter, source: str, target: str, typ: ValueType) -> None:
        """A variable may also name a constant, which need not be copied."""
        if not isinstance(t.without_none(typ), NestedType):
            self.pack(f, source, target, typ)
            return
        f.emit(f"m[{target}] = m[{source}]")
        with f.block(f"if m[{source}] < {self._layout.first_constant}"):
            self.pack(f, source, target, typ)

    def pack(self, f: Emitter, source: str, target: str, typ: ValueType) -> None:
        """Copy one value from cell to cell."""
        if isinstance(typ, OptionalType):
            with f.block(f"if m[{source}] == {c.NONE}"):
                f.emit(f"m[{target}] = {c.NONE}")
            with f.block("else"):
                self.pack(f, source, target, typ.inner)
        elif isinstance(typ, NestedType):
            f.emit(f"m[{target}] = {self._kernel_for(f, typ)}(m, m[{source}])")
        elif typ in t.REFERENCES.values() or (isinstance(typ, ListType) and not holds_cards(typ)):
            self._pack_block(f, source, target, typ)
        elif (width := self._layout.width(typ)) > 1:
            f.emit(f"copy_cells(m, {target}, {source}, {width})")
        else:
            f.emit(f"m[{target}] = {self._checked(f, Value(f.temp(f'm[{source}]'), typ))}")

    def _pack_block(self, f: Emitter, source: str, target: str, typ: ValueType) -> None:
        """A hand or a field's list stays where it is. Any other is copied cell for cell."""
        layout, old = self._layout, f.temp(f"m[{source}]")
        size = layout.size(typ) if isinstance(typ, ListType) else layout.words
        in_state = f"{old} if {old} < {layout.heap} else 0"
        new = f.temp(f"field_holding(m, {old}, {size})" if isinstance(typ, ListType) else in_state)
        with f.block(f"if {new} == 0"):
            f.ensure(not holds_nested(typ), c.WRONG_TYPE)
            f.emit(f"{new} = reserve(m, 0, {size}, {layout.heap}, {f.site()}) + {c.ITEMS}")
            copy = f"{new} + {layout.spare_heap - layout.heap}"
            f.emit(f"copy_cells(m, {copy}, {old}, {size})")
            if isinstance(typ, ListType):
                f.emit(f"m[{copy} + {size - 1}] = 0")
        f.emit(f"m[{target}] = {new}")

    def _checked(self, f: Emitter, value: Value) -> str:
        typ, code = value.type, value.code
        if isinstance(typ, StrType) and typ.is_made:
            return "0"
        if isinstance(typ, IntType | SeatType) and typ != t.INT:
            low, high = (typ.low, typ.high) if isinstance(typ, IntType) else (0, _LAST_SEAT)
            f.ensure(f"({code} >= {low}) & ({code} <= {high})", c.BAD_VALUE)
        elif isinstance(typ, CardType | StrType) or typ == t.BOOL:
            f.ensure(f"{code} != {c.NONE}", c.BAD_VALUE)
        elif isinstance(typ, ChoiceType):
            f.ensure(is_among(f, value, typ.values), c.BAD_VALUE)
        return f.scalar_code(value) if isinstance(typ, CardType) else code

    def _kernel_for(self, caller: Emitter, typ: NestedType) -> str:
        if typ not in self._names:
            self._names[typ] = name = f"pack_{len(self._names)}"
            f = Emitter(self._program, caller.function, read_only=False)
            f.location = caller.location
            self._emit_kernel(f, typ)
            self.kernels.append(f"@kernel\ndef {name}(m, old):\n{f.text}")
        return self._names[typ]

    def _emit_kernel(self, f: Emitter, typ: NestedType) -> None:
        layout = self._layout
        to_spare, room = layout.spare_heap - layout.heap, f"{layout.heap}, {f.site()}"
        f.ensure(f"old != {c.NONE}", c.BAD_VALUE)
        f.emit(
            f"if old < {layout.heap}: return old"
        )  # A variable may name a zone or a field's list.
        f.emit("if m[old] == MOVED: return m[old + 1]")
        if isinstance(typ, CollectionType):
            width = layout.width(typ.item)
            f.emit("count, first = m[old], first_item(m, old)")
            f.ensure(f"count <= {typ.size}", c.LIST_FULL)
            if typ.cls is deque:  # See `new_deque`.
                f.emit(f"reserve(m, 0, 0, {room})")
            f.emit(f"new = reserve(m, count, count * {width}, {room})")
            with f.block("for index in range(count)"):
                offset = f"index * {width}"
                self.pack(
                    f, f"first + {offset}", f"new + {to_spare + c.ITEMS} + {offset}", typ.item
                )
        else:
            parts = parts_of(layout, typ)
            widths = [layout.width(part) for part in parts]
            f.emit(f"new = reserve(m, {len(parts)}, {sum(widths)}, {room})")
            for index, part in enumerate(parts):
                at = c.ITEMS + sum(widths[:index])
                self.pack(f, f"old + {at}", f"new + {to_spare + at}", part)
        if can_change(typ):
            f.emit(f"if old < {layout.first_constant}: m[old], m[old + 1] = MOVED, new")
        f.emit("return new")


_LAST_SEAT = f"m[{c.PLAYERS}] - 1"
