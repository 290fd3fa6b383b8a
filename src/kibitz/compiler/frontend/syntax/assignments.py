"""Assigning to a field, an item or a slice, and deleting items."""

import ast
from collections import Counter

from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import (
    checked_index,
    item_cell,
    require_mutable,
    write_item,
)
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import materialise, require_value
from kibitz.compiler.frontend.emit.loops import evaluate_source
from kibitz.compiler.frontend.emit.operators import arithmetic, change_counter
from kibitz.compiler.frontend.library.boards import write_on
from kibitz.compiler.frontend.library.containers import (
    change_via_copy,
    extend,
    pop,
    replace_items,
    store_field,
)
from kibitz.compiler.frontend.library.dicts import DICT_METHODS, set_item
from kibitz.compiler.frontend.library.members import GAME
from kibitz.compiler.frontend.library.records import set_attribute
from kibitz.compiler.frontend.types import Value
from kibitz.engine.model.types import ListType, OnType, RecordType
from kibitz.util.text import suggestion


def assign_field(f: Emitter, owner: Value, name: str, value: Value) -> None:
    fields = f.layout.field_types
    if owner != GAME:
        owner = require_value(f, owner)
        if isinstance(owner.type, RecordType):
            set_attribute(f, owner, name, value)
        if isinstance(owner.type, RecordType) or owner.type == t.UNKNOWN:
            return
        raise f.error(f"only the game's fields can change; keep `{name}` in a field")
    if name not in fields:
        hint = suggestion(name, fields) or " Declare it in the class."
        raise f.error(f"`{name}` is not a field.{hint}")
    store_field(f, str(f.layout.fields[name]), fields[name], value, name)


def assign_item(f: Emitter, owner: Value, index: ast.expr, value: Value) -> None:
    items = materialise(f, owner)
    if items.type == t.UNKNOWN:
        return
    if isinstance(index, ast.Slice):
        _assign_slice(f, items, index, value)
    elif isinstance(items.type, OnType):
        write_on(f, items, f.value(index), value)
    elif isinstance(items.type, t.DictType):
        set_item(f, items, f.value(index), value)
    elif t.is_set(items.type):
        raise f.error("a set can't be indexed; use add()")
    else:
        typ = require_mutable(f, items)
        cell = f.temp(item_cell(f, items, checked_index(f, items, f.value(index))))
        if isinstance(typ, ListType):
            store_field(f, cell, typ.item, value)
        else:
            write_item(f, items, cell, value)


def _assign_slice(f: Emitter, items: Value, part: ast.Slice, value: Value) -> None:
    if getattr(items.type, "form", None) is t.Form.DEQUE:
        raise f.error("a deque can't be sliced; use a list")
    if part.step:
        raise f.error("a slice with a step can't be assigned; use a loop")
    ends = [f.value(end or ast.Constant(None)) for end in (part.lower, part.upper)]
    if isinstance(value.type, t.IteratorType):
        change_via_copy(f, items, lambda target: call(f, prelude.splice, target, *ends, value))
    elif part.lower or part.upper:
        call(f, prelude.splice, items, *ends, value)
    else:
        replace_items(f, items, value)


def delete(f: Emitter, target: ast.expr) -> None:
    if not isinstance(target, ast.Subscript):
        raise f.error("`del` can remove only an item of a list or a dict; leave this out")
    items = materialise(f, f.value(target.value))
    if isinstance(target.slice, ast.Slice):
        _assign_slice(f, items, target.slice, f.constant([]))
    elif isinstance(items.type, t.DictType):
        forgiving = [ast.Constant(0)] if items.type.factory is Counter else []
        DICT_METHODS["pop"](f, items, target.slice, *forgiving)
    elif items.type != t.UNKNOWN:
        pop(f, items, target.slice)


def augmented_assign(f: Emitter, target: ast.expr, op: ast.operator, node: ast.expr) -> None:
    """`target += value`, evaluating the target's parts once."""
    match target:
        case ast.Attribute(owner, name):
            target = ast.Attribute(Evaluated(f.value(owner)), name)
        case ast.Subscript(owner, index) if not isinstance(index, ast.Slice):
            target = ast.Subscript(Evaluated(f.value(owner)), Evaluated(f.snapshot(f.value(index))))
    current = f.snapshot(require_value(f, f.value(target)))
    typ = current.type
    if isinstance(typ, t.SequenceType) and typ.form is t.Form.ANY:
        raise f.error("this would change a list in place, but not a tuple; write `a = a + b`")
    if t.is_counter(typ) or (isinstance(typ, t.DictType) and isinstance(op, ast.BitOr)):
        if t.is_counter(typ):
            change_counter(f, op, current, f.value(node))
        else:
            DICT_METHODS["update"](f, current, node)
        f.assign(target, current)
        return
    if not (isinstance(typ, ListType) or (isinstance(typ, t.SequenceType) and typ.form.is_mutable)):
        f.assign(target, arithmetic(f, op, current, f.value(node)))
        return
    changes, more = f.change_count, evaluate_source(f, node)
    may_have_moved = f.change_count > changes or not isinstance(more, Evaluated)
    if isinstance(op, ast.Add) and not t.is_set(typ):  # A list is extended in place.
        if isinstance(typ, ListType) and typ.per_seat:
            raise f.error(f"this is {t.describe(typ)}; pick one seat's first, with [seat]")
        extend(f, current, more)
    else:
        replace_items(f, current, arithmetic(f, op, current, f.value(more)))
    if (
        isinstance(typ, t.SequenceType)
        or may_have_moved
        or isinstance(f.value(more).type, t.IteratorType)
    ):
        f.assign(target, current)  # The right side may have assigned another list to the target.
