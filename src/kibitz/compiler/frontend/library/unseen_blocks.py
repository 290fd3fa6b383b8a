"""`with unseen(...)`: entering and leaving the block, and checking what is done inside it."""

import ast

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import is_pile, optional_int_code, tuple_items
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import require_value
from kibitz.compiler.frontend.emit.loops import ListBuilder
from kibitz.compiler.frontend.types import Test, Value
from kibitz.engine.components.unseen import unseen
from kibitz.engine.model.types import ListType, ZoneDictType

WITH_REFUSAL = "`with` can't be compiled; use only `with unseen(...):`, with no `yield` in it"
_USES_UNSEEN = "uses unseen()"  # a feature flag
_NONE = ast.Constant(None)


def enter_unseen(f: Emitter, function: ast.expr, /, *zones: ast.expr, by: ast.expr = _NONE) -> None:
    if f.value(function).constant is not unseen:
        raise f.error(WITH_REFUSAL)
    given = [
        f.snapshot(f.value(one.value if isinstance(one, ast.Starred) else one)) for one in zones
    ]
    viewer, listed = f.temp(optional_int_code(f, f.value(by))), ListBuilder(f)
    f.require_writable()

    def add(value: Value) -> None:
        if t.is_zone((value := require_value(f, value)).type):
            listed.add(Value(value.code, t.INT))
            listed.add(Value(f"as_int({is_pile(f, value)})", t.INT))
        elif isinstance(value.type, t.TupleType):
            for part in tuple_items(f, value):
                add(part)
        elif isinstance(value.type, ZoneDictType):
            visit(f, Value(value.code, ListType(value.type.item, value.type.size)), add)
        elif isinstance(value.type, ListType | t.SequenceType):
            visit(f, value, add)
        elif value.type != t.UNKNOWN:
            raise f.error(
                "unseen() can't take this; give it the hands and piles whose cards may move"
            )

    for value in given:
        add(value)
    require_if_unseen(f, False)
    f.program.features.turn_on(_USES_UNSEEN)
    f.emit(f"m[{c.UNSEEN_ZONES}], m[{c.UNSEEN_BY}] = {listed.code}, {viewer}")
    with f.block(f"if m[{c.EVENT_LOG}]"):
        f.emit(f"log_unseen_began(m, {listed.code}, {viewer})")


def exit_unseen(f: Emitter, /) -> None:
    with f.block(f"if m[{c.EVENT_LOG}]"):
        f.emit(f"log_unseen_ended(m, m[{c.UNSEEN_ZONES}], m[{c.UNSEEN_BY}])")
    f.emit(f"m[{c.UNSEEN_ZONES}] = 0")


def check_move(f: Emitter, source: Value, target: Value, face_up: str) -> None:
    zones = (zone.code for zone in (source, target) if zone.hint is not t.Hint.IN_TRANSIT)
    named = (f"find(m, m[{c.UNSEEN_ZONES}], {zone}) >= 0" for zone in zones)
    require_if_unseen(f, " and ".join([f"{face_up} == 0", *named]))


def require_if_unseen(f: Emitter, allowed: Test) -> None:
    """Emit a check that stops the game if this runs inside an `unseen` block and is not allowed."""
    with f.block(f"if {is_in_unseen(f)}"):
        f.ensure(allowed, c.BREAKS_UNSEEN)


def is_in_unseen(f: Emitter) -> str:
    return f"({f.program.features.name(_USES_UNSEEN)} and m[{c.UNSEEN_ZONES}] != 0)"
