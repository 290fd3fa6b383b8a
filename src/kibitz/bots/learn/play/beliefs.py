"""Sampling worlds by how well they fit what the other seats have done.

Cards are swapped in pairs by the Metropolis rule, at the learnt odds. Other secrets are drawn from
among several guesses. Both stop short of certainty, since people are not the policy.
"""

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.portable_math import exp, uniform
from kibitz.bots.search import determinise as d
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import Memory, run_game
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.backend.vectors import dot
from kibitz.compiler.runtime.heap import restore_state, save_state

_SWEEPS, _LEAST_SWAPS = 2, 48
_GUESSES, _FRESH_GUESSES = 4, 24
_RESTARTS = 0.1  # the share of worlds that begin from an even deal, and not from the last world
_SURE = 5.0  # the most that the log odds of one swap can be
_SWAP_WORK = 20


@kernel
def weigh_places(m: Memory, net: n.Network, worlds: d.Worlds, odds: n.Floats, at: int) -> None:
    """Give each unknown card's slot the log odds of every card, from the policy vector at `at`."""
    tables, first = net.tables, worlds.header[d.SEAT] * len(net.tables.zones)
    previous = -1
    for slot in range(worlds.header[d.UNKNOWN_COUNT]):
        zone = 0
        for other in range(len(tables.zones)):
            address = tables.zones[other, t.ZONE_ADDRESS]
            if tables.zones[zone, t.ZONE_ADDRESS] < address <= worlds.slots[slot, d.CELL]:
                zone = other
        block = -1 if tables.is_open else tables.zone_blocks[first + zone, t.BELIEF]
        for card in range(64 * tables.words):
            odds[slot, card] = 0.0
            if block < 0 or not d.may_hold(worlds.slots, slot, card):
                continue
            if zone == previous and d.may_hold(worlds.slots, slot - 1, card):
                odds[slot, card] = odds[slot - 1, card]  # The slots of a zone have the same odds.
            else:
                row = block + tables.card_numbers[card]
                odds[slot, card] = dot(net.layers[at + n.POLICY], net.weights[row])
        previous = zone


@kernel
def sample_likely_world(
    m: Memory, net: n.Network, worlds: d.Worlds, odds: n.Floats, at: int, is_first: bool
) -> None:
    slots, count = worlds.slots, worlds.header[d.UNKNOWN_COUNT]
    sweeps = 0 if net.tables.is_open else _SWEEPS + _LEAST_SWAPS // (count + 1)
    if sweeps == 0 or uniform(m) < _RESTARTS:
        d.shuffle_cards(m, worlds)
    for _ in range(sweeps):
        for index in range(count):
            slot, other = worlds.order[index], d.random_earlier_slot(m, worlds, index)
            card, swapped = slots[slot, d.CARD], slots[other, d.CARD]
            gain = odds[slot, swapped] + odds[other, card] - odds[slot, card] - odds[other, swapped]
            fits = d.may_hold(slots, slot, swapped) and d.may_hold(slots, other, card)
            if fits and (gain >= 0 or uniform(m) < exp(max(gain, -_SURE))):
                slots[slot, d.CARD], slots[other, d.CARD] = swapped, card
    net.counts[n.WORK] += count * (1 + sweeps) * _SWAP_WORK
    d.place_cards(m, worlds)
    if worlds.header[d.HAS_GUESS]:
        # A guess may depend on the cards, so the last one still fits only if none is unknown.
        carries_on = count == 0 and not is_first and uniform(m) >= _RESTARTS
        _guess_secrets(m, net, worlds.header[d.SEAT], at, carries_on)


@inlined
def _guess_secrets(m: Memory, net: n.Network, seat: int, at: int, carries_on: bool) -> None:
    """Keep one of several guesses, with a chance in proportion to its learnt odds.

    The last world's secrets may be among them, so that a rare but likely one is not lost.
    """
    cells, total, first = net.tables.cells, 0.0, 0.0
    blank, kept = net.tables.scratch, net.tables.scratch + cells
    guesses = _GUESSES if carries_on else _FRESH_GUESSES
    save_state(m, blank)
    for attempt in range(guesses):
        is_last_world = carries_on and attempt == 0
        restore_state(m, kept if is_last_world else blank)
        m[c.EVENT_LOG] = net.counts[n.INPUTS] = 0
        if not is_last_world:
            run_game(m, c.GUESS, seat, 0)
        log_odds = dot(net.layers[at + n.POLICY], n.sum_features(m, net, seat, t.GUESSED))
        first = first if attempt else log_odds
        odds = exp(log_odds - first)
        total += odds
        if uniform(m) * total <= odds:
            save_state(m, kept)
    restore_state(m, kept)
    net.counts[n.WORK] += guesses * n.GUESS_WORK
