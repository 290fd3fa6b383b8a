"""`with unseen(...)`: the block itself, and what may not be done inside it."""

from __future__ import annotations

import ast

from kibitz.compiler import cells as c
from kibitz.compiler.rewriting.access import is_pile, number_or_none, parts_of
from kibitz.compiler.rewriting.cursors import visit
from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.loops import Collector
from kibitz.compiler.rewriting.tables import present
from kibitz.compiler.shapes import INT, UNKNOWN, Table, TupleOf, Value, is_holder
from kibitz.engine.components.unseen import unseen
from kibitz.engine.model.types import ListType

WITH_REFUSAL = "`with` can't be compiled; use only `with unseen(...):`, with no `yield` in it"
_COVERS = "uses unseen()"  # a switch
_NONE = ast.Constant(None)


def cover(f: Frame, function: ast.expr, /, *places: ast.expr, by: ast.expr = _NONE) -> None:
    if f.value(function).constant is not unseen:
        raise f.error(WITH_REFUSAL)
    given = [f.kept(f.value(one.value if isinstance(one, ast.Starred) else one)) for one in places]
    watcher, listed = f.temp(number_or_none(f, f.value(by))), Collector(f)
    f.require_writable()

    def add(value: Value) -> None:
        if is_holder((value := present(f, value)).kind):
            listed.add(Value(value.code, INT))
            listed.add(Value(f"whole({is_pile(f, value)})", INT))
        elif isinstance(value.kind, TupleOf):
            for part in parts_of(f, value):
                add(part)
        elif isinstance(value.kind, ListType | Table):
            visit(f, value, add)
        elif value.kind != UNKNOWN:
            raise f.error(
                "unseen() can't take this; give it the hands and piles whose cards may move"
            )

    for value in given:
        add(value)
    if_covered(f, "False")
    f.linker.switches.turn_on(_COVERS)
    f.emit(f"m[{c.COVER}], m[{c.COVER_BY}] = {listed.code}, {watcher}")
    with f.block(f"if m[{c.JOURNAL}]"):
        f.emit(f"cover(m, {listed.code}, {watcher})")


def uncover(f: Frame, /) -> None:
    with f.block(f"if m[{c.JOURNAL}]"):
        f.emit(f"uncover(m, m[{c.COVER}], m[{c.COVER_BY}])")
    f.emit(f"m[{c.COVER}] = 0")


def check_move(f: Frame, source: Value, target: Value, face_up: str) -> None:
    places = (place.code for place in (source, target) if place.code != str(f.image.in_transit))
    named = (f"find(m, m[{c.COVER}], {place}) >= 0" for place in places)
    if_covered(f, " and ".join([f"{face_up} == 0", *named]))


def if_covered(f: Frame, allowed: str) -> None:
    """Stop if this runs inside a block, and is not allowed there."""
    with f.block(f"if {is_covered(f)}"):
        f.ensure(allowed, c.SEEN)


def is_covered(f: Frame) -> str:
    return f"({f.linker.switches.name(_COVERS)} and m[{c.COVER}] != 0)"
