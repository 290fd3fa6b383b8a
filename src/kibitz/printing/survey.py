"""Finds out what a game needs on the table, by watching a few seeded random games."""

import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card, unmarked
from kibitz.engine.components.chance import FastRandom, derived_seed
from kibitz.engine.components.dice import Die, faces_of
from kibitz.engine.components.zones import Zone
from kibitz.engine.model.fields import Field
from kibitz.engine.model.types import (
    ChoiceType,
    IntType,
    ListType,
    SeatType,
    types_in,
)
from kibitz.engine.play import referee
from kibitz.engine.play.state import State
from kibitz.engine.view.board_view import BoardView, Token
from kibitz.engine.view.default_board import board_fields, default_boards
from kibitz.engine.view.value_text import in_words
from kibitz.printing.settings import PrintJob

GAMES = 20
_SPARE_SHARE, _FEW_SPARES = 0.25, 10
_CELLS_A_LOOK = (
    40  # A board of so many cells is counted after every move, and a larger one less often.
)
UNSEEN_COPIES = 2  # of a kind of piece that its type allows, but no random game reached
_MOVES_WITH_BOARD, _MOVES_WITHOUT = 2000, 600  # in all the games together
_MOST_DICE = 30  # More rolls than this in one move are surely made with fewer dice.
_CUT_SHORT = "The rules failed in a random game, so some pieces may be missing. Run kibitz check."
_DENOMINATIONS = (*(10**power for power in range(9, 1, -1)), 25, 5, 1)


class Piece(NamedTuple):
    """One kind of token. A counter has a `value`, and its `kind` says what it counts."""

    owner: int | None = None
    kind: str = ""
    value: int = 0
    is_road: bool = False


class Ground(NamedTuple):
    """A tile of terrain that is dealt, or that changes."""

    board: Board
    name: str


@dataclass
class Survey:
    games: int = 0  # how many were played
    warning: str = ""  # if a fault in the rules cut one short
    setups: list[State] = field(default_factory=list)  # after setup(), and before start()
    starts: list[State] = field(default_factory=list)
    boards: list[BoardView] = field(default_factory=list)  # with only what every game starts with
    pieces: dict[Piece, int] = field(default_factory=dict)
    grounds: dict[Ground, int] = field(default_factory=dict)
    needed: Counter[Piece | Ground] = field(default_factory=Counter)  # Any more are spares.
    occupied: set[Board] = field(default_factory=set)  # the boards and links that things lay on
    tiles: dict[Card, Board] = field(default_factory=dict)
    dice: Counter[int | Die] = field(default_factory=Counter)  # A plain die is its number of sides.
    numbers: dict[str, range] = field(default_factory=dict)  # what each number field has been

    @property
    def printed_boards(self) -> list[BoardView]:
        """A board that grows is made of its tiles, unless it has none."""
        tiled = {*self.tiles.values(), *(one.board for one in self.grounds)}
        return [view for view in self.boards if not (view.board.grows and view.board in tiled)]


@functools.lru_cache(maxsize=1)
def survey_of(job: PrintJob) -> Survey:
    try:
        return _Surveyor(job).finished()
    except (Exception, SystemExit) as error:
        raise referee.explain_fault(error, job.game.spec) from error


