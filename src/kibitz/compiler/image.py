"""Where a game's fields and constants lie in memory, and how Python values become cells."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.shapes import (
    CARDS,
    FLAG,
    HAND,
    INT,
    NOTHING,
    PILE,
    RANGE,
    UNKNOWN,
    Table,
    TupleOf,
    join,
)
from kibitz.engine import limits
from kibitz.engine.cards import Card, Cards
from kibitz.engine.errors import RulesError
from kibitz.engine.game import Game
from kibitz.engine.kinds import Choice, Holding, Kind, ListOf, OneCard
from kibitz.engine.piles import Holder
from kibitz.engine.rules import Rules


class Image:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.deck = list(rules.cards)
        self.card_ids = {card: self.deck.index(card) for card in self.deck}
        self.card = OneCard(tuple(self.card_ids))
        self.words = max(1, -(-len(self.deck) // 64))
        self.copies = len(self.card_ids) < len(self.deck)
        self.symbols: dict[object, int] = {}
        self.constants: list[int] = []
        self._interned: dict[tuple[int, ...], int] = {}

        verbs = rules.verbs
        self.row = 1 + max((sum(self.width(p.kind) for p in v.parts) for v in verbs), default=0)
        self.options = {name: c.HEADER_END + index for index, name in enumerate(rules.options)}
        self.sealed = c.HEADER_END + len(self.options)
        self.box = self.sealed + rules.seats[-1] * self.row
        self.fields: dict[str, int] = {}
        end = self.box + self.words
        for name, field in rules.fields.items():
            self.fields[name] = end
            end += self.size(field.kind)
        self.blank = end
        self.moves = self.blank + (self.blank - c.STATE)
        self.arena = self.moves + limits.CHOICES * self.row
        self.journal = self.arena + c.ARENA_CELLS
        self.spare = self.journal + c.JOURNAL_CELLS  # room for a search to keep two states
        self.first_constant = self.spare + 2 * (self.blank - c.STATE)

    @functools.cached_property
    def clause_cells(self) -> list[list[tuple[int, int, int]]]:
        """For each verb, each clause's number, and where its parts begin and end in a row."""
        found = []
        for verb in self.rules.verbs:
            widths = (sum(self.width(part.kind) for part in one.parts) for one in verb.clauses)
            edges = itertools.pairwise(itertools.accumulate(widths, initial=1))
            found.append([(one.number, *at) for one, at in zip(verb.clauses, edges, strict=True)])
        return found

    # Sizes

    def size(self, kind: Kind) -> int:
        """Cells that a field takes. Its piles and inner lists lie inside it."""
        if isinstance(kind, ListOf):
            return c.ITEMS + kind.size * self.size(kind.item)
        if isinstance(kind, Holding):
            return c.ITEMS + len(self.deck) if kind.ordered else self.words
        return 1

    def width(self, kind: Kind) -> int:
        """Cells that a value takes. A pile or a list is its address."""
        if isinstance(kind, TupleOf):
            return sum(map(self.width, kind.items))
        return self.words if kind == CARDS else 3 if kind == RANGE else 1

    def stride(self, kind: Kind) -> int:
        """Cells from one item of a list or a pile to the next."""
        if isinstance(kind, Table):
            return self.width(kind.item)
        return self.size(kind.item) if isinstance(kind, ListOf) else 1

    # Constants

    def kind_of(self, value: object) -> Kind | None:
        """The kind of a constant, if it can live in memory."""
        match value:
            case None:
                return NOTHING
            case bool():
                return FLAG
            case int():
                return INT if abs(value) < -c.NONE else None
            case Card():
                return self.card
            case Cards():
                return CARDS
            case range():
                return RANGE
            case Enum():
                return Choice(tuple(type(value)))
            case _ if isinstance(value, str) or _is_frozen_record(value):
                return Choice((value,))
            case list() | tuple():
                kinds = [self.kind_of(item) for item in value]
                if item := joined(kinds):
                    return Table(item, frozen=True)
                if all(kinds) and isinstance(value, tuple):
                    return TupleOf(tuple(kind for kind in kinds if kind))
        return None

    def cell(self, value: object) -> int:
        """The one cell of a number, a card, None, or any other single constant."""
        if value is None:
            return c.NONE
        if isinstance(value, int):
            return int(value)
        if not isinstance(value, Card):
            return self.symbols.setdefault(value, limits.CARDS + len(self.symbols))
        if value not in self.card_ids:
            raise RulesError(f"{value} is not one of this game's cards")
        return self.card_ids[value]

    def cells(self, value: Any, kind: Kind) -> list[int]:
        if kind == CARDS:
            return self._bits(value)
        if kind == RANGE:
            return [value.start, value.stop, value.step]
        if isinstance(kind, TupleOf):
            return [
                cell for pair in zip(value, kind.items, strict=True) for cell in self.cells(*pair)
            ]
        if isinstance(kind, Table):
            items = (cell for item in value for cell in self.cells(item, kind.item))
            return [self.intern([len(value), len(value), *items])]
        return [self.cell(value)]

    def value(self, cells: Sequence[int], kind: Kind) -> Any:
        """What these cells stand for, as a part of a move."""
        if kind == CARDS:
            bits = sum(cell % 2**64 << 64 * word for word, cell in enumerate(cells))
            return Cards(card for bit, card in enumerate(self.deck) if bits >> bit & 1)
        if isinstance(kind, OneCard):
            return self.deck[cells[0]]
        if isinstance(kind, Choice):
            return next(value for value in kind.values if self.cell(value) == cells[0])
        return bool(cells[0]) if kind == FLAG else kind.fit(cells[0], limits.PLAYERS)

    def intern(self, cells: Sequence[int]) -> int:
        """The address of these cells among the constants."""
        key = tuple(cells)
        if key not in self._interned:
            self._interned[key] = self.first_constant + len(self.constants)
            self.constants += cells
        return self._interned[key]

    def _bits(self, cards: Iterable[Card | None]) -> list[int]:
        bits, previous, bit = 0, None, 0
        for card in cards:
            if card is not None:
                bit = bit + 1 if card is previous else self.cell(card)
                if bit >= len(self.deck) or self.deck[bit] is not card:
                    raise RulesError(f"a set has more copies of {card} than the game does")
                bits, previous = bits | 1 << bit, card
        return [signed(bits >> 64 * word) for word in range(self.words)]

    # States

    def runs(self, address: int, kind: Kind, value: Any) -> Iterator[tuple[int, list[int]]]:
        """The cells that hold a field's value, by address. Unknown cards are left out."""
        if kind == HAND:
            yield address, self._bits(value._cards)
        elif kind == PILE:
            ids = self.card_ids
            yield address, [len(value), len(self.deck), *(ids.get(x, 0) for x in value._cards)]
        elif not isinstance(kind, ListOf):
            yield address, [self.cell(value)]
        elif isinstance(kind.item, Holding | ListOf):
            yield address, [len(value), kind.size]
            for index, item in enumerate(value):
                yield from self.runs(address + c.ITEMS + index * self.stride(kind), kind.item, item)
        else:
            yield address, [len(value), kind.size, *map(self.cell, value)]

    def holders(self, game: Game) -> Iterator[tuple[int, Holder]]:
        """Each pile and hand of a game, with its address."""

        def within(address: int, kind: Kind, value: Any) -> Iterator[tuple[int, Holder]]:
            if isinstance(kind, Holding):
                yield address, value
            elif isinstance(kind, ListOf) and isinstance(kind.item, Holding | ListOf):
                for index, item in enumerate(value or ()):
                    yield from within(
                        address + c.ITEMS + index * self.stride(kind), kind.item, item
                    )

        for name, field in self.rules.fields.items():
            yield from within(self.fields[name], field.kind, getattr(game, name))


def joined(kinds: Iterable[Kind | None]) -> Kind | None:
    result: Kind | None = UNKNOWN
    for kind in kinds:
        result = result and kind and join(result, kind)
    return result


def signed(bits: int) -> int:
    """The low 64 bits, as a cell holds them."""
    return (bits + 2**63) % 2**64 - 2**63


def _is_frozen_record(value: object) -> bool:
    """A NamedTuple or a frozen dataclass: a row of a table, read by its attributes."""
    if not (hasattr(value, "_fields") or dataclasses.is_dataclass(value)) or isinstance(
        value, type
    ):
        return False
    try:
        hash(value)
    except TypeError:
        return False
    return True
