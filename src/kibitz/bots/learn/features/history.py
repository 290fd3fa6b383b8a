"""What each seat has gathered from the game so far: cards that it remembers, and an impression.

The impression is a vector that sums the weights of all that has happened in public. Its lanes fade
at different rates, so some hold the last few moves and others the whole game.

Both are made from a list of facts. In self-play and search `gather_facts` reads those from the
machine, and for a real game `trail_facts` makes the same from an observation.
"""

from typing import NamedTuple

import numpy as np

from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.clues import close_up_clues, narrow_clues, raise_clues
from kibitz.bots.learn.features.moves import list_clause_rows
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.backend.vectors import WIDTH, Matrix, new_matrix
from kibitz.compiler.machine import Cells
from kibitz.engine.knowledge.trail import EVERYONE, SightingKind

# A fact is a head and then COUNT more cells. After the kinds of sighting come these:
# a new step (the movers as bits), a clause (its seat and number), and a value (which, and what).
KIND, FIRST, SECOND, AUDIENCE, COUNT, HEAD = range(6)
MOVED, MOVED_ALL, SHOWN, DISTURBED, CLUED, VACATED, TUCKED = map(int, SightingKind)
STEP, CLAUSE, VALUE = range(len(SightingKind), len(SightingKind) + 3)
STEPS, TAPED = range(2)  # the cells of History.counts
FADED = -1  # on the tape, in place of a row
_KEPT = (0.0, 0.4, 0.7, 0.85, 0.92, 0.96, 0.98, 0.99)  # how much of each lane lasts one more step
_MOST_CARDS = 6  # A move of more cards than this is housekeeping, and leaves no impression.


class History(NamedTuple):
    impressions: Matrix  # for each seat
    remembered: (
        Cells  # for each seat and each zone that it can't see, cards that it knows are there
    )
    clues: Cells  # They are the same for every seat; see `clues`.
    values: Cells  # the tracked values as they were last
    counts: Cells
    fading: Matrix
    tape: Cells  # each seat and row that was added, for training; it may have no room
    clause_rows: Cells


