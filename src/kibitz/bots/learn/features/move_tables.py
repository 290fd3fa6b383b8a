"""Working out the tables that describe a game's moves."""

import itertools
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.blocks import as_table, count_rows, plain_rows
from kibitz.bots.learn.features.coders import Traits
from kibitz.bots.learn.features.move_details import Answer, Details
from kibitz.bots.learn.features.peeking import OUTCOMES
from kibitz.bots.learn.features.places import NUMBER, Places, mean
from kibitz.compiler.machine import Cells
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.types import CardType, CellType, ValueType, ZoneType, without_none

_MOST_CONTEXTS, _FEW_CELLS = 12, 64
_FEW_MOVES = 16  # With no score to gain, moves are tried only in a game that usually has fewer.


def _scalars(verb: MoveType) -> list[tuple[str, ValueType]]:
    """Each item of a tuple counts as a part of its own."""
    return [one for part in verb.parts for one in part.scalars]


def _clauses(places: Places, answers: Sequence[Answer]) -> list[tuple[MoveType, int | None]]:
    """The game's clauses, and then a copy of a built-in one for each site that it answers."""
    own: list[tuple[MoveType, int | None]] = [(clause, None) for clause in places.spec.clauses]
    return own + [(answer.verb.clauses[0], answer.site) for answer in answers]


def _block(
    places: Places, key: tuple[object, ...], site: int | None, traits: Traits, scale: float = 1
) -> int:
    """The copies of a clause learn from each other."""
    own, family = (key, None) if site is None else ((*key, site), (*key, "any site"))
    return places.blocks.add(own, traits, family, scale, is_input=False)


def clause_tables(places: Places, answers: Sequence[Answer]) -> tuple[Cells, Cells]:
    cells = defaultdict[int, list[list[int]]](list)  # the survey's parts, by clause
    for verb, rows in sorted(places.survey.moves.items()):
        for number, first, end in places.layout.clause_cells[verb]:
            cells[number] += [row[first:end] for row in rows]
    clauses, parts = [], list[list[int]]()
    for clause, site in _clauses(places, answers):
        first_part, offset = len(parts), 0
        for name, typ in _scalars(clause):
            seen = [row[offset] for row in cells[clause.number]]
            coder = places.coders.of(typ, seen or [0, 9], skips_usual=False)
            scale = _cell_scale(places) if isinstance(without_none(typ), CellType) else 1
            block = _block(places, ("part", clause.number, name), site, coder.traits, scale)
            parts.append([offset, coder.number, block])
            offset += places.layout.width(typ)
        row = _block(places, ("clause", clause.number), site, plain_rows(1))
        known_to = t.ALL if clause.announced else t.MOVER if clause.is_built_in else t.NOBODY
        clauses.append([first_part, len(parts), row, offset, known_to])
    return as_table(clauses, 5), as_table(parts, 3)


def _cell_scale(places: Places) -> float:
    """On a large board, a policy that soon learns where to play never learns what to look for."""
    share = min(_FEW_CELLS / len(places.cells), 1)
    return share * share


def verb_tables(places: Places, answers: Sequence[Answer]) -> tuple[Cells, Cells, Cells]:
    """The verbs, their clauses and their details."""
    verbs, verb_clauses, details = [], list[tuple[int, int]](), Details(places)
    for verb, spans in zip(places.spec.move_types, places.layout.clause_cells, strict=True):
        first, row, combinations = len(verb_clauses), -1, -1
        verb_clauses += [(clause, offset) for clause, offset, _ in spans]
        if len(spans) > 1:
            row = places.blocks.add(("verb", verb.number), plain_rows(1), is_input=False)
        if len(_scalars(verb)) > 1:
            rows = plain_rows(t.COMBINATION_ROWS)
            combinations = places.blocks.add("combinations", rows, is_input=False)
        first_detail = len(details.rows)
        if not verb.is_built_in:
            details.add(verb)
        verbs.append([first, len(verb_clauses), row, combinations, first_detail, len(details.rows)])
    for clause, answer in enumerate(answers, len(places.spec.clauses)):
        first, first_detail = len(verb_clauses), len(details.rows)
        verb_clauses.append((clause, 1))
        details.add(answer.verb, answer)
        verbs.append([first, first + 1, -1, -1, first_detail, len(details.rows)])
    return as_table(verbs, 6), as_table(verb_clauses, 2), as_table(details.rows, 8)


