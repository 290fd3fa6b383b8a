"""Kernels that list the features of a position, as one seat would describe it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.features.board_tables import Reading
from kibitz.bots.learn.features.boards.patterns import list_pawn_rows
from kibitz.bots.learn.features.clues import list_clue
from kibitz.bots.learn.features.history import STEPS, History
from kibitz.bots.learn.features.nested import COLUMNS, MOST_FOUND, list_nested_rows
from kibitz.bots.learn.features.relations import count_pairs, load_zone
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, clear_lowest, lowest_bit, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.compiler.runtime.call_stack import CALLER
from kibitz.engine import limits


class Inputs(NamedTuple):
    """A list of features, each with how many times it occurs."""

    rows: Cells
    counts: NDArray[np.float32]
    tally: Cells  # zeros, with which to count the cards in a pile
    cards: Cells  # room for the bits of several zones
    found: Cells  # room for the things in a nested value


def new_inputs(room: int) -> Inputs:
    tally, cards = np.zeros(limits.CARDS, np.int64), np.zeros(limits.CARDS, np.int64)
    found = np.empty((MOST_FOUND, COLUMNS), np.int64)
    return Inputs(np.zeros(room, np.int64), np.zeros(room, np.float32), tally, cards, found)


@kernel
def list_features(
    m: Memory,
    tables: t.FeatureTables,
    history: History,
    inputs: Inputs,
    reading: Reading,
    viewer: int,
    run: int,
    end: int,
) -> int:
    """Add the features of one run of slots to the list, which ends at `end`. Return its new end."""
    slots = tables.slots
    for slot in range(tables.runs[viewer, run], tables.runs[viewer, run + 1]):
        kind, address, block = slots[slot, t.KIND], slots[slot, t.ADDRESS], slots[slot, t.BLOCK]
        coder, detail = slots[slot, t.CODER], slots[slot, t.DETAIL]
        if kind == t.VALUE:
            end = _add_value(m, tables, inputs, end, viewer, block, coder, m[address])
        elif kind == t.HAND:
            for word in range(tables.words):
                end = _add_cards(m, tables, inputs, end, block, word, m[address + word])
        elif kind == t.REMEMBERED:
            for word in range(tables.words):
                cards = history.remembered[t.remembered_word(tables, viewer, detail) + word]
                end = _add_cards(m, tables, inputs, end, block, word, cards)
        elif kind == t.CLUE:
            end = list_clue(tables, history.clues, detail, block, inputs.rows, inputs.counts, end)
        elif kind == t.PILE:
            end = _add_pile(m, tables, inputs, end, block, address)
        elif kind == t.PILE_CARD:
            if m[address] > (detail or 2) - 1:
                card = m[address + c.ITEMS + (m[address] - detail if detail else 0)]
                end = _add(inputs, end, block + t.card_number(tables, card), 1)
        elif kind == t.ITEMS:
            size = tables.coders[coder, t.SIZE]
            for item in range(min(m[address], detail)):
                cell = m[address + c.ITEMS + item]
                end = _add_value(m, tables, inputs, end, viewer, block + item * size, coder, cell)
        elif kind == t.PAIRS:
            load_zone(m, tables, detail, inputs.cards, 0)
            for relation in range(tables.mutual_relations):
                pairs = min(count_pairs(tables, relation, inputs.cards), t.MOST_PAIRS)
                _add(inputs, end, block + relation * t.MOST_PAIRS + pairs - 1, 1)
                end += int(pairs > 0)
        elif kind == t.CONSTANT:
            end = _add(inputs, end, block, 1)
        elif kind == t.BITS or kind == t.SEATS:
            bits = m[address]
            while bits:
                bit, bits = lowest_bit(bits), clear_lowest(bits)
                bit = t.relative(m, viewer, bit) if kind == t.SEATS else bit
                end = _add(inputs, end, block + bit, 1)
        elif kind == t.NESTED:
            first = end
            end = list_nested_rows(
                m, tables, coder, address, viewer, block, inputs.found, detail, inputs.rows, end
            )
            for entry in range(first, end):
                inputs.counts[entry] = 1
        elif kind == t.CELLS:
            for word in range(0 if m[address] == c.NONE else tables.words):
                bits = m[address + word]
                while bits:
                    end = _add(inputs, end, block + 64 * word + lowest_bit(bits), 1)
                    bits = clear_lowest(bits)
        elif kind == t.SURROUNDINGS:
            first = end
            end = list_pawn_rows(m, tables, reading.cells, address, block, inputs.rows, end)
            for entry in range(first, end):
                inputs.counts[entry] = 1
        elif kind == t.SITES:
            frame, first = m[address], end
            while frame != 0 and end < first + t.MOST_SITES:
                site = t.site_of(m, tables, frame) + len(tables.sites) * int(end > first)
                end, frame = _add(inputs, end, block + site, 1), m[frame + CALLER]
        elif kind != t.LAST_ITEM or m[address] > 0:
            cell = _derived_value(m, tables, history, kind, address, detail)
            end = _add_value(m, tables, inputs, end, viewer, block, coder, cell)
    return end


@inlined
def _derived_value(
    m: Memory, tables: t.FeatureTables, history: History, kind: int, address: int, seat: int
) -> int:
    value = 0
    if kind == t.HAND_SIZE:
        for word in range(tables.words):
            value += popcount(m[address + word])
    elif kind == t.LEAD:
        value = c.INT_LIMIT
        for other in range(m[c.PLAYERS]):
            value = value if other == seat else min(value, m[address + seat] - m[address + other])
    elif kind == t.CLOCK:
        value = history.counts[STEPS]
    else:
        value = m[address + c.ITEMS + m[address] - 1]
    return value


@inlined
def _add(inputs: Inputs, end: int, row: int, count: int) -> int:
    inputs.rows[end], inputs.counts[end] = row, count
    return end + 1


@inlined
def _add_value(
    m: Memory,
    tables: t.FeatureTables,
    inputs: Inputs,
    end: int,
    viewer: int,
    block: int,
    coder: int,
    cell: int,
) -> int:
    bucket = t.bucket_of(m, tables, coder, cell, viewer)
    _add(inputs, end, block + bucket, 1)
    return end + int(bucket != tables.coders[coder, t.USUAL])


@inlined
def _add_cards(
    m: Memory, tables: t.FeatureTables, inputs: Inputs, end: int, block: int, word: int, bits: int
) -> int:
    """Add the cards in one word of a hand. The copies of a card are neighbouring bits."""
    while bits:
        card = m[c.CARD_OF_BIT + 64 * word + lowest_bit(bits)]
        beyond = card + m[c.COPIES + card] - 64 * word
        rest = bits >> beyond << beyond if beyond < 64 else 0
        end = _add(inputs, end, block + tables.card_numbers[card], popcount(bits ^ rest))
        bits = rest
    return end


@inlined
def _add_pile(
    m: Memory, tables: t.FeatureTables, inputs: Inputs, end: int, block: int, pile: int
) -> int:
    first, tally = end, inputs.tally
    for cell in range(pile + c.ITEMS, pile + c.ITEMS + m[pile]):
        card = t.card_number(tables, m[cell])
        inputs.rows[end] = block + card
        end += int(tally[card] == 0)
        tally[card] += 1
    for entry in range(first, end):
        card = inputs.rows[entry] - block
        inputs.counts[entry], tally[card] = tally[card], 0
    return end
