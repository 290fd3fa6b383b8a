"""Finding one type for a value that has different types on different paths."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from kibitz.compiler.frontend.types import (
    BOOL,
    CARDS,
    CARDS_REF,
    FLOAT,
    HAND,
    INT,
    MIXED,
    NONE_TYPE,
    NUMBER,
    RANGE,
    STATIC,
    TEXT,
    TRUTH,
    UNKNOWN,
    ZONE,
    DictType,
    DictViewType,
    Form,
    IteratorType,
    SequenceType,
    TupleType,
    custom_operators,
    is_card_group,
    is_int_choice,
    is_mixed,
    is_scalar,
    is_set,
    is_text,
    is_zone,
    without_none,
    without_range,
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
    """A type that covers both without changing their cells, if there is one."""
    match one, other:
        case _ if one == other or other == UNKNOWN:
            return one
        case _ if one == UNKNOWN:
            return other
        case _ if (
            NONE_TYPE in (one, other)
            or isinstance(one, OptionalType)
            or isinstance(other, OptionalType)
        ):
            inner = join(without_none(one), without_none(other))
            return (
                OptionalType(inner)
                if inner and inner not in (CARDS, RANGE, STATIC, TRUTH)
                else None
            )
        case _ if is_int_choice(one) and is_int_choice(other) and not _overlap(one, other):
            return ChoiceType(tuple(dict.fromkeys(one.values + other.values)))
        case _ if all(isinstance(k, IntType | BoolType) or is_int_choice(k) for k in (one, other)):
            return INT
        case _ if all(k in (INT, BOOL, FLOAT, NUMBER) or is_int_choice(k) for k in (one, other)):
            return NUMBER
        case ChoiceType(), ChoiceType() if not isinstance(one, CardType) and not isinstance(
            other, CardType
        ):
            both = ChoiceType(tuple(dict.fromkeys(one.values + other.values)))
            return both if not _overlap(one, other) else MIXED if is_mixed(both) else None
        case _ if is_mixed(one) or is_mixed(other):
            fits = (type(typ) is ChoiceType or typ in (INT, BOOL, MIXED) for typ in (one, other))
            return MIXED if all(fits) else None
        case _ if is_text(one) and is_text(other):
            return TEXT
        case _ if is_zone(one) and is_zone(other):
            return ZONE
        case _ if all(typ in (HAND, CARDS_REF) for typ in (one, other)):
            return CARDS_REF
        case _ if _loses_operators(one, other) or _loses_operators(other, one):
            return None
        case IteratorType(), _:
            return _join_iterator(one, other)
        case _, IteratorType():
            return _join_iterator(other, one)
        case DictViewType(), DictViewType() if one.name == other.name:
            table = join(one.table, other.table)
            return DictViewType(table, one.name) if isinstance(table, DictType) else None
        case TupleType(), TupleType() if len(one.items) == len(other.items):
            items = [join(*pair) for pair in zip(one.items, other.items, strict=True)]
            record = one.record if one.record is other.record else None
            return TupleType(tuple(item for item in items if item), record) if all(items) else None
        case DictType(), DictType() if one.factory is other.factory:
            keys, values = (
                _join_sequences(one.keys, other.keys),
                _join_sequences(one.values, other.values),
            )
            return keys and values and DictType(keys, values, one.factory)
    left, right = as_sequence(one), as_sequence(other)
    return left and right and _join_sequences(left, right)


def _overlap(one: ChoiceType, other: ChoiceType) -> bool:
    """Whether one cell stands for different things in the two, as it can in two IntEnums."""
    known = {value: value for value in one.values if not isinstance(value, str)}
    return not all(alike(known.get(value, value), value) for value in other.values)


def _loses_operators(one: ValueType, other: ValueType) -> bool:
    record = one.record if isinstance(one, TupleType) else None
    return record is not getattr(other, "record", None) and bool(custom_operators(record))


def _join_iterator(one: IteratorType, other: ValueType) -> IteratorType | None:
    if not isinstance(other, IteratorType):
        if not (table := as_sequence(other)):
            return None
        other = IteratorType(table.item, table)
    item, lists = (
        join(one.item, other.item),
        [listed for listed in (one.or_list, other.or_list) if listed],
    )
    table = _join_sequences(lists[0], lists[-1]) if lists else None
    return IteratorType(item, table) if item and bool(table) == bool(lists) else None


def join_all(types: Iterable[ValueType | None]) -> ValueType | None:
    result: ValueType | None = UNKNOWN
    for typ in types:
        result = result and typ and join(result, typ)
    return result


def as_sequence(typ: ValueType) -> SequenceType | None:
    """A sequence type that has the same layout, if there is one."""
    if isinstance(typ, TupleType):
        item = join_all(typ.items)
        return SequenceType(item, Form.TUPLE, frozen=True) if item else None
    if isinstance(typ, ListType) and is_scalar(typ.item):
        # It is frozen because a store could not know which declared range to check.
        return SequenceType(without_range(typ.item), frozen=True)
    return typ if isinstance(typ, SequenceType) else None


def _join_sequences(one: SequenceType, other: SequenceType) -> SequenceType | None:
    item, forms = join(one.item, other.item), {one.form, other.form}
    if item is None or (is_set(one) != is_set(other)):
        return None
    form = one.form if len(forms) == 1 else Form.ANY
    frozen = one.frozen or other.frozen or len(forms) > 1
    distinct, may_be_zone = one.distinct and other.distinct, one.may_be_zone or other.may_be_zone
    return SequenceType(item, form, frozen, distinct, may_be_zone, one.origins | other.origins)


def unify(one: ValueType, other: ValueType, card: ValueType) -> ValueType | None:
    """A type that both can be converted to, if there is one."""
    if joined := join(one, other):
        return joined
    if TRUTH in (one, other):
        return TRUTH
    left, right = without_none(one), without_none(other)
    if all(typ in (CARDS, HAND, CARDS_REF, UNKNOWN) for typ in (left, right)):
        both: ValueType | None = CARDS_REF
    else:
        both = join(_copied_type(left, card), _copied_type(right, card))
    return both and (both if (left, right) == (one, other) else OptionalType(both))


def _copied_type(typ: ValueType, card: ValueType) -> ValueType:
    copy = SequenceType(card, Form.ANY, frozen=True)
    if typ == CARDS_REF or is_card_group(typ):
        return replace(copy, may_be_zone=typ != CARDS)
    if isinstance(typ, ListType) and not is_scalar(typ.item):
        return replace(copy, item=typ.item)
    return replace(copy, item=INT) if typ == RANGE else typ
