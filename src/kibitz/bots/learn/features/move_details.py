"""Working out what more can be read about a move: what its option is, and what lies at its keys."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.blocks import plain_rows
from kibitz.bots.learn.features.places import Place, Places
from kibitz.bots.learn.features.shapes import Shape
from kibitz.compiler import cells as c
from kibitz.compiler.frontend.findings import Site
from kibitz.compiler.runtime.call_stack import FIRST_SAVED
from kibitz.engine import limits
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.items import ItemType
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.types import (
    CardsType,
    CardType,
    ChoiceType,
    CollectionType,
    IntType,
    MappingType,
    SeatType,
    TupleType,
    ValueType,
    without_none,
)

_MOST_LOOKUPS = 6  # for one part
_SAMPLED = 16  # of the moves that name a dataclass in one position
_AFTER_OPTIONS = 2  # A frame ends with its options, and how few and how many may be chosen.


class Answer(NamedTuple):
    """A built-in move at one `await`. It is learnt as if it were a verb of its own."""

    site: int  # its index among the game's sites
    verb: MoveType
    options: int = 0  # where the frame keeps a list of options, if it does
    option: ValueType = IntType()


def answers_of(places: Places) -> Iterator[Answer]:
    for index, (site, (_, types)) in enumerate(places.machine.frames.items()):
        if not (verbs := _verbs_at(places, site)):
            continue
        before, kept = types[: -1 - _AFTER_OPTIONS], types[-1 - _AFTER_OPTIONS :][:1]
        options = without_none(kept[0]) if kept else None
        for verb in verbs:
            takes_item = any(isinstance(part.type, ItemType) for part in verb.parts)
            if takes_item and isinstance(options, CollectionType):
                offset = FIRST_SAVED + sum(map(places.layout.width, before))
                yield Answer(index, verb, offset, without_none(options.item))
            elif not (takes_item and isinstance(options, CardsType)):
                yield Answer(index, verb)


def _verbs_at(places: Places, site: Site) -> list[MoveType]:
    question, moves = places.machine.questions.get(site), places.spec.choice_moves
    if question is None or question.kind in (Kind.MOVE, Kind.SEALED):
        return []
    return list(dict.fromkeys((*moves[question.kind, False], *moves[question.kind, True])))


class Details:
    """The rows of `details`. A dict's values have one shape, whichever move looks them up."""

    def __init__(self, places: Places) -> None:
        self._places, self.rows = places, list[list[int]]()
        self._records: dict[object, Shape] = {}
        self._held: dict[str, tuple[int, Shape | None]] = {}

    def add(self, verb: MoveType, answer: Answer | None = None) -> None:
        layout = self._places.layout
        for clause, (_, at, _) in zip(verb.clauses, layout.clause_cells[verb.number], strict=True):
            for part in clause.parts:
                family = "detail", clause.number, part.name
                if answer and answer.options:
                    self._add_option(answer, at, family)
                    self._add_lookups(answer.option, at, answer.options, (*family, answer.site))
                elif part.record:
                    self._add_record(part.record, verb, at, family)
                elif not isinstance(part.type, ItemType):
                    self._add_lookups(part.type, at, 0, (*family, answer and answer.site))
                at += layout.width(part.type)

    def _add_option(self, answer: Answer, at: int, family: tuple[object, ...]) -> None:
        places, m = self._places, self._places.machine.memory
        number = list(places.machine.frames.values())[answer.site].number
        width = places.layout.width(answer.option)
        samples = (
            (items + c.ITEMS + index * width, int(m[c.WAITING]).bit_length() - 1)
            for _ in places.survey.visit(number)
            for items in [int(m[m[c.STACK] + answer.options])]
            for index in range(m[items])
        )
        shape = places.shapes.shape(answer.option, samples, t.DETAIL_ROWS, is_item=True)
        block = places.blocks.add((*family, answer.site), shape.traits, is_input=False)
        self.rows.append([at, answer.options, width, 0, 0, 0, shape.root, block])

    def _add_record(self, typ: ValueType, verb: MoveType, at: int, key: tuple[object, ...]) -> None:
        places = self._places
        if key not in self._records:
            samples = self._records_named(verb, at)
            self._records[key] = places.shapes.shape(typ, samples, t.DETAIL_ROWS, is_item=True)
        block = places.blocks.add(key, self._records[key].traits, is_input=False)
        self.rows.append([at, t.ASK_THE_RULES, 1, 0, 0, 0, self._records[key].root, block])

    def _records_named(self, verb: MoveType, at: int) -> Iterator[tuple[int, int]]:
        machine, layout, m = self._places.machine, self._places.layout, self._places.machine.memory
        for _ in self._places.survey.visit():
            seat = int(m[c.WAITING]).bit_length() - 1
            for move in np.flatnonzero(machine.legal(seat)[:, 0] == verb.number)[
                :_SAMPLED
            ].tolist():
                row = layout.moves + move * layout.move_width
                m[c.RESULT] = machine.run(c.FIND_RECORD, seat + limits.PLAYERS * at, row)
                if m[c.RESULT]:
                    yield c.RESULT, seat

    def _add_lookups(self, typ: ValueType, at: int, options: int, key: tuple[object, ...]) -> None:
        places = self._places
        tables = [place for place in places.every if _is_keyed_by(place, typ)]
        for place in tables[:_MOST_LOOKUPS]:
            root, shape = self._shape_of(place)
            traits = [*plain_rows(2), *(shape.traits if shape else ())]
            block = places.blocks.add((*key, place.field.name), traits, is_input=False)
            stride = places.layout.stride(place.field.type) * place.field.per_seat
            held = shape.root if shape else -1
            self.rows.append([at, options, 1, place.address, stride, root, held, block])

    def _shape_of(self, place: Place) -> tuple[int, Shape | None]:
        places, typ, name = self._places, without_none(place.type), place.field.name
        if name not in self._held:
            shape = None
            if isinstance(typ, MappingType):
                samples = self._values(place, places.layout.width(typ.value))
                shape = places.shapes.shape(typ.value, samples, t.DETAIL_ROWS, is_item=True)
            self._held[name] = places.shapes.tree(typ), shape
        return self._held[name]

    def _values(self, place: Place, width: int) -> Iterator[tuple[int, int]]:
        m = self._places.machine.memory
        for address, viewer in self._places.samples(place.field):
            values = int(m[m[address] + c.ITEMS + 1]) if m[address] != c.NONE else 0
            for index in range(m[values] if values else 0):
                yield values + c.ITEMS + index * width, viewer


def _is_keyed_by(place: Place, typ: ValueType) -> bool:
    """Whether it is a dict or a set that the mover sees. Seat 0's stands for the mover's own."""
    table = without_none(place.type)
    if place.seat or place.field.visibility in (Visibility.HIDDEN, Visibility.OTHERS):
        return False
    if isinstance(table, MappingType):
        return _are_alike(table.key, typ)
    return isinstance(table, CollectionType) and table.is_set and _are_alike(table.item, typ)


def _are_alike(key: ValueType, part: ValueType) -> bool:
    if isinstance(key, TupleType) and isinstance(part, TupleType):
        pairs = zip(key.items, part.items, strict=False)
        are_single = not any(isinstance(one, TupleType) for one in key.items)
        return (
            len(key.items) == len(part.items) and are_single and all(_are_alike(*p) for p in pairs)
        )
    if isinstance(key, CardType) or isinstance(part, CardType):
        return isinstance(key, CardType) and isinstance(part, CardType)
    if isinstance(key, ChoiceType) and isinstance(part, ChoiceType):
        return not set(key.values).isdisjoint(part.values)
    return any(isinstance(key, kind) and isinstance(part, kind) for kind in (IntType, SeatType))
