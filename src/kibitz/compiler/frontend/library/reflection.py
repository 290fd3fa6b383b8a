"""`isinstance`, `getattr`, `hasattr` and `setattr`."""

import ast
import typing
from collections.abc import Sequence
from functools import partial
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import PatternCall
from kibitz.compiler.frontend.emit.branches import dispatch, if_else
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.lookup_tables import can_tabulate, require_value, tabulate
from kibitz.compiler.frontend.emit.narration import as_key
from kibitz.compiler.frontend.library.containers import Handler
from kibitz.compiler.frontend.library.members import GAME, OPTIONS, attribute, has_attribute
from kibitz.compiler.frontend.types import Value
from kibitz.engine.components.boards.cells import Cells
from kibitz.engine.components.cards import Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import Hand, Pile
from kibitz.engine.model.frozen import new_record
from kibitz.engine.model.types import (
    CardType,
    ChoiceType,
    ListType,
    OptionalType,
    RecordType,
    ValueType,
)

_CANNOT_TELL = "isinstance() can't tell that in compiled rules; test the value itself"
_CLASSES: dict[ValueType, type] = {
    t.INT: int,
    t.BOOL: bool,
    t.FLOAT: float,
    t.NONE_TYPE: type(None),
    t.CARDS: Cards,
    t.CELLS: Cells,
    t.HAND: Hand,
    t.PILE: Pile,
}


def _isinstance(f: Emitter, node: ast.expr, classes: ast.expr, /) -> Value:
    subject, wanted = f.value(node), f.value(classes)
    if not (wanted.is_constant and _classes_in(wanted.constant)) or Seat in _classes_in(
        wanted.constant
    ):
        raise f.error(_CANNOT_TELL)

    def is_one(value: Value) -> Value:
        typ = value.type
        if isinstance(typ, OptionalType):
            inner, nothing = Value(value.code, typ.inner), f.constant(None)
            test = f"{value.code} != {c.NONE}"
            return if_else(f, test, lambda: is_one(inner), lambda: is_one(nothing))
        if not value.is_constant and _may_have_been(typ, _classes_in(wanted.constant)):
            raise f.error(_CANNOT_TELL)
        if typ == t.NUMBER:
            test = f"is_int({value.code})"
            return if_else(f, test, lambda: is_one(f.constant(0)), lambda: is_one(f.constant(0.5)))
        if can_tabulate(value):
            return tabulate(f, isinstance, value, wanted)
        is_list = isinstance(typ, ListType) or (
            isinstance(typ, t.SequenceType) and typ.form is t.Form.LIST
        )
        cls = (typ.record or tuple) if isinstance(typ, t.TupleType) else _CLASSES.get(typ)
        cls = typ.cls if isinstance(typ, RecordType) else cls
        if typ != t.UNKNOWN and not (cls or is_list):
            raise f.error(
                f"isinstance() can't be asked of {t.describe(typ)}; test the value itself"
            )
        return f.constant(issubclass(cls or list, wanted.constant))

    return is_one(subject)


def _may_have_been(typ: ValueType, classes: Sequence[type]) -> bool:
    """Whether the value may have lost its class, as a bool does when it is joined with an int.

    An enum's member can also become a plain int, and a NamedTuple a plain tuple.
    """
    is_plain_tuple = isinstance(typ, t.TupleType) and not typ.record
    base = int if typ in (t.INT, t.NUMBER) else tuple if is_plain_tuple else None
    if not base or issubclass(base, tuple(classes)):
        return False
    return any(issubclass(cls, base) for cls in classes)


def _classes_in(wanted: Any) -> list[type]:
    """The classes that `isinstance` is given, or an empty list if it is given anything else."""
    parts = wanted if isinstance(wanted, tuple) else typing.get_args(wanted) or [wanted]
    return list(parts) if all(isinstance(part, type) for part in parts) else []


