"""Finding one kind for a value that is of different kinds on different paths."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from kibitz.compiler.shapes import (
    CARDS,
    CARDS_AT,
    FLAG,
    FRACTION,
    HAND,
    HOLDER,
    INT,
    MIXED,
    NOTHING,
    RANGE,
    REAL,
    STATIC,
    TRUTH,
    UNKNOWN,
    WORDS,
    DictOf,
    Form,
    Stream,
    Table,
    TupleOf,
    View,
    is_card_group,
    is_holder,
    is_mixed,
    is_numbered,
    is_scalar,
    is_set,
    is_text,
    own_operators,
    plain,
    required,
)
from kibitz.engine.model.types import (
    BoolType,
    CardType,
    ChoiceType,
    IntType,
    ListType,
    OptionalType,
    ValueType,
    alike,
)


def join(one: ValueType, other: ValueType) -> ValueType | None:
    """A kind that covers both with no change to their cells, if there is one."""
    match one, other:
        case _ if one == other or other == UNKNOWN:
            return one
        case _ if one == UNKNOWN:
            return other
        case _ if (
            NOTHING in (one, other)
            or isinstance(one, OptionalType)
            or isinstance(other, OptionalType)
        ):
            inner = join(required(one), required(other))
            return (
                OptionalType(inner)
                if inner and inner not in (CARDS, RANGE, STATIC, TRUTH)
                else None
            )
        case _ if is_numbered(one) and is_numbered(other) and not _overlap(one, other):
            return ChoiceType(tuple(dict.fromkeys(one.values + other.values)))
        case _ if all(isinstance(k, IntType | BoolType) or is_numbered(k) for k in (one, other)):
            return INT
        case _ if all(k in (INT, FLAG, FRACTION, REAL) or is_numbered(k) for k in (one, other)):
            return REAL
        case ChoiceType(), ChoiceType() if not isinstance(one, CardType) and not isinstance(
            other, CardType
        ):
            both = ChoiceType(tuple(dict.fromkeys(one.values + other.values)))
            return both if not _overlap(one, other) else MIXED if is_mixed(both) else None
        case _ if is_mixed(one) or is_mixed(other):
            fits = (type(kind) is ChoiceType or kind in (INT, FLAG, MIXED) for kind in (one, other))
            return MIXED if all(fits) else None
        case _ if is_text(one) and is_text(other):
            return WORDS
        case _ if is_holder(one) and is_holder(other):
            return HOLDER
        case _ if all(kind in (HAND, CARDS_AT) for kind in (one, other)):
            return CARDS_AT
        case _ if _loses_operators(one, other) or _loses_operators(other, one):
            return None
        case Stream(), _:
            return _join_stream(one, other)
        case _, Stream():
            return _join_stream(other, one)
        case View(), View() if one.name == other.name:
            table = join(one.table, other.table)
            return View(table, one.name) if isinstance(table, DictOf) else None
        case TupleOf(), TupleOf() if len(one.items) == len(other.items):
            items = [join(*pair) for pair in zip(one.items, other.items, strict=True)]
            record = one.record if one.record is other.record else None
            return TupleOf(tuple(item for item in items if item), record) if all(items) else None
        case DictOf(), DictOf() if one.factory is other.factory:
            keys, values = (
                _join_tables(one.keys, other.keys),
                _join_tables(one.values, other.values),
            )
            return keys and values and DictOf(keys, values, one.factory)
    left, right = as_table(one), as_table(other)
    return left and right and _join_tables(left, right)


def _overlap(one: ChoiceType, other: ChoiceType) -> bool:
    """Whether one cell stands for two things in them, as it can in two IntEnums."""
    known = {value: value for value in one.values if not isinstance(value, str)}
    return not all(alike(known.get(value, value), value) for value in other.values)


def _loses_operators(one: ValueType, other: ValueType) -> bool:
    record = one.record if isinstance(one, TupleOf) else None
    return record is not getattr(other, "record", None) and bool(own_operators(record))


def _join_stream(one: Stream, other: ValueType) -> Stream | None:
    if not isinstance(other, Stream):
        if not (table := as_table(other)):
            return None
        other = Stream(table.item, table)
    item, lists = join(one.item, other.item), [t for t in (one.or_list, other.or_list) if t]
    table = _join_tables(lists[0], lists[-1]) if lists else None
    return Stream(item, table) if item and bool(table) == bool(lists) else None


def join_all(kinds: Iterable[ValueType | None]) -> ValueType | None:
    result: ValueType | None = UNKNOWN
    for kind in kinds:
        result = result and kind and join(result, kind)
    return result


def as_table(kind: ValueType) -> Table | None:
    """A table that has the same cells, if there is one."""
    if isinstance(kind, TupleOf):
        item = join_all(kind.items)
        return Table(item, Form.TUPLE, frozen=True) if item else None
    if isinstance(kind, ListType) and is_scalar(kind.item):
        return Table(plain(kind.item), frozen=True)  # a store could not know which range to check
    return kind if isinstance(kind, Table) else None


def _join_tables(one: Table, other: Table) -> Table | None:
    item, forms = join(one.item, other.item), {one.form, other.form}
    if item is None or (is_set(one) != is_set(other)):
        return None
    form = one.form if len(forms) == 1 else Form.ANY
    frozen = one.frozen or other.frozen or len(forms) > 1
    distinct, or_holder = one.distinct and other.distinct, one.or_holder or other.or_holder
    return Table(item, form, frozen, distinct, or_holder, one.origins | other.origins)


def unify(one: ValueType, other: ValueType, card: ValueType) -> ValueType | None:
    """A kind that both can be converted to, if there is one."""
    if joined := join(one, other):
        return joined
    if TRUTH in (one, other):
        return TRUTH
    left, right = required(one), required(other)
    if all(kind in (CARDS, HAND, CARDS_AT, UNKNOWN) for kind in (left, right)):
        both: ValueType | None = CARDS_AT
    else:
        both = join(_as_sequence(left, card), _as_sequence(right, card))
    return both and (both if (left, right) == (one, other) else OptionalType(both))


def _as_sequence(kind: ValueType, card: ValueType) -> ValueType:
    copy = Table(card, Form.ANY, frozen=True)
    if kind == CARDS_AT or is_card_group(kind):
        return replace(copy, or_holder=kind != CARDS)
    if isinstance(kind, ListType) and not is_scalar(kind.item):
        return replace(copy, item=kind.item)
    return replace(copy, item=INT) if kind == RANGE else kind
