"""Writes `guess` for a game whose secrets are all dice.

The result is a method like any other, so a match runs it and the compiler translates it.
"""

import ast
from types import FunctionType
from typing import Any

from kibitz.engine.analysis.source import TREE, error_at_field
from kibitz.engine.errors import RulesError
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.rolled_fields import OWNER, Rolling, rollings_of
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.types import ListType, NestedType, types_in

_VIEWER, _TEAM = "_viewer", "_team"


class _CannotTell(Exception):
    """Its message completes a sentence about a secret field."""


def guess_of(spec: GameSpec) -> FunctionType | None:
    """The game's own `guess`, or else one that is written for it, if one is needed and can be."""
    found = _guess(spec)
    return None if isinstance(found, RulesError) else found


def require_guess(spec: GameSpec) -> None:
    """Raise an error that says why, unless bots can imagine every secret."""
    if isinstance(found := _guess(spec), RulesError):
        raise RulesError(*found.args)


@once_per_game
def _guess(spec: GameSpec) -> FunctionType | RulesError | None:
    if spec.defines("guess"):
        own: FunctionType = spec.cls.guess
        return own
    if not spec.secret_values:
        return None
    rollings, lines = rollings_of(spec), []
    names = {**rollings.constants, _TEAM: spec.teams}
    for field in spec.secret_values:
        try:
            lines += _lines(spec, field, _value(field, rollings.by_field[field.name], names))
        except _CannotTell as why:
            text = f"bots can't imagine the secret `{field.name}`, because {why}"
            return error_at_field(
                spec.cls, field.name, f"{text}; make it public(), or define guess()"
            )
    return _method(spec, lines, names)


def _lines(spec: GameSpec, field: Field, value: str) -> list[str]:
    if not field.per_seat:
        return [f"self.{field.name} = {value}"]
    unseen = _is_unseen(spec, field.visibility)
    return [f"for {OWNER} in self.seats:", f"  if {unseen}: self.{field.name}[{OWNER}] = {value}"]


def _is_unseen(spec: GameSpec, visibility: Visibility) -> str:
    """The test, as code, that the viewer can't see the owner's part. It follows `sightlines`."""
    is_other = f"{OWNER} != {_VIEWER}"
    if visibility is not Visibility.TEAM:
        tests = {Visibility.PRIVATE: is_other, Visibility.OTHERS: f"not {is_other}"}
        return tests.get(visibility, "True")
    if spec.cooperative:
        return "False"
    own, theirs = f"{_TEAM}(self, {_VIEWER})", f"{_TEAM}(self, {OWNER})"
    return f"{is_other} and ({own} is None or {own} != {theirs})"


def _value(field: Field, found: Rolling, names: dict[str, Any]) -> str:
    if found.clears and (field.on_types or not found.is_list):
        raise _CannotTell(f"{found.clears} clears it, and they can't see when")
    if found.die:
        names[f"_{field.name}_die"] = found.die
        roll = f"self.roll_die(_{field.name}_die)"
    elif (found.sets_otherwise or found.clears) and _has_parts(field, found):
        raise _CannotTell("it is not a die or a plain list of dice")
    elif line := found.sets_otherwise or found.clears:
        raise _CannotTell(f"{line} gives it a value that does not come straight from a roll")
    elif len(found.rolls) != 1:
        raise _CannotTell("it is rolled in several ways" if found.rolls else "it is never rolled")
    else:
        (roll,) = found.rolls
    if not found.is_list:
        return roll
    dice = f"[{roll} for _ in range({_length(field, found)})]"
    dice = f"sorted({dice})" if found.is_sorted else dice
    is_tuple = any(getattr(kind, "cls", None) is tuple for kind in types_in(field.type))
    return f"tuple({dice})" if is_tuple else dice


def _has_parts(field: Field, found: Rolling) -> bool:
    """Whether each thing that would be rolled is itself a container or a record."""
    holders = [kind for kind in types_in(field.type) if isinstance(kind, ListType | NestedType)]
    return len(holders) > field.per_seat + found.is_list


def _length(field: Field, found: Rolling) -> str:
    """A secret list's length is secret too, so it must follow from what is public."""
    if field.on_types:
        return str(len(field.on_types[0].board))
    counts = [length for length, reads_a_field in found.lengths.items() if reads_a_field]
    if not counts and found.resizes:
        raise _CannotTell(f"{found.resizes} changes its length, which no public field gives")
    lengths = counts or list(found.lengths) or ([str(len(field.start))] if field.start else [])
    if len(lengths) != 1:
        how = f"both as {lengths[0]} and as {lengths[1]}" if lengths else "nowhere"
        raise _CannotTell(f"its length is given {how}".replace(OWNER, "seat"))
    return lengths[0]


def _method(spec: GameSpec, lines: list[str], names: dict[str, Any]) -> FunctionType:
    tree = ast.parse("\n  ".join([f"def guess(self, {_VIEWER}):", *lines]))
    scope: dict[str, Any] = names | {"__name__": spec.cls.__module__}
    exec(compile(tree, "<the guess that Kibitz wrote>", "exec"), scope)
    method: FunctionType = scope["guess"]
    setattr(method, TREE, tree.body[0])
    return method
