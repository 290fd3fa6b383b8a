"""The kernel that picks a move's cell by lot, and logs the cells that were on offer."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, mix64, scale_below
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.lab.measure.recording import catalogue as t
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.filters import keep_best
from kibitz.lab.measure.recording.rows import find_clause, row_of


@kernel
def draw_cell_lot(
    m: Memory, rec: r.Recorder, seat: int, count: int, chosen: int, noise: int
) -> int:
    """The bot keeps its kind of move. If a cell is picked, list the moves to it and count them."""
    tables, lots, game = rec.tables, rec.cell_lots, rec.state[r.GAME]
    if count < 2 or len(lots.log) == 0 or lots.counts[game] == r.MOST_CELL_LOTS:
        return 0
    verb = m[row_of(tables, chosen)]
    for index in range(tables.verbs[verb, t.FIRST], tables.verbs[verb, t.END]):
        clause = tables.verb_clauses[index, t.CLAUSE]
        if lots.offsets[clause] >= 0:
            is_first = lots.last_games[seat] != game and lots.first_rates[clause] > 0
            lots.last_games[seat] = game
            rate = lots.first_rates[clause] if is_first else lots.rates[clause]
            if scale_below(noise, 2**40) < rate * 2**40:
                row = game * r.MOST_CELL_LOTS + lots.counts[game]
                lots.log[row, r.LOT_CLAUSE], lots.log[row, r.LOT_SEAT] = clause, seat
                lots.log[row, r.LOT_IS_FIRST] = int(is_first)
                return _pick_cell(m, rec, row, count, mix64(noise))
    return 0


@inlined
def _pick_cell(m: Memory, rec: r.Recorder, row: int, count: int, noise: int) -> int:
    """Each cell on offer is as likely as any other, however many moves lead to it."""
    lots, log, options = rec.cell_lots, rec.cell_lots.log, 0
    clause = log[row, r.LOT_CLAUSE]
    for word in range(r.LOT_OFFERED, log.shape[1]):
        log[row, word] = 0
    for move in range(count):
        parts, rec.merits[move] = find_clause(m, rec.tables, move, clause), c.NONE
        if parts:
            cell = rec.merits[move] = m[parts + lots.offsets[clause]] - c.SYMBOLS
            word, bit = r.LOT_OFFERED + cell // r.LOT_WORD, 1 << cell % r.LOT_WORD
            if not log[row, word] & bit:
                log[row, word] |= bit
                rec.allowed[options], options = cell, options + 1
    if options < 2:
        return 0
    picked = log[row, r.LOT_CELL] = rec.allowed[scale_below(noise, options)]
    lots.counts[rec.state[r.GAME]] += 1
    for move in range(count):
        rec.merits[move] = 0 if rec.merits[move] == picked else c.NONE
    return keep_best(rec, count)
