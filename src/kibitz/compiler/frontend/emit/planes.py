"""The planes of a field that lies on a board. See `cell_numbers`."""

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import load, tabulate
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import BoolType, ChoiceType, OnType, OptionalType, SeatType


def plane_of(f: Emitter, field: Value, value: Value, *, is_held: bool = False) -> str | None:
    """The address of the plane for a value, if it has one. `is_held` says that a cell has it."""
    typ = field.type
    assert isinstance(typ, OnType)
    values, kind = f.layout.numbers.plane_values(typ), t.without_none(value.type)
    are_numbers = isinstance(t.without_none(typ.item), SeatType | BoolType)
    if not values:
        return None

    def slot_of(one: object) -> int:
        return values.index(one) if one in values else len(values) - 1

    if value.is_constant:
        slot = str(slot_of(value.constant))
    elif are_numbers and kind in (t.INT, t.BOOL):
        code = f.code_of(value)
        slot = f"max({code}, -1) + 1"  # None is below every number.
        if not is_held:
            is_known = f"({code} >= 0) & ({code} < {len(values) - 2}) | ({code} == {c.NONE})"
            slot = f"{slot} if {is_known} else {len(values) - 1}"
    elif isinstance(kind, ChoiceType) and not are_numbers:
        slot = f.temp("0")
        with f.block(
            f"if {value.code} != {c.NONE}" if isinstance(value.type, OptionalType) else "if True"
        ):
            f.emit(f"{slot} = {tabulate(f, slot_of, Value(value.code, kind)).code}")
    else:
        return None
    return f.temp(f"{field.code} + {f.layout.planes_at(typ)} + ({slot}) * {f.layout.words}")


def toggle_plane(f: Emitter, field: Value, index: str) -> None:
    """Put a cell into the plane of the value that it now holds, or take it out."""
    typ = field.type
    assert isinstance(typ, OnType)
    if not f.layout.numbers.plane_values(typ):
        return
    held = load(f, f"{field.code} + {c.ITEMS} + {index}", typ.item)
    plane = plane_of(f, field, held, is_held=True)
    number = f.temp(f"{index} + {f.layout.numbers.first[typ.board]}")
    word = f"{plane} + ({number} >> 6)" if f.layout.words > 1 else plane
    f.emit(f"m[{word}] ^= 1 << ({number} & 63)")


def build_planes(f: Emitter, field: Value) -> None:
    """Fill the planes of a field whose items have just been laid out."""
    typ, index = field.type, f.new_name()
    assert isinstance(typ, OnType)
    with f.block(f"for {index} in range({f.layout.planes_at(typ)}, {f.layout.size(typ) - 1})"):
        f.emit(f"m[{field.code} + {index}] = 0")
    with f.block(f"for {index} in range({typ.size})"):
        toggle_plane(f, field, index)
