"""Draws boards from a game's fields, by their types and values. docs/scenes.md has the rules."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.errors import RulesError
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.game import Game, spec_of
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.types import (
    BoolType,
    CardType,
    CellsType,
    CellType,
    ChoiceType,
    CollectionType,
    IntType,
    ListType,
    MappingType,
    OnType,
    SeatType,
    ValueType,
    ZoneDictType,
    holds_cards,
    types_in,
    without_none,
)
from kibitz.engine.view.board_view import BoardView, Token, whole_board
from kibitz.engine.view.value_text import attributes_of_record, card_in_play
from kibitz.engine.view.value_tokens import fused, noted, pawns_in, tokens_of
from kibitz.util.text import quoted

_Tokens = dict[Cell, list[Token]]
_SEEN_BY_OWNER = Visibility.PRIVATE, Visibility.TEAM


class _Layer(NamedTuple):
    """One field's values on one board, or one seat's part of them."""

    label: str
    board: Board  # It may be the links of the board that is drawn.
    item: ValueType
    values: Mapping[Cell, Any]
    seat: int | None
    level: str = ""  # its label, if it is one of a list of such boards
    is_face_down: bool = False  # Its tiles are, even those that the viewer knows.


class _Pawn(NamedTuple):
    cell: Cell
    token: Token
    seat: int | None


def default_board(game: Game, board: Board | None = None, seat: int | None = None) -> BoardView:
    """A board as the default scene would draw it, with all of the game's fields that lie on it.

    `board` is needed only if the game has several. With `seat`, it is that seat's own board, and
    has nothing from the other seats' parts of `PerSeat` fields.
    """
    if not isinstance(game, Game):
        raise RulesError("default_board() takes the game first, as in default_board(game, BOARD)")
    boards = _whole_boards(spec_of(type(game)))
    if board is None and len(boards) != 1:
        why = "say which board, as in default_board(game, BOARD)"
        raise RulesError(f"this game has {len(boards)} boards; {why}" if boards else _NO_BOARD)
    if not isinstance(board, Board | None):
        raise RulesError(f"default_board() takes one of the game's boards, not {quoted(board)}")
    if seat is not None and seat not in game.seats:
        raise RulesError(f"default_board() takes a seat at this table, not {quoted(seat)}")
    return _Table(game).view(boards[0] if board is None else whole_board(board), seat)


_NO_BOARD = "this game has no board; make one at the top of its file, as in BOARD = Grid(8, 8)"


def default_boards(game: Game, viewer: int | None, named: Iterable[Cell]) -> list[BoardView]:
    """Every board that is in use. `named` has the cells that the viewer's moves name."""
    spec, table = spec_of(type(game)), _Table(game)
    boards = _whole_boards(spec)
    declared = (kind.board for field in board_fields(spec) for kind in field.on_types)
    cells = [*(pawn.cell for pawn in table.pawns), *named]
    used = {*declared, *(one.board for one in table.layers), *(cell.board for cell in cells)}
    drawn = [board for board in boards if board in set(map(whole_board, used))] or boards[:1]
    return [view for board in drawn for view in table.views(board, viewer)]


@once_per_game
def board_fields(spec: GameSpec) -> tuple[Field, ...]:
    """The fields that lie on a board, or that hold cells."""
    return tuple(field for field in spec.fields.values() if _concerns_cells(field))


def off_board(field: Field, value: Any) -> Any:
    """What a board field still needs another part for, such as a list's order, or None.

    `value` is the field's, or one seat's part of it.
    """
    kind = without_none(_own_type(field))
    is_set = isinstance(kind, CollectionType) and kind.is_set and isinstance(kind.item, CellType)
    if is_set or isinstance(kind, CellType | CellsType) or field.on_types or _is_keyed(kind):
        return None
    if isinstance(value, list) and value and all(map(_is_a_piece, value)):
        return [piece for piece in value if not any(pawns_in(piece, ""))] or None
    return value


