"""Working out a game's features from its fields, its moves and a survey of random games."""

import itertools
import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.blocks import Blocks
from kibitz.bots.learn.features.coders import Coder, Coders, Traits
from kibitz.bots.learn.features.peeking import OUTCOMES
from kibitz.bots.learn.features.relations import relation_masks
from kibitz.bots.learn.features.survey import Survey
from kibitz.compiler import cells as c
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.machine import Cells, Machine
from kibitz.engine import limits
from kibitz.engine.knowledge.trail import viewers_of
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.types import CardType, IntType, ListType, ValueType, ZoneType

_MOST_CELLS = 600  # of one field that are read
_STOCK = 8  # A hidden zone that is nobody's, and is usually larger than this, is not an input.
_SMALL_HAND = 10  # Related pairs are counted in a seat's zone that is usually no larger.
_MOST_CONTEXTS = 12
_FEW_MOVES = 16  # With no score to gain, moves are tried only in a game that usually has fewer.
_HISTORY_SCALE = 0.4
_NUMBER = IntType()


class Place(NamedTuple):
    """One zone, value or list of values in a field."""

    field: Field
    path: tuple[tuple[int, bool], ...]  # each index that leads to it, and whether that is a seat
    address: int
    type: ValueType

    @property
    def seat(self) -> int | None:
        return next((index for index, is_seat in self.path if is_seat), None)

    def is_visible_to(self, viewer: int) -> bool:
        is_own = self.field.visibility is Visibility.PRIVATE and self.seat == viewer
        return is_own or self.field.visibility is Visibility.PUBLIC


