"""Finds the pieces on a game's boards from the types of its fields, and takes one off."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.fields import Field
from kibitz.engine.model.frozen import items_in
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.types import (
    BoolType,
    CellsType,
    CellType,
    ChoiceType,
    CollectionType,
    InPlayType,
    ListType,
    MappingType,
    OnType,
    OptionalType,
    RecordType,
    SeatType,
    TupleType,
    ValueType,
    types_in,
    without_none,
)
from kibitz.engine.model.zone_dicts import items_of
from kibitz.engine.play.state import State

_KIND_NAMES = "kind", "type", "rank", "role", "name"
_OWNER_NAMES = "owner", "seat", "player", "side"
_Attributes = Sequence[tuple[str, ValueType, Any]]


class Slot(NamedTuple):
    """Where a value is kept: a field's name, and then the indices or keys that lead to it."""

    path: tuple[Any, ...]
    emptied_by: Literal["clearing", "deleting"] | None = None


class Piece(NamedTuple):
    owner: int | None
    kind: str
    cell: Cell
    slots: tuple[Slot, ...] = ()  # those to empty, if it can be taken off the board


@once_per_game
def board_fields(spec: GameSpec) -> list[Field]:
    """The fields that lie on a board, or that name cells."""

    def is_on_board(field: Field) -> bool:
        kinds = types_in(field.in_play.record if field.in_play else field.type)
        return any(isinstance(kind, OnType | CellType | CellsType) for kind in kinds)

    return list(filter(is_on_board, spec.fields.values()))


def pieces_in(field: Field, game: Any) -> Iterator[Piece]:
    value = getattr(game, field.name)
    return _Finder(field.label).within(field.type, value, Slot((field.name,)), None, None)


def owned_pieces(state: State) -> list[Piece]:
    fields, found = board_fields(state.spec), list[Piece]()
    for field in fields:
        pieces = [piece for piece in pieces_in(field, state.game) if piece.owner is not None]
        if isinstance(field.type, OnType) and isinstance(without_none(field.type.item), SeatType):
            pieces = _with_kinds(pieces, field.type, fields, state.game)
        found += pieces
    return found


def take_off(state: State, piece: Piece) -> None:
    """Change the game as a rule would, so that its nested values may be changed."""

    def empty_slots() -> None:
        for (name, *keys, last), emptied_by in piece.slots:
            container = getattr(state.game, name)
            for key in keys:
                container = container[key]
            if emptied_by == "deleting":
                del container[last]
            else:
                container[last] = None

    state.zones.guard.run(empty_slots)


def _with_kinds(
    pieces: list[Piece], owners: OnType, fields: Iterable[Field], game: Any
) -> list[Piece]:
    """One field may say who owns each piece, and another on the same cells what it is."""
    cells = [piece.cell for piece in pieces]
    for field in fields:
        kind = field.type
        if not (isinstance(kind, OnType) and kind.board is owners.board):
            continue
        kinds, can_be_none = getattr(game, field.name), isinstance(kind.item, OptionalType)
        is_named = field.name.removesuffix("s") in _KIND_NAMES
        if _is_word(kind.item) and (list(kinds.occupied) == cells if can_be_none else is_named):
            return [
                piece._replace(
                    kind=spelling(kinds[piece.cell]),
                    slots=piece.slots
                    and piece.slots + (Slot((field.name, piece.cell), "clearing"),) * can_be_none,
                )
                for piece in pieces
            ]
    return pieces


class _Finder(NamedTuple):
    label: str  # the kind of a piece that has no other

    def within(
        self, kind: ValueType, value: Any, slot: Slot, owner: int | None, cell: Cell | None
    ) -> Iterator[Piece]:
        """`owner` and `cell` are what the containers around the value have already settled."""
        if value is None:
            return
        match kind := without_none(kind):
            case OnType(item):
                can_be_none = isinstance(item, OptionalType)
                for here, one in zip(kind.board, value, strict=True):
                    if one is not None:
                        inner = Slot((*slot.path, here), "clearing" if can_be_none else None)
                        yield from self.within(item, one, inner, owner, here)
            case ListType(item, per_seat=True):
                for seat, one in enumerate(value):
                    yield from self.within(item, one, Slot((*slot.path, seat)), seat, cell)
            case ListType(item) | CollectionType(item) | InPlayType(record=item):
                can_shrink = isinstance(value, list) and not getattr(kind, "fixed", False)
                for index, one in enumerate(items_of(value)):
                    inner = Slot((*slot.path, index), "deleting" if can_shrink else None)
                    yield from self.within(item, one, inner, owner, cell)
            case MappingType(keys, item):
                for key, one in value.items():
                    has_cell = isinstance(key, Cell)
                    inner = Slot((*slot.path, key), "deleting" if has_cell else None)
                    holder = int(key) if isinstance(keys, SeatType) else owner
                    yield from self.within(item, one, inner, holder, key if has_cell else cell)
            case RecordType() | TupleType():
                yield from self._in_record(_attributes(kind, value), slot, owner, cell)
            case CellsType() if not cell:
                yield from (Piece(owner, self.label, one) for one in value)
            case CellType() if not cell:
                yield Piece(owner, self.label, value, _removable(slot))
            case SeatType() if cell:
                yield Piece(int(value), self.label, cell, _removable(slot))
            case _ if cell and owner is not None and value:
                name = spelling(value) if _is_word(kind) else self.label
                yield Piece(owner, name, cell, _removable(slot))

    def _in_record(
        self, attributes: _Attributes, slot: Slot, owner: int | None, cell: Cell | None
    ) -> Iterator[Piece]:
        seats = [one for one in attributes if isinstance(without_none(one[1]), SeatType)]
        seats.sort(key=lambda one: one[0] not in _OWNER_NAMES)
        if seats and owner is None and seats[0][2] is not None:
            owner = int(seats[0][2])
        places = (
            value for _, kind, value in attributes if without_none(kind).__class__ is CellType
        )
        if here := cell or next(places, None):
            yield Piece(owner, self._kind_of(attributes), here, _removable(slot))
            return
        for name, kind, value in attributes:
            inner = _Finder(name.replace("_", " ")).within(kind, value, slot, owner, None)
            yield from (piece._replace(slots=()) for piece in inner)

    def _kind_of(self, attributes: _Attributes) -> str:
        """It is the attribute that is named so, or the first word, or the flags that are set."""
        given = [(name, kind, value) for name, kind, value in attributes if value is not None]
        for name, kind, value in sorted(given, key=lambda one: one[0] not in _KIND_NAMES):
            if _is_word(kind):
                return spelling(value) or self.label
            if name in _KIND_NAMES and type(value) is int:
                return f"{name} {value}"
        flags = (name for name, kind, value in given if isinstance(kind, BoolType) and value)
        return " ".join(flags).replace("_", " ") or self.label


def _attributes(kind: RecordType | TupleType, value: Any) -> _Attributes:
    if isinstance(kind, RecordType):
        return [(name, typ, getattr(value, name)) for name, typ in kind.attributes]
    names = getattr(kind.record, "_fields", [""] * len(kind.items))
    return list(zip(names, kind.items, items_in(value), strict=True))


def _is_word(kind: ValueType) -> bool:
    return isinstance(inner := without_none(kind), ChoiceType) and not isinstance(inner, CellType)


def _removable(slot: Slot) -> tuple[Slot, ...]:
    return (slot,) if slot.emptied_by else ()