class _Table:
    """All that a viewer sees on the boards."""

    def __init__(self, game: Game) -> None:
        self._spec, self._seats = spec_of(type(game)), game.seats
        self.layers: list[_Layer] = []
        self.pawns: list[_Pawn] = []
        self._marking: set[int | None] = set()  # the seats whose marks are seen, if they have any
        fields = board_fields(self._spec)
        self._is_lone_field = len(fields) == 1
        self._has_layers = any(f.on_types or _is_keyed(_own_type(f)) for f in fields)
        for field in fields:
            value, kind = vars(game)[field.name], _own_type(field)
            parts = zip(game.seats, value, strict=True) if field.per_seat else [(None, value)]
            for seat, part in parts:
                if field.on_types or _is_keyed(kind):
                    is_face_down = field.has_cards and field.visibility is not Visibility.PUBLIC
                    layers = _layers(field.label, kind, part, seat)
                    self.layers += [one._replace(is_face_down=is_face_down) for one in layers]
                else:
                    self.pawns += self._pawns(field, part, seat)
                    if isinstance(part, Collection):
                        self._marking.add(seat)

    def _pawns(self, field: Field, value: Any, seat: int | None) -> Iterator[_Pawn]:
        is_trail = seat is None and self._has_layers and isinstance(value, list)
        is_aside = is_trail or self._is_a_marker(field)
        for cell, token in pawns_in(value, field.label):
            owner = seat if token.owner is None else token.owner
            if self._is_lone_field and owner is not None:  # These are the game's only pieces.
                yield _Pawn(cell, replace(token, mark=False), seat)
            elif token.kind or token.card:
                yield _Pawn(cell, token, seat)
            else:
                is_mark = token.mark or (is_aside and owner is None)
                yield _Pawn(cell, replace(token, kind=field.label, mark=is_mark), seat)

    def _is_a_marker(self, field: Field) -> bool:
        """A shared cell is drawn small if it has company, so that it crowds nothing out."""
        return not self._is_lone_field and isinstance(without_none(field.type), CellType)

    def views(self, board: Board, viewer: int | None) -> list[BoardView]:
        layers = [layer for layer in self.layers if whole_board(layer.board) is board]
        if self._is_one_each(board) and layers:
            pawns = (pawn for pawn in self.pawns if whole_board(pawn.cell.board) is board)
            seen = {
                *(layer.seat for layer in layers),
                *(pawn.seat for pawn in pawns),
                *self._marking,
            }
            seats = [*self._seats[viewer or 0 :], *self._seats[: viewer or 0]]
            return [self.view(board, seat) for seat in seats if seat in seen]
        levels = dict.fromkeys(layer.level for layer in layers if layer.level)
        return [self.view(board, None, level) for level in levels or [""]]

    def view(self, board: Board, seat: int | None, level: str = "") -> BoardView:
        layers = [
            layer._replace(seat=None) if seat is not None else layer
            for layer in self.layers
            if whole_board(layer.board) is board
            and (seat is None or layer.seat in (None, seat))
            and (not level or layer.level in ("", level))
        ]
        pawns = [
            pawn
            for pawn in self.pawns
            if whole_board(pawn.cell.board) is board and (seat is None or pawn.seat in (None, seat))
        ]
        label = level or self._label(board)
        ground = next((layer for layer in layers if self._is_ground(layer, layers)), None)
        tokens: _Tokens = defaultdict(list)
        for lying in dict.fromkeys(layer.board for layer in layers):
            own = [one for one in layers if one.board is lying and one is not ground]
            tokens |= _tokens(own, has_company=not (self._is_lone_field or level))
        for cell, token, owner in pawns:
            tokens[cell].append(_owned(token, owner))
        return BoardView(
            label.capitalize(),
            board,
            {cell: sorted(tokens[cell], key=_height) for cell in sorted(tokens, key=_in_order)},
            terrain=ground.values if ground else {},
            seat=seat,
            samples=self._samples(board),
        )

    def _samples(self, board: Board) -> tuple[Token, ...]:
        """They depend only on the game's types and cards, and so they give nothing away."""
        known = _known_samples(self._spec)
        if (key := (board, len(self._seats))) not in known:
            laid = [f for f in self._fields_on(board) if any(o.board is board for o in f.on_types)]
            loose = [field for field in board_fields(self._spec) if not field.on_types]
            fields = [*laid, *loose]
            tokens = [token for field in fields for token in _kinds_and_tiles(self._spec, field)]
            tokens += [token for field in fields for token in self._named_after(field)]
            known[key] = tuple(dict.fromkeys(tokens))
        return known[key]

    def _named_after(self, field: Field) -> list[Token]:
        """The pawns and marks whose kind is the field's label, and pieces that have no kind."""
        kind = without_none(_own_type(field))
        item = without_none(kind.item) if isinstance(kind, OnType | CollectionType) else kind
        owners = list(self._seats) if field.per_seat else [None]
        is_on, is_set = isinstance(kind, OnType), isinstance(kind, CollectionType) and kind.is_set
        if self._is_lone_field:
            return []
        if is_on and isinstance(item, SeatType):
            return [Token(0)]
        if isinstance(item, BoolType) if is_on else is_set or isinstance(kind, CellsType):
            return [Token(owner, field.label, mark=True) for owner in owners]
        if isinstance(item, CellType) and not is_on:
            is_mark = not field.per_seat and (self._has_layers or self._is_a_marker(field))
            return [Token(owner, field.label, mark=is_mark) for owner in owners]
        return []

    def _fields_on(self, board: Board) -> list[Field]:
        fields = board_fields(self._spec)
        return [f for f in fields if any(whole_board(on.board) is board for on in f.on_types)]

    def _is_one_each(self, board: Board) -> bool:
        """Whether each seat has a copy of its own: it is a grid with no shared field on it.

        Private tiles are pieces whose places everyone sees, and those meet on one board.
        """
        fields = self._fields_on(board)
        is_grid = board.shape in ("square", "hex")
        has_armies = any(f.has_cards and f.visibility in _SEEN_BY_OWNER for f in fields)
        return is_grid and bool(fields) and all(f.per_seat for f in fields) and not has_armies

    def _label(self, board: Board) -> str:
        has_several = len(_whole_boards(self._spec)) > 1
        if has_several and (name := self._spec.constants.board_names.get(board)):
            return name.replace("_", " ").strip()
        fields = board_fields(self._spec) if self._is_lone_field else self._fields_on(board)
        return fields[0].label if fields and (has_several or self._is_lone_field) else "board"

    def _is_ground(self, layer: _Layer, layers: Sequence[_Layer]) -> bool:
        """Words that a cell may lack are terrain only if other things can stand on them."""
        if _role(layer.item) != "kind" or layer.seat is not None or layer.board.shape == "links":
            return False
        set_apart = {cell for cell, one in layer.values.items() if one != layer.item.default()}
        owners = (set(one.values) for one in layers if _role(one.item) == "owner")
        if set_apart and set_apart in owners:  # They are the kinds of those pieces.
            return False
        is_full = len(layer.values) == len(layer.board) and "" not in layer.values.values()
        is_always = isinstance(layer.item, ChoiceType) and "" not in layer.item.values
        return is_full and (is_always or not self._is_lone_field)


