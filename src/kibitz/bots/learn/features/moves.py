"""Kernels that list the features of a move: its verb, each of its parts, and their combination."""

from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.relations import list_related_rows
from kibitz.compiler.backend.intrinsics import (
    Memory,
    clear_lowest,
    hash_combine,
    lowest_bit,
    mix64,
)
from kibitz.compiler.backend.kernels import inlined
from kibitz.compiler.machine import Cells
from kibitz.engine import limits


@inlined
def list_move_rows(
    m: Memory, tables: t.FeatureTables, seat: int, move: int, rows: Cells, end: int
) -> int:
    """Add the rows of the move at this address to a list that ends at `end`. Return its new end."""
    verbs, verb, first = tables.verbs, m[move], end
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


@inlined
def list_card_rows(
    m: Memory, tables: t.FeatureTables, move: int, places: Cells, length: int, rows: Cells, end: int
) -> int:
    """Add the rows that compare each of a move's single cards with these places."""
    for index in range(tables.verbs[m[move], t.FIRST], tables.verbs[m[move], t.END]):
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
