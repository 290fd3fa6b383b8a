"""Teaching a seat what the others are likely to hold, by telling the real world from a fake.

A world's *plausibility* is the dot product of the policy vector with a belief row for each secret.
A fake has two unseen cards swapped, or has secrets made up by the game's `guess`. Logistic loss
makes the difference in plausibility the log odds that a search needs to weight its worlds by.
"""

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features import tables as t
from kibitz.bots.learn.portable_math import sigmoid
from kibitz.bots.learn.training.gradients import LENGTH, Tape, add_gradient
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import (
    Memory,
    copy_cells,
    ensure,
    nth_bit,
    popcount,
    run_game,
)
from kibitz.compiler.backend.kernels import inlined, kernel
from kibitz.compiler.backend.vectors import dot
from kibitz.compiler.runtime.game import random_below
from kibitz.compiler.runtime.heap import restore_state, save_state

_SWAPS = 6
_SWAP_WORK = 150


@kernel
def learn_from_swaps(m: Memory, net: n.Network, tape: Tape, seat: int, weight: float) -> None:
    tables, index, weights = net.tables, tape.counts[LENGTH], net.weights
    policy, first = net.layers[index * n.LAYERS + n.POLICY], seat * len(tables.zones)
    unseen, count = net.move_ends, 0  # The moves have not been weighed yet, so this is free.
    for zone in range(len(tables.zones)):
        if tables.zone_blocks[first + zone, t.BELIEF] >= 0 and _size(m, tables, zone) > 0:
            unseen[count], count = zone, count + 1
    for _ in range(min(_SWAPS, count * (count - 1) // 2)):
        one, other = random_below(m, c.MOVE_RNG, count), random_below(m, c.MOVE_RNG, count - 1)
        one, other = unseen[one], unseen[other + (other >= one)]
        card, fake = _random_card(m, tables, one), _random_card(m, tables, other)
        here = tables.zone_blocks[first + one, t.BELIEF]
        there = tables.zone_blocks[first + other, t.BELIEF]
        if card != fake:
            real = weights[here + card] + weights[there + fake]
            gap = real - weights[here + fake] - weights[there + card]
            pull = weight * sigmoid(-dot(policy, gap))
            tape.pushes[index] = tape.pushes[index] + gap * pull
            add_gradient(tape, here + card, policy * pull)
            add_gradient(tape, there + fake, policy * pull)
            add_gradient(tape, here + fake, policy * -pull)
            add_gradient(tape, there + card, policy * -pull)
        net.counts[n.WORK] += _SWAP_WORK


@kernel
def learn_from_guess(m: Memory, net: n.Network, tape: Tape, seat: int, weight: float) -> None:
    tables, index, first = net.tables, tape.counts[LENGTH], net.counts[n.INPUTS]
    gap = n.sum_features(m, net, seat, t.GUESSED)
    middle = net.counts[n.INPUTS]
    save_state(m, tables.scratch)
    for run in range(len(tables.secrets)):
        start, end = tables.secrets[run, 0], tables.secrets[run, 1]
        if not tables.secrets[run, 2] >> seat & 1:
            copy_cells(m, start, start + tables.cells, end - start)
    if len(tables.nested_secrets):
        _forget_nested_secrets(m, tables, seat)
    m[c.EVENT_LOG] = 0
    run_game(m, c.GUESS, seat, 0)
    gap = gap - n.sum_features(m, net, seat, t.GUESSED)
    restore_state(m, tables.scratch)
    policy = net.layers[index * n.LAYERS + n.POLICY]
    pull = weight * sigmoid(-dot(policy, gap))
    tape.pushes[index] = tape.pushes[index] + gap * pull
    for entry in range(first, net.counts[n.INPUTS]):
        amount = net.inputs.counts[entry] * (pull if entry < middle else -pull)
        add_gradient(tape, net.inputs.rows[entry], policy * amount)
    net.counts[n.INPUTS] = first
    net.counts[n.WORK] += n.GUESS_WORK


@kernel
def _forget_nested_secrets(m: Memory, tables: t.FeatureTables, seat: int) -> None:
    """Point each at its value from before set-up, in a copy of that heap at the end of this one."""
    end, size = c.STATE + m[c.STATE_SIZE], c.STATE + m[c.STATE_SIZE + tables.cells] - tables.heap
    ensure(m, end + size <= c.STATE + tables.cells, c.HEAP_FULL)
    copy_cells(m, end, tables.heap + tables.cells, size)
    shift, m[c.HEAP_TOUCHED] = end - tables.heap, 1
    m[c.STATE_SIZE] += size
    for index in range(len(tables.first_pointers)):
        m[tables.first_pointers[index] + shift] += shift
    for index in range(len(tables.nested_secrets)):
        cell = tables.nested_secrets[index, 0]
        if not tables.nested_secrets[index, 1] >> seat & 1:
            first = m[cell + tables.cells]
            m[cell] = first if first == c.NONE else first + shift


@inlined
def _size(m: Memory, tables: t.FeatureTables, zone: int) -> int:
    address, size = tables.zones[zone, t.ZONE_ADDRESS], 0
    if tables.zones[zone, t.ORDERED]:
        return int(m[address])
    for word in range(tables.words):
        size += popcount(m[address + word])
    return size


@inlined
def _random_card(m: Memory, tables: t.FeatureTables, zone: int) -> int:
    address, word = tables.zones[zone, t.ZONE_ADDRESS], 0
    index = random_below(m, c.MOVE_RNG, _size(m, tables, zone))
    if tables.zones[zone, t.ORDERED]:
        return t.card_number(tables, m[address + c.ITEMS + index])
    while index >= popcount(m[address + word]):
        index, word = index - popcount(m[address + word]), word + 1
    return t.card_number(tables, 64 * word + nth_bit(m[address + word], index))