def _is_sequence(f: Emitter, node: ast.expr, /) -> Value:
    """Whether a pattern such as `[a, b]` can match this."""
    value = f.value(node)
    typ = value.type
    if isinstance(typ, OptionalType):
        inner, no = Value(value.code, typ.inner), f.constant(False)
        if (
            not isinstance(inner.type, ChoiceType | t.TupleType | ListType | t.SequenceType)
            or t.is_set(inner.type)
            or t.is_text(inner.type)
            or isinstance(inner.type, CardType)
        ):
            return no
        test = f"{value.code} != {c.NONE}"
        return if_else(f, test, lambda: _is_sequence(f, Evaluated(inner)), lambda: no)
    if can_tabulate(value):
        return tabulate(
            f, lambda one: isinstance(one, Sequence) and not isinstance(one, str), value
        )
    if getattr(typ, "form", None) is t.Form.ANY or getattr(typ, "or_list", None):
        raise f.error(f"{t.describe(typ)} can't be matched as a list; put it in list(...)")
    return f.constant(
        typ == t.RANGE
        or (isinstance(typ, t.TupleType | ListType | t.SequenceType) and not t.is_set(typ))
    )


def _hasattr(f: Emitter, node: ast.expr, name: ast.expr, /) -> Value:
    owner, wanted = require_value(f, f.value(node)), as_key(f, name)
    if owner in (GAME, OPTIONS) and can_tabulate(wanted):
        return tabulate(f, partial(has_attribute, f, owner), wanted)
    if isinstance(owner.type, t.TupleType) and owner.type.record:
        owner = f.constant(owner.type.record)
    if isinstance(owner.type, RecordType):
        owner = f.constant(new_record(owner.type.cls, dict(owner.type.attributes)))
    if owner.type != t.UNKNOWN and not can_tabulate(owner, wanted):
        raise f.error(
            f"hasattr() can't be asked of {t.describe(owner.type)}; ask a card or a constant"
        )
    return owner if owner.type == t.UNKNOWN else tabulate(f, hasattr, owner, wanted)


def _getattr(
    f: Emitter, node: ast.expr, name: ast.expr, default: ast.expr | None = None, /
) -> Value:
    owner, wanted = require_value(f, f.value(node)), require_value(f, as_key(f, name))
    if not can_tabulate(wanted) and wanted.type != t.UNKNOWN:
        raise f.error("getattr() needs a fixed name, or a card's; look names up in a table")
    default = default and Evaluated(f.value(default))
    if default and owner.type not in (t.STATIC, t.UNKNOWN):
        found = _hasattr(f, Evaluated(owner), Evaluated(wanted))
        there = partial(_getattr, f, Evaluated(owner), Evaluated(wanted))
        return if_else(f, f.test(Evaluated(found)), there, partial(f.value, default))
    if can_tabulate(owner, wanted):
        return tabulate(f, getattr, owner, wanted)
    choices = wanted.type.values if isinstance(wanted.type, ChoiceType) else ()
    names = [wanted.constant] if wanted.is_constant else [*map(t.from_symbol, choices)]
    missing = [n for n in names if isinstance(n, str) and has_attribute(f, owner, n) is False]

    def read(name: str) -> Value:
        """A missing name is a fault in play. If every name is missing, it is an error now."""
        if name in missing and default:
            return f.value(default)
        if name in missing and missing != names:
            f.ensure(False, c.NOT_FOUND)
            return t.UNREACHED
        return attribute(f, owner, name)

    return dispatch(f, wanted, read)


def _setattr(f: Emitter, node: ast.expr, name: ast.expr, given: ast.expr, /) -> None:
    owner = Evaluated(f.value(node))
    wanted = require_value(f, as_key(f, name))
    value = f.snapshot(f.value(given))
    if not can_tabulate(wanted) and wanted.type != t.UNKNOWN:
        raise f.error("setattr() needs a fixed name, or a card's; look names up in a table")

    def assign(field: str) -> Value:
        f.assign(ast.Attribute(owner, field), value)
        return f.constant(None)

    dispatch(f, wanted, assign)


FUNCTIONS: dict[object, Handler] = {
    getattr: _getattr,
    hasattr: _hasattr,
    isinstance: _isinstance,
    setattr: _setattr,
    PatternCall.IS_SEQUENCE: _is_sequence,
}
