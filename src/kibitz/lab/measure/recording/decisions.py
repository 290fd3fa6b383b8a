"""Kernels that record a decision: what was on offer and what was chosen. Some choices go by lot."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    clear_lowest,
    lowest_bit,
    mix64,
    popcount,
    scale_below,
    wrapping_add,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.lab.measure.recording import catalogue as t
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.cell_lots import draw_cell_lot
from kibitz.lab.measure.recording.filters import keep_best
from kibitz.lab.measure.recording.rows import (
    NO_AMOUNT,
    count_amounts,
    find_clause,
    item_at,
    least_high_amount,
    names_item,
    row_of,
)

# Lots are mostly drawn where a bot would choose from the group anyway. This is how likely one is
# where it would not, so that a kind of move that bots shun is still measured.
UNWANTED_LOTS = 0.02


@kernel
def note_offers(m: Memory, rec: r.Recorder, count: int) -> None:
    """Find the clauses and the items of the listed moves. Call this first at each decision."""
    for index in range(rec.state[r.OPTIONS]):
        item = rec.options[index]
        rec.is_offered[item] = rec.option_counts[rec.tables.item_groups[item]] = 0
    rec.state[r.OPTIONS] = rec.state[r.CLAUSES] = 0
    for move in range(count):
        _visit_items(m, rec, move, r.NOBODY)


@kernel
def draw_lot(m: Memory, rec: r.Recorder, seat: int, count: int, chosen: int, noise: int) -> int:
    """Perhaps pick a cell or an item by lot. If so, list the moves that name it, and count them."""
    tables = rec.tables
    allowed = draw_cell_lot(m, rec, seat, count, chosen, mix64(wrapping_add(noise, -1)))
    if allowed:
        return allowed
    for clause in range(len(tables.clauses)):
        for part in range(tables.clauses[clause, t.FIRST], tables.clauses[clause, t.END]):
            group = tables.parts[part, t.PART_GROUP]
            if group < 0 or rec.option_counts[group] < 2:
                continue
            rate, noise = rec.pick_rates[group], mix64(wrapping_add(noise, 1))
            rate *= 1.0 if find_clause(m, tables, chosen, clause) else UNWANTED_LOTS
            if scale_below(noise, 2**40) < rate * 2**40:
                item = _pick_item(rec, seat, group, mix64(noise))
                for move in range(count):
                    parts = find_clause(m, tables, move, clause)
                    is_named = parts != 0 and names_item(m, tables, clause, parts, item)
                    rec.merits[move] = 0 if is_named else c.NONE
                return keep_best(rec, count)
    return 0


@inlined
def _pick_item(rec: r.Recorder, seat: int, group: int, noise: int) -> int:
    first, end = rec.tables.groups[group, t.FIRST], rec.tables.groups[group, t.END]
    chance, left = 1 / rec.option_counts[group], scale_below(noise, rec.option_counts[group])
    picked = 0
    for item in range(first, end):
        if rec.is_offered[item]:
            picked, left = item if left == 0 else picked, left - 1
            rec.luck[seat, item] -= chance
            for other in range(first, end):
                rec.rivals[item, other - first] += chance * chance * rec.is_offered[other]
    rec.luck[seat, picked] += 1
    rec.lots_won[seat, picked] += 1
    return picked


@kernel
def note_choice(m: Memory, rec: r.Recorder, seat: int, count: int, chosen: int) -> None:
    """Call this before the move is made."""
    game, band = rec.state[r.GAME], 0
    if m[row_of(rec.tables, chosen)] == rec.tables.passing:
        rec.games[game, r.PASSES] += 1
        if count == 1:
            return
    while count > rec.bands[band]:
        band += 1
    rec.games[game, r.BANDS + band] += 1
    rec.games[game, r.MOVES_OFFERED] += count * (count > 1)
    rec.piles.declined[seat], clauses = -1, rec.state[r.CLAUSES]
    while clauses:
        rec.kinds[_kind_row(rec, lowest_bit(clauses)), r.LEGAL] += 1
        clauses = clear_lowest(clauses)
    for index in range(rec.state[r.OPTIONS]):
        item = rec.options[index]  # An offer that stands through a seat's turn counts once.
        turn = rec.state[r.TURNS] * m[c.PLAYERS] + seat
        rec.tallies[item, r.OFFERS] += rec.offered_in[item] != turn
        rec.offered_in[item] = turn
    _visit_items(m, rec, chosen, seat)
    tables, row = rec.tables, row_of(rec.tables, chosen)
    for group in range(len(tables.groups)):
        rec.group_counts[group, r.OCCASIONS] += rec.option_counts[group] > 1
    for index in range(tables.verbs[m[row], t.FIRST], tables.verbs[m[row], t.END]):
        clause = tables.verb_clauses[index, t.CLAUSE]
        parts = row + tables.verb_clauses[index, t.OFFSET]
        _note_clause(m, rec, seat, count, clause, parts)
        for part in range(tables.clauses[clause, t.FIRST], tables.clauses[clause, t.END]):
            group, item = tables.parts[part, t.PART_GROUP], -1
            if group >= 0:
                if tables.parts[part, t.PART_TYPE] != t.CARD_SET:
                    item = item_at(m, tables, group, parts + tables.parts[part, t.PART_OFFSET])
                _note_group(rec, seat, group, item)


@inlined
def _kind_row(rec: r.Recorder, clause: int) -> int:
    """The row for the higher half of the clause's amounts is the next one."""
    return int(2 * (rec.state[r.GAME] * len(rec.tables.clauses) + clause))


