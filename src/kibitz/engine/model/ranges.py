"""Reading a move's parts and their ranges from its declaration."""

import ast
import inspect
import typing
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any

from kibitz.engine.analysis.source import error_at_function, tree_of
from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.cards import Card, CardGroup, Cards
from kibitz.engine.errors import RulesError
from kibitz.engine.model.annotations import type_of
from kibitz.engine.model.blind_ranges import require_seen_range
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.fields import Field, FieldDeclaration
from kibitz.engine.model.items import RecordPartType
from kibitz.engine.model.parts import MovePart, PartTupleType
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CardType,
    CellType,
    ChoiceType,
    InPlayType,
    IntType,
    ListType,
    OnType,
    RecordType,
    SeatType,
    StrType,
    TupleType,
    ValueType,
    ZoneType,
)
from kibitz.util.text import listed, quoted, squash

NO_CARDS = ("nothing", "none", "no cards")  # A set with no cards may be typed as any of these.
_SCALARS = IntType | BoolType | SeatType | ChoiceType
_MOST_ITEMS = 6
_Fields = Mapping[FieldDeclaration, Field]


class RangeMethodError(RulesError):
    """An error that already has its line, which is that of a range's method."""


def declared_parts(
    method: FunctionType,
    ranges: Mapping[str, Any],
    fields: _Fields,
    known: Constants,
    seat_names: tuple[str, ...],
) -> tuple[MovePart, ...]:
    names = list(inspect.signature(method).parameters)
    if len(names) < 2:
        raise RulesError(f"a move takes the seat that makes it: def {method.__name__}(self, seat)")
    names = names[2:]
    if stray := set(ranges) - set(names):
        raise RulesError(f"{method.__name__} has no part named {listed(sorted(stray))}")
    hints = typing.get_type_hints(method)
    parts: list[MovePart] = []
    for name in names:
        kind = _part_type(name, hints.get(name), known, f"{method.__name__}.{name}")
        source = _source(name, kind, ranges.get(name), fields)
        if isinstance(kind, StrType) and isinstance(source, Collection):
            kind = replace(kind, values=tuple(dict.fromkeys(map(str, source))) or ("",))
        if isinstance(kind, RecordPartType) and isinstance(source, Collection):
            constants = list(source)
            source = [one for at, one in enumerate(constants) if constants.index(one) == at]
        require_seen_range(name, source, fields.values())
        parts.append(
            MovePart(
                name,
                kind,
                source,
                seat_names,
                _earlier(source, names, parts) if isinstance(source, FunctionType) else (),
                pooled=isinstance(kind, CardsType) and _gives_cards(source, fields.values()),
                declared_in=method,
                previous=tuple(parts),
            )
        )
    return with_spellings(parts, known.cards)


def _part_type(name: str, annotation: Any, known: Constants, place: str) -> ValueType:
    kind = None if annotation is None else type_of(annotation, known, place=place)
    if isinstance(kind, RecordType):
        return RecordPartType(record=kind, place=place)
    if isinstance(kind, TupleType) and 0 < len(kind.items) <= _MOST_ITEMS:
        if all(isinstance(item, _SCALARS) for item in kind.items):
            return PartTupleType(kind.items, kind.record)
    elif isinstance(kind, _SCALARS | CardsType):
        return kind
    raise RulesError(
        f"annotate `{name}` as Card, Cards, Cell, Seat, int, bool, str, a Literal or an Enum, as a "
        f"dataclass, or as a NamedTuple of up to {_MOST_ITEMS} single values"
    )


def with_spellings(parts: Sequence[MovePart], cards: Cards) -> tuple[MovePart, ...]:
    """Give words to the sets of cards that could not be read without them."""
    taken = {squash(card.name) for card in cards}
    nothing = next((word for word in NO_CARDS if squash(word) not in taken), "")
    spelt = list(parts)
    for index, part in enumerate(parts):
        if part.pooled:
            spelt[index] = replace(part, nothing=nothing)
        follows_set = index and isinstance(parts[index - 1].type, CardsType)
        if follows_set and isinstance(part.type, CardsType | CardType):
            separator = part.name.replace("_", " ").strip()
            spelt[index - 1] = replace(spelt[index - 1], nothing=nothing)
            spelt[index] = replace(part, nothing=nothing, separator=separator)
    return tuple(spelt)


