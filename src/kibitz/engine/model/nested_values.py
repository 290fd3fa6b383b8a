"""Thawing a game's nested values for a rule, and checking and freezing them after it.

A value that is kept in two places stays one value, so a rule sees Python's own behaviour.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from kibitz.engine.components.cards import contents
from kibitz.engine.components.in_play import set_records
from kibitz.engine.errors import RulesError
from kibitz.engine.model.checked_lists import CheckedList, explain_misfit
from kibitz.engine.model.fields import Field, each_in_play
from kibitz.engine.model.frozen import freeze, is_mutable, is_nested, rebuilt
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.types import (
    ListType,
    NestedType,
    OptionalType,
    RecordType,
    ValueType,
    types_in,
    without_none,
)


class BadValue(RulesError):
    """A rule ended with a value of the wrong type inside a field."""


class _Copier:
    def __init__(self, spec: GameSpec) -> None:
        self._spec, self._constants = spec, _constants(spec)
        self.copies: dict[int, tuple[Any, Any]] = {}  # The original is kept so that its id is too.

    def _once(self, value: Any, copy: Callable[[], Any]) -> Any:
        if not is_mutable(value) or id(value) in self._constants:
            return copy()
        if id(value) not in self.copies:
            self.copies[id(value)] = value, copy()
        return self.copies[id(value)][1]

    def _replace_fields(
        self, values: dict[str, Any], convert: Callable[[Field, ValueType, Any], Any]
    ) -> None:
        for field in self._spec.nested_fields:
            if kind := field.in_play:
                for zone in each_in_play(values[field.name]):
                    set_records(zone, [convert(field, kind.record, record) for record in zone])
            elif not isinstance(field.type, ListType):
                values[field.name] = convert(field, field.type, values[field.name])
            else:
                _replace_items(values[field.name], field.type, partial(convert, field))


def _replace_items(items: Any, kind: ListType, convert: Callable[[ValueType, Any], Any]) -> None:
    if not isinstance(items, list):  # A view lacks it.
        return
    if isinstance(kind.item, ListType):
        for row in items:
            _replace_items(row, kind.item, convert)
    else:
        may_lack = isinstance(kind.item, OptionalType)  # Most cells of a board are often empty.
        for index, one in enumerate(list.copy(items)):
            if one is not None or not may_lack:
                list.__setitem__(items, index, convert(kind.item, one))


class Thawer(_Copier):
    def fields(self, values: dict[str, Any]) -> None:
        self._replace_fields(values, lambda _, __, value: self.value(value))

    def value(self, value: Any) -> Any:
        if not is_nested(value):
            return value
        return self._once(value, lambda: rebuilt(value, self.value))


class Freezer(_Copier):
    def __init__(self, spec: GameSpec, players: int) -> None:
        super().__init__(spec)
        self._players = players

    def fields(self, values: dict[str, Any]) -> None:
        self._replace_fields(values, self._field)
        for field in self._spec.nested_fields:
            if field.in_play and not has_own_cards(field, values[field.name]):
                why = f"a card in play keeps its `{field.in_play.card_name}`"
                raise BadValue(f"in `{field.name}`, {why}; move one card out and another in")

    def _field(self, field: Field, kind: ValueType, value: Any) -> Any:
        try:
            return self._fit(kind, value)
        except ValueError as error:
            raise BadValue(explain_misfit(field.name, kind, error)) from None

    def _fit(self, kind: ValueType, value: Any) -> Any:
        if value is None or not isinstance(nested := without_none(kind), NestedType):
            return kind.fit(value, self._players)
        if isinstance(value, CheckedList):  # Each place that is given a list field gets a copy.
            return freeze(nested.rebuilt(value, self._fit))
        return self._once(value, lambda: freeze(nested.rebuilt(value, self._fit)))


def has_own_cards(field: Field, value: Any) -> bool:
    """Whether each record of a field's InPlay zones still names the card that it entered with."""
    assert field.in_play is not None
    name = field.in_play.card_name
    zones: Any = each_in_play(value)
    return all([getattr(one, name) for one in zone] == contents(zone) for zone in zones)


@once_per_game
def _constants(spec: GameSpec) -> dict[int, object]:
    """Freeze the constants that a field could hold, so that no match changes them for the next."""
    held = (field.in_play.record if field.in_play else field.type for field in spec.nested_fields)
    kinds = (kind for one in held for kind in types_in(one))
    classes = {kind.cls for kind in kinds if isinstance(kind, RecordType)}
    for constant in spec.constants.by_id.values():
        if type(constant) in classes:
            freeze(constant)
    return spec.constants.by_id
