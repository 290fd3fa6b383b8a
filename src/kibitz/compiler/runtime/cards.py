"""The kernels behind sets of cards, hands and piles.

In every kernel, `m` is the game's memory, and `site` stands for the line of the rules that is
blamed for a fault.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Bits,
    Memory,
    any_bit,
    bit_range,
    bits_and,
    bits_minus,
    bits_or,
    card_of_bit,
    clear_lowest,
    ensure,
    has_copies,
    load_bits,
    lowest_bit,
    popcount,
    store_bits,
    words_in,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.cells import ITEMS
from kibitz.compiler.runtime.arena import first_item, new_list, push_field
from kibitz.compiler.runtime.position_marks import CARD, log_removal
from kibitz.engine import limits

# Sets of cards. The copies of a card are neighbouring bits, and a set holds the lowest of them.


@inlined
def copies_in(m: Memory, cards: Bits, card: int) -> int:
    copies: int = popcount(
        bits_and(cards, bit_range(m, card, m[c.COPIES + card] if has_copies(m) else 1))
    )
    return copies


@inlined
def add_card(m: Memory, cards: Bits, card: int, site: int) -> Bits:
    held = copies_in(m, cards, card)
    ensure(m, held < (m[c.COPIES + card] if has_copies(m) else 1), site + c.TOO_MANY_COPIES)
    return bits_or(cards, bit_range(m, card + held, 1))


@inlined
def add_cards(m: Memory, cards: Bits, others: Bits, site: int) -> Bits:
    if not any_bit(bits_and(cards, others)):
        return bits_or(cards, others)
    while any_bit(others):
        cards = add_card(m, cards, card_of_bit(m, lowest_bit(others)), site)
        others = clear_lowest(others)
    return cards


@inlined
def remove_cards(m: Memory, cards: Bits, others: Bits) -> Bits:
    if not has_copies(m):
        return bits_minus(cards, others)
    others = bits_and(cards, others)
    while any_bit(others):
        card = card_of_bit(m, lowest_bit(others))
        cards = bits_minus(cards, bit_range(m, card + copies_in(m, cards, card) - 1, 1))
        others = clear_lowest(others)
    return cards


@kernel
def list_to_cards(m: Memory, items: int, site: int) -> Bits:
    cards = bit_range(m, 0, 0)
    for index in range(m[items]):
        cards = add_card(m, cards, m[first_item(m, items) + index] & CARD, site)
    return cards


@kernel
def subsets(m: Memory, cards: Bits, sizes: int, total: int, ranks: int, site: int) -> int:
    """List subsets in the order of `CardGroup.subsets`. `sizes` are bits, and `ranks` is a table.

    A subset is numbered by a bit for each card. One list has the totals for subsets of the first
    four cards, and another has those for the other cards. Then every pair is tested without a
    branch.
    """
    words, held = words_in(m), popcount(cards)
    ensure(m, held <= limits.SUBSET_CARDS, site + c.TOO_MANY_MOVES)
    found = new_list(m, 0, words << held, site)
    highs = 1 << max(held - 4, 0)
    bits = new_list(m, 0, held + 16 + highs, site) + ITEMS
    low, high = bits + held, bits + held + 16
    m[low] = m[high] = repeats = 0
    for index in range(held):
        m[bits + index] = bit = lowest_bit(cards)
        cards = clear_lowest(cards)
        repeats |= (card_of_bit(m, bit) != bit) << index
        rank = m[ranks + card_of_bit(m, bit)] if total != c.NONE else 0
        totals, known = (low, 1 << index) if index < 4 else (high, 1 << index - 4)
        for subset in range(known):
            m[totals + known + subset] = m[totals + subset] + rank
    real = (1 << (1 << min(held, 4))) - 1
    for first in range(0, highs, 4):
        hits = 0
        for upper in range(min(4, highs)):
            missing, row = (total if total != c.NONE else 0) - m[high + first + upper], 0
            for lower in range(16):
                row |= (m[low + lower] == missing) << lower
            hits |= (row & real) << 16 * upper
        while hits:
            members, hits = first << 4 | lowest_bit(hits), clear_lowest(hits)
            # A second copy counts only along with the first, so that no set comes twice.
            if not members & repeats & ~(members << 1):
                _add_subset(m, found, bits, members, sizes)
    return found


@inlined
def _add_subset(m: Memory, found: int, bits: int, members: int, sizes: int) -> None:
    if sizes >> popcount(members) & 1:
        subset = bit_range(m, 0, 0)
        while members:
            subset = bits_or(subset, bit_range(m, m[bits + lowest_bit(members)], 1))
            members = clear_lowest(members)
        store_bits(m, found + ITEMS + m[found] * words_in(m), subset)
        m[found] += 1


# Moving cards. `ordered` is true of a pile and false of a hand.


@inlined
def put(m: Memory, zone: int, ordered: bool, card: int) -> None:
    if ordered:
        m[push_field(m, zone, 0)] = card
    else:
        cards = load_bits(m, zone)
        held = copies_in(m, cards, card) if has_copies(m) else 0
        store_bits(m, zone, bits_or(cards, bit_range(m, card + held, 1)))


@inlined
def take(m: Memory, hand: int, card: int, site: int) -> None:
    """Take a card from a hand. `chosen_cards` takes them from piles."""
    cards = load_bits(m, hand)
    held = copies_in(m, cards, card)
    ensure(m, held > 0, site + c.CARD_MISSING)
    store_bits(m, hand, bits_minus(cards, bit_range(m, card + held - 1, 1)))


@inlined
def put_all(m: Memory, zone: int, ordered: bool, cards: Bits) -> None:
    if not ordered:
        store_bits(m, zone, add_cards(m, load_bits(m, zone), cards, 0))
        return
    first = zone + ITEMS + m[zone]
    m[zone] += popcount(cards)
    ensure(m, m[zone] <= m[zone + 1], c.LIST_FULL)
    for cell in range(first, first + popcount(cards)):
        m[cell] = card_of_bit(m, lowest_bit(cards))
        cards = clear_lowest(cards)


@inlined
def _put_run(m: Memory, zone: int, ordered: bool, first: int, count: int, step: int) -> None:
    """Put the cards from a run of a pile's cells. A hand with no copies is written only once."""
    if ordered or has_copies(m):
        for index in range(count):
            put(m, zone, ordered, m[first + index * step])
        return
    cards = load_bits(m, zone)
    for index in range(count):
        cards = bits_or(cards, bit_range(m, m[first + index * step], 1))
    store_bits(m, zone, cards)


@inlined
def take_all(m: Memory, hand: int, cards: Bits, site: int) -> None:
    held = load_bits(m, hand)
    ensure(m, not any_bit(bits_minus(cards, held)), site + c.CARD_MISSING)
    store_bits(m, hand, remove_cards(m, held, cards))


@inlined
def empty_pile(m: Memory, pile: int, zone: int, ordered: bool) -> None:
    count, m[pile] = m[pile], 0
    log_removal(m, pile, 0, count)
    _put_run(m, zone, ordered, pile + ITEMS, count, 1)


@inlined
def deal(m: Memory, pile: int, zone: int, ordered: bool, count: int, site: int) -> None:
    length = m[pile]
    ensure(m, (count >= 0) & (count <= length) & (pile != zone), site + c.TOO_FEW_CARDS)
    m[pile] = length - count
    log_removal(m, pile, length - count, count)
    _put_run(m, zone, ordered, pile + ITEMS + length - 1, count, -1)
