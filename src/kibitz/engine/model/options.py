"""Declaring a game's options, and checking the values that people choose."""

import typing
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from kibitz.engine.analysis.problems import Problems
from kibitz.engine.analysis.source import error_at_field
from kibitz.engine.components.cards import Cards
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget
from kibitz.engine.model.annotations import type_of
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.types import BoolType, ChoiceType, IntType, ValueType
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted, squash, suggestion, whole_number

SWITCH = {
    **dict.fromkeys(("on", "true", "yes", "1"), True),
    **dict.fromkeys(("off", "false", "no", "0"), False),
}


@dataclass(frozen=True)
class Option:
    default: Any
    about: str = ""
    between: tuple[int, int] | None = None
    name: str = ""
    type: ValueType = ValueType()  # noqa: RUF009 (kinds are frozen)

    @property
    def values(self) -> str:
        return "on or off" if isinstance(self.type, BoolType) else str(self.type)

    def read(self, given: object) -> Any:
        """Check a value, which may be given as itself or as typed text."""
        value = None
        match self.type:
            case BoolType() if isinstance(given, bool | str):
                value = SWITCH.get(squash(spelling(given)))
            case IntType(low, high) if not isinstance(given, bool):
                number = whole_number(given) if isinstance(given, str) else given
                if hasattr(number, "__index__") and low <= number.__index__() <= high:
                    value = number.__index__()
            case ChoiceType(values) if isinstance(given, str) or given in values:
                value = {squash(spelling(v)): v for v in values}.get(squash(spelling(given)))
        if value is None:
            raise KibitzError(f"The option {self.name} must be {self.values}, not {quoted(given)}.")
        return value


def option(default: Any, about: str = "", *, between: tuple[int, int] | None = None) -> Any:
    """An option: a whole number `between` two bounds, a switch, or one of a Literal's words."""
    return Option(default, about, between)


class Options:
    """The base of a game's options. Subclasses list them as annotated attributes."""

    def check(self) -> None:
        """Raise KibitzError if the values do not go together."""

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            raise RulesError("options cannot change during a game")


def declared_options(cls: type[Options], problems: Problems) -> dict[str, Option]:
    options = {}
    for name, annotation in typing.get_type_hints(cls).items():
        found = getattr(cls, name, None)
        declared = found if isinstance(found, Option) else Option(found)
        try:
            kind = type_of(annotation, Constants(cls, Cards()), declared.between)
            if type(kind) not in (IntType, BoolType, ChoiceType):
                raise RulesError("an option is an int, a bool, a Literal or an Enum")
            options[name] = replace(declared, name=name, type=kind)
            options[name].read(declared.default)
        except KibitzError as error:
            problems.add(error_at_field(cls, name, f"option `{name}`: {error}"))
    return options


def chosen_options(
    cls: type[Options], declared: Mapping[str, Option], given: object, title: str
) -> Options:
    """The game's options, with the given values in place of the defaults."""
    if not isinstance(given, Mapping):
        raise KibitzError(f"Options are a dict of names and values, not {quoted(given)}.")
    by_name = {squash(name): option for name, option in declared.items()}
    values: dict[str, Any] = {}
    for name, value in given.items():
        found = by_name.get(squash(name)) if isinstance(name, str) else None
        if found is None:
            hint = suggestion(name, declared) or f" It has {listed(declared) or 'none'}."
            raise KibitzError(f"{title} has no option {quoted(name)}.{hint}")
        if found.name in values:
            raise KibitzError(f"The option {found.name} is given twice.")
        values[found.name] = found.read(value)
    options = cls()
    vars(options).update({name: values.get(name, o.default) for name, o in declared.items()})
    with Budget():
        options.check()
    return options
