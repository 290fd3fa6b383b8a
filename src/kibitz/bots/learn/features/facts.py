"""The facts that `history` reads: from a machine that has just moved, or from a real game's trail.

A test checks that the two give a seat the same features.
"""

from collections.abc import Iterator, Sequence

from kibitz.bots.learn.features import history as h
from kibitz.bots.learn.features import tables as t
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, clear_lowest, copy_cells, lowest_bit
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.engine.knowledge.trail import CLUED_POSITIONS, EVERY_POSITION, EVERYONE, TrailStep


@kernel
def gather_facts(m: Memory, tables: t.FeatureTables, history: h.History, movers: int) -> int:
    """List what has happened since the last decision, and return where the list ends."""
    if tables.passing >= 0:
        movers = _without_passes(m, tables, movers)
    end = _add_fact(m, tables.facts, h.STEP, movers, 0, 0, 0)
    while movers:
        seat, movers = lowest_bit(movers), clear_lowest(movers)
        move = tables.sealed + seat * tables.move_width
        for index in range(tables.verbs[m[move], t.FIRST], tables.verbs[m[move], t.END]):
            clause = tables.verb_clauses[index, t.CLAUSE]
            if tables.clauses[clause, t.KNOWN_TO] != t.NOBODY:
                width = tables.clauses[clause, t.WIDTH]
                copy_cells(m, end + h.HEAD, move + tables.verb_clauses[index, t.OFFSET], width)
                end = _add_fact(m, end, h.CLAUSE, seat, clause, 0, width)
    for index in range(len(tables.tracked)):
        cell = m[tables.tracked[index, t.TRACKED_ADDRESS]]
        if cell != history.values[index]:
            end = _add_fact(m, end, h.VALUE, index, cell, 0, 0)
    return _gather_sightings(m, tables, end)


@inlined
def _without_passes(m: Memory, tables: t.FeatureTables, movers: int) -> int:
    """Of the seats that could react, only one moved. The driver has made the others pass."""
    left, rest = movers, movers
    while rest:
        seat, rest = lowest_bit(rest), clear_lowest(rest)
        if m[tables.sealed + seat * tables.move_width] == tables.passing:
            left ^= 1 << seat
    return left if left else movers & -movers


@inlined
def _gather_sightings(m: Memory, tables: t.FeatureTables, end: int) -> int:
    event, watching = tables.event_log, EVERYONE
    while event < m[c.EVENT_LOG]:
        kind, count, audience = m[event + c.KIND], m[event + c.COUNT], m[event + c.AUDIENCE]
        source, target, sighting = _zone_at(tables, m[event + c.SOURCE]), 0, -1
        if watching == EVERYONE and tables.zones[source, t.FIRST_CLUE] >= 0:
            end = _add_positions(m, event, source, end)
        if kind == c.UNSEEN_BEGAN:
            sighting, watching = h.DISTURBED, 0 if audience == c.NONE else 1 << audience
            audience = watching
        elif kind == c.UNSEEN_ENDED:
            watching = EVERYONE
        elif kind == c.SHOWN and audience != c.ITS_VIEWERS:
            sighting, audience = h.SHOWN, EVERYONE if audience == c.NONE else 1 << audience
        elif kind <= c.MOVED_ALL and count > 0:
            sighting = h.MOVED_ALL if kind == c.MOVED_ALL else h.MOVED
            target = _zone_at(tables, m[event + c.TARGET])
            viewers = tables.zones[source, t.VIEWERS] | tables.zones[target, t.VIEWERS]
            audience = EVERYONE if audience & c.FACE_UP else viewers
        if sighting >= 0:
            for index in range(count):
                m[end + h.HEAD + index] = m[event + c.EVENT_HEAD + 2 * index]
            end = _add_fact(m, end, sighting, source, target, audience & watching, count)
        event += c.EVENT_HEAD + 2 * count
    m[c.EVENT_LOG] = tables.event_log
    return end


@inlined
def _add_positions(m: Memory, event: int, zone: int, end: int) -> int:
    """Add what an event means for the clues about a pile that faces outwards."""
    kind, cards, at = m[event + c.KIND], event + c.EVENT_HEAD, 0
    if kind == c.TUCKED:
        return _add_fact(m, end, h.TUCKED, zone, m[event + c.TARGET], EVERYONE, 0)
    named = m[event + c.TARGET] if kind == c.SHOWN_WHICH else 0
    if kind == c.SHOWN_WHICH or (kind == c.PICKED and m[event + c.AUDIENCE] & c.BY_POSITION != 0):
        for index in range(named, m[event + c.COUNT]):
            at |= 1 << min(m[cards + 2 * index + 1], CLUED_POSITIONS) & EVERY_POSITION
    elif kind == c.UNSEEN_BEGAN or (kind <= c.SHUFFLED and m[event + c.COUNT] > 0):
        at = EVERY_POSITION
    if kind != c.SHOWN_WHICH:
        return _add_fact(m, end, h.VACATED, zone, at, EVERYONE, 0) if at else end
    for index in range(named):
        m[end + h.HEAD + index] = m[cards + 2 * index]
    at |= (1 << min(m[event + c.AUDIENCE], CLUED_POSITIONS)) - 1 << CLUED_POSITIONS
    return _add_fact(m, end, h.CLUED, zone, at, EVERYONE, named)


@inlined
def _zone_at(tables: t.FeatureTables, address: int) -> int:
    zone = 0
    while tables.zones[zone, t.ZONE_ADDRESS] != address:
        zone += 1
    return zone


@inlined
def _add_fact(
    m: Memory, fact: int, kind: int, first: int, second: int, audience: int, count: int
) -> int:
    m[fact + h.KIND], m[fact + h.FIRST], m[fact + h.SECOND] = kind, first, second
    m[fact + h.AUDIENCE], m[fact + h.COUNT] = audience, count
    return fact + h.HEAD + count


def trail_facts(layout: MemoryLayout, trail: Sequence[TrailStep], first: int) -> Iterator[int]:
    """The cells of the facts in a trail, from this step on."""
    before = trail[first - 1].values if first else None
    for moves, values, sightings in trail[first:]:
        yield from (h.STEP, sum(1 << seat for seat, _ in moves), 0, 0, 0)
        for seat, clauses in moves:
            for clause in clauses:
                parts = zip(clause.values, clause.type.parts, strict=True)
                cells = [cell for value, part in parts for cell in layout.cells(value, part.type)]
                yield from (h.CLAUSE, seat, clause.type.number, 0, len(cells), *cells)
        for index, value in enumerate(values):
            if before is None or value != before[index]:
                yield from (h.VALUE, index, layout.cell(value), 0, 0)
        for kind, source, target, audience, cards in sightings:
            yield from (kind, source, target, audience, len(cards))
            yield from map(layout.card_ids.__getitem__, cards)
        before = values