@once_per_game
def _known_samples(spec: GameSpec) -> dict[tuple[Board, int], tuple[Token, ...]]:
    """For each board and number of players."""
    return {}


def _kinds_and_tiles(spec: GameSpec, field: Field) -> Iterator[Token]:
    """A `str` could be any word at all, so only an Enum or a Literal tells of its kinds."""
    kinds = list(types_in(field.type))
    is_owned = field.per_seat or any(isinstance(kind, SeatType) for kind in kinds)
    for kind in kinds:
        if isinstance(kind, ChoiceType) and _role(kind) == "kind" and "" not in kind.values:
            tokens = (token for value in kind.values for token in tokens_of(value, ""))
            yield from (Token(0 if is_owned else None, one.kind) for one in tokens if one.kind)
    if field.has_cards or any(isinstance(kind, CardType) for kind in kinds):
        yield from (Token(card=card) for card in spec.constants.cards)


def _layers(
    label: str, kind: ValueType, value: Any, seat: int | None, level: str = ""
) -> Iterator[_Layer]:
    if value is None:  # It is a secret.
        return
    if isinstance(kind, OnType) and isinstance(kind.item, ListType) and kind.item.per_seat:
        for owner, column in enumerate(zip(*value, strict=True)):
            yield from _layers(label, replace(kind, item=kind.item.item), column, owner, level)
    elif isinstance(kind, OnType):
        has_zero = kind.item.can_be_empty
        pairs = zip(kind.board, value, strict=True)
        values = {c: one for c, one in pairs if (one if has_zero else one is not None)}
        yield _Layer(label, kind.board, kind.item, values, seat, level)
    elif isinstance(kind, MappingType | ZoneDictType):
        item = kind.value if isinstance(kind, MappingType) else kind.item
        is_tally = isinstance(kind, MappingType) and kind.factory is not None
        for board in dict.fromkeys(cell.board for cell in value):
            own = {c: one for c, one in value.items() if c.board is board}
            values = {c: one for c, one in own.items() if not (is_tally and one == 0)}
            yield _Layer(label, board, item, values, seat, level)
    elif isinstance(kind, ListType):
        for at, one in enumerate(value):
            name = f"{label} {at + 1}"
            own_seat, own_level = (at, level) if kind.per_seat else (seat, name)
            yield from _layers(own_level or label, kind.item, one, own_seat, own_level)


