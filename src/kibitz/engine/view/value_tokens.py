"""Turns values into tokens: a value that lies on a cell, or one that says which cell it is on."""

from collections import deque
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from enum import Enum
from typing import Any

from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.cards import Card
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import Pile, Zone
from kibitz.engine.view.board_view import Token
from kibitz.engine.view.pile_badges import pile_badges
from kibitz.engine.view.value_text import attributes_of_record, badges_of, in_order, in_words

_SEVERAL = list, tuple, deque, Set, InPlay
_WORDS = Enum, str


def tokens_of(value: Any, label: str) -> list[Token]:
    """What to draw for a value that lies on a cell, from the bottom up. `label` names a flag."""
    if value is None or value is False or (type(value) is str and not value):
        return []
    if value is True:
        return [Token(None, label, mark=True)]
    if isinstance(value, Seat):
        return [Token(value)]
    if isinstance(value, Card):
        return [Token(card=value)]
    if isinstance(value, _WORDS):
        return [Token(None, in_words(value))]
    if isinstance(value, int):
        return [Token(count=value)]
    if isinstance(value, Cell | Cells):
        return [Token(None, label, note=str(value), mark=True)] if value else []
    if isinstance(value, Zone):
        return _tiles(value)
    if _attributes(value) is not None:
        return [_piece(value)]
    if isinstance(value, Mapping):
        return [token for pair in value.items() for token in _entry(*pair, label)]
    return [token for item in in_order(value) for token in tokens_of(item, label)]


def pawns_in(value: Any, label: str) -> Iterator[tuple[Cell, Token]]:
    """A token for each cell that a value names. One from a set of cells is a mark."""
    if isinstance(value, Cell):
        yield value, Token()
    elif isinstance(value, Cells) or (isinstance(value, Set) and _are_cells(value)):
        yield from ((cell, Token(mark=True)) for cell in sorted(value))
    elif (attributes := _attributes(value)) is not None:
        if where := next((name for name, item in attributes.items() if cells_in(item)), None):
            piece = _piece(value, without=where)
            yield from ((cell, piece) for cell in cells_in(attributes[where]))
    elif isinstance(value, Mapping):
        for key, item in value.items():
            for cell in cells_in(key):
                yield from ((cell, token) for token in tokens_of(item, label))
            for cell, token in pawns_in(item, label):
                yield cell, joined(tokens_of(key, label), token)
    elif isinstance(value, _SEVERAL):
        for item in in_order(value):
            yield from pawns_in(item, label)


def cells_in(value: Any) -> list[Cell]:
    """The cell that a value is, or the cells that it lists."""
    if isinstance(value, Cell):
        return [value]
    is_listed = isinstance(value, (Cells, *_SEVERAL))
    return [one for one in in_order(value) if isinstance(one, Cell)] if is_listed else []


def fused(one: Token, other: Token) -> Token | None:
    """One token that says all that these two do, unless they disagree."""
    said: dict[str, Any] = {}
    for name in ("owner", "kind", "count", "card"):
        given = {getattr(one, name), getattr(other, name)} - {None, ""}
        if len(given) > 1:
            return None
        said |= dict.fromkeys([name], *given) if given else {}
    return replace(other, **said, note=_notes(one.note, other.note))


def joined(describing: list[Token], token: Token) -> Token:
    """Add what a dict's key says to a token that came from its value."""
    for one in describing:
        words = (one.owner is not None and Seat(one.owner), one.kind, one.count, one.card)
        said = " ".join(str(word) for word in words if word is not None and word is not False)
        token = fused(one, token) or noted(token, said.strip())
    return token


def noted(token: Token, note: str) -> Token:
    return replace(token, note=_notes(note, token.note)) if note else token


def _notes(*notes: str) -> str:
    return ", ".join(filter(None, notes))


def _are_cells(items: Set[Any]) -> bool:
    return all(isinstance(item, Cell) for item in items)


def _tiles(zone: Zone) -> list[Token]:
    badges = (pile_badges(zone) if isinstance(zone, Pile) else []) or [[]] * len(zone)
    pairs = zip(zone, badges, strict=True)
    return [Token(card=card, face_down=card is None, note=_notes(*said)) for card, said in pairs]


def _entry(key: Any, value: Any, label: str) -> list[Token]:
    """A dict on a cell is most often a count of each seat's pieces, or of each kind."""
    if type(value) is int and not value:
        return []
    if value is True:
        return tokens_of(key, label)
    return [joined(tokens_of(key, label), token) for token in tokens_of(value, label)]


def _attributes(value: Any) -> dict[str, Any] | None:
    """A record's attributes. A plain tuple of unlike things is a record whose names are numbers."""
    if (attributes := attributes_of_record(value)) is not None:
        return attributes
    is_mixed = isinstance(value, tuple) and len(set(map(type, value))) > 1
    return {str(at): item for at, item in enumerate(value)} if is_mixed else None


def _piece(record: Any, without: str = "") -> Token:
    """Its first seat, card, word and number are drawn on it, and the rest is its note."""
    rest = {name: item for name, item in (_attributes(record) or {}).items() if name != without}

    def take(*kinds: type) -> tuple[str, Any]:
        fits = (name for name, item in rest.items() if _type_of(item) in kinds and item != "")
        name = next(fits, "")
        return name, rest.pop(name, None)

    (_, owner), (_, card), (_, kind) = map(take, (Seat, Card, str))
    counted, count = ("", None) if card else take(int)
    if attributes_of_record(record) is None:
        notes = [in_words(item) for item in rest.values() if item is not None]
        return Token(owner, kind or "", count=count, card=card, note=_notes(*notes))
    if kind is None and (flag := next((n for n, item in rest.items() if item is True), None)):
        kind = flag.replace("_", " ")
        del rest[flag]
    if kind is None and card is None and owner is None:
        kind = type(record).__name__.lower()
    notes = list(badges_of(record, only=rest))
    if not badges_of(record, only=[counted]) and not count:  # It is a 0 that was never changed.
        count = None
    if count is not None:
        notes.insert(0, counted.replace("_", " "))
    return Token(owner, kind or "", count=count, card=card, note=_notes(*notes))


def _type_of(value: object) -> type:
    return str if isinstance(value, _WORDS) else Card if isinstance(value, Card) else type(value)
