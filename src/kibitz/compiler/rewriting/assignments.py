"""Changing a field, an item or a slice."""

from __future__ import annotations

import ast
from collections import Counter

from kibitz.compiler.rewriting import library
from kibitz.compiler.rewriting.access import changeable, checked_index, item_cell, write_item
from kibitz.compiler.rewriting.containers import extend, on_a_copy, pop, refill, store
from kibitz.compiler.rewriting.dicts import DICT, set_item
from kibitz.compiler.rewriting.frame import Frame, Ready
from kibitz.compiler.rewriting.loops import begun
from kibitz.compiler.rewriting.members import GAME
from kibitz.compiler.rewriting.operators import arithmetic
from kibitz.compiler.rewriting.routines import call
from kibitz.compiler.rewriting.tables import present, unfolded
from kibitz.compiler.shapes import UNKNOWN, DictOf, Form, Stream, Table, Value, describe, is_set
from kibitz.engine.model.types import ListType
from kibitz.util.text import suggestion


def assign_field(f: Frame, owner: Value, name: str, value: Value) -> None:
    fields = f.image.rules.fields
    if owner != GAME:
        raise f.error(f"only the game's fields can change; keep `{name}` in a field")
    if name not in fields:
        hint = suggestion(name, fields) or " Declare it in the class."
        raise f.error(f"`{name}` is not a field.{hint}")
    store(f, str(f.image.fields[name]), fields[name].kind, value, name)


def assign_item(f: Frame, owner: Value, index: ast.expr, value: Value) -> None:
    items = unfolded(f, owner)
    if items.kind == UNKNOWN:
        return
    if isinstance(index, ast.Slice):
        _assign_slice(f, items, index, value)
    elif isinstance(items.kind, DictOf):
        set_item(f, items, f.value(index), value)
    elif is_set(items.kind):
        raise f.error("a set can't be indexed; use add()")
    else:
        kind = changeable(f, items)
        cell = f.temp(item_cell(f, items, checked_index(f, items, f.value(index))))
        if isinstance(kind, ListType):
            store(f, cell, kind.item, value)
        else:
            write_item(f, items, cell, value)


def _assign_slice(f: Frame, items: Value, part: ast.Slice, value: Value) -> None:
    if getattr(items.kind, "form", None) is Form.DEQUE:
        raise f.error("a deque can't be sliced; use a list")
    if part.step:
        raise f.error("a slice with a step can't be assigned; use a loop")
    ends = [f.value(end or ast.Constant(None)) for end in (part.lower, part.upper)]
    if isinstance(value.kind, Stream):
        on_a_copy(f, items, lambda target: call(f, library.splice, target, *ends, value))
    elif part.lower or part.upper:
        call(f, library.splice, items, *ends, value)
    else:
        refill(f, items, value)


def delete(f: Frame, target: ast.expr) -> None:
    if not isinstance(target, ast.Subscript):
        raise f.error("`del` can remove only an item of a list or a dict; leave this out")
    items = unfolded(f, f.value(target.value))
    if isinstance(target.slice, ast.Slice):
        _assign_slice(f, items, target.slice, f.constant([]))
    elif isinstance(items.kind, DictOf):
        forgiving = [ast.Constant(0)] if items.kind.factory is Counter else []
        DICT["pop"](f, items, target.slice, *forgiving)
    elif items.kind != UNKNOWN:
        pop(f, items, target.slice)


def update(f: Frame, target: ast.expr, op: ast.operator, node: ast.expr) -> None:
    """`target += value`, evaluating the target's parts once."""
    match target:
        case ast.Attribute(owner, name):
            target = ast.Attribute(Ready(f.value(owner)), name)
        case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
            target = ast.Subscript(Ready(f.value(owner)), Ready(f.kept(f.value(index))))
    current = f.kept(present(f, f.value(target)))
    kind = current.kind
    if isinstance(kind, Table) and kind.form is Form.ANY:
        raise f.error("this would change a list in place, but not a tuple; write `a = a + b`")
    if not (isinstance(kind, ListType) or (isinstance(kind, Table) and kind.form.changes)):
        f.assign(target, arithmetic(f, op, current, f.value(node)))
        return
    changes, more = f.changes, begun(f, node)
    may_have_moved = f.changes > changes or not isinstance(more, Ready)
    if isinstance(op, ast.Add) and not is_set(kind):  # a list changes where it lies
        if isinstance(kind, ListType) and kind.per_seat:
            raise f.error(f"this is {describe(kind)}; pick one seat's first, with [seat]")
        extend(f, current, more)
    else:
        refill(f, current, arithmetic(f, op, current, f.value(more)))
    if isinstance(kind, Table) or may_have_moved or isinstance(f.value(more).kind, Stream):
        f.assign(target, current)  # the right side may have put another list there