@inlined
def _note_clause(
    m: Memory, rec: r.Recorder, seat: int, count: int, clause: int, parts: int
) -> None:
    tables = rec.tables
    others = rec.state[r.CLAUSES] & tables.clauses[clause, t.SAME_STEP]
    kinds = popcount(others)
    while others and kinds > 1:
        other, others = lowest_bit(others), clear_lowest(others)
        _count_use(rec, _kind_row(rec, other), seat, other == clause, 1 / kinds)
    if tables.clauses[clause, t.IS_AMOUNT]:
        high = least_high_amount(m, tables, count, clause)
        if high != NO_AMOUNT:
            amounts = count_amounts(m, tables, count, clause, -NO_AMOUNT)
            row = _kind_row(rec, clause) + 1
            _count_use(rec, row, seat, m[parts] >= high, amounts // 2 / amounts)


@inlined
def _count_use(rec: r.Recorder, row: int, seat: int, is_chosen: bool, even_share: float) -> None:
    rec.kinds[row, r.OFFERED] += 1
    rec.kinds[row, r.EXPECTED] += even_share
    if is_chosen:
        rec.kinds[row, r.CHOSEN] += 1
        rec.kinds[row, r.USERS] = int(rec.kinds[row, r.USERS]) | 1 << seat


@inlined
def _note_group(rec: r.Recorder, seat: int, group: int, chosen: int) -> None:
    """Note whether the seat chose among cards of its own, and one of those that it passed over."""
    tables, options = rec.tables, rec.option_counts[group]
    first, are_own, declined = tables.groups[group, t.FIRST], True, -1
    for index in range(rec.state[r.OPTIONS]):
        item = rec.options[index]
        if tables.item_groups[item] == group:
            rec.tallies[item, r.EVEN_SHARES] += 1 / options
            is_card = tables.groups[group, t.HAS_CARDS] != 0
            are_own = are_own and is_card and rec.piles.owned[seat, item - first] > 0
            if item != chosen and (chosen >= 0 or not rec.gained[seat, item]):
                declined = item
    if options > 1:
        rec.group_counts[group, r.CHOICES] += 1
        if are_own:
            rec.group_counts[group, r.FROM_OWN_CARDS] += 1
            rec.piles.declined[seat] = declined


@inlined
def _visit_items(m: Memory, rec: r.Recorder, move: int, seat: int) -> None:
    """Note each item of a listed move as chosen by a seat, or with NOBODY as on offer."""
    tables, row = rec.tables, row_of(rec.tables, move)
    for index in range(tables.verbs[m[row], t.FIRST], tables.verbs[m[row], t.END]):
        clause = tables.verb_clauses[index, t.CLAUSE]
        rec.state[r.CLAUSES] |= 1 << clause
        for part in range(tables.clauses[clause, t.FIRST], tables.clauses[clause, t.END]):
            group = tables.parts[part, t.PART_GROUP]
            cell = row + tables.verb_clauses[index, t.OFFSET] + tables.parts[part, t.PART_OFFSET]
            if group >= 0 and tables.parts[part, t.PART_TYPE] == t.CARD_SET:
                for word in range(tables.words):
                    bits = m[cell + word]
                    while bits:
                        card = tables.card_numbers[64 * word + lowest_bit(bits)]
                        _note_item(m, rec, tables.groups[group, t.FIRST] + card, seat)
                        bits = clear_lowest(bits)
            elif group >= 0:
                _note_item(m, rec, item_at(m, tables, group, cell), seat)


@inlined
def _note_item(m: Memory, rec: r.Recorder, item: int, seat: int) -> None:
    if seat != r.NOBODY:
        note_gain(m, rec, item, seat)
    elif not rec.is_offered[item]:
        rec.is_offered[item], rec.options[rec.state[r.OPTIONS]] = 1, item
        rec.option_counts[rec.tables.item_groups[item]] += 1
        rec.state[r.OPTIONS] += 1


@inlined
def note_gain(m: Memory, rec: r.Recorder, item: int, seat: int) -> None:
    """A seat has chosen an item, or been dealt it."""
    group = rec.tables.item_groups[item]
    rec.tallies[item, r.TAKINGS] += 1
    rec.tallies[item, r.MOMENTS] += m[c.MOVES_MADE]
    rec.tallies[item, r.OPENINGS] += 1 - rec.has_opened[seat, group]
    rec.gained[seat, item] = rec.has_opened[seat, group] = 1
    rec.offered_in[item] = 0
