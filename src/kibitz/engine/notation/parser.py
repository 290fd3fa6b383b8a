"""Reading a move as a person typed it."""

import copy
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from kibitz.engine import limits
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import STANDARD_DECK, Card, Cards
from kibitz.engine.components.seats import SEATS
from kibitz.engine.errors import AmbiguousMove, UnreadableMove
from kibitz.engine.model.items import Item, ItemType, RecordPartType
from kibitz.engine.model.moves import Move, MoveType, clauses_of
from kibitz.engine.model.parts import MovePart, Values, scalars_in
from kibitz.engine.model.ranges import NO_CARDS
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CellType,
    ChoiceType,
    IntType,
    SeatType,
    StrType,
    TupleType,
    ValueType,
)
from kibitz.engine.notation.cell_names import CellNames, abbreviates
from kibitz.util.text import listed, quoted, suggestion, whole_number, words

Words = tuple[str, ...]
Reading = tuple[Move, ...]  # clauses
_MOST_LISTED = 8
_MOST_MEANINGS = 1_000
_SQUARE = re.compile(r"\s*[a-z]{1,2}\d", re.IGNORECASE)


class NameIndex:
    """Looks things up by name, with any spacing. With `loosely`, words may be cut short."""

    def __init__(self, named: Iterable[tuple[str, Any]]) -> None:
        named = list(named)
        self._spellings = [name for name, _ in named]
        self._named = [(words(name), thing) for name, thing in named]
        self._exact = {"".join(name): thing for name, thing in self._named}
        self._longest = max(map(len, self._exact), default=0)

    def starting(self, typed: Words, loosely: bool) -> Iterator[tuple[Any, Words]]:
        """Each thing that `typed` could start with, and the words left over."""
        joined = ""
        for used, word in enumerate(typed, start=1):
            joined += word
            if len(joined) > self._longest:
                break
            if joined in self._exact:
                yield self._exact[joined], typed[used:]
            elif loosely:
                for name, thing in self._named:
                    if abbreviates(typed[:used], name):
                        yield thing, typed[used:]

    def longest(self, typed: Words, loosely: bool) -> tuple[Any, Words] | None:
        """Find the name that uses the most words. An abbreviation must fit only one name."""
        if exact := list(self.starting(typed, loosely=False)):
            return exact[-1]
        found = list(self.starting(typed, loosely)) if loosely else []
        rivals = {thing for thing, rest in found if rest == found[-1][1]}
        return found[-1] if len(rivals) == 1 else None

    def suggestion(self, typed: Words) -> str:
        """Suggest a name that the first few words may be a misspelling of."""
        most = max((len(name) for name, _ in self._named), default=0)
        starts = (" ".join(typed[:used]) for used in range(1, min(most, len(typed)) + 1))
        return next(filter(None, (suggestion(one, self._spellings) for one in starts)), "")


_NO_CARDS = NameIndex((name, Cards()) for name in NO_CARDS)


def card_names(cards: Iterable[Card]) -> NameIndex:
    faces = list(dict.fromkeys(cards))
    tens = [card for card in faces if card in STANDARD_DECK and card.rank == 10]
    return NameIndex([(c.name, c) for c in faces] + [(f"T{c.suit.name[0]}", c) for c in tens])


Records = Callable[[MovePart, Values], Iterable[Item]]


def _records_beside(legal: Sequence[Move], part: MovePart, before: Values) -> Sequence[Item]:
    """What a part offers after these others, if some legal move shows that."""
    at = len(before)
    for verb, values in (clause for move in legal for clause in move.clauses):
        is_alike = at < len(values) and verb.parts[at].type == part.type
        if is_alike and all(values[at + back] == before[back] for back in part.earlier):
            among: Sequence[Item] = values[at].among
            return among
    return ()


