"""Works out from the legal moves which places on the default table their cards are picked from."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from types import FunctionType
from typing import Literal, NamedTuple

from kibitz.engine.analysis.source import definition_of
from kibitz.engine.components.cards import Card, Cards, unmarked
from kibitz.engine.errors import RulesError
from kibitz.engine.model.fields import Field
from kibitz.engine.model.moves import Move, MoveType
from kibitz.engine.model.types import IntType

_Whose = Literal["own", "rivals", "any"]


class Place(NamedTuple):
    """A field, or one seat's part of it."""

    field: str
    seat: int | None


def verbs_by_place(
    moves: Iterable[Move], shown: dict[Place, set[Card]], viewer: int | None
) -> dict[Place, str]:
    """The names of the moves that pick from each place, given the cards that each one shows."""
    named: dict[tuple[str, int], set[Card]] = defaultdict(set)
    sources: dict[tuple[str, int], object] = {}
    for move in moves:
        for at, (part, value) in enumerate(zip(move.type.parts, move.values, strict=False)):
            if isinstance(value, Card | Cards):
                key = move.type.name, at
                named[key].update(value if isinstance(value, Cards) else [unmarked(value)])
                sources[key] = part.source
    verbs: dict[Place, dict[str, None]] = defaultdict(dict)
    for key, cards in named.items():
        for place in _places(cards, sources[key], shown, viewer):
            verbs[place][key[0]] = None
    return {place: ", ".join(names) for place, names in verbs.items()}


def verbs_by_position(moves: Iterable[Move], viewer: int | None) -> dict[Place, str]:
    """The names of the moves that pick a card by its position in each of the viewer's piles."""
    verbs: dict[Place, list[str]] = defaultdict(list)
    for verb in dict.fromkeys(move.type for move in moves):
        for field in _piles_indexed(verb):
            verbs[Place(field, viewer)].append(verb.name)
    return {place: ", ".join(names) for place, names in verbs.items()}


@lru_cache(256)
def _piles_indexed(verb: MoveType) -> frozenset[str]:
    """The fields that a move reads as `self.hands[seat][position - 1]`, with its one number."""
    numbers = [part.name for part in verb.parts if isinstance(part.type, IntType)]
    if len(numbers) != 1:
        return frozenset()
    try:
        nodes = list(ast.walk(definition_of(verb.method)))
    except RulesError:
        return frozenset()
    seat = "".join(verb.method.__code__.co_varnames[1:2])
    pattern = re.compile(rf"self\.(\w+)\[{seat}\]\[{numbers[0]} - 1\]")
    texts = (ast.unparse(node) for node in nodes if isinstance(node, ast.Subscript))
    return frozenset(found[1] for text in texts if (found := pattern.fullmatch(text)))


def _places(
    cards: set[Card], source: object, shown: dict[Place, set[Card]], viewer: int | None
) -> Sequence[Place]:
    """Copies of a card may lie in several places. Then the move's range says which is meant."""
    holding = [place for place in shown if cards & shown[place]]
    holding.sort(key=lambda place: (place.seat != viewer, place.seat is not None))

    def covers(places: Iterable[Place]) -> bool:
        return cards <= {card for place in places for card in shown[place]}

    read = _fields_read(source) if isinstance(source, FunctionType) else {}
    if isinstance(source, Field):
        return [p for p in holding if p.field == source.name and p.seat in (None, viewer)]
    likely = []
    for name, whose in read.items():
        places = [place for place in holding if place.field == name]
        if whose == "own":
            places = [place for place in places if place.seat in (None, viewer)]
        elif whose == "rivals" and covers(theirs := [p for p in places if p.seat != viewer]):
            places = theirs
        likely.append(places)
    together = [place for places in likely for place in places]
    alone = ([place] for place in holding)
    return next(filter(covers, [*likely, together, *alone, holding]), [])


@lru_cache(256)
def _fields_read(method: FunctionType) -> dict[str, _Whose]:
    """The attributes that a range reads, and whose part of each it seems to be after."""
    try:
        nodes = list(ast.walk(definition_of(method)))
    except RulesError:
        return {}
    seat = method.__code__.co_varnames[1:2]
    own = [n.value for n in nodes if isinstance(n, ast.Subscript) and ast.unparse(n.slice) in seat]
    # What a loop runs over is more likely to be on offer than what its condition looks at.
    looped = [n.iter for n in nodes if isinstance(n, ast.comprehension | ast.For)]
    others: _Whose = "rivals" if any(_means_a_rival(node, seat) for node in nodes) else "any"
    read: dict[str, _Whose] = {}
    for node in [*(inner for loop in looped for inner in ast.walk(loop)), *nodes]:
        if isinstance(node, ast.Attribute):
            read[node.attr] = read.get(node.attr, "own") if node in own else others
    return read


def _means_a_rival(node: ast.AST, seat: tuple[str, ...]) -> bool:
    match node:
        case ast.Compare(one, [ast.NotEq() | ast.IsNot()], [other]) | ast.BinOp(one, _, other):
            return ast.unparse(one) in seat or ast.unparse(other) in seat
        case ast.Subscript(ast.Call(ast.Attribute(attr="clockwise")), ast.Slice(ast.Constant(1))):
            return True
    return isinstance(node, ast.Attribute) and node.attr == "left_of"
