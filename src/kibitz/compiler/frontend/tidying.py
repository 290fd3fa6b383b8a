"""The code that runs after a rule, to check its nested values and pack them into the heap.

See `runtime.heap`. `heap_image` lays out Python's values in the very same order.
"""

from collections import deque

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import item_cell, read_field
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import is_among
from kibitz.compiler.frontend.heap_image import can_change, parts_of
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import (
    CardType,
    ChoiceType,
    CollectionType,
    IntType,
    ListType,
    NestedType,
    OptionalType,
    SeatType,
    StrType,
    ValueType,
)


def emit_tidying(f: Emitter) -> list[str]:
    """Emit the hook's code, and return the kernels that it calls."""
    layout, packer = f.layout, Packer(f)
    if not layout.has_heap:
        return []
    f.emit(f"m[{c.HEAP_NEXT}] = {layout.heap}")
    for field in layout.spec.nested_fields:
        cell, typ = str(layout.fields[field.name]), layout.field_types[field.name]
        if not isinstance(typ, ListType):
            packer.pack(f, cell, cell, typ)
            continue
        parts, seat = read_field(f, cell, typ, field.name), f.new_name()
        with f.block(f"for {seat} in range(m[{c.PLAYERS}])"):
            cell = f.temp(item_cell(f, parts, seat))
            packer.pack(f, cell, cell, typ.item)
    f.emit(f"adopt_spare_heap(m, {layout.heap})")
    return packer.kernels


class Packer:
    """It has a kernel for each nested type, which copies a value and returns its new address."""

    def __init__(self, f: Emitter) -> None:
        self._program, self._layout = f.program, f.layout
        self._names: dict[ValueType, str] = {}
        self.kernels: list[str] = []

    def pack(self, f: Emitter, source: str, target: str, typ: ValueType) -> None:
        """Copy one value from cell to cell."""
        if isinstance(typ, OptionalType):
            with f.block(f"if m[{source}] == {c.NONE}"):
                f.emit(f"m[{target}] = {c.NONE}")
            with f.block("else"):
                self.pack(f, source, target, typ.inner)
        elif isinstance(typ, NestedType):
            f.emit(f"m[{target}] = {self._kernel_for(f, typ)}(m, m[{source}])")
        elif (width := self._layout.width(typ)) > 1:
            f.emit(f"copy_cells(m, {target}, {source}, {width})")
        else:
            f.emit(f"m[{target}] = {self._checked(f, Value(f.temp(f'm[{source}]'), typ))}")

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