class MoveParser:
    """Reads text as a move of one game, whether or not the move is legal now."""

    def __init__(self, spec: GameSpec, players: int) -> None:
        self._own_verbs = [verb for verb in spec.clauses if not verb.is_built_in]
        self._verb_names = NameIndex((verb.name, verb) for verb in self._own_verbs)
        self._whole = {frozenset(verb.clauses): verb for verb in spec.move_types}
        self._cards = card_names(spec.cards)
        self._deck_text = sum(len(f"{card}, ") for card in spec.cards)
        self._players, self._seat_names = players, spec.seat_names[:players]
        self._cached_exact = functools.lru_cache(maxsize=2048)(self._exact)
        parts = [part for verb in spec.clauses for part in verb.parts]
        self._names = {kind: self._names_of(kind) for part in parts for _, kind in part.scalars}
        self._records: Records = lambda _, __: ()
        self._reads_cells = any(isinstance(kind, CellType) for kind in self._names)
        self._legal: Sequence[Move] = ()
        self.reads_text = any(
            part.has_text or isinstance(part.type, ItemType)
            for verb in self._own_verbs
            for part in verb.parts
        )

    def knowing(self, legal: Sequence[Move], records: Records | None = None) -> "MoveParser":
        """A parser that also reads what only these moves can spell.

        That is strings that the game has made in play, options, the answers to a choice, and cells
        whose names are alike.
        `records` gives the dataclasses that a part offers. Without it, these moves must show them.
        """
        answers = list(dict.fromkeys(m.type.clauses[0] for m in legal if m.type.is_built_in))
        if not (self.reads_text or answers or self._reads_cells):
            return self
        parser = copy.copy(self)
        vars(parser)["_legal"] = legal
        if not (self.reads_text or answers):
            return parser
        spelt = {str(move): (move,) for move in legal}
        values = (value for move in legal for value in scalars_in(move.values))
        offered = dict.fromkeys(value for value in values if type(value) is str)
        names = {
            kind: NameIndex((text, text) for text in (*kind.values, *offered))
            for kind in self._names
            if isinstance(kind, StrType)
        }
        items = [value for move in legal for value in move.values if isinstance(value, Item)]
        spellings = [*((str(Item(item)), item) for item in items), *((str(i), i) for i in items)]
        taken = {verb.name for verb in answers}
        verbs = [*(verb for verb in self._own_verbs if verb.name not in taken), *answers]
        vars(parser).update(
            _verb_names=NameIndex((verb.name, verb) for verb in verbs),
            _records=records or functools.partial(_records_beside, legal),
            _names=self._names | names | {ItemType(): NameIndex(spellings)},
            _cached_exact=lambda text: spelt.get(text.strip()) or MoveParser._exact(parser, text),
        )
        return parser

    def exact(self, text: object) -> Move | None:
        """The move that is spelt out in full here, if one is."""
        found = self.meanings(text)
        legal = [move for move in found if move in self._legal] if found[1:] else []
        return next(iter(legal or found), None)

    def meanings(self, text: object) -> Sequence[Move]:
        """Each move that the text spells in full, with any that is written just so first.

        There are several only if cells have names that are alike.
        """
        return self._cached_exact(self._checked_text(text))

    def words_of(self, text: object) -> Words:
        return words(self._checked_text(text))

    def _checked_text(self, text: object) -> str:
        if not isinstance(text, str):
            raise UnreadableMove(f"A move is text, not {quoted(text)}.")
        if len(text) > limits.MOVE_TEXT:
            verbs = self._verb_names.starting(words(text[: limits.MOVE_TEXT]), loosely=False)
            sets = sum(isinstance(p.type, CardsType) for verb, _ in verbs for p in verb.parts)
            if len(text) > (most := limits.MOVE_TEXT + sets * self._deck_text):
                raise UnreadableMove(f"A move has at most {most:,} characters.")
        return text

    def beginnings(self, verb: MoveType, typed: Words, *, loosely: bool) -> Iterator[Values]:
        """Each way to read all the words as this verb and its first few parts."""
        for named, rest in self._verb_names.starting(typed, loosely):
            if named is verb.clauses[0]:
                ways = self._values(verb.parts, rest, loosely)
                yield from (values for values, left in ways if not left)

    def _exact(self, text: str) -> Sequence[Move]:
        found = filter(None, map(self._joined, self._readings(words(text), loosely=False)))
        first = next(found, None)
        if first is None or not _has_cells(first):
            return () if first is None else (first,)
        others = itertools.islice(found, _MOST_MEANINGS)
        return sorted(dict.fromkeys([first, *others]), key=lambda one: not is_written(one, text))

    def spells(self, text: str) -> bool:
        return any(
            all(map(_is_complete, one)) for one in self._readings(words(text), loosely=False)
        )

    def _joined(self, reading: Reading) -> Move | None:
        """The move that these clauses make, in whatever order they came, if nothing is missing."""
        given = dict(reading)
        verb = self._whole.get(frozenset(given))
        if verb is None or not all(map(_is_complete, reading)):
            return None
        return Move(verb, tuple(value for clause in verb.clauses for value in given[clause]))

    def complete(self, text: str, legal: Sequence[Move]) -> Move:
        """The one move that the text abbreviates: a legal one if there is any."""
        meant = self.candidates(text, legal)
        if len(meant) > 1:
            raise ambiguity_error(text, meant)
        return meant[0]

    def candidates(self, text: str, legal: Sequence[Move]) -> list[Move]:
        """The legal moves that the text could begin, or else the illegal one that it spells."""
        meanings = self.meanings(text)
        if spelt := [move for move in meanings if move in legal]:  # such as a set with no cards
            return spelt[:1] if is_written(spelt[0], text) else spelt
        typed = words(text)
        readings = list(self._readings(typed, loosely=True)) or list(self._verbless(typed, legal))
        whole = set(filter(None, map(self._joined, readings)))
        if matching := _completions(readings, legal) or (len(whole) == 1 and list(whole)):
            return matching
        if meanings and _has_cells(meanings[0]):
            return [meanings[0]]
        raise self.explain_unreadable(text, legal)

    def explain_unreadable(
        self, text: str, legal: Sequence[Move]
    ) -> UnreadableMove | AmbiguousMove:
        """Explain what is wrong with text that is not a whole move."""
        if not legal:
            return UnreadableMove("No move is open to you now.")
        typed, clauses = words(text), clauses_of(legal)
        readings = list(self._readings(typed, loosely=True))
        matching = _completions(readings, legal)
        if len(matching) > 1:
            return ambiguity_error(text, matching)
        if matching:
            return UnreadableMove(
                f"{quoted(text)} is not a whole move. Did you mean {matching[0]}?"
            )
        for verb, values in (given for one in readings for given in one if given.type.step):
            if len(values) == len(verb.parts) and Move(verb, values) not in clauses:
                others = [clause for clause in clauses if clause.type is verb]
                instead = (
                    f"you could {_list_a_few(others)}" if others else "that is not open to you now"
                )
                return UnreadableMove(f"You can't {Move(verb, values)}: {instead}.")
        open_verbs = list(dict.fromkeys(clause.type for clause in clauses))
        whys = (self._unknown_cell(verb, typed, clauses, has_verb=False) for verb in open_verbs)
        verbless = next(filter(None, whys), "")
        is_square = bool(verbless and _SQUARE.match(text))  # `b3` is not short for `build 3`.
        for verb, rest in self._verb_names.starting(typed, loosely=not is_square):
            if verb in open_verbs and (why := self._unknown_cell(verb, rest, clauses)):
                return UnreadableMove(f"{quoted(text)} is not a move: {why}")
            if verb.step:
                return UnreadableMove(f"{quoted(text)} is not a move here. {_usage(clauses)}")
            if verb in open_verbs:
                example = next(clause for clause in clauses if clause.type is verb)
                wanted = listed(self._wanted(part) for part in verb.parts) or "nothing more"
                such_as = f", as in {example}" if verb.parts else ""
                hint = self._misspelt_name(verb, rest)
                if verb.is_built_in and verb.parts:
                    hint = f" {_usage(clauses)}"
                return UnreadableMove(
                    f"{quoted(text)} is not a move: {verb.name} takes {wanted}{such_as}.{hint}"
                )
        if verbless:
            return UnreadableMove(f"{quoted(text)} is not a move: {verbless}")
        hint = suggestion(text.strip(), map(str, clauses))
        return UnreadableMove(f"{quoted(text)} is not a move here.{hint or f' {_usage(clauses)}'}")

    def _furthest(self, verb: MoveType, typed: Words) -> tuple[int, Words]:
        """How many parts can be read from the words, and the words that are then left."""
        reached = [
            (-len(left), count, left)
            for count in range(len(verb.parts) + 1)
            for values, left in self._values(verb.parts[:count], typed, loosely=True)
            if len(values) == count
        ]
        _, count, left = max(reached)
        return count, left

    def _misspelt_name(self, verb: MoveType, typed: Words) -> str:
        count, left = self._furthest(verb, typed)
        if not left or count == len(verb.parts) or type(verb.parts[count].type) is IntType:
            return ""
        names = self._names.get(verb.parts[count].type)
        return names.suggestion(left) if isinstance(names, NameIndex) else ""

    def _unknown_cell(
        self, verb: MoveType, typed: Words, clauses: Sequence[Move], *, has_verb: bool = True
    ) -> str:
        """Say which cell or link is unknown, if that is as far as the words can be read.

        With no verb, the words may be anything, so they must at least begin as the move does.
        """
        for at, part in enumerate(verb.parts):
            names = self._names.get(part.type)
            offered = (clause.values[at] for clause in clauses if clause.type is verb)
            if isinstance(names, CellNames) and all(map(_is_link, offered)):
                for _, left in self._values(verb.parts[:at], typed, loosely=True):
                    if why := names.why_no_link(left):
                        return why
        count, left = self._furthest(verb, typed)
        names = self._names.get(verb.parts[count].type) if count < len(verb.parts) else None
        if not (left and isinstance(names, CellNames)):
            return ""
        is_begun = has_verb or names.starts_like_a_square(left)
        if not is_begun and count:
            is_begun = any(self._value(verb.parts, typed, loosely=False, before=()))
        return names.why_unknown(left) if is_begun else ""

    def _wanted(self, part: MovePart) -> str:
        match part.type:
            case RecordPartType():
                return f"the name of one {part.label}"
            case ItemType():
                return str(part.type)
            case IntType():
                return "a whole number"
            case SeatType():
                return (
                    listed(self._seat_names, "or")
                    or f"a player's number, from 1 to {self._players}"
                )
            case CardsType():
                return "cards of this game"
            case CellType():
                return f"a cell for `{part.label}`"
            case TupleType(items):
                return f"{len(items)} values for `{part.label}`"
        return f"the name of one {part.name}"

    def _names_of(self, kind: ValueType) -> NameIndex | CellNames:
        if isinstance(kind, CellType):
            return CellNames(kind.values)
        if isinstance(kind, SeatType):
            seats = SEATS[: self._players]
            plain = [(name, seat) for seat in seats for name in (spelling(seat), str(seat))]
            return NameIndex([*plain, *zip(self._seat_names, seats, strict=False)])
        if isinstance(kind, BoolType):
            return NameIndex([("on", True), ("off", False), ("yes", True), ("no", False)])
        if isinstance(kind, ChoiceType) and not isinstance(kind.values[0], Card):
            return NameIndex((spelling(value), value) for value in kind.values)
        return self._cards

    def _readings(self, typed: Words, loosely: bool, given: Reading = ()) -> Iterator[Reading]:
        """Each way to read all the words as clauses, of which the last may lack its last parts."""
        for verb, rest in self._verb_names.starting(typed, loosely):
            if given and verb.step in ("", *(clause.type.step for clause in given)):
                continue
            for values, left in self._values(verb.parts, rest, loosely):
                reading = (*given, Move(verb, values))
                if not left:
                    yield reading
                elif verb.step:
                    yield from self._readings(left[left[0] == "and" :], loosely, reading)

    def _verbless(self, typed: Words, legal: Sequence[Move]) -> Iterator[Reading]:
        """Read a move with no verb, such as `7H` for `give 7H`. One or two letters are too few."""
        for verb in dict.fromkeys(clause.type for clause in clauses_of(legal)) if typed else ():
            for values, left in self._values(verb.parts, typed, loosely=len("".join(typed)) > 2):
                if not left:
                    yield (Move(verb, values),)

    def _values(
        self, parts: Sequence[MovePart], typed: Words, loosely: bool, before: Values = ()
    ) -> Iterator[tuple[tuple[Any, ...], Words]]:
        """The values of as many parts as there are words for, and the words left over."""
        if not (parts and typed):
            yield (), typed
        if not parts:
            return
        if parts[0].separator:
            marks = words(parts[0].separator), ("for",)
            typed = next((typed[len(m) :] for m in marks if typed[: len(m)] == m), typed)
        # A set may be left out, unless it has a word for being empty.
        if typed or (isinstance(parts[0].type, CardsType) and not parts[0].nothing):
            for value, rest in self._value(parts, typed, loosely, before):
                for others, left in self._values(parts[1:], rest, loosely, (*before, value)):
                    yield (value, *others), left

    def _value(
        self, parts: Sequence[MovePart], typed: Words, loosely: bool, before: Values
    ) -> Iterator[tuple[Any, Words]]:
        """Each way to read the first of these parts."""
        kind = parts[0].type
        if isinstance(kind, RecordPartType):
            offered = self._records(parts[0], before)
            spellings = ((str(name), item) for item in offered for name in (Item(item), item))
            yield from NameIndex(spellings).starting(typed, loosely)
        elif isinstance(kind, TupleType):
            for items, rest in self._scalars(kind.items, typed, loosely):
                yield tuple.__new__(kind.record or tuple, items), rest
        elif isinstance(kind, CardsType):
            separator = words(parts[1].separator) if parts[1:] else ()
            yield from self._sets(typed, separator, loosely)
        else:
            yield from ((one, rest) for (one,), rest in self._scalars([kind], typed, loosely))

    def _scalars(
        self, kinds: Sequence[ValueType], typed: Words, loosely: bool
    ) -> Iterator[tuple[Values, Words]]:
        """Each way to read a value of each of these types."""
        if not kinds:
            yield (), typed
            return
        firsts = self._names[kinds[0]].starting(typed, loosely)
        if isinstance(kinds[0], IntType) and not isinstance(kinds[0], ItemType):
            number = whole_number(typed[0]) if typed else None
            firsts = iter([] if number is None else [(number, typed[1:])])
        for first, rest in firsts:
            for others, left in self._scalars(kinds[1:], rest, loosely):
                yield (first, *others), left

    def _sets(self, typed: Words, separator: Words, loosely: bool) -> Iterator[tuple[Cards, Words]]:
        """Read as many cards as possible. A card's name may also begin with the separator."""
        if not self._cards.longest(typed, loosely=False):
            yield from _NO_CARDS.starting(typed, loosely=False)
        cards: list[Card] = []
        while found := self._cards.longest(typed, loosely):
            if separator and cards and typed[: len(separator)] == separator:
                yield Cards(cards), typed
            card, typed = found
            cards.append(card)
        yield Cards(cards), typed


