"""The kernel that narrows the listed moves to those that a strategy allows."""

import numpy as np

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.engine.model.spec import GameSpec
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.recording import catalogue as t
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.rows import find_clause, least_high_amount, names_item, size_of
from kibitz.lab.measure.strategies import clause_number

# A filter is a few cells: its kind, its clause, and then an item or the clause's parts.
KIND, CLAUSE, DETAIL = range(3)
_KINDS = "never", "never high", "never take", "prefer", "always", "lowest", "highest", "exactly"
NEVER, NEVER_HIGH, NEVER_TAKE, PREFER, ALWAYS, LOWEST, HIGHEST, EXACTLY, NO_FILTER = range(9)


def filter_cells(spec: GameSpec, treatment: Treatment | None) -> Cells:
    strategy = treatment.strategy if treatment else None
    if not strategy or strategy.kind not in _KINDS:
        return np.array([NO_FILTER, 0, 0], np.int64)
    clause = clause_number(spec, strategy.verb)
    return np.array([_KINDS.index(strategy.kind), clause, *strategy.detail], np.int64)


@kernel
def apply_filter(m: Memory, rec: r.Recorder, rule: Cells, count: int, chosen: int) -> int:
    """List the allowed moves, given the bot's own choice. Return how many, or 0 for all."""
    tables, kind, clause = rec.tables, rule[KIND], rule[CLAUSE]
    preferred = rec.games[rec.state[r.GAME], r.OVERRULED] + rec.games[rec.state[r.GAME], r.AGREED]
    if kind == PREFER and (preferred >= 2 or not find_clause(m, tables, chosen, clause)):
        return 0
    high = least_high_amount(m, tables, count, clause) if kind == NEVER_HIGH else 0
    for move in range(count):
        rec.merits[move] = _merit(m, tables, rule, find_clause(m, tables, move, clause), high)
    return keep_best(rec, count)


@inlined
def keep_best(rec: r.Recorder, count: int) -> int:
    """List the moves of the highest merit, and return how many. A merit of NONE is never kept."""
    best, kept = c.NONE + 1, 0
    for move in range(count):
        if rec.merits[move] > best:
            best, kept = rec.merits[move], 0
        if rec.merits[move] == best:
            rec.allowed[kept], kept = move, kept + 1
    return kept


@inlined
def note_filter(rec: r.Recorder, allowed: int, chosen: int) -> bool:
    """Count how the subject's strategy bore on a choice, and return whether it overrules it."""
    game, overrules = rec.state[r.GAME], allowed > 0
    for index in range(allowed):
        overrules = overrules and rec.allowed[index] != chosen
    rec.games[game, r.SUBJECT_CHOICES] += 1
    rec.games[game, r.SETTLED] += allowed == 1
    rec.games[game, r.AGREED] += allowed == 1 and not overrules
    rec.games[game, r.OVERRULED] += overrules
    return overrules


@inlined
def _merit(m: Memory, tables: t.Tables, rule: Cells, parts: int, high: int) -> int:
    kind, clause = rule[KIND], rule[CLAUSE]
    if not parts:
        return 0 if kind <= NEVER_TAKE else c.NONE
    if LOWEST <= kind <= HIGHEST:
        return size_of(m, tables, clause, parts) * (1 if kind == HIGHEST else -1)
    is_allowed = kind != NEVER
    if kind == NEVER_HIGH:
        is_allowed = m[parts] < high
    elif NEVER_TAKE <= kind <= PREFER:
        is_allowed = names_item(m, tables, clause, parts, rule[DETAIL]) == (kind == PREFER)
    elif kind == EXACTLY:
        for cell in range(tables.clauses[clause, t.WIDTH]):
            is_allowed = is_allowed and m[parts + cell] == rule[DETAIL + cell]
    return 0 if is_allowed else c.NONE
