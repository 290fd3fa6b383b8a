"""Working out a game's features from its fields, its moves and a survey of random games."""

import numpy as np

from kibitz.bots.learn.features import history_blocks, move_tables
from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.blocks import Blocks, as_table
from kibitz.bots.learn.features.boards.builder import board_tables
from kibitz.bots.learn.features.move_details import answers_of
from kibitz.bots.learn.features.places import Places
from kibitz.bots.learn.features.position_slots import most_inputs, slot_runs
from kibitz.bots.learn.features.secrecy import (
    coroutines_keep_secrets,
    first_pointers,
    nested_secrets,
)
from kibitz.bots.learn.features.survey import Survey
from kibitz.compiler import cells as c
from kibitz.compiler.machine import Machine
from kibitz.engine import limits
from kibitz.engine.knowledge.trail import CLUED_POSITIONS
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.guessing import guess_of


def build_features(
    machine: Machine, survey: Survey, fixed_rows: int
) -> tuple[t.FeatureTables, Blocks]:
    """The features' rows follow the first `fixed_rows`."""
    places = Places(machine, survey, fixed_rows)
    layout, spec, seats = places.layout, places.spec, range(places.players)
    slots, runs = list[list[int]](), []
    for viewer in seats:
        runs.append([len(slots)])
        for run in slot_runs(places, viewer):
            slots += run
            runs[-1].append(len(slots))
    numbers = {card: number for number, card in enumerate(layout.card_ids)}
    card_numbers = np.zeros(limits.CARDS, np.int64)
    card_numbers[: len(layout.deck)] = [numbers[card] for card in layout.deck]
    first_clause_row = places.blocks.rows
    answers = list(answers_of(places))
    clauses, parts = move_tables.clause_tables(places, answers)
    clause_rows = int(clauses[len(spec.clauses) - 1, t.CLAUSE_ROW]) + 1 - first_clause_row
    verbs, verb_clauses, details = move_tables.verb_tables(places, answers)
    most_details = int((verbs[:, t.END_DETAIL] - verbs[:, t.FIRST_DETAIL]).max())
    has_secrets = any(map(_may_be_secret, spec.fields.values())) or coroutines_keep_secrets(machine)
    tracked = history_blocks.tracked_table(places)
    contexts = move_tables.context_tables(places)
    relation_count = places.relations.shape[1] // layout.words
    related = len(contexts[0]) * relation_count
    outcome_block, gain_coder = move_tables.outcome_block(places, has_secrets=has_secrets)
    zones = [
        (address, info.ordered, info.viewers, places.first_clues.get(info.number, -1))
        for address, info in machine.zones
    ]
    inputs = [sum(most_inputs(places, slot) for slot in slots[run[0] : run[-1]]) for run in runs]
    boards = board_tables(places, move_tables.cell_parts(places, answers))
    is_public = not has_secrets and all(
        f.visibility is Visibility.PUBLIC for f in spec.fields.values()
    )
    tables = t.FeatureTables(
        slots=as_table(slots, 5),
        runs=as_table(runs, 4),
        card_numbers=card_numbers,
        zones=as_table(zones, 4),
        zone_blocks=as_table(
            [row for s in seats for row in history_blocks.zone_blocks(places, s)], 3
        ),
        tracked=tracked,
        secrets=as_table(list(layout.secret_cells(machine.sightlines)), 3),
        nested_secrets=as_table(list(nested_secrets(machine)), 2),
        first_pointers=np.array(first_pointers(machine), np.int64),
        shapes=places.shapes.nodes(),
        labels=places.shapes.labels(),
        sites=np.array([frame.number for frame in machine.frames.values()], np.int64),
        answers=move_tables.answer_table(places, answers),
        details=details,
        verbs=verbs,
        verb_clauses=verb_clauses,
        clauses=clauses,
        parts=parts,
        related_blocks=move_tables.related_blocks(places, answers, related),
        relations=places.relations,
        contexts=as_table([row for each in contexts for row in each], 2),
        boards=boards,
        faces=len(numbers),
        clues=len(places.first_clues) * CLUED_POSITIONS,
        relation_count=relation_count,
        mutual_relations=places.mutual,
        outcome_block=outcome_block,
        gain_coder=gain_coder,
        coders=as_table(places.coders.rows, 5),
        choices=np.array(places.coders.choices, np.int64),
        first_clause_row=first_clause_row,
        clause_rows=clause_rows,
        announced_block=history_blocks.announced_block(places, clause_rows),
        mover_block=history_blocks.mover_block(places),
        passing=next((verb.number for verb in spec.choice_moves[Kind.REACTION, False]), -1),
        most_inputs=max(inputs) + limits.VERBS,
        most_move_rows=max(
            6
            + most_details * (1 + t.DETAIL_ROWS)
            + len(verb.clauses)
            + max(t.SET_SIZES, 1 + related) * sum(len(part.scalars) for part in verb.parts)
            for verb in spec.move_types
        ),
        has_standings=survey.has_standings,
        has_estimate=spec.defines("estimate"),
        has_guess=guess_of(spec) is not None and bool(spec.secret_values),
        is_open=places.players == 1 or not has_secrets,
        is_exact=boards.size > 0 and is_public and survey.is_deterministic,
        words=layout.words,
        move_width=layout.move_width,
        cells=layout.initial_state - c.STATE,
        moves=layout.moves,
        sealed=layout.sealed,
        scratch=layout.scratch,
        event_log=layout.event_log,
        facts=layout.facts,
        heap=layout.heap,
    )
    return tables, places.blocks


def _may_be_secret(field: Field) -> bool:
    """A pile that is hidden from all, such as a deck, is only chance."""
    return field.visibility is not Visibility.PUBLIC and (field.per_seat or not field.has_cards)