class FeatureBuilder:
    def __init__(self, machine: Machine, survey: Survey, fixed_rows: int) -> None:
        self._machine, self._layout, self._survey = machine, machine.layout, survey
        self._spec, self._players = machine.layout.spec, survey.players
        self.blocks = Blocks(fixed_rows)
        self._coders = Coders(self._layout, self._players)
        self._made: dict[Hashable, Coder] = {}
        self._places = {
            name: list(_places(self._layout, self._players, field))[:_MOST_CELLS]
            for name, field in self._spec.fields.items()
        }
        self._zone_numbers = {address: info.number for address, info in machine.zones}
        self._relations, self._mutual = relation_masks(self._layout.deck, self._layout.words)
        self.tables = self._tables()

    def _tables(self) -> t.FeatureTables:
        layout, spec, seats = self._layout, self._spec, range(self._players)
        places = [place for each in self._places.values() for place in each]
        has_standings = len({*map(tuple, self._survey.standings)}) > 1
        slots, runs = list[list[int]](), []
        for viewer in seats:
            runs.append([len(slots)])
            slots += self._header_slots(viewer)
            slots += (slot for place in places for slot in self._visible_slots(place, viewer))
            runs[-1].append(len(slots))
            hidden = [place for place in places if not place.is_visible_to(viewer)]
            slots += (slot for place in hidden for slot in self._hidden_slots(place, viewer))
            slots += self._standing_slots(viewer) if has_standings else ()
            runs[-1].append(len(slots))
            guessed = (place for place in hidden if not place.field.has_cards)
            slots += (slot for p in guessed for slot in self._value_slots("belief", p, viewer))
            runs[-1].append(len(slots))
        zones = [(address, info.ordered, viewers_of(info)) for address, info in self._machine.zones]
        numbers = {card: number for number, card in enumerate(layout.card_ids)}
        card_numbers = np.zeros(limits.CARDS, np.int64)
        card_numbers[: len(layout.deck)] = [numbers[card] for card in layout.deck]
        first_clause_row = self.blocks.rows
        clauses, parts = self._clauses()
        clause_rows = self.blocks.rows - first_clause_row
        verbs, verb_clauses = self._verbs()
        tracked = self._tracked()
        contexts = [self._contexts(places, viewer) for viewer in seats]
        relation_count = self._relations.shape[1] // layout.words
        related = len(contexts[0]) * relation_count
        outcome_block, gain_coder = self._outcomes(has_standings)
        return t.FeatureTables(
            slots=_table(slots, 5),
            runs=_table(runs, 4),
            card_numbers=card_numbers,
            zones=_table(zones, 3),
            zone_blocks=_table([row for s in seats for row in self._zone_blocks(places, s)], 3),
            tracked=tracked,
            secrets=_table(list(layout.secret_cells(self._players)), 3),
            verbs=verbs,
            verb_clauses=verb_clauses,
            clauses=clauses,
            parts=parts,
            related_blocks=self._related_blocks(related),
            relations=self._relations,
            contexts=_table([row for each in contexts for row in each], 2),
            relation_count=relation_count,
            mutual_relations=self._mutual,
            outcome_block=outcome_block,
            gain_coder=gain_coder,
            coders=_table(self._coders.rows, 5),
            choices=np.array(self._coders.choices, np.int64),
            first_clause_row=first_clause_row,
            clause_rows=clause_rows,
            announced_block=self._announced_block(clause_rows),
            mover_block=self.blocks.add("mover", _plain(self._players), scale=_HISTORY_SCALE),
            most_inputs=sum(map(self._most_inputs, slots[: runs[0][-1]])) + limits.VERBS,
            most_move_rows=max(
                6 + len(verb.clauses) + max(t.SET_SIZES, 1 + related) * len(verb.parts)
                for verb in spec.move_types
            ),
            has_standings=has_standings,
            has_estimate=spec.defines("estimate"),
            has_guess=spec.defines("guess") and bool(spec.secret_values),
            is_open=self._players == 1 or not any(map(_may_be_secret, spec.fields.values())),
            words=layout.words,
            move_width=layout.move_width,
            cells=layout.initial_state - c.STATE,
            moves=layout.moves,
            sealed=layout.sealed,
            scratch=layout.scratch,
            event_log=layout.event_log,
            facts=layout.facts,
        )

    def _most_inputs(self, slot: Sequence[int]) -> int:
        if slot[t.KIND] in (t.HAND, t.PILE, t.REMEMBERED):
            return len(self._layout.card_ids) + self._layout.words
        most = {t.ITEMS: slot[t.DETAIL], t.SEATS: limits.PLAYERS, t.PAIRS: self._mutual}
        return most.get(slot[t.KIND], 1)

    # Positions

    def _header_slots(self, viewer: int) -> list[list[int]]:
        add, seats = self.blocks.add, _plain(self._players)
        lengths = self._survey.lengths
        clock = self._coder("clock", _NUMBER, [n * k // 4 for n in lengths for k in range(5)])
        return [
            [t.CONSTANT, 0, add("seat", seats) + viewer, 0, 0],
            [t.SEATS, c.ASKED, add("asked", seats, scale=0.5), 0, 0],
            [t.BITS, c.VERBS, add("verbs", _plain(len(self._spec.move_types)), scale=0.5), 0, 0],
            [t.CLOCK, 0, add("clock", clock.traits, scale=0.5), clock.number, 0],
        ]

    def _visible_slots(self, place: Place, viewer: int) -> Iterator[list[int]]:
        if isinstance(place.type, ZoneType):
            sizes = self._sizes(place.field)
            coder = self._coder((place.field.name, "size"), _NUMBER, sizes)
            block = self._block("size", place, viewer, coder.traits)
            kind = t.VALUE if place.type.ordered else t.HAND_SIZE
            yield [kind, place.address, block, coder.number, 0]
            if place.is_visible_to(viewer):
                yield from self._zone_slots("seen", place, viewer)
            else:
                block = self._card_block("remembered", place, viewer)
                yield [t.REMEMBERED, 0, block, 0, self._zone_numbers[place.address]]
        elif place.is_visible_to(viewer):
            yield from self._value_slots("seen", place, viewer)
            is_race = place.field.visibility is Visibility.PUBLIC and self._players > 1
            if is_race and place.path == ((viewer, True),) and isinstance(place.type, IntType):
                first = place.address - viewer
                rows = np.array([self._survey.cells(first + s) for s in range(self._players)])
                coder = self._coder((place.field.name, "lead"), _NUMBER, _leads(rows.T.tolist()))
                block = self._block("lead", place, viewer, coder.traits)
                yield [t.LEAD, first, block, coder.number, viewer]

    def _hidden_slots(self, place: Place, viewer: int) -> Iterator[list[int]]:
        if not isinstance(place.type, ZoneType):
            yield from self._value_slots("hidden", place, viewer)
        elif place.seat is not None or self._mean_size(place.field) <= _STOCK:
            kind = t.PILE if place.type.ordered else t.HAND
            yield [kind, place.address, self._card_block("hidden", place, viewer), 0, 0]
            yield from self._pair_slots("hidden", place, viewer)

    def _pair_slots(self, role: str, place: Place, viewer: int) -> Iterator[list[int]]:
        if (
            place.seat is not None
            and self._mutual
            and 2 <= self._mean_size(place.field) <= _SMALL_HAND
        ):
            traits = _counts(self._mutual, t.MOST_PAIRS)
            block = self._block(f"{role} pairs", place, viewer, traits, 0.7)
            yield [t.PAIRS, 0, block, 0, self._zone_numbers[place.address]]

    def _standing_slots(self, viewer: int) -> Iterator[list[int]]:
        standings = self._survey.standings
        level = self._coder("level", _NUMBER, [one for each in standings for one in each])
        lead = self._coder("lead", _NUMBER, _leads(standings))
        for seat in range(self._players):
            place = (seat - viewer) % self._players
            block = self.blocks.add(("level", place), level.traits, scale=0.5)
            yield [t.VALUE, c.SCORES + seat, block, level.number, 0]
            if self._players > 1:
                block = self.blocks.add(("lead", place), lead.traits)
                yield [t.LEAD, c.SCORES, block, lead.number, seat]

    def _zone_slots(self, role: str, place: Place, viewer: int) -> Iterator[list[int]]:
        assert isinstance(place.type, ZoneType)
        kind = t.PILE if place.type.ordered else t.HAND
        yield [kind, place.address, self._card_block(role, place, viewer), 0, 0]
        yield from self._pair_slots(role, place, viewer)
        for depth in (1, 2, 0) if place.type.ordered else ():  # 0 stands for the bottom card.
            if max(self._sizes(place.field)) > (depth or 2):
                block = self._block(f"card {depth}", place, viewer, self._coders.card_traits, 0.7)
                yield [t.PILE_CARD, place.address, block, 0, depth]

    def _value_slots(self, role: str, place: Place, viewer: int) -> Iterator[list[int]]:
        name, survey, typ = place.field.name, self._survey, place.type
        if not isinstance(typ, ListType):
            coder = self._value_coder(place)
            block = self._block(role, place, viewer, coder.traits)
            yield [t.VALUE, place.address, block, coder.number, 0]
            return
        lengths = [n for each in self._places[name] for n in survey.cells(each.address).tolist()]
        count = min(typ.size, 2 * max(lengths) + 4, max(_MOST_CELLS // len(self._places[name]), 1))
        coder = self._value_coder(place)
        key, family = self._keys(role, place, viewer)
        scale, is_input = 1 / math.sqrt(max(_mean(lengths) / 6, 1)), role != "belief"
        blocks = [
            self.blocks.add((key, item), coder.traits, family or key, scale, is_input=is_input)
            for item in range(count)
        ]
        yield [t.ITEMS, place.address, blocks[0], coder.number, count]
        if min(lengths) < typ.size:
            block = self._block(f"{role} last", place, viewer, coder.traits, 0.7)
            yield [t.LAST_ITEM, place.address, block, coder.number, 0]
            coder = self._coder((name, "length"), _NUMBER, lengths)
            block = self._block(f"{role} length", place, viewer, coder.traits, 0.7)
            yield [t.VALUE, place.address, block, coder.number, 0]

    def _value_coder(self, place: Place) -> Coder:
        name, typ, cells = place.field.name, place.type, list[int]()
        for each in () if name in self._made else self._places[name]:
            values = self._survey.cells(each.address)
            if isinstance(typ, ListType):
                for item in range(min(values.max(), _MOST_CELLS)):
                    items = self._survey.cells(each.address + c.ITEMS + item)
                    cells += items[values > item][::7].tolist()
            else:
                cells += values.tolist()
        return self._coder(name, typ.item if isinstance(typ, ListType) else typ, cells)

    def _coder(self, key: Hashable, typ: ValueType, cells: Sequence[int]) -> Coder:
        if key not in self._made:
            self._made[key] = self._coders.of(typ, cells)
        return self._made[key]

    def _sizes(self, field: Field) -> list[int]:
        return self._survey.zone_sizes(tuple(p.address for p in self._places[field.name]))

    def _mean_size(self, field: Field) -> float:
        return _mean([size for size in self._sizes(field) if size])

    def _keys(self, role: str, place: Place, viewer: int) -> tuple[Hashable, Hashable]:
        """The key of a place's block as the viewer counts seats, and the key of its family."""
        path = [(i - viewer) % self._players if is_seat else i for i, is_seat in place.path]
        is_alone = place.seat == viewer or (place.seat is not None and self._players == 2)
        is_alone = not path or (is_alone and len(path) == 1)
        family = None if is_alone else (role, place.field.name, "family", place.seat == viewer)
        return (role, place.field.name, *path), family

    def _block(self, role: str, place: Place, viewer: int, traits: Traits, scale: float = 1) -> int:
        key, family = self._keys(role, place, viewer)
        return self.blocks.add(key, traits, family, scale, is_input="belief" not in role)

    def _card_block(self, role: str, place: Place, viewer: int) -> int:
        size = self._mean_size(place.field)
        alike = max(size / len(self._layout.card_ids), 1)  # how many copies of a card are usual
        scale = 1 / math.sqrt(max(size / 4, 1) * alike)
        return self._block(role, place, viewer, self._coders.card_traits, scale)

    # History and beliefs

    def _zone_blocks(self, places: Sequence[Place], viewer: int) -> list[list[int]]:
        rows, traits = [[-1, -1, -1] for _ in self._machine.zones], self._coders.card_traits
        for place in places:
            if isinstance(place.type, ZoneType) and place.field.visibility is not Visibility.PUBLIC:
                row = rows[self._zone_numbers[place.address]]
                if not place.is_visible_to(viewer):
                    row[t.BELIEF] = self._block("belief", place, viewer, traits)
                if place.seat is not None:
                    row[t.LEFT] = self._block("left", place, viewer, traits, _HISTORY_SCALE)
                    row[t.ENTERED] = self._block("entered", place, viewer, traits, _HISTORY_SCALE)
        return rows

    def _tracked(self) -> Cells:
        """A change has a block for each seat that it could be put down to, and one for nobody."""
        rows = []
        for name in self._spec.tracked_fields:
            for place in self._places[name]:
                coder = self._value_coder(place)
                blocks = [
                    self.blocks.add(
                        ("change", name, seat), coder.traits, ("change", name), _HISTORY_SCALE
                    )
                    for seat in range(self._players + 1)
                ]
                owner = -1 if place.seat is None else place.seat
                rows.append([place.address, coder.number, blocks[0], owner])
        return _table(rows, 4)

    def _announced_block(self, clause_rows: int) -> int:
        rows = clause_rows * any(clause.announced for clause in self._spec.clauses)
        first = self.blocks.rows
        for seat in range(self._players):
            self.blocks.add(("announced", seat), _plain(rows), "announced", _HISTORY_SCALE)
        return first

    # Moves

    def _clauses(self) -> tuple[Cells, Cells]:
        cells = defaultdict[int, list[list[int]]](list)  # the survey's parts, by clause
        for verb, rows in sorted(self._survey.moves.items()):
            for number, first, end in self._layout.clause_cells[verb]:
                cells[number] += [row[first:end] for row in rows]
        clauses, parts = [], list[list[int]]()
        for clause in self._spec.clauses:
            first_part, offset = len(parts), 0
            for part in clause.parts:
                seen = [row[offset] for row in cells[clause.number]]
                coder = self._coders.of(part.type, seen or [0, 9], skips_usual=False)
                key = "part", clause.number, part.name
                parts.append(
                    [offset, coder.number, self.blocks.add(key, coder.traits, is_input=False)]
                )
                offset += self._layout.width(part.type)
            row = self.blocks.add(("clause", clause.number), _plain(1), is_input=False)
            clauses.append([first_part, len(parts), row, offset, clause.announced])
        return _table(clauses, 5), _table(parts, 3)

    def _contexts(self, places: Sequence[Place], viewer: int) -> list[tuple[int, int]]:
        """The seat's own zones come first, then those that are nobody's, and then its rivals'."""
        parts = (part for clause in self._spec.clauses for part in clause.parts)
        if not (self._relations.size and any(isinstance(part.type, CardType) for part in parts)):
            return []
        found = []
        for place in places:
            if isinstance(place.type, ZoneType):
                zone, is_visible = self._zone_numbers[place.address], place.is_visible_to(viewer)
                turn = 0.5 if place.seat is None else (place.seat - viewer) % self._players
                if is_visible or place.seat is not None:
                    found.append((turn, t.HAND if is_visible else t.REMEMBERED, zone))
                if is_visible and place.type.ordered and max(self._sizes(place.field)) > 1:
                    found.append((turn, t.PILE_CARD, zone))
        if not self._layout.has_copies:  # The bits of copies would tell how they are shared out.
            found.append((0.5, t.UNSEEN, 0))
        found.sort(key=lambda context: context[0])
        return [(kind, zone) for _, kind, zone in found[:_MOST_CONTEXTS]]

    def _related_blocks(self, count: int) -> Cells:
        traits = _counts(count, t.MOST_RELATED)
        blocks = [
            self.blocks.add(
                ("related", clause.number, part.name), traits, scale=0.5, is_input=False
            )
            if isinstance(part.type, CardType)
            else -1
            for clause in self._spec.clauses
            for part in clause.parts
        ]
        return np.array(blocks, np.int64)

    def _outcomes(self, has_standings: bool) -> tuple[int, int]:
        """The block for what a move leads to, and the coder of a gain."""
        is_public = all(f.visibility is Visibility.PUBLIC for f in self._spec.fields.values())
        if not (is_public and (has_standings or _mean(self._survey.choices) < _FEW_MOVES)):
            return -1, 0
        totals = [sum(each) for each in self._survey.standings]
        gains = sorted(abs(after - before) for before, after in itertools.pairwise(totals))
        usual = max(gains[len(gains) // 2] // 2 if gains else 0, 1)
        coder = self._coders.of(_NUMBER, [-usual, 0, 0, usual])
        block = self.blocks.add("outcomes", _plain(OUTCOMES), scale=2, is_input=False)
        for whose in ("own gain", "others' gain"):
            self.blocks.add(whose, coder.traits, is_input=False)
        return block, coder.number

    def _verbs(self) -> tuple[Cells, Cells]:
        verbs, verb_clauses = [], list[tuple[int, int]]()
        for verb, spans in zip(self._spec.move_types, self._layout.clause_cells, strict=True):
            first, row, combinations = len(verb_clauses), -1, -1
            verb_clauses += [(clause, offset) for clause, offset, _ in spans]
            if len(spans) > 1:
                row = self.blocks.add(("verb", verb.number), _plain(1), is_input=False)
            if len(verb.parts) > 1:
                rows = _plain(t.COMBINATION_ROWS)
                combinations = self.blocks.add("combinations", rows, is_input=False)
            verbs.append([first, len(verb_clauses), row, combinations])
        return _table(verbs, 4), _table(verb_clauses, 2)


def _places(layout: MemoryLayout, players: int, field: Field) -> Iterator[Place]:
    def within(path: tuple[tuple[int, bool], ...], address: int, typ: ValueType) -> Iterator[Place]:
        if isinstance(typ, ListType) and typ.fixed:
            for index in range(players if typ.per_seat else typ.size):
                item = address + c.ITEMS + index * layout.stride(typ)
                yield from within((*path, (index, typ.per_seat)), item, typ.item)
        else:
            yield Place(field, path, address, typ)

    return within((), layout.fields[field.name], field.type)


def _may_be_secret(field: Field) -> bool:
    """A pile that is hidden from all, such as a deck, is only chance."""
    return field.visibility is not Visibility.PUBLIC and (field.per_seat or not field.has_cards)


def _leads(standings: Sequence[Sequence[int]]) -> list[int]:
    """Each seat's lead over the best of the others, in each position."""
    return [
        own - max([*each[:seat], *each[seat + 1 :]], default=0)
        for each in standings[::4]
        for seat, own in enumerate(each)
    ]


def _counts(runs: int, most: int) -> Traits:
    """Several runs of rows, each for the counts from 1 to `most`."""
    return [
        [((run, "any"), 0.7), ((run, "count"), count / math.sqrt(most))]
        for run in range(runs)
        for count in range(1, most + 1)
    ]


def _plain(rows: int) -> Traits:
    return [[] for _ in range(rows)]


def _mean(numbers: Sequence[int]) -> float:
    return sum(numbers) / max(len(numbers), 1)


def _table(rows: Sequence[Sequence[int]], columns: int) -> Cells:
    return np.array(rows, np.int64).reshape(len(rows), columns)