def move_parser(spec: GameSpec, players: int) -> MoveParser:
    return _parsers(spec)(players)


@once_per_game
def _parsers(spec: GameSpec) -> Callable[[int], MoveParser]:
    return functools.cache(functools.partial(MoveParser, spec))


def is_written(move: object, text: str) -> bool:
    """Whether the text has a move's own punctuation too."""
    return str(move).casefold().split() == text.casefold().split()


def _has_cells(move: Move) -> bool:
    return any(isinstance(value, Cell) for value in scalars_in(move.values))


def _is_link(value: object) -> bool:
    return isinstance(value, Cell) and value.board.shape == "links"


def _is_complete(clause: Move) -> bool:
    return len(clause.values) == len(clause.type.parts)


def _completions(readings: Sequence[Reading], legal: Sequence[Move]) -> list[Move]:
    def begins(given: Move, move: Move) -> bool:
        count = len(given.values)
        return any(verb is given.type and v[:count] == given.values for verb, v in move.clauses)

    return [m for m in legal if any(all(begins(given, m) for given in one) for one in readings)]


def _usage(clauses: Sequence[Move]) -> str:
    """Say what can be typed, as in `You can hit or stand.`, with a sentence for each step."""
    steps: dict[str, dict[str, None]] = {}
    for verb in dict.fromkeys(clause.type for clause in clauses):
        usages = steps.setdefault(verb.step, {})
        if verb.is_built_in:  # An answer's options are named.
            usages |= dict.fromkeys(_a_few([one for one in clauses if one.type is verb]))
        else:
            usages[verb.usage] = None
    return " ".join(
        f"Your {step} can be {listed(usages, 'or')}."
        if step
        else f"You can {listed(usages, 'or')}."
        for step, usages in steps.items()
    )


def ambiguity_error(text: str, moves: Sequence[Move]) -> AmbiguousMove:
    return AmbiguousMove(f"{quoted(text.strip())} could be {_list_a_few(moves)}.")


def _needs_quotes(move: Move) -> bool:
    return len(move.clauses) > 1 or (_has_cells(move) and "," in str(move))


def _list_a_few(moves: Sequence[Move]) -> str:
    return listed(_a_few(moves), "or")


def _a_few(moves: Sequence[Move]) -> list[str]:
    names = [f"'{move}'" if _needs_quotes(move) else str(move) for move in moves]
    if len(names) > _MOST_LISTED:
        names[_MOST_LISTED - 1 :] = [f"{len(names) - _MOST_LISTED + 1} more"]
    return names