def _source(name: str, kind: ValueType, given: Any, fields: _Fields) -> Any:
    if isinstance(given, FieldDeclaration):
        field = fields[given]
        if isinstance(_own_type(field), OnType):
            raise RulesError(
                f"give `{name}` a method that returns the cells, such as self.{field.name}.empty"
            )
        if isinstance(_own_type(field), IntType | BoolType | SeatType | ChoiceType):
            raise RulesError(
                f"`{field.name}` holds one value, so it can't be the range of `{name}`; "
                "give a method that takes the seat and returns all the choices"
            )
        return field
    if isinstance(given, FunctionType):
        if given.__name__ == "<lambda>":
            raise RulesError(f"give `{name}` a method of the game as its range, not a lambda")
        return given
    if isinstance(given, Board):
        return given.cells
    if given is None:
        if isinstance(kind, CellType):
            if len(boards := [one for one in kind.boards if one.shape != "links"]) > 1:
                raise RulesError(f"say which board `{name}` is on, as in @move({name}=BOARD)")
            return boards[0].cells
        if isinstance(kind, BoolType | ChoiceType) and not isinstance(kind, StrType):
            return kind.values if isinstance(kind, ChoiceType) else (False, True)
        if not isinstance(kind, SeatType):
            raise RulesError(f"say what `{name}` may be, as in @move({name}=...)")
        return None
    if isinstance(given, str):
        raise RulesError(f"name a range without quotes, as in @move({name}={given})")
    if type(given) is int:
        raise RulesError(f"give all the choices for `{name}`, as in @move({name}=range({given}))")
    if not isinstance(given, Iterable):
        raise RulesError(
            f"the range of `{name}` can't be {quoted(given)}; give a list, a field, "
            "or a plain method that takes the seat"
        )
    return list(given) if isinstance(given, Iterator) else given  # It could be read only once.


def _own_type(field: Field) -> ValueType:
    """The type of what one seat chooses from."""
    return field.type.item if isinstance(field.type, ListType) and field.per_seat else field.type


def _earlier(
    source: FunctionType, names: Sequence[str], parts: Sequence[MovePart]
) -> tuple[int, ...]:
    """Match a range's parameters to the parts before it: by name, or else in order."""
    index, before = len(parts), [part.name for part in parts]

    def error(problem: str) -> RulesError:
        may = f", and then {listed([f'`{name}`' for name in before])} as needed"
        header = f"def {source.__name__}({', '.join(['self', 'seat', *before])})"
        takes = f"the range of `{names[index]}` takes the seat{may if before else ''}"
        why = f"{problem}{takes}; write `{header}`"
        return RangeMethodError(*error_at_function(inspect.unwrap(source), why).args)

    signature = inspect.signature(source)
    wanted = [
        one.name
        for one in list(signature.parameters.values())[2:]
        if one.default is one.empty and one.kind is one.POSITIONAL_OR_KEYWORD
    ]
    try:
        signature.bind("self", "seat", *wanted)
    except TypeError:
        raise error("") from None
    second = [*signature.parameters, "", ""][1]
    if any(part.name == second and not isinstance(part.type, SeatType) for part in parts):
        raise error(f"`{second}` stands where the seat goes: ")
    unnamed = (name for name in before if name not in wanted)
    found = []
    for name in wanted:
        if name in names[index:]:
            raise error(f"`{name}` has not been chosen yet: ")
        if (part := name if name in before else next(unnamed, None)) is None:
            raise error(f"no earlier part is left for `{name}`: ")
        found.append(names.index(part) - index)
    return tuple(found)


def _gives_cards(source: Any, fields: Iterable[Field]) -> bool:
    """Whether a range is known to give cards, and not sets of them, before the game is played.

    An empty list could be either, so a method counts only if its text shows which it means.
    """
    if isinstance(source, Field):
        own = _own_type(source)
        return isinstance(own.item, CardType) if isinstance(own, ListType) else _is_zone(own)
    if not isinstance(source, FunctionType):
        return isinstance(source, CardGroup) or isinstance(next(iter(source), None), Card)
    try:
        tree = tree_of(inspect.unwrap(source))
    except RulesError:
        return False
    if tree.returns:
        declared = ast.unparse(tree.returns).strip("'")
        if declared in ("Cards", "Hand", "Pile") or declared.endswith("[Card]"):
            return True
    types = {field.name: field.type for field in fields}
    results = [node.value for node in ast.walk(tree) if isinstance(node, ast.Return)]
    results = [result for result in results if result and ast.unparse(result) != "[]"]
    return bool(results) and all(_is_zone(_type_of_expression(one, types)) for one in results)


def _is_zone(kind: ValueType | None) -> bool:
    return isinstance(kind, ZoneType) and not isinstance(kind, InPlayType)


def _type_of_expression(node: ast.expr | None, fields: Mapping[str, ValueType]) -> ValueType | None:
    """Follow fields through indexing and filtering. Any group of cards counts as a zone."""
    match node:
        case ast.Attribute(ast.Name("self"), name):
            return fields.get(name)
        case ast.Subscript(whole, ast.Slice()) | ast.BinOp(whole):
            return _type_of_expression(whole, fields)
        case ast.Subscript(whole):
            kind = _type_of_expression(whole, fields)
            return kind.item if isinstance(kind, ListType) else None
        case ast.Call(ast.Name("Cards") | ast.Attribute(attr="where")):
            return ZoneType(ordered=False)
        case ast.Call(ast.Name("list" | "sorted"), [whole]):
            return _type_of_expression(whole, fields)
        case ast.ListComp(ast.Name(item), loops) | ast.GeneratorExp(ast.Name(item), loops):
            if ast.unparse(loops[-1].target) == item:
                return _type_of_expression(loops[-1].iter, fields)
    return None
