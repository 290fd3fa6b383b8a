"""All that a playtest counts in one game, and the tables that describe it to the recorder.

An *item* is a card or a named choice, in one *group*. A group is one part of one kind of move, the
cards that one line of the rules offers, the draws from one pile, or a field that may hold each
seat's role.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from kibitz.compiler import cells as c
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.machine import Cells, Machine
from kibitz.engine import limits
from kibitz.engine.analysis.coroutines.splitting import Coroutine
from kibitz.engine.components.cards import Card
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.zones import ZoneSet, info_of
from kibitz.engine.effects.asking_lines import AskingLine, asking_line_at, asking_lines
from kibitz.engine.model.fields import Field
from kibitz.engine.model.game import blank_game
from kibitz.engine.model.types import (
    BoolType,
    CardsType,
    CardType,
    CellType,
    ChoiceType,
    IntType,
    ListType,
    OptionalType,
    ZoneType,
)
from kibitz.lab.measure.strategies import takes_amount
from kibitz.lab.run.answers import passing_verb
from kibitz.lab.run.variant import Variant

GroupKind = Literal["one", "set", "dealt", "turned up", "role"]  # The first two are parts of moves.

FIRST, END = range(2)  # the columns of `verbs`, and the first two of `clauses` and `groups`
CLAUSE, OFFSET = range(2)  # the columns of `verb_clauses`
SAME_STEP, IS_AMOUNT, WIDTH = range(2, 5)  # the other columns of `clauses`
PART_OFFSET, PART_TYPE, PART_GROUP = range(3)
NUMBER, CARD, CARD_SET, CHOICE, OTHER, PILE = range(6)  # the types of parts and of roles
HAS_CARDS = 2  # the last column of `groups`
# The columns of `zones`; each is -1 if there is none. The piles on one board have one SPREAD.
OWNER, DEALT_GROUP, SPREAD = range(3)
ROLE_ADDRESS, ROLE_STRIDE, ROLE_TYPE, ROLE_GROUP = range(4)
SITE_NUMBER, SITE_LINE, IS_IN_MOVE = range(3)  # the columns of `sites`; the line is -1 if none asks
_MOST_LINES = 32  # Cards that further lines offer are not counted, since each group takes time.


class Group(NamedTuple):
    number: int
    kind: GroupKind
    name: str  # of the move or the field
    first: int  # its first item
    values: tuple[Any, ...]
    is_per_seat: bool = False  # whether each seat has its own such pile
    line: AskingLine | None = None  # the one that offers them, if they answer a choice

    @property
    def items(self) -> range:
        return range(self.first, self.first + len(self.values))

    @property
    def has_cards(self) -> bool:
        return isinstance(self.values[0], Card)


class Tables(NamedTuple):
    verbs: Cells
    verb_clauses: Cells
    clauses: Cells
    parts: Cells
    groups: Cells
    item_cells: Cells  # the cell that stands for each item
    item_groups: Cells
    card_numbers: Cells  # by bit; copies of a card have one number
    card_ranks: Cells  # by bit
    zones: Cells  # A pile that nobody sees has a group for deals, and the next for cards turned up.
    zone_numbers: Cells  # by address
    roles: Cells
    sites: Cells
    answer_parts: Cells  # the parts of built-in moves that name cards
    line_groups: Cells  # for no line and then for each, the group of each of those parts, or -1
    passing: int  # the verb that declines to react, or -1
    words: int
    move_width: int
    moves: int  # the address of the listed moves
    event_log: int


class Catalogue:
    def __init__(self, variant: Variant) -> None:
        spec, options = variant.spec, variant.checked_options
        machine = None if variant.compile_error else Machine(spec, variant.players, options)
        self.layout = layout = machine.layout if machine else MemoryLayout(spec)
        self.cards: tuple[Card, ...] = layout.card_type.values
        self.groups: list[Group] = []
        self.zone_addresses: dict[int, int] = {}  # by the engine's number for the zone
        self.role_fields: list[Field] = []
        # By clause, where each of its parts that is a cell lies among its parts.
        self.cell_offsets: list[list[int]] = []
        clauses, parts = self._clause_tables()
        answer_parts, line_groups = self._answer_tables(clauses, parts)
        zones, roles = self._zone_table(variant), self._role_table()
        spans = [span for verb in layout.clause_cells for span in verb]
        ends = np.cumsum([len(verb) for verb in layout.clause_cells]).tolist()
        zone_numbers = np.zeros(layout.initial_state, np.int64)
        zone_numbers[list(self.zone_addresses.values())] = list(self.zone_addresses)
        self.tables = Tables(
            verbs=_table(list(zip([0, *ends], ends, strict=False)), 2),
            verb_clauses=_table([span[:2] for span in spans], 2),
            clauses=clauses,
            parts=parts,
            groups=_table([(g.first, g.items.stop, g.has_cards) for g in self.groups], 3),
            item_cells=_column([layout.cell(value) for g in self.groups for value in g.values]),
            item_groups=_column([group.number for group in self.groups for _ in group.values]),
            card_numbers=_column([self.cards.index(card) for card in layout.deck]),
            card_ranks=_column([_rank(card) for card in layout.deck]),
            zones=zones,
            zone_numbers=zone_numbers,
            roles=roles,
            sites=self._site_table(machine),
            answer_parts=answer_parts,
            line_groups=line_groups,
            passing=passing_verb(spec),
            words=layout.words,
            move_width=layout.move_width,
            moves=layout.moves,
            event_log=layout.event_log,
        )

    @property
    def item_count(self) -> int:
        return len(self.tables.item_cells)

    def group_of(self, item: int) -> Group:
        return self.groups[int(self.tables.item_groups[item])]

    def value_of(self, item: int) -> Any:
        group = self.group_of(item)
        return group.values[item - group.first]

    def is_move(self, coroutine: Coroutine) -> bool:
        own = (one for one in self.layout.spec.clauses if not one.is_built_in)
        return any(one.method.__name__ == coroutine.marked.name for one in own)

    def _add_group(
        self,
        kind: GroupKind,
        name: str,
        values: Sequence[Any],
        *,
        per_seat: bool = False,
        line: AskingLine | None = None,
    ) -> int:
        first = self.groups[-1].items.stop if self.groups else 0
        self.groups.append(
            Group(len(self.groups), kind, name, first, tuple(values), per_seat, line)
        )
        return len(self.groups) - 1

    def _clause_tables(self) -> tuple[Cells, Cells]:
        spec, clauses, parts = self.layout.spec, [], list[tuple[int, int, int]]()
        for clause in spec.clauses:
            first, offset = len(parts), 0
            self.cell_offsets.append([])
            for part in clause.parts:
                typ, group = part.type, -1
                for index, (_, scalar) in enumerate(part.scalars):
                    self.cell_offsets[-1] += [offset + index] * isinstance(scalar, CellType)
                # `note_question` gives an answer the group of its line. Cells have their own lots.
                if clause.is_built_in or isinstance(typ, CellType):
                    group = -1
                elif isinstance(typ, ChoiceType):
                    group = self._add_group("one", clause.name, typ.values)
                elif isinstance(typ, CardsType):
                    group = self._add_group("set", clause.name, self.cards)
                parts.append((offset, _PART_TYPES.get(type(typ), OTHER), group))
                offset += self.layout.width(typ)
            mates = sum(1 << other.number for other in spec.clauses if other.step == clause.step)
            clauses.append((first, len(parts), mates, takes_amount(clause), offset))
        return _table(clauses, 5), _table(parts, 3)

    def _answer_tables(self, clauses: Cells, parts: Cells) -> tuple[Cells, Cells]:
        """To choose a card to trash is not to choose it to gain, so each line has its own group."""
        spec, first = self.layout.spec, len(self.groups)
        kinds: dict[int, tuple[str, GroupKind]] = {
            CARD: ("choose", "one"),
            CARD_SET: ("choose_cards", "set"),
        }
        built_in = (
            clauses[one.number, FIRST] for one in spec.clauses if one.is_built_in and one.parts
        )
        found = [part for part in built_in if parts[part, PART_TYPE] in kinds]
        groups = np.full((1 + len(asking_lines(spec)), len(found)), -1, np.int64)
        for row, line in enumerate(asking_lines(spec), 1):
            for column, part in enumerate(found):
                method, kind = kinds[parts[part, PART_TYPE]]
                if line.method == method and len(self.groups) < first + _MOST_LINES:
                    groups[row, column] = self._add_group(kind, "choose", self.cards, line=line)
        return _column(found), groups

    def _site_table(self, machine: Machine | None) -> Cells:
        rows = []
        for site, frame in machine.frames.items() if machine else ():
            line = asking_line_at(self.layout.spec, *site)
            rows.append((frame.number, -1 if line is None else line, self.is_move(site.coroutine)))
        return _table(rows, 3)

    def _zone_table(self, variant: Variant) -> Cells:
        layout, zone_set = self.layout, ZoneSet(variant.spec.cards, FastRandom(0))
        game = blank_game(variant.spec, variant.players, variant.checked_options, zone_set)
        self.zone_addresses = {
            info_of(zone_set.box).number: layout.box,
            info_of(zone_set.in_transit).number: layout.in_transit,
        }
        table, dealt_groups = np.full((len(zone_set), 3), -1, np.int64), dict[str, int]()
        for address, zone in layout.zones(game):
            info = info_of(zone)
            name = next(name for name, at in reversed(layout.fields.items()) if at <= address)
            field, self.zone_addresses[info.number] = variant.spec.fields[name], address
            if field.per_seat:
                offset = address - layout.fields[name] - c.ITEMS
                table[info.number, OWNER] = offset // layout.stride(field.type)
            if info.ordered and not info.viewers:
                if name not in dealt_groups:
                    dealt_groups[name] = self._add_group(
                        "dealt", field.label, self.cards, per_seat=field.per_seat
                    )
                    self._add_group("turned up", field.label, self.cards)
                table[info.number, DEALT_GROUP] = dealt_groups[name]
                if field.on_types:
                    table[info.number, SPREAD] = dealt_groups[name]
        return table

    def _role_table(self) -> Cells:
        """Any field with one name or one card for each seat may turn out to be a role."""
        layout, roles = self.layout, []
        for field in layout.spec.fields.values():
            if not (isinstance(field.type, ListType) and field.per_seat):
                continue
            typ = field.type.item
            typ = typ.inner if isinstance(typ, OptionalType) else typ
            if isinstance(typ, ZoneType):
                kind, values = PILE if typ.ordered else CARD_SET, self.cards
            elif isinstance(typ, ChoiceType | BoolType) and not isinstance(typ, CellType):
                values = typ.values if isinstance(typ, ChoiceType) else (False, True)
                kind = CARD if isinstance(typ, CardType) else CHOICE
            else:
                continue
            group = self._add_group("role", field.label, values)
            first = layout.fields[field.name] + c.ITEMS
            roles.append((first, layout.stride(field.type), kind, group))
            self.role_fields.append(field)
        return _table(roles, 4)


_PART_TYPES = {IntType: NUMBER, CardType: CARD, CardsType: CARD_SET, ChoiceType: CHOICE}
catalogue_of = functools.lru_cache(maxsize=16)(Catalogue)


def _rank(card: Card) -> int:
    rank = getattr(card, "rank", 0)
    return rank if type(rank) is int and abs(rank) <= limits.NUMBER else 0


def _table(rows: Sequence[Sequence[int]], columns: int) -> Cells:
    return np.array(rows, np.int64).reshape(len(rows), columns)


def _column(values: Sequence[int]) -> Cells:
    return np.array(values, np.int64)