def new_history(tables: t.FeatureTables, tape: int = 0) -> History:
    players = len(tables.runs)
    return History(
        impressions=new_matrix(players),
        remembered=np.zeros(players * len(tables.zones) * tables.words, np.int64),
        clues=np.zeros(tables.clues * tables.words, np.int64),
        values=np.zeros(len(tables.tracked), np.int64),
        counts=np.zeros(2, np.int64),
        fading=np.array([_KEPT * (WIDTH // len(_KEPT))], np.float32),
        tape=np.zeros((tape, 2), np.int64),
        clause_rows=np.zeros(tables.most_move_rows, np.int64),
    )


@kernel
def clear_history(m: Memory, tables: t.FeatureTables, history: History) -> None:
    for seat in range(len(history.impressions)):
        history.impressions[seat] = 0.0
    for word in range(len(history.remembered)):
        history.remembered[word] = 0
    for word in range(len(history.clues)):
        history.clues[word] = 0
    for index in range(len(history.values)):
        history.values[index] = m[tables.tracked[index, t.TRACKED_ADDRESS] + tables.cells]
    history.counts[STEPS] = 0


@kernel
def copy_history(target: History, source: History) -> None:
    for seat in range(len(source.impressions)):
        target.impressions[seat] = source.impressions[seat]
    for word in range(len(source.remembered)):
        target.remembered[word] = source.remembered[word]
    for word in range(len(source.clues)):
        target.clues[word] = source.clues[word]
    for index in range(len(source.values)):
        target.values[index] = source.values[index]
    target.counts[STEPS] = source.counts[STEPS]


@kernel
def read_facts(
    m: Memory, tables: t.FeatureTables, weights: Matrix, history: History, end: int
) -> int:
    """Bring every seat's history up to date with the facts. Return roughly how much work it was."""
    players, movers, added, first = m[c.PLAYERS], 0, 0, tables.facts
    while first < end:
        kind, one, other = m[first + KIND], m[first + FIRST], m[first + SECOND]
        if kind == STEP:
            movers = one
            history.counts[STEPS] += 1
        elif kind == VALUE and history.values[one] == other:
            kind = -1
        elif kind == VALUE:
            history.values[one] = other
        elif kind == CLUED:
            cards, kind = first + HEAD, -1
            narrow_clues(m, tables, history.clues, one, other, cards, cards + m[first + COUNT])
        elif kind == VACATED:
            close_up_clues(tables, history.clues, one, other)
            kind = -1
        elif kind == TUCKED:
            raise_clues(tables, history.clues, one, other)
            kind = -1
        for seat in range(players):
            if kind == STEP:
                history.impressions[seat] = history.impressions[seat] * history.fading[0]
                _tape(history, seat, FADED)
                if popcount(movers) == 1:
                    mover = t.relative(m, seat, popcount(movers - 1))
                    _impress(weights, history, seat, tables.mover_block + mover)
            elif kind == VALUE:
                _impress(weights, history, seat, _change_row(m, tables, seat, movers, one, other))
            elif kind == CLAUSE:
                if seat != one and tables.clauses[other, t.KNOWN_TO] == t.MOVER:
                    continue
                rows = history.clause_rows
                block = tables.announced_block + t.relative(m, seat, one) * tables.clause_rows
                for entry in range(list_clause_rows(m, tables, seat, other, first + HEAD, rows, 0)):
                    _impress(weights, history, seat, block + rows[entry] - tables.first_clause_row)
            elif kind >= 0:
                _read_sighting(m, tables, weights, history, first, seat)
        added += players * (1 + m[first + COUNT])
        first += HEAD + m[first + COUNT]
    return added


@inlined
def _change_row(
    m: Memory, tables: t.FeatureTables, viewer: int, movers: int, index: int, cell: int
) -> int:
    """A change is put down to the seat whose value it is, or else to the one seat that moved."""
    seat, coder = tables.tracked[index, t.TRACKED_OWNER], tables.tracked[index, t.TRACKED_CODER]
    seat = popcount(movers - 1) if seat < 0 and popcount(movers) == 1 else seat
    place = t.relative(m, viewer, seat) if seat >= 0 else m[c.PLAYERS]
    block: int = tables.tracked[index, t.TRACKED_BLOCK] + place * tables.coders[coder, t.SIZE]
    return block + t.bucket_of(m, tables, coder, cell, viewer)


@inlined
def _read_sighting(
    m: Memory, tables: t.FeatureTables, weights: Matrix, history: History, fact: int, seat: int
) -> None:
    kind, source, target = m[fact + KIND], m[fact + FIRST], m[fact + SECOND]
    memory, saw = history.remembered, m[fact + AUDIENCE] >> seat & 1
    origin, destination = (
        t.remembered_word(tables, seat, source),
        t.remembered_word(tables, seat, target),
    )
    sees_source = tables.zones[source, t.VIEWERS] >> seat & 1
    sees_target = tables.zones[target, t.VIEWERS] >> seat & 1
    if not saw and kind != SHOWN:
        for word in range(tables.words):
            moving, memory[origin + word] = memory[origin + word], 0
            if kind == MOVED_ALL and not sees_target:
                memory[destination + word] |= moving
    blocks, row = tables.zone_blocks, seat * len(tables.zones)
    is_news = m[fact + AUDIENCE] == EVERYONE and m[fact + COUNT] <= _MOST_CARDS
    left = blocks[row + source, t.LEFT] if is_news else -1
    entered = blocks[row + target, t.ENTERED] if is_news and kind != SHOWN else -1
    for cell in range(fact + HEAD, fact + HEAD + m[fact + COUNT] * saw):
        card = m[cell]
        if kind == SHOWN:
            memory[origin + (card >> 6)] |= 1 - sees_source << (card & 63)
        else:
            if not sees_source:
                _forget_copy(m, memory, origin, card)
            if not sees_target:
                _remember_copy(m, memory, destination, card)
        if left >= 0:
            _impress(weights, history, seat, left + tables.card_numbers[card])
        if entered >= 0:
            _impress(weights, history, seat, entered + tables.card_numbers[card])


@inlined
def _remember_copy(m: Memory, memory: Cells, first: int, card: int) -> None:
    for bit in range(card, card + m[c.COPIES + card]):
        if not memory[first + (bit >> 6)] >> (bit & 63) & 1:
            memory[first + (bit >> 6)] |= 1 << (bit & 63)
            return


@inlined
def _forget_copy(m: Memory, memory: Cells, first: int, card: int) -> None:
    held = card - 1
    while (
        held + 1 < card + m[c.COPIES + card]
        and memory[first + (held + 1 >> 6)] >> (held + 1 & 63) & 1
    ):
        held += 1
    if held >= card:
        memory[first + (held >> 6)] ^= 1 << (held & 63)


@inlined
def _impress(weights: Matrix, history: History, seat: int, row: int) -> None:
    history.impressions[seat] = history.impressions[seat] + weights[row]
    _tape(history, seat, row)


@inlined
def _tape(history: History, seat: int, row: int) -> None:
    used = history.counts[TAPED]
    if used < len(history.tape):
        history.tape[used, 0], history.tape[used, 1] = seat, row
        history.counts[TAPED] = used + 1
