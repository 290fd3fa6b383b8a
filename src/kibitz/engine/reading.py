"""Reading a move as a person typed it."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from kibitz.engine import limits
from kibitz.engine.cards import STANDARD_DECK, Card, Cards
from kibitz.engine.errors import AmbiguousMove, UnreadableMove
from kibitz.engine.kinds import Choice, Flag, Kind, Number, OneSeat, SomeCards, spelling
from kibitz.engine.moves import Move, Part, Verb
from kibitz.engine.rules import Rules
from kibitz.engine.seats import SEATS
from kibitz.engine.words import listed, quoted, suggestion, whole_number, words

Words = tuple[str, ...]
_MOST_LISTED = 8


class Names:
    """Things by name. A name may be typed with any spacing, and `loosely` by its words' starts."""

    def __init__(self, named: Iterable[tuple[str, Any]]) -> None:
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
                    if _abbreviates(typed[:used], name):
                        yield thing, typed[used:]


def _abbreviates(typed: Words, name: Words) -> bool:
    """Whether each typed word starts a later word of the name. Numbers must be whole."""
    rest = iter(name)
    return all(
        any(word == short if short.isdigit() else word.startswith(short) for word in rest)
        for short in typed
    )


def card_names(cards: Iterable[Card]) -> Names:
    faces = list(dict.fromkeys(cards))
    tens = [card for card in faces if card in STANDARD_DECK and card.rank == 10]
    return Names([(c.name, c) for c in faces] + [(f"T{c.suit.name[0]}", c) for c in tens])


class Grammar:
    """The moves that a game's text can spell, legal or not."""

    def __init__(self, rules: Rules, players: int) -> None:
        self._verbs = list(rules.verbs.values())
        self._verb_names = Names((verb.name, verb) for verb in self._verbs)
        self._cards = card_names(rules.cards)
        self._players = players
        self._remembered = functools.lru_cache(maxsize=2048)(self._exact)
        self._names = {
            part.kind: self._names_of(part.kind) for verb in self._verbs for part in verb.parts
        }

    def exact(self, text: object) -> Move | None:
        """The move that is spelt out in full here, if one is."""
        return self._remembered(_checked(text))

    def _exact(self, text: str) -> Move | None:
        for verb, values in self._readings(words(text), loosely=False):
            if len(values) == len(verb.parts):
                return Move(verb, values)
        return None

    def loose(self, text: str, legal: Sequence[Move]) -> Move:
        """The one move that the text abbreviates: a legal one if there is any."""
        typed = words(_checked(text))
        readings = list(self._readings(typed, loosely=True)) or list(self._verbless(typed, legal))
        matching = _completions(readings, legal)
        if len(matching) > 1:
            raise _ambiguous(text, matching)
        whole = {Move(verb, values) for verb, values in readings if len(values) == len(verb.parts)}
        if matching or len(whole) == 1:
            return (matching or list(whole))[0]
        raise self.complaint(text, legal)

    def complaint(self, text: str, legal: Sequence[Move]) -> UnreadableMove | AmbiguousMove:
        """What is wrong with text that spells no move in full."""
        if not legal:
            return UnreadableMove("No move is open to you now.")
        typed = words(text)
        matching = _completions(list(self._readings(typed, loosely=True)), legal)
        if len(matching) > 1:
            return _ambiguous(text, matching)
        if matching:
            return UnreadableMove(
                f"{quoted(text)} is not a whole move. Did you mean {matching[0]}?"
            )
        open_verbs = list(dict.fromkeys(move.verb for move in legal))
        for verb, _ in self._verb_names.starting(typed, loosely=True):
            if verb in open_verbs:
                example = next(move for move in legal if move.verb is verb)
                wanted = listed(self._wanted(part) for part in verb.parts) or "nothing more"
                such_as = f", as in {example}" if verb.parts else ""
                return UnreadableMove(
                    f"{quoted(text)} is not a move: {verb.name} takes {wanted}{such_as}."
                )
        hint = suggestion(text.strip(), map(str, legal))
        can = f" You can {listed((verb.usage for verb in open_verbs), 'or')}."
        return UnreadableMove(f"{quoted(text)} is not a move here.{hint or can}")

    def _wanted(self, part: Part) -> str:
        match part.kind:
            case Number():
                return "a whole number"
            case OneSeat():
                return f"a player's number, from 1 to {self._players}"
            case SomeCards():
                return "cards of this game"
        return f"the name of one {part.name}"

    def _names_of(self, kind: Kind) -> Names:
        if isinstance(kind, OneSeat):
            seats = SEATS[: self._players]
            return Names((name, seat) for seat in seats for name in (spelling(seat), str(seat)))
        if isinstance(kind, Flag):
            return Names([("on", True), ("off", False), ("yes", True), ("no", False)])
        if isinstance(kind, Choice) and not isinstance(kind.values[0], Card):
            return Names((spelling(value), value) for value in kind.values)
        return self._cards

    def _readings(self, typed: Words, loosely: bool) -> Iterator[tuple[Verb, tuple[Any, ...]]]:
        """Each way to read all the words as a verb and its first parts."""
        for verb, rest in self._verb_names.starting(typed, loosely):
            for values in self._values(verb.parts, rest, loosely):
                yield verb, values

    def _verbless(
        self, typed: Words, legal: Sequence[Move]
    ) -> Iterator[tuple[Verb, tuple[Any, ...]]]:
        """Readings such as `7H` for `give 7H`. A stray letter or two is not taken for a name."""
        for verb in dict.fromkeys(move.verb for move in legal) if typed else ():
            for values in self._values(verb.parts, typed, loosely=len("".join(typed)) > 2):
                yield verb, values

    def _values(self, parts: Sequence[Part], typed: Words, loosely: bool) -> Iterator[Any]:
        if not typed:
            yield ()
            if not (parts and isinstance(parts[0].kind, SomeCards)):
                return
        if parts:
            for value, rest in self._value(parts[0].kind, typed, loosely):
                for others in self._values(parts[1:], rest, loosely):
                    yield (value, *others)

    def _value(self, kind: Kind, typed: Words, loosely: bool) -> Iterator[tuple[Any, Words]]:
        if isinstance(kind, Number):
            if (number := whole_number(typed[0])) is not None:
                yield number, typed[1:]
        elif isinstance(kind, SomeCards):
            cards: list[Card] = []
            while found := list(self._cards.starting(typed, loosely=False)):
                card, typed = found[-1]  # the longest name
                cards.append(card)
            yield Cards(cards), typed
        else:
            yield from self._names[kind].starting(typed, loosely)


@functools.lru_cache(maxsize=256)
def grammar(rules: Rules, players: int) -> Grammar:
    return Grammar(rules, players)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise UnreadableMove(f"A move is text, not {quoted(text)}.")
    if len(text) > limits.MOVE_TEXT:
        raise UnreadableMove(f"A move has at most {limits.MOVE_TEXT} characters.")
    return text


def _completions(readings: list[tuple[Verb, tuple[Any, ...]]], legal: Sequence[Move]) -> list[Move]:
    return [
        move
        for move in legal
        if any(move.verb is verb and move.values[: len(part)] == part for verb, part in readings)
    ]


def _ambiguous(text: str, moves: Sequence[Move]) -> AmbiguousMove:
    names = [str(move) for move in moves]
    if len(names) > _MOST_LISTED:
        names[_MOST_LISTED - 1 :] = [f"{len(names) - _MOST_LISTED + 1} more"]
    return AmbiguousMove(f"{quoted(text.strip())} could be {listed(names, 'or')}.")
