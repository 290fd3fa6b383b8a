"""Branches that give a value, perhaps of a different type on each, as `cards or hand` does."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import as_record, is_record_constant, truth
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import (
    is_among,
    materialise,
    require_plain_record,
    require_value,
)
from kibitz.compiler.frontend.emit.loops import copy_of
from kibitz.compiler.frontend.types import Test, Value
from kibitz.compiler.frontend.unification import join, unify
from kibitz.engine.model.types import ChoiceType, OptionalType, RecordType, ValueType


def common_type(f: Emitter, one: ValueType, other: ValueType) -> ValueType | None:
    typ = unify(one, other, f.layout.card_type)
    for record, constant in ((one, other), (other, one)):
        if is_record_constant(t.without_none(constant), t.without_none(record)):
            return join(record, t.NONE_TYPE) if isinstance(constant, OptionalType) else record
    return typ or unify(_as_tuples(f, one), _as_tuples(f, other), f.layout.card_type)


def _as_tuples(f: Emitter, typ: ValueType) -> ValueType:
    """Turn a choice of constant NamedTuples into the type that they have when made during play."""
    if isinstance(typ, OptionalType):
        return OptionalType(_as_tuples(f, typ.inner))
    if isinstance(typ, ChoiceType) and all(isinstance(one, tuple) for one in typ.values):
        found = f.layout.type_of_all([tuple(one) for one in typ.values])
        records = {type(one) for one in typ.values}
        for record in records:
            require_plain_record(f, record)
        if isinstance(found, t.TupleType) and len(records) == 1:
            return t.TupleType(found.items, records.pop())
    return typ


def convert(f: Emitter, value: Value, typ: ValueType) -> str:
    """The code for a value, converted to a type that its own type was unified into."""
    if value.type == t.UNKNOWN:
        return f.zero(typ)
    if typ == t.TRUTH:
        return f"as_int({truth(f, value)})"
    if value.type == t.NONE_TYPE or join(value.type, typ):
        return f.code_of(value)
    if isinstance(value.type, OptionalType):
        result = f.temp(value.code)
        with f.block(f"if {result} != {c.NONE}"):
            f.emit(f"{result} = {convert(f, Value(result, value.type.inner), typ)}")
        return result
    if isinstance(record := t.without_none(typ), RecordType):
        return as_record(f, value, record).code
    if t.without_none(typ) == t.REFERENCES.get(value.type):
        return f"({f.code_of(Value('', t.TupleType((value.type,)), parts=(value,)))} + {c.ITEMS})"
    if t.is_zone(value.type):  # The zone may still change, so it is listed only when it is used.
        return value.code
    if value.type == t.CARDS_REF:
        result = f.temp(value.code)
        with f.block(f"if not {is_among(f, Value(result, t.INT), f.layout.addresses(t.HAND))}"):
            f.emit(f"{result} = hand_to_list(m, {result}, {f.site()})")
        return result
    return f.code_of(
        materialise(f, value) if isinstance(value.type, ChoiceType) else copy_of(f, value)
    )


class BranchValue:
    """A value that each of several branches gives. It is converted once all the types are known."""

    def __init__(self, f: Emitter, what: str = "this value") -> None:
        self._f, self._what = f, what
        self._name = f.new_name()
        self._paths: list[tuple[AbstractContextManager[None], Value]] = []
        self.type: ValueType = t.UNKNOWN

    def take(self, value: Value, otherwise: ValueType | None = None) -> None:
        f = self._f
        typ = common_type(f, self.type, value.type) or otherwise
        if typ is None:
            raise f.type_clash(self.type, value.type, self._what)
        self.type = typ
        self._paths.append((f.reserve(), value))

    def finish(self) -> Value:
        f = self._f
        for reserved, value in self._paths:
            with reserved:
                f.emit(f"{self._name} = {convert(f, value, self.type)}")
        return Value(self._name, self.type)


def if_else(f: Emitter, test: Test, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
    if isinstance(test, bool):
        return yes() if test else no()
    result = BranchValue(f)
    for header, path in ((f"if {test}", yes), ("else", no)):
        with f.block(header):
            result.take(path())
    return result.finish()


def dispatch(f: Emitter, value: Value, path: Callable[[Any], Value]) -> Value:
    """Emit a branch for each constant that the value could be."""
    value = require_value(f, value)
    if value.is_constant or not isinstance(value.type, ChoiceType):
        return path(value.constant) if value.is_constant else value
    result = BranchValue(f)
    for index, choice in enumerate(value.type.values):
        with f.block(
            f"{'elif' if index else 'if'} {f.scalar_code(value)} == {f.layout.cell(choice)}"
        ):
            result.take(path(t.from_symbol(choice)))
    with f.block("else"):
        result.take(Value("0", t.UNKNOWN))
    return result.finish()
