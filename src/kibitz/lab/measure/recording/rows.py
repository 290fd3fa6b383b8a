"""Kernels that read a listed move, which is a row of cells: its clauses, its items and its size."""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.engine import limits
from kibitz.lab.measure.recording import catalogue as t

MIN_AMOUNTS = 4  # With fewer amounts to choose from, none counts as high.
NO_AMOUNT = c.INT_LIMIT


@inlined
def row_of(tables: t.Tables, move: int) -> int:
    return tables.moves + move * tables.move_width


@inlined
def find_clause(m: Memory, tables: t.Tables, move: int, clause: int) -> int:
    """Return the address of the clause's parts in a listed move, or 0 if it has no such clause."""
    row = row_of(tables, move)
    for index in range(tables.verbs[m[row], t.FIRST], tables.verbs[m[row], t.END]):
        if tables.verb_clauses[index, t.CLAUSE] == clause:
            return row + int(tables.verb_clauses[index, t.OFFSET])
    return 0


@inlined
def item_at(m: Memory, tables: t.Tables, group: int, address: int) -> int:
    """Return the item of a group that a cell stands for, or -1 if there is none."""
    first, cell = int(tables.groups[group, t.FIRST]), m[address]
    if tables.groups[group, t.HAS_CARDS] and cell != c.NONE:
        return first + int(tables.card_numbers[cell & limits.CARDS - 1])
    for item in range(first, tables.groups[group, t.END]):
        if tables.item_cells[item] == cell:
            return item
    return -1


@inlined
def names_item(m: Memory, tables: t.Tables, clause: int, parts: int, item: int) -> bool:
    """Whether the clause whose parts are at this address has the item as one of them."""
    for part in range(tables.clauses[clause, t.FIRST], tables.clauses[clause, t.END]):
        group = tables.parts[part, t.PART_GROUP]
        if group == tables.item_groups[item]:
            return item_at(m, tables, group, parts + tables.parts[part, t.PART_OFFSET]) == item
    return False


@inlined
def size_of(m: Memory, tables: t.Tables, clause: int, parts: int) -> int:
    """Add up its amounts, the ranks of its single cards, and the number of cards in its sets."""
    size = 0
    for part in range(tables.clauses[clause, t.FIRST], tables.clauses[clause, t.END]):
        cell, typ = parts + tables.parts[part, t.PART_OFFSET], tables.parts[part, t.PART_TYPE]
        if typ == t.NUMBER:
            size += m[cell]
        elif typ == t.CARD:
            size += tables.card_ranks[m[cell] & limits.CARDS - 1]
        elif typ == t.CARD_SET:
            for word in range(tables.words):
                size += popcount(m[cell + word])
    return size


@kernel
def count_amounts(m: Memory, tables: t.Tables, count: int, clause: int, least: int) -> int:
    """Count the listed moves that have this clause, with an amount of at least so much."""
    found = 0
    for move in range(count):
        parts = find_clause(m, tables, move, clause)
        found += parts != 0 and m[parts] >= least
    return found


@kernel
def least_high_amount(m: Memory, tables: t.Tables, count: int, clause: int) -> int:
    """Return where the higher half of a clause's amounts begins, or NO_AMOUNT if it has few."""
    low, high, amounts = NO_AMOUNT, -NO_AMOUNT, 0
    for move in range(count):
        parts = find_clause(m, tables, move, clause)
        if parts:
            low, high, amounts = min(low, m[parts]), max(high, m[parts]), amounts + 1
    if amounts < MIN_AMOUNTS:
        return NO_AMOUNT
    if high - low + 1 == amounts:
        return high + 1 - amounts // 2
    while low < high:
        middle = (low + high) // 2
        if count_amounts(m, tables, count, clause, middle) > amounts // 2:
            low = middle + 1
        else:
            high = middle
    return low
