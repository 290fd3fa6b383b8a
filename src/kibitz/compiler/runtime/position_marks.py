"""Position marks, by which a card remembers where in a pile it was read, as in the engine.

The low bits of a card's cell are the card. The bits above may hold the address of the pile that it
was read from plus its index, and how long the log of removals was then. That log has every run of
cards that has left a pile in this rule since a card was first marked, so the card's present index
can be found. Cards that go under a pile are logged as the removal of a negative number.
"""

from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, ensure
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.runtime.arena import first_item
from kibitz.engine import limits

CARD = limits.CARDS - 1
BY_POSITION = limits.CARDS
UNMARKED = c.NONE | CARD  # This mask clears a mark, and leaves None as it is.
_PLACE, _TIME = BY_POSITION.bit_length(), 41  # shifts
_ADDRESS = (1 << _TIME - _PLACE) - 1
_FIRST = limits.CARDS.bit_length() + 1  # two shifts and a mask, for a removal
_FROM, _COUNT = 2 * _FIRST, (1 << _FIRST) - 1
_BIAS = limits.CARDS  # This is added to a removal's count, so that it is never negative.


@inlined
def pile_mark(m: Memory, pile: int, by_position: bool, wanted: bool) -> int:
    """What `with_mark` adds to the cards of this pile. It is 0 in games that need no marks."""
    if not wanted:
        return 0
    m[c.REMOVALS] = removals_before = max(m[c.REMOVALS], 1)
    mark: int = removals_before << _TIME | pile << _PLACE | BY_POSITION * by_position
    return mark


@inlined
def with_mark(card: int, mark: int, index: int) -> int:
    return card | mark + (index << _PLACE) if mark else card


@inlined
def log_removal(m: Memory, pile: int, first: int, count: int) -> None:
    if m[c.REMOVALS]:
        ensure(m, m[c.REMOVALS] < c.REMOVAL_CELLS - 1, c.EVENT_LOG_FULL)
        m[m[c.REMOVALS_AT] + m[c.REMOVALS]] = pile << _FROM | first << _FIRST | count + _BIAS
        m[c.REMOVALS] += 1


@kernel
def marked_index(m: Memory, pile: int, card: int) -> int:
    """The present index of a card that was read from this pile, or -1 if there is none."""
    index = (card >> _PLACE & _ADDRESS) - pile
    if index < 0 or index >= m[pile + 1]:  # That cell has the pile's capacity.
        return -1
    for removals_before in range(card >> _TIME, m[c.REMOVALS]):
        removal = m[m[c.REMOVALS_AT] + removals_before]
        first = removal >> _FIRST & _COUNT
        if removal >> _FROM == pile and index >= first:
            index -= (removal & _COUNT) - _BIAS
            if index < first:
                return -1
    return index


@kernel
def forget_positions(m: Memory, cards: int) -> None:
    for cell in range(first_item(m, cards), first_item(m, cards) + m[cards]):
        m[cell] &= ~BY_POSITION


@inlined
def find_card(m: Memory, cards: int, wanted: int) -> int:
    first = first_item(m, cards)
    for index in range(m[cards]):
        if m[first + index] & UNMARKED == wanted:
            return index
    return -1
