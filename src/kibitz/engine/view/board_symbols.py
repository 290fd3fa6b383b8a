"""Gives each thing on a board a short symbol, for a grid of text, and makes the key to them.

An owner is a capital, and a kind, a tile or a ground is a small letter. A mark is punctuation.
Symbols are plain ASCII whatever the names are, so columns line up and no name can be markup.
"""

import string
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import STANDARD_DECK
from kibitz.engine.view.board_view import BoardView, Token
from kibitz.engine.view.board_words import counted, ground_of, token_words
from kibitz.engine.view.card_face import HEX_COLOUR, face_of

_OWNERS = "XOABCDEFGHJKLMNP"
_LETTERS = string.ascii_lowercase
_MARKS = "*!%&$=@^~"
_EMPTY, _FACE_DOWN, _PLAIN, _MORE = ".", "?", "#", "+"
_LONGEST_COUNT = 4
_MOST_FIXED = 24
_Sort = TypeVar("_Sort")


class Span(NamedTuple):
    """A run of text, with what a front end needs in order to colour it."""

    text: str
    owner: int | None = None
    colour: str = ""  # of its ground or its tile, as #rrggbb
    is_faint: bool = False
    is_last: bool = False  # It is part of a cell of the last move.


class Symbols:
    """`cells` are those that are drawn, and `room` is how long a cell's text may grow."""

    def __init__(self, view: BoardView, cells: Sequence[Cell], room: int) -> None:
        self._view, self._room = view, room
        tokens = [token for cell in cells for token in view.tokens.get(cell, ())]
        sorts = [*view.samples, *tokens]
        owned = {_name(token) for token in sorts if token.owner is not None and not token.mark}
        self._usual = owned.pop() if len(owned) == 1 else ""  # It needs no letter of its own.
        grounds = sorted({ground_of(view, cell) for cell in cells} - {""})
        names = sorted({_name(token) for token in tokens if self._needs_a_letter(token)})
        foreseen = [_name(token) for token in view.samples if self._needs_a_letter(token)]
        fixed = _if_few([*foreseen, *view.board.regions], _MOST_FIXED)
        self._letters = _letters([*names, *grounds], _letters(fixed, {}))
        fixed_marks = _if_few([_mark(token) for token in view.samples if token.mark], len(_MARKS))
        marks = dict.fromkeys([*fixed_marks, *sorted(_mark(one) for one in tokens if one.mark)])
        self._marks = dict(zip(marks, _MARKS, strict=False))
        notes = defaultdict[tuple[str, bool], set[str]](set)
        for token in tokens:
            notes[_sort(token)].add(token.note)
        # A note that every such token has is said once, in the key.
        self._shared_notes = {sort: said.pop() for sort, said in notes.items() if len(said) == 1}
        self._key: dict[Span, str] = {}
        self.unsaid: list[Cell] = []  # Their symbols do not tell all that lies on them.
        self.spans = {cell: self._cell(cell) for cell in cells}

    @property
    def key(self) -> list[tuple[Span, str]]:
        """Owners come first."""

        def order(entry: tuple[Span, str]) -> tuple[bool, int, str]:
            symbol = entry[0]
            return not symbol.text.isupper(), symbol.owner or 0, symbol.text

        return sorted(self._key.items(), key=order)

    def _needs_a_letter(self, token: Token) -> bool:
        is_usual = token.owner is not None and _name(token) == self._usual
        has_its_own = token.mark or token.face_down or _is_a_playing_card(token)
        return bool(_name(token)) and not (is_usual or has_its_own)

    def _cell(self, cell: Cell) -> list[Span]:
        ground, tokens = ground_of(self._view, cell), self._view.tokens.get(cell, ())
        spans = []
        if letter := self._letters.get(ground):
            colour = self._view.board.colours.get(ground, "")
            spans.append(self._keyed(Span(letter, None, colour, is_faint=True), ground))
        is_all_said = bool(letter or not ground) and all(map(self._is_said, tokens))
        runs = list(counted(tokens))
        lying = [self._token(token) for token in runs]
        length = sum(len(span.text) for one in [spans, *lying] for span in one)
        if len(runs) > 1 and (length > self._room or not _reads_apart(runs)):
            top = max(range(len(runs)), key=lambda at: (not runs[at].mark, at))
            lying, is_all_said = [lying[top], [self._more()]], False
        self.unsaid += [] if is_all_said else [cell]
        return [*spans, *(span for one in lying for span in one)] or [Span(_EMPTY, is_faint=True)]

    def _is_said(self, token: Token) -> bool:
        has_symbol = _mark(token) in self._marks if token.mark else True
        has_symbol &= not self._needs_a_letter(token) or _name(token) in self._letters
        is_short = len(str(token.count)) <= _LONGEST_COUNT
        return has_symbol and is_short and (not token.note or bool(self._note_in_key(token)))

    def _note_in_key(self, token: Token) -> str:
        has_entry = token.count is not None or self._needs_a_letter(token)
        return self._shared_notes.get(_sort(token), "") if has_entry else ""

    def _token(self, token: Token) -> list[Span]:
        spans = list(self._mark_spans(token) if token.mark else self._piece_spans(token))
        if token.count is None:
            return spans or [self._keyed(Span(_PLAIN), "piece")]
        if len(str(token.count)) > _LONGEST_COUNT:
            return [*spans, self._more()]
        if note := self._shared_notes.get(_sort(token)):
            after = spans[-1].text if token.mark or self._needs_a_letter(token) else ""
            self._key[Span(f"{after}1, {after}2...")] = note
        return [*spans, Span(str(token.count), token.owner)]

    def _mark_spans(self, token: Token) -> Iterator[Span]:
        symbol = self._marks.get(_mark(token))
        words = token_words(replace(token, count=None, note=""))
        yield self._keyed(Span(symbol, token.owner), words) if symbol else self._more()

    def _piece_spans(self, token: Token) -> Iterator[Span]:
        if token.owner is not None:
            words = token_words(Token(token.owner, self._usual))
            yield self._keyed(Span(_OWNERS[token.owner], token.owner), words)
        if token.face_down:
            yield self._keyed(Span(_FACE_DOWN, is_faint=True), "face down")
        elif token.card and _is_a_playing_card(token):
            yield Span(token.card.name, token.owner)
        elif self._needs_a_letter(token):
            yield self._lettered(token)

    def _lettered(self, token: Token) -> Span:
        if not (letter := self._letters.get(_name(token))):
            return self._more()
        colour = face_of(token.card).colour if token.card else ""
        note = self._note_in_key(token) if token.count is None and not token.card else ""
        span = Span(letter, None, colour if HEX_COLOUR.fullmatch(colour) else "")
        self._keyed(span, f"{_name(token)} ({note})" if note else _name(token))
        return span._replace(owner=token.owner)

    def _more(self) -> Span:
        return self._keyed(Span(_MORE), "more, listed from the bottom up")

    def _keyed(self, span: Span, meaning: str) -> Span:
        self._key.setdefault(span, meaning)
        return span