def zones_in(value: Any) -> Iterator[Zone]:
    if isinstance(value, Zone):
        yield value
    elif isinstance(value, list | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from zones_in(item)


def cards_in(state: State, declared: Field) -> list[Card]:
    """The cards in a field's piles and hands."""
    return [unmarked(card) for zone in zones_in(vars(state.game)[declared.name]) for card in zone]


class _WatchedState(State):
    rolled: Counter[int | Die]  # in the latest move

    def roll(self, die: int | Die) -> Any:
        faces = faces_of(die)
        is_plain = isinstance(die, int) or faces == tuple(range(1, len(faces) + 1))
        self.rolled[len(faces) if is_plain else die] += 1
        return super().roll(die)


class _Surveyor:
    def __init__(self, job: PrintJob) -> None:
        self._job, self._spec = job, job.game.spec
        self._found = Survey(
            setups=[self._set_up(number) for number in range(GAMES)],
            starts=[self._started(number) for number in range(GAMES)],
        )
        self._opening: Counter[Piece | Ground] = Counter()  # the most of each at any game's start
        self._latest: Counter[Piece | Ground] = Counter()
        self._promoted_from: dict[str, set[str]] = defaultdict(set)  # kinds of piece
        self._peaks: list[Counter[Piece | Ground]] = []  # for each game
        self._room: dict[Piece | Ground, set[Board]] = defaultdict(set)
        self._stacked: set[Piece | Ground] = set()
        self._homes: dict[Card, set[str]] = defaultdict(set)
        self._has_board = bool(self._spec.constants.boards)
        self._stride = max(1, len(self._spec.constants.cells) // _CELLS_A_LOOK)
        self._has_tiles = any(one.has_cards for one in board_fields(self._spec))
        self._numbers = [one for one in self._spec.fields.values() if _is_number(one)]

    def finished(self) -> Survey:
        found = self._found
        if self._has_board:
            setups, openings = (
                [default_boards(state.view(None).game, None, ()) for state in states]
                for states in (found.setups, found.starts)
            )
            views = default_boards(found.starts[0].game, None, ())
            found.boards = [_opening(view, setups, openings) for view in views]
        moves = _MOVES_WITH_BOARD if self._has_board else _MOVES_WITHOUT
        while moves > 0 and found.games < GAMES:
            moves -= self._play(found.games, moves)
            found.games += 1
        self._count_pieces()
        self._add_promotions()
        self._add_unseen_kinds()
        self._add_unlaid_tiles()
        for die in self._spec.constants.by_id.values():
            if isinstance(die, Die) and die.faces != tuple(range(1, len(die.faces) + 1)):
                found.dice[die] = max(found.dice[die], 1)
        return found

    def _set_up(self, number: int) -> _WatchedState:
        job, chance = self._job, FastRandom(derived_seed("survey", number))
        state = _WatchedState(self._spec, job.players, job.options, chance)
        state.rolled = Counter()
        referee.set_up(state)
        return state

    def _started(self, number: int) -> _WatchedState:
        state = self._set_up(number)
        referee.start(state)
        return state

    def _play(self, number: int, most: int) -> int:
        state, chooser = self._started(number), FastRandom(derived_seed("survey moves", number))
        self._peaks.append(Counter())
        self._look(state)
        while state.to_act and len(state.moves) < most:
            seat = state.to_act[0]
            try:
                moves = referee.legal_moves(state, seat)
                referee.submit(state, seat, moves[chooser.below(len(moves))])
            except (Exception, SystemExit):  # A game can be printed before its rules are finished.
                self._found.warning = _CUT_SHORT
                break
            self._look(state)
        return len(state.moves)

    def _look(self, state: _WatchedState) -> None:
        found = self._found
        found.dice |= Counter({die: min(n, _MOST_DICE) for die, n in state.rolled.items()})
        state.rolled.clear()
        for declared in self._numbers:
            value = vars(state.game)[declared.name]
            values = [*value] if declared.per_seat else [value]
            if seen := found.numbers.get(declared.name):
                values += [seen[0], seen[-1]]
            found.numbers[declared.name] = range(min(values), max(values) + 1)
        if len(state.moves) % self._stride and state.to_act:
            return
        if self._has_board:
            views = default_boards(state.game, None, ())
            things = Counter(thing for view in views for thing in self._things_on(view))
            self._peaks[-1] |= things
            if state.moves:
                self._note_promotions(things - self._latest, self._latest - things)
            else:
                self._opening |= things
            self._latest = things
        for declared in self._spec.fields.values() if self._has_tiles else ():
            for card in set(cards_in(state, declared)) if declared.has_cards else ():
                self._homes[card].add(declared.name)

    def _note_promotions(
        self, come: Iterable[Piece | Ground], gone: Iterable[Piece | Ground]
    ) -> None:
        """If a seat gains one kind of piece as it loses another, the one may become the other."""
        for new, old in itertools.product(come, gone):
            are_pieces = isinstance(new, Piece) and isinstance(old, Piece)
            if are_pieces and new[0] is not None and new[0] == old[0]:
                self._promoted_from[new[1]].add(old[1])

    def _things_on(self, view: BoardView) -> Iterator[Piece | Ground]:
        printed = next((one.terrain for one in self._found.boards if one.board is view.board), {})
        for cell, name in view.terrain.items():
            if name != printed.get(cell):
                self._room[Ground(view.board, name)].add(view.board)
                yield Ground(view.board, name)
        for cell, tokens in view.tokens.items():
            pieces = [piece for token in tokens for piece in _pieces_for(token, cell)]
            self._found.occupied.update([cell.board] if tokens else [])
            for piece in pieces:
                self._room[piece].add(cell.board)
                if len(pieces) > 1 and pieces.count(piece) > 1:
                    self._stacked.add(piece)
            for token in tokens:
                if token.card:
                    self._found.tiles.setdefault(token.card, view.board)
            yield from pieces

    def _count_pieces(self) -> None:
        for thing, boards in self._room.items():
            peaks = {peak[thing] for peak in self._peaks}
            count = self._found.needed[thing] = max(peaks)
            if len(peaks) > 1 or len(self._peaks) == 1:
                count += max(min(count, _FEW_SPARES), math.ceil(count * _SPARE_SHARE))
            if thing not in self._stacked:
                copies = sum(view.board in boards for view in self._found.boards)
                count = max(min(count, sum(map(len, boards)) * max(copies, 1)), *peaks)
            if isinstance(thing, Ground):
                self._found.grounds[thing] = count
            else:
                self._found.pieces[thing] = count
        # Seats that have the same piece get as many as each other, unless their numbers are fixed.
        pieces, needed = self._found.pieces, self._found.needed
        for piece, count in list(pieces.items()):
            if piece.owner is not None and len({peak[piece] for peak in self._peaks}) > 1:
                for seat in range(self._job.players):
                    twin = piece._replace(owner=seat)
                    pieces[twin] = max(pieces.get(twin, 0), count)
                    needed[twin] = max(needed[twin], needed[piece])

    def _add_promotions(self) -> None:
        """There are spares enough for every piece that can be promoted to be so."""
        found = self._found
        for piece, count in found.pieces.items():
            if piece.owner is not None:
                sources = (piece._replace(kind=one) for one in self._promoted_from[piece.kind])
                most = self._opening[piece] + sum(found.needed[one] for one in sources)
                found.pieces[piece] = max(count, min(most, len(self._spec.constants.cells)))

    def _add_unseen_kinds(self) -> None:
        """Random play seldom crowns a king, but the field's type says that there can be one."""
        found = self._found
        seen = {piece.kind for piece in found.pieces} | {one.name for one in found.grounds}
        seen |= {name for view in found.boards for name in view.terrain.values()}
        for on in (on for one in board_fields(self._spec) for on in one.on_types):
            inner = list(types_in(on.item))
            choices = next((one.values for one in inner if type(one) is ChoiceType), ())
            names = set(map(in_words, choices))
            is_owned = any(isinstance(one, SeatType) for one in inner) or any(
                piece.owner is not None and piece.kind in names for piece in found.pieces
            )
            # On its own, the first member of an Enum often stands for an empty cell.
            for choice in choices[isinstance(on.item, ChoiceType) :]:
                if type(choice) is not int and (name := in_words(choice)) not in {*seen, ""}:
                    for owner in range(self._job.players) if is_owned else [None]:
                        found.pieces[Piece(owner, name)] = UNSEEN_COPIES

    def _add_unlaid_tiles(self) -> None:
        """A card that is only ever kept where tiles are must have their shape, to be mixed in."""
        tiles = self._found.tiles
        for board in dict.fromkeys(tiles.values()):
            shared = {home for card in tiles if tiles[card] is board for home in self._homes[card]}
            for card, homes in self._homes.items():
                if homes and homes <= shared:
                    tiles.setdefault(card, board)


def _is_number(declared: Field) -> bool:
    kind = declared.type
    own = kind.item if declared.per_seat and isinstance(kind, ListType) else kind
    return isinstance(own, IntType)


def _pieces_for(token: Token, cell: Cell) -> Iterator[Piece]:
    """A number is made up from counters, which lie beside the piece that it belongs to."""
    is_tally = token.count is not None and token.owner is None and token.mark
    if (token.owner is not None or token.kind) and not is_tally:
        yield Piece(token.owner, token.kind, is_road=cell.board.shape == "links")
    label = token.kind if is_tally else token.note.partition(",")[0]
    rest = token.count or 0
    for value in _DENOMINATIONS if rest else ():
        if abs(rest) >= value:
            signed = value if rest > 0 else -value
            copies, rest = divmod(rest, signed)
            yield from [Piece(None, label, signed)] * copies


def _opening(
    view: BoardView, setups: list[list[BoardView]], openings: list[list[BoardView]]
) -> BoardView:
    """What is laid out in every game. What start() changes by chance is shown as it was before."""
    started = _in_each_game(view, openings)
    before, after = _common(_in_each_game(view, setups)), _common(started)

    def sorts(cell: Cell, *views: BoardView) -> set[Token]:
        return {replace(token, count=None) for one in views for token in one.tokens.get(cell, ())}

    tokens = dict(after.tokens)
    for cell, lying in before.tokens.items():
        varying = sorts(cell, *started) - sorts(cell, after)
        if earlier := [one for one in lying if replace(one, count=None) in varying]:
            tokens[cell] = [*tokens.get(cell, ()), *earlier]
    return BoardView(view.label, view.board, tokens, terrain=after.terrain, seat=view.seat)


def _in_each_game(view: BoardView, games: list[list[BoardView]]) -> list[BoardView]:
    key, blank = (view.board, view.label, view.seat), BoardView(view.label, view.board)
    return [
        next((one for one in views if (one.board, one.label, one.seat) == key), blank)
        for views in games
    ]


def _common(views: list[BoardView]) -> BoardView:
    """Keep only what all these views of one board have."""
    first, *rest = views
    tokens = {
        cell: [one for one in lying if all(one in other.tokens.get(cell, ()) for other in rest)]
        for cell, lying in first.tokens.items()
    }
    terrain = {
        cell: name
        for cell, name in first.terrain.items()
        if all(other.terrain.get(cell) == name for other in rest)
    }
    return BoardView(first.label, first.board, tokens, terrain=terrain)
