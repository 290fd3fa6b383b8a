"""Finding one type for a value that has different types on different paths."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from kibitz.compiler.frontend import types as t
from kibitz.engine.model.types import (
    BoolType,
    CardType,
    ChoiceType,
    InPlayType,
    IntType,
    ListType,
    OptionalType,
    ValueType,
    ZoneDictType,
    indistinguishable,
)

_NUMBERS = t.INT, t.BOOL, t.FLOAT, t.NUMBER
_NEVER_NONE = *t.BITSETS, t.RANGE, t.STATIC, t.TRUTH  # No cell of theirs can stand for None.


def join(one: ValueType, other: ValueType) -> ValueType | None:
    """A type that covers both without changing their cells, if there is one."""
    types = one, other
    match one, other:
        case _ if one == other or other == t.UNKNOWN:
            return one
        case _ if one == t.UNKNOWN:
            return other
        case _ if any(typ == t.NONE_TYPE or isinstance(typ, OptionalType) for typ in types):
            inner = join(t.without_none(one), t.without_none(other))
            return OptionalType(inner) if inner and inner not in _NEVER_NONE else None
        case _ if t.is_int_choice(one) and t.is_int_choice(other) and not _overlap(one, other):
            return ChoiceType(tuple(dict.fromkeys(one.values + other.values)))
        case _ if all(isinstance(typ, IntType | BoolType) or t.is_int_choice(typ) for typ in types):
            return t.INT
        case _ if all(typ in _NUMBERS or t.is_int_choice(typ) for typ in types):
            return t.NUMBER
        case ChoiceType(), ChoiceType() if not any(isinstance(typ, CardType) for typ in types):
            both = ChoiceType(tuple(dict.fromkeys(one.values + other.values)))
            return both if not _overlap(one, other) else t.MIXED if t.is_mixed(both) else None
        case _ if t.is_mixed(one) or t.is_mixed(other):
            fits = (type(typ) is ChoiceType or typ in (t.INT, t.BOOL, t.MIXED) for typ in types)
            return t.MIXED if all(fits) else None
        case _ if t.is_text(one) and t.is_text(other):
            return t.TEXT
        case _ if t.is_zone(one) and t.is_zone(other):
            return t.ZONE
        case _ if destination := _as_destination(one, other) or _as_destination(other, one):
            return destination
        case _ if all(typ in (t.HAND, t.CARDS_REF) for typ in (one, other)):
            return t.CARDS_REF
        case _ if _loses_operators(one, other) or _loses_operators(other, one):
            return None
        case t.IteratorType(), _:
            return _join_iterator(one, other)
        case _, t.IteratorType():
            return _join_iterator(other, one)
        case t.DictViewType(), t.DictViewType() if one.name == other.name:
            table = join(one.table, other.table)
            return t.DictViewType(table, one.name) if isinstance(table, t.DictType) else None
        case t.TupleType(), t.TupleType() if len(one.items) == len(other.items):
            items = [join(*pair) for pair in zip(one.items, other.items, strict=True)]
            record = one.record if one.record is other.record else None
            extent = _join_extents(one.extent, other.extent)
            return t.TupleType(tuple(filter(None, items)), record, extent) if all(items) else None
        case t.DictType(), t.DictType() if one.factory == other.factory:
            keys = _join_sequences(one.keys, other.keys)
            values = _join_sequences(one.values, other.values)
            return keys and values and t.DictType(keys, values, one.factory)
    left, right = as_sequence(one), as_sequence(other)
    return left and right and _join_sequences(left, right)


def _as_destination(one: ValueType, other: ValueType) -> t.DestinationType | None:
    both = t.DestinationType(one) if isinstance(one, InPlayType) else one
    if isinstance(both, t.DestinationType) and (t.is_zone(other) or other == both.in_play):
        return both
    return None


def _overlap(one: ChoiceType, other: ChoiceType) -> bool:
    """Whether one cell stands for different things in the two, as it can in two IntEnums."""
    known = {value: value for value in one.values if not isinstance(value, str)}
    return not all(indistinguishable(known.get(value, value), value) for value in other.values)


def _loses_operators(one: ValueType, other: ValueType) -> bool:
    record = one.record if isinstance(one, t.TupleType) else None
    return record is not getattr(other, "record", None) and bool(t.custom_operators(record))


def _join_iterator(one: t.IteratorType, other: ValueType) -> t.IteratorType | None:
    if not isinstance(other, t.IteratorType):
        if not (table := as_sequence(other)):
            return None
        other = t.IteratorType(table.item, table)
    item = join(one.item, other.item)
    lists = [listed for listed in (one.or_list, other.or_list) if listed]
    table = _join_sequences(lists[0], lists[-1]) if lists else None
    return t.IteratorType(item, table) if item and bool(table) == bool(lists) else None


def join_all(types: Iterable[ValueType | None]) -> ValueType | None:
    result: ValueType | None = t.UNKNOWN
    for typ in types:
        result = result and typ and join(result, typ)
    return result


def as_sequence(typ: ValueType) -> t.SequenceType | None:
    """A sequence type that has the same layout, if there is one."""
    if isinstance(typ, t.TupleType):
        item = join_all(typ.items)
        return t.SequenceType(item, t.Form.TUPLE, frozen=True, extent=typ.extent) if item else None
    if isinstance(typ, ListType) and t.is_scalar(typ.item):
        # It is frozen because a store could not know which declared range to check.
        return t.SequenceType(t.without_range(typ.item), frozen=True)
    return typ if isinstance(typ, t.SequenceType) else None


def _join_sequences(one: t.SequenceType, other: t.SequenceType) -> t.SequenceType | None:
    item, forms = join(one.item, other.item), {one.form, other.form}
    if item is None or (t.is_set(one) != t.is_set(other)):
        return None
    form = one.form if len(forms) == 1 else t.Form.ANY
    frozen = one.frozen or other.frozen or len(forms) > 1
    distinct, may_be_zone = one.distinct and other.distinct, one.may_be_zone or other.may_be_zone
    origins, declared = one.origins | other.origins, one.declared or other.declared
    extent = _join_extents(one.extent, other.extent)
    return t.SequenceType(item, form, frozen, distinct, may_be_zone, origins, declared, extent)


def with_extents(typ: ValueType, values: Collection[Any]) -> ValueType:
    """The type of the rows of a constant table, with how long they are and what they hold."""
    if isinstance(typ, OptionalType):
        return OptionalType(with_extents(typ.inner, [one for one in values if one is not None]))
    if not (isinstance(typ, t.SequenceType | t.TupleType) and values):
        return typ
    items, lengths = [item for row in values for item in row], [*map(len, values)]
    numbers = [int(item) for item in items if isinstance(item, int)]
    extent = t.Extent(min(lengths), max(lengths), min([0, *numbers]), max([0, *numbers]))
    if isinstance(typ, t.SequenceType):
        return replace(typ, item=with_extents(typ.item, items), extent=extent)
    columns = zip(*values, strict=True)
    return replace(typ, items=tuple(map(with_extents, typ.items, columns)), extent=extent)


def _join_extents(one: t.Extent | None, other: t.Extent | None) -> t.Extent | None:
    if one is None or other is None:
        return None
    lengths = min(one.shortest, other.shortest), max(one.longest, other.longest)
    return t.Extent(*lengths, min(one.low, other.low), max(one.high, other.high))


def unify(one: ValueType, other: ValueType, card: ValueType) -> ValueType | None:
    """A type that both can be converted to, if there is one."""
    if joined := join(one, other):
        return joined
    if t.TRUTH in (one, other):
        return t.TRUTH
    left, right = t.without_none(one), t.without_none(other)
    if all(typ in (t.CARDS, t.HAND, t.CARDS_REF, t.UNKNOWN) for typ in (left, right)):
        both: ValueType | None = t.CARDS_REF
    elif all(typ in (t.CELLS, t.CELLS_REF, t.UNKNOWN) for typ in (left, right)):
        both = t.CELLS_REF
    else:
        both = join(_copied_type(left, card), _copied_type(right, card))
    return both and (both if (left, right) == (one, other) else OptionalType(both))


def _copied_type(typ: ValueType, card: ValueType) -> ValueType:
    copy = t.SequenceType(card, t.Form.ANY, frozen=True)
    if typ == t.CARDS_REF or t.is_card_group(typ):
        return replace(copy, may_be_zone=typ != t.CARDS)
    if isinstance(typ, InPlayType):
        return replace(copy, item=typ.record)
    if isinstance(typ, ListType) and not (t.is_scalar(typ.item) or isinstance(typ, ZoneDictType)):
        return replace(copy, item=t.without_range(typ.item))
    return replace(copy, item=t.INT) if typ == t.RANGE else typ