def _name(token: Token) -> str:
    """A tile's note is part of it, so that one that is only peeked at has a letter of its own."""
    if token.card is None:
        return token.kind
    return " ".join(filter(None, [token.kind, token.card.name, token.note and f"({token.note})"]))


def _mark(token: Token) -> tuple[str, int]:
    return _name(token), -1 if token.owner is None else token.owner


def _sort(token: Token) -> tuple[str, bool]:
    return _name(token), token.count is None


def _is_a_playing_card(token: Token) -> bool:
    return token.card in STANDARD_DECK and not (token.kind or token.note)


def _reads_apart(tokens: Sequence[Token]) -> bool:
    """Whether their symbols can be run together. In `Xk`, the `k` is the kind of X's piece."""

    def starts_anew(one: Token, then: Token) -> bool:
        is_plain = one.owner is None and bool(_name(then) or then.face_down)
        return then.mark or then.owner is not None or is_plain

    return not any(map(_is_a_playing_card, tokens)) and all(
        starts_anew(*pair) for pair in pairwise(tokens)
    )


def _if_few(sorts: list[_Sort], most: int) -> list[_Sort]:
    """If there are too many to keep a symbol each, symbols go to those that are on the board."""
    return sorts if len(set(sorts)) <= most else []


def _letters(names: Iterable[str], taken: dict[str, str]) -> dict[str, str]:
    """Each name gets its initial if that is free, and else a later letter, while any are left."""
    names, given = list(dict.fromkeys(names)), dict(taken)
    for tries in (1, None):
        for name in names:
            choices = [*name.lower(), *_LETTERS][:tries]
            free = (one for one in choices if one in _LETTERS and one not in given.values())
            if name not in given and (letter := next(free, None)):
                given[name] = letter
    return given