def _tokens(layers: Sequence[_Layer], *, has_company: bool) -> _Tokens:
    """The first owner, kind and count of each seat's fields, and of the shared ones, are one token.

    With `has_company`, other fields may lie here too, so a token says which field it is from.
    """
    tokens: _Tokens = defaultdict(list)
    pieces: dict[int | None, dict[Cell, Token]] = {None: {}}
    roles = ["face down" if layer.is_face_down else _role(layer.item) for layer in layers]
    taken: set[tuple[int | None, str]] = set()
    for layer, role in zip(layers, roles, strict=True):
        is_first = (layer.seat, role) not in taken
        taken.add((layer.seat, role))
        own = pieces.setdefault(layer.seat, {})
        for cell, token in _each_token(layer):
            if is_first and role in ("owner", "kind", "count"):
                said = noted(token, layer.label) if has_company and role == "count" else token
                own[cell] = (cell in own and fused(own[cell], said)) or said
                continue
            if role == "kind" and layer.values[cell] == layer.item.default():
                continue
            if role == "flag":
                said = replace(token, mark=has_company)
            elif not is_first or (role == "face down" and token.card and "tiles" in roles):
                said = _told_apart(token, layer.label, role)
            else:
                said = token
            tokens[cell].append(_owned(said, layer.seat))
    kinds = (layer for layer, role in zip(layers, roles, strict=True) if role == "kind")
    blanks = {token for layer in kinds for token in tokens_of(layer.item.default(), "")}
    for cell, token in _merged(pieces, blanks):
        tokens[cell].append(token)
    return tokens


def _merged(
    pieces: Mapping[int | None, Mapping[Cell, Token]], blanks: Container[Token]
) -> Iterator[tuple[Cell, Token]]:
    """What a seat's fields say of a cell goes on that seat's piece in the shared fields.

    `blanks` are the first members of Enums, which are drawn only as part of such a piece.
    """
    shared = {cell: token for cell, token in pieces[None].items() if token not in blanks}
    for seat, own in pieces.items():
        for cell, token in own.items() if seat is not None else ():
            mine = _owned(token, seat)
            if cell in shared and shared[cell].owner == seat and (one := fused(shared[cell], mine)):
                shared[cell] = one
            elif token not in blanks:
                yield cell, mine
    yield from shared.items()


def _each_token(layer: _Layer) -> Iterator[tuple[Cell, Token]]:
    for cell, value in layer.values.items():
        yield from ((cell, token) for token in tokens_of(value, layer.label))


def _told_apart(token: Token, label: str, role: str) -> Token:
    """A token from a field that is like another on the same board."""
    if role in ("owner", "count"):
        return replace(token, kind=label, mark=True)
    if token.kind == label:
        return token
    return noted(replace(token, mark=token.mark or role == "kind"), label)


def _owned(token: Token, seat: int | None) -> Token:
    if seat is None or token.owner == seat:
        return token
    if token.owner is None:
        return replace(token, owner=seat)
    return noted(token, f"held by Player {seat + 1}")


def _role(item: ValueType) -> str:
    kind = without_none(item)
    if holds_cards(kind) or isinstance(kind, CardType):
        return "tiles"
    if isinstance(kind, ChoiceType) and not isinstance(kind, CellType):
        return "count" if all(type(value) is int for value in kind.values) else "kind"
    return {SeatType: "owner", IntType: "count", BoolType: "flag"}.get(type(kind), "pieces")


def _height(token: Token) -> int:
    """Tiles lie under pieces, and marks on top of both."""
    return 2 if token.mark else 0 if token.card or token.face_down else 1


def _in_order(cell: Cell) -> tuple[bool, int]:
    return cell.board.shape == "links", cell.index


def _whole_boards(spec: GameSpec) -> list[Board]:
    return list(dict.fromkeys(map(whole_board, spec.constants.boards)))


def _own_type(field: Field) -> ValueType:
    """The type of one seat's part, or else of the whole field."""
    return field.type.item if isinstance(field.type, ListType) and field.per_seat else field.type


def _is_keyed(kind: ValueType) -> bool:
    return isinstance(kind, MappingType | ZoneDictType) and isinstance(kind.key, CellType)


def _concerns_cells(field: Field) -> bool:
    kinds = [*types_in(field.type), *(types_in(field.in_play.record) if field.in_play else ())]
    return any(isinstance(one, OnType | CellType | CellsType) or _is_keyed(one) for one in kinds)


def _is_a_piece(value: object) -> bool:
    """A record with a card is also drawn in a row, where its text can be read."""
    return attributes_of_record(value) is not None and card_in_play(value) is None
