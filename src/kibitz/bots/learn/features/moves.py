"""Kernels that list the features of a move: its verb, each of its parts, and their combination."""

from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.nested import END_CHILD, FIRST_CHILD, list_nested_rows, look_up
from kibitz.bots.learn.features.relations import list_related_rows
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    clear_lowest,
    hash_combine,
    lowest_bit,
    mix64,
    run_game,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.arena import first_item
from kibitz.engine import limits


@inlined
def list_move_rows(
    m: Memory, tables: t.FeatureTables, seat: int, verb: int, move: int, rows: Cells, end: int
) -> int:
    """Add the rows of the move at this address to a list that ends at `end`. Return its new end."""
    verbs, first = tables.verbs, end
    for index in range(verbs[verb, t.FIRST], verbs[verb, t.END]):
        clause, offset = tables.verb_clauses[index, t.CLAUSE], tables.verb_clauses[index, t.OFFSET]
        end = list_clause_rows(m, tables, seat, clause, move + offset, rows, end)
    if verbs[verb, t.COMBINATIONS] >= 0:
        key = 0
        for entry in range(first, end):
            key = hash_combine(key, rows[entry])
        rows[end], end = (
            verbs[verb, t.COMBINATIONS] + (mix64(key) & t.COMBINATION_ROWS - 1),
            end + 1,
        )
    if verbs[verb, t.VERB_ROW] >= 0:
        rows[end], end = verbs[verb, t.VERB_ROW], end + 1
    return end


@kernel
def list_detail_rows(
    m: Memory,
    tables: t.FeatureTables,
    seat: int,
    verb: int,
    move: int,
    found: Cells,
    rows: Cells,
    end: int,
) -> int:
    """Add the rows of a move's option, and of what the game's dicts and sets hold at its parts."""
    details, shapes = tables.details, tables.shapes
    for detail in range(tables.verbs[verb, t.FIRST_DETAIL], tables.verbs[verb, t.END_DETAIL]):
        at, block = move + details[detail, t.AT], details[detail, t.DETAIL_BLOCK]
        options, shape = details[detail, t.OPTIONS], details[detail, t.SHAPE]
        if options == t.ASK_THE_RULES:
            m[c.RESULT] = run_game(m, c.FIND_RECORD, seat + limits.PLAYERS * (at - move), move)
            at = c.RESULT if m[c.RESULT] else 0
        elif options:
            at = first_item(m, m[m[c.STACK] + options]) + m[at] * details[detail, t.OPTION_WIDTH]
        if details[detail, t.TABLE]:
            node = details[detail, t.TABLE_SHAPE]
            key = shapes[node, FIRST_CHILD]
            if options and shapes[key, END_CHILD] > shapes[key, FIRST_CHILD]:
                at = m[at] + c.ITEMS  # A tuple in a list is its address.
            table = m[details[detail, t.TABLE] + seat * details[detail, t.SEAT_STRIDE]]
            at = look_up(m, shapes, node, table, at)
            rows[end], end, block = block + int(at != 0), end + 1, block + 2
        if at != 0 and shape >= 0:
            end = list_nested_rows(
                m, tables, shape, at, seat, block, found, t.DETAIL_ROWS, rows, end
            )
    return end


@inlined
def list_card_rows(
    m: Memory,
    tables: t.FeatureTables,
    verb: int,
    move: int,
    places: Cells,
    length: int,
    rows: Cells,
    end: int,
) -> int:
    """Add the rows that compare each of a move's single cards with these places."""
    for index in range(tables.verbs[verb, t.FIRST], tables.verbs[verb, t.END]):
        clause, offset = tables.verb_clauses[index, t.CLAUSE], tables.verb_clauses[index, t.OFFSET]
        for part in range(tables.clauses[clause, t.FIRST_PART], tables.clauses[clause, t.END_PART]):
            card, block = (
                m[move + offset + tables.parts[part, t.PART_OFFSET]],
                tables.related_blocks[part],
            )
            if block >= 0:
                end = list_related_rows(
                    tables, card & limits.CARDS - 1, block, places, length, rows, end
                )
    return end


@inlined
def list_clause_rows(
    m: Memory, tables: t.FeatureTables, viewer: int, clause: int, cells: int, rows: Cells, end: int
) -> int:
    """`cells` is the address of the clause's parts."""
    clauses, parts = tables.clauses, tables.parts
    rows[end], end = clauses[clause, t.CLAUSE_ROW], end + 1
    for part in range(clauses[clause, t.FIRST_PART], clauses[clause, t.END_PART]):
        cell, block = cells + parts[part, t.PART_OFFSET], parts[part, t.PART_BLOCK]
        coder, size = parts[part, t.PART_CODER], 0
        if tables.coders[coder, t.TYPE] == t.CARD_SET:
            for word in range(tables.words):
                bits = m[cell + word]
                while bits != 0 and size < t.SET_SIZES - 1:
                    card = tables.card_numbers[64 * word + lowest_bit(bits)]
                    rows[end + size] = block + t.SET_SIZES + card
                    bits, size = clear_lowest(bits), size + 1
            rows[end + size] = block + size
        else:
            rows[end] = block + t.bucket_of(m, tables, coder, m[cell], viewer)
        end += size + 1
    return end
