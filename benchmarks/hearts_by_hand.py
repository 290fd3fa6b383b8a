"""Random games of examples/hearts.py, written as tightly as Numba allows: the limit of speed.

A hand is one integer, with sixteen bits for each suit and the ace highest. The legal cards are
found as a set, and nothing is checked or kept that a random game does not need.
"""

from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

SUIT = 2**13 - 1
OPENER, HEARTS, QUEEN = 1, SUIT << 32, 1 << 48 + 10
PENALTIES = HEARTS | QUEEN
DECK = np.array([1 << 16 * suit + rank for suit in range(4) for rank in range(13)])

_HAS_PDEP = llvm.get_host_cpu_features().get("bmi2", False)
_WORD, _WIDE, _INT = ir.IntType(64), ir.IntType(128), types.int64


def _size(_: Any, cards: Any) -> Any:
    return _INT(_INT), lambda c, b, s, values: b.ctpop(values[0])


def _lowest(_: Any, cards: Any) -> Any:
    return _INT(_INT), lambda c, b, s, values: b.cttz(values[0], ir.IntType(1)(1))


def _deposit(_: Any, bits: Any, cards: Any) -> Any:
    def build(context: Any, b: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_WORD, [_WORD, _WORD])
        return b.call(b.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=kind), values)

    return _INT(_INT, _INT), build


def _draw(_: Any, state: Any, count: Any) -> Any:
    """Return the next state of a 64-bit linear generator, and from it a number below `count`."""

    def build(context: Any, b: Any, signature: Any, values: Any) -> Any:
        state = b.add(b.mul(values[0], _WORD(6364136223846793005)), _WORD(1442695040888963407))
        product = b.mul(b.zext(state, _WIDE), b.zext(values[1], _WIDE))
        number = b.trunc(b.lshr(product, _WIDE(64)), _WORD)
        return context.make_tuple(b, signature.return_type, [state, number])

    return types.UniTuple(_INT, 2)(_INT, _INT), build


size, lowest, deposit, draw = map(intrinsic, (_size, _lowest, _deposit, _draw))


def _nth(cards: int, n: int) -> int:
    if _HAS_PDEP:
        return int(deposit(1 << n, cards))
    for _ in range(n):
        cards &= cards - 1
    return cards & -cards


nth = njit(inline="always")(_nth)


def _play(games: int, state: int) -> NDArray[np.int64]:
    """Return each seat's total score."""
    totals, hands, taken = np.zeros(4, np.int64), np.zeros(4, np.int64), np.zeros(4, np.int64)
    deck = DECK.copy()
    for _ in range(games):
        leader = 0
        for seat in range(4):
            hand = 0
            for last in range(51 - 13 * seat, 38 - 13 * seat, -1):
                if seat < 3:
                    state, other = draw(state, last + 1)
                    deck[last], deck[other] = deck[other], deck[last]
                hand |= deck[last]
            hands[seat], taken[seat] = hand, 0
            leader += seat * (hand & OPENER)
        fallen = 0
        for trick in range(13):
            hand = hands[leader]
            legal = hand if fallen & PENALTIES else hand & ~HEARTS
            legal = OPENER if trick == 0 else legal if legal else hand
            state, pick = draw(state, size(legal))
            played = best = nth(legal, pick)
            hands[leader], suit, winner = hand ^ best, SUIT << (lowest(best) & 48), leader
            safe = ~PENALTIES if trick == 0 else -1
            for step in range(1, 4):
                seat = leader + step & 3
                hand = hands[seat]
                legal = hand & safe if hand & safe else hand
                legal = hand & suit if hand & suit else legal
                state, pick = draw(state, size(legal))
                card = nth(legal, pick)
                hands[seat], played = hand ^ card, played | card
                winner = seat if card & suit > best else winner
                best = max(best, card & suit)
            taken[winner] |= played
            leader, fallen = winner, fallen | played
        moon = False
        for seat in range(4):
            moon |= taken[seat] & PENALTIES == PENALTIES
        for seat in range(4):
            penalties = size(taken[seat] & HEARTS) + 13 * size(taken[seat] & QUEEN)
            totals[seat] += penalties if moon else 26 - penalties
    return totals


play = njit(_play)