def answer_table(places: Places, answers: Sequence[Answer]) -> Cells:
    verbs = len(places.spec.move_types)
    table = np.tile(np.arange(verbs, dtype=np.int64), (1 + len(places.machine.frames), 1))
    for row, answer in enumerate(answers, verbs):
        table[1 + answer.site, answer.verb.number] = row
    return table


def context_tables(places: Places) -> list[list[tuple[int, int]]]:
    """Seats on teams of different sizes see different amounts, so short lists are padded."""
    found = [_context_table(places, viewer) for viewer in range(places.players)]
    longest = max(map(len, found))
    return [each + [(t.CONSTANT, 0)] * (longest - len(each)) for each in found]


def _context_table(places: Places, viewer: int) -> list[tuple[int, int]]:
    """The seat's own zones come first, then those that are nobody's, and then its rivals'."""
    types = (typ for clause in places.spec.clauses for _, typ in _scalars(clause))
    if not (places.relations.size and any(isinstance(typ, CardType) for typ in types)):
        return []
    found = []
    for place in places.every:
        if isinstance(place.type, ZoneType):
            zone, is_visible = places.zone_numbers[place.address], place.is_visible_to(viewer)
            turn = 0.5 if place.seat is None else (place.seat - viewer) % places.players
            if is_visible or place.seat is not None:
                found.append((turn, t.HAND if is_visible else t.REMEMBERED, zone))
            if is_visible and place.type.ordered and max(places.sizes(place.field)) > 1:
                found.append((turn, t.PILE_CARD, zone))
    if not places.layout.has_copies:  # The bits of copies would tell how they are shared out.
        found.append((0.5, t.UNSEEN, 0))
    found.sort(key=lambda context: context[0])
    return [(kind, zone) for _, kind, zone in found[:_MOST_CONTEXTS]]


def related_blocks(places: Places, answers: Sequence[Answer], count: int) -> Cells:
    traits = count_rows(count, t.MOST_RELATED)
    blocks = [
        _block(places, ("related", clause.number, name), site, traits, 0.5)
        if isinstance(typ, CardType)
        else -1
        for clause, site in _clauses(places, answers)
        for name, typ in _scalars(clause)
    ]
    return np.array(blocks, np.int64)


def cell_parts(places: Places, answers: Sequence[Answer]) -> list[list[bool]]:
    """Whether each part of each clause is a cell."""
    clauses = (clause for clause, _ in _clauses(places, answers))
    return [
        [isinstance(without_none(typ), CellType) for _, typ in _scalars(one)] for one in clauses
    ]


def outcome_block(places: Places, *, has_secrets: bool) -> tuple[int, int]:
    """The block for what a move leads to, and the coder of a gain."""
    is_public = all(f.visibility is Visibility.PUBLIC for f in places.spec.fields.values())
    if has_secrets or not (
        is_public and (places.survey.has_standings or mean(places.survey.choices) < _FEW_MOVES)
    ):
        return -1, 0
    if places.survey.is_deterministic and any(map(any, cell_parts(places, ()))):
        return -1, 0  # Patterns say as much, and sooner.
    totals = [sum(each) for each in places.survey.standings]
    gains = sorted(abs(after - before) for before, after in itertools.pairwise(totals))
    usual = max(gains[len(gains) // 2] // 2 if gains else 0, 1)
    coder = places.coders.of(NUMBER, [-usual, 0, 0, usual])
    block = places.blocks.add("outcomes", plain_rows(OUTCOMES), scale=2, is_input=False)
    for whose in ("own gain", "others' gain"):
        places.blocks.add(whose, coder.traits, is_input=False)
    return block, coder.number
