"""Making, copying and changing dataclasses."""

import ast
import copy
import dataclasses
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import require_value
from kibitz.compiler.frontend.library.containers import Handler
from kibitz.compiler.frontend.library.members import attribute
from kibitz.compiler.frontend.library.nested_stores import new_object, store
from kibitz.compiler.frontend.types import Value
from kibitz.engine.errors import RulesError
from kibitz.engine.model.annotations import type_of
from kibitz.engine.model.frozen import is_record
from kibitz.engine.model.types import ChoiceType, RecordType
from kibitz.util.text import suggestion


def new_dataclass(
    f: Emitter, cls: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    typ = _record_type(f, cls)
    if cls.__init__.__code__.co_filename.endswith(".py"):
        raise f.error(f"{typ}'s __init__() can't be compiled; use __post_init__() or a function")
    given = inspect.signature(cls).bind(*arguments, **keywords).arguments
    values = [given.get(one.name) or _default(f, typ, one) for one in dataclasses.fields(cls)]
    record = _new(f, typ, values)
    if hasattr(cls, "__post_init__"):
        call(f, cls.__post_init__, record)
    return record


def set_attribute(f: Emitter, record: Value, name: str, value: Value) -> None:
    typ = record.type
    assert isinstance(typ, RecordType)
    attributes = f.layout.attributes(typ)
    if typ.is_frozen:
        raise f.error(f"{typ} is frozen; make another with dataclasses.replace(...)")
    if name not in attributes:
        raise f.error(f"{typ} has no `{name}`.{suggestion(name, attributes) or ' Declare it.'}")
    f.record_change_in(record.code)
    offset, kind = attributes[name]
    store(f, f"{record.code} + {offset}", kind, value, copy=False)


def _record_type(f: Emitter, cls: type) -> RecordType:
    try:
        typ = type_of(cls, f.layout.spec.constants)
    except RulesError as error:
        raise f.error(str(error)) from None
    assert isinstance(typ, RecordType)
    return typ


def _new(f: Emitter, typ: RecordType, values: list[Value]) -> Value:
    kinds = [kind for _, kind in f.layout.attributes(typ).values()]
    return Value(new_object(f, kinds, values, copy=False), typ)


def _default(f: Emitter, typ: RecordType, field: dataclasses.Field[Any]) -> Value:
    if field.default is not dataclasses.MISSING:
        return f.constant(field.default)
    if field.default_factory is dataclasses.MISSING:  # `__post_init__` will set it.
        return f.constant(dict(typ.attributes)[field.name].default())
    if getattr(field.default_factory, "__name__", "") in ("set", "frozenset"):
        return f.constant(frozenset())
    return f.value(ast.Call(Evaluated(f.constant(field.default_factory)), [], []))


def _class_of(f: Emitter, value: Value) -> Any:
    if isinstance(value.type, RecordType):
        return value.type.cls
    constants = [*map(t.from_symbol, value.type.values)] if type(value.type) is ChoiceType else []
    classes = {one.__class__ for one in constants}
    if len(classes) != 1 or not is_record(constants[0]):
        raise f.error(f"{t.describe(value.type)} is no dataclass; copy a list with list(...)")
    return classes.pop()


def _replace(f: Emitter, node: ast.expr, /, **changes: ast.expr) -> Value:
    record = require_value(f, f.value(node))
    if record.type == t.UNKNOWN:
        return record
    cls = _class_of(f, record)
    given = {name: f.value(change) for name, change in changes.items()}
    names = [one.name for one in dataclasses.fields(cls) if one.init]
    if stray := [name for name in given if name not in names]:
        raise f.error(f"a {cls.__name__} has no `{stray[0]}`.{suggestion(stray[0], names)}")
    return new_dataclass(f, cls, [], {n: given.get(n) or attribute(f, record, n) for n in names})


def _copy(f: Emitter, node: ast.expr, /) -> Value:
    record = require_value(f, f.value(node))
    if record.type == t.UNKNOWN:
        return record
    typ = _record_type(f, _class_of(f, record))
    return _new(f, typ, [attribute(f, record, name) for name, _ in typ.attributes])


FUNCTIONS: dict[object, Handler] = {dataclasses.replace: _replace, copy.copy: _copy}
