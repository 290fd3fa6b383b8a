"""How cards stand to each other, such as being of one suit or next in rank.

Relations come from the cards' attributes, whatever those are called. A card that may be played has
a feature for how many related cards lie in each place, and a hand has one for its related pairs.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn.features import tables as t
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, clear_lowest, lowest_bit, popcount
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.machine import Cells
from kibitz.engine.components.cards import Card, attributes_of

_Relation = NDArray[np.bool_]  # a row and a column for each different card
_MOST_GROUPINGS = 2  # attributes such as a suit
_FEWEST_RANKS = 4  # An attribute with this many different numbers may be a rank.


def relation_masks(deck: Sequence[Card], words: int) -> tuple[Cells, int]:
    """For each card's bit, the other cards in each relation; and how many relations are mutual."""
    numbers = {card: number for number, card in enumerate(dict.fromkeys(deck))}
    mutual, ordering = _relations(list(numbers)) if numbers else ([], [])
    if len(numbers) < len(deck):
        mutual.append(np.eye(len(numbers), dtype=bool))
    faces = np.array([numbers[card] for card in deck], np.int64)
    singles = np.flatnonzero(np.bincount(faces)[faces] == 1)
    bits = np.zeros((len(deck), len(mutual + ordering), 64 * words), bool)
    for index, related in enumerate(mutual + ordering):
        bits[:, index, : len(deck)] = related[np.ix_(faces, faces)]
    bits[singles, :, singles] = False
    masks = np.packbits(bits, axis=2, bitorder="little").view("<i8")
    return masks.reshape(len(deck), bits.shape[1] * words).astype(np.int64), len(mutual)


def _relations(cards: Sequence[Card]) -> tuple[list[_Relation], list[_Relation]]:
    columns: dict[str, dict[Card, Any]] = {}
    for card in cards:
        for name, value in attributes_of(card).items():
            if isinstance(value, int | str):
                columns.setdefault(name, {})[card] = value

    def variety(column: dict[Card, Any]) -> int:
        return len(set(column.values()))

    def same(column: dict[Card, Any]) -> _Relation:
        codes = {value: code for code, value in enumerate(column.values())}
        coded = np.array([codes.get(column.get(card), -1) for card in cards])
        alike: _Relation = (coded[:, None] == coded) & (coded >= 0)
        return alike

    numeric = [col for col in columns.values() if {*map(type, col.values())} == {int}]
    groupings = [col for col in columns.values() if 1 < variety(col) < 0.7 * len(col)]
    ranks = [col for col in numeric if variety(col) >= _FEWEST_RANKS]
    rank = max(ranks, key=lambda column: (column in groupings, variety(column)), default={})
    suits = [same(col) for col in groupings if col not in numeric][:_MOST_GROUPINGS]
    if not rank:
        return suits, []
    ranked = np.array([card in rank for card in cards])
    comparable = ranked[:, None] & ranked & (suits[0] if suits else True)
    values = np.array([rank.get(card, 0) for card in cards])
    gaps = values - values[:, None]
    near = [comparable & (abs(gaps) == steps) for steps in (1, 2)]
    return [*suits, same(rank), *near], [comparable & (gaps > 0)]


@inlined
def load_zone(m: Memory, tables: t.FeatureTables, zone: int, words: Cells, first: int) -> None:
    """Put a hand or a pile in `words` as bits."""
    address, ordered = tables.zones[zone, t.ZONE_ADDRESS], tables.zones[zone, t.ORDERED]
    for word in range(tables.words):
        words[first + word] = 0 if ordered else m[address + word]
    for cell in range(address + c.ITEMS, address + c.ITEMS + (m[address] if ordered else 0)):
        bit = m[cell]
        while words[first + (bit >> 6)] >> (bit & 63) & 1:
            bit += 1
        words[first + (bit >> 6)] |= 1 << (bit & 63)


@inlined
def count_related(
    tables: t.FeatureTables, card: int, relation: int, words: Cells, first: int
) -> int:
    count = 0
    for word in range(tables.words):
        count += popcount(
            tables.relations[card, relation * tables.words + word] & words[first + word]
        )
    return count


@inlined
def count_pairs(tables: t.FeatureTables, relation: int, words: Cells) -> int:
    count = 0
    for word in range(tables.words):
        bits = words[word]
        while bits:
            count += count_related(tables, 64 * word + lowest_bit(bits), relation, words, 0)
            bits = clear_lowest(bits)
    return count // 2


@kernel
def load_contexts(
    m: Memory, tables: t.FeatureTables, remembered: Cells, viewer: int, words: Cells
) -> int:
    """List the places that a move's card is compared with, and return where the list ends.

    Each entry is the number of a place that is not empty, and then its cards as bits.
    """
    contexts, end, count = tables.contexts, 0, len(tables.contexts) // m[c.PLAYERS]
    for number in range(count):
        kind, zone = contexts[viewer * count + number, 0], contexts[viewer * count + number, 1]
        address, found = tables.zones[zone, t.ZONE_ADDRESS], 0
        known = t.remembered_word(tables, viewer, zone)
        for word in range(tables.words):
            words[end + 1 + word] = remembered[known + word] if kind == t.REMEMBERED else 0
        if kind == t.HAND:
            load_zone(m, tables, zone, words, end + 1)
        elif kind == t.PILE_CARD and m[address] > 0:
            card = m[address + c.ITEMS + m[address] - 1]
            words[end + 1 + (card >> 6)] = 1 << (card & 63)
        elif kind == t.UNSEEN:
            _load_unseen(m, tables, viewer, words, end + 1)
        for word in range(tables.words):
            found |= words[end + 1 + word]
        words[end] = number
        end += 1 + tables.words if found else 0
    return end


@inlined
def _load_unseen(m: Memory, tables: t.FeatureTables, viewer: int, words: Cells, first: int) -> None:
    """A seat knows which cards are out of its sight, though not where each is."""
    for zone in range(len(tables.zones)):
        if not tables.zones[zone, t.VIEWERS] >> viewer & 1:
            load_zone(m, tables, zone, words, first + tables.words)
            for word in range(first, first + tables.words):
                words[word] |= words[word + tables.words]


@inlined
def list_related_rows(
    tables: t.FeatureTables, card: int, block: int, words: Cells, length: int, rows: Cells, end: int
) -> int:
    """Add a card's rows for the listed places to a list that ends at `end`. Return its new end."""
    for entry in range(0, length, 1 + tables.words):
        first = block + words[entry] * tables.relation_count * t.MOST_RELATED - 1
        for relation in range(tables.relation_count):
            count = min(count_related(tables, card, relation, words, entry + 1), t.MOST_RELATED)
            rows[end] = first + relation * t.MOST_RELATED + count
            end += int(count > 0)
    return end
