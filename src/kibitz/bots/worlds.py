"""Sampling worlds that fit an observation.

The unknown cards must be matched to the slots that could hold them. One matching is found from
the observation alone, and each sample shuffles it with swaps that keep it valid. Every swap is as
likely as its reverse, so the samples are spread evenly over the worlds that fit.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from kibitz.compiler import cells as c
from kibitz.compiler.image import signed
from kibitz.compiler.linking import inlined, kernel
from kibitz.compiler.machine import Cells, Machine
from kibitz.compiler.runtime import below
from kibitz.engine.chance import Generator
from kibitz.engine.errors import RulesError
from kibitz.engine.fields import Sight
from kibitz.engine.observation import Observation
from kibitz.engine.syntax import blame

_WARM_UP = 40  # shuffles before the first sample, to forget the first matching
_LONGEST_CYCLE = 8

# The columns of Worlds.slots.
_CELL, _IN_HAND, _CARD, _GROUP, _TANGLED, _ALLOWED = range(6)


class Worlds(NamedTuple):
    state: Cells  # what the seat knows
    slots: Cells  # a row for each unknown card; slots that share cards are neighbours
    cycle: Cells
    shuffles: Cells  # how many the next sample takes
    seat: int
    guesses: bool


def worlds_for(seen: Observation, chance: Generator) -> tuple[Machine, Worlds]:
    rules, question = seen._listing.rules, seen._question
    assert question is not None
    assert seen.seat is not None
    if rules.secret_values and not rules.defines("guess"):
        name = rules.secret_values[0].name
        why = f"bots can't imagine the secret `{name}`; make it public(), or define guess()"
        raise blame(RulesError(why), rules.file)
    machine = Machine(rules, seen.players, seen._game.options)
    for name, field in rules.fields.items():
        if field not in rules.secret_values:
            machine.write(name, getattr(seen._game, name))
        elif field.sight is Sight.PRIVATE:
            machine.write(name, getattr(seen._game, name)[seen.seat], seen.seat)
    machine.write_box(seen._layout.box)
    machine.ask(question)
    machine.seed(c.CHANCE, chance.next())
    machine.seed(c.PICKER, chance.next())
    worlds = Worlds(
        state=machine.state.copy(),
        slots=_slots(seen, machine),
        cycle=np.zeros(_LONGEST_CYCLE, np.int64),
        shuffles=np.array([_WARM_UP], np.int64),
        seat=seen.seat,
        guesses=rules.defines("guess"),
    )
    return machine, worlds


def _slots(seen: Observation, machine: Machine) -> Cells:
    places = []  # a cell, whether it is a hand, and the cards it could hold
    for address, holder in machine.image.holders(seen._game):
        unknown = (index for index, card in enumerate(holder) if card is None)
        for index, could_be in zip(unknown, seen._doubts[holder._place.number], strict=True):
            ordered = holder._place.ordered
            places.append((address + (c.ITEMS + index) * ordered, not ordered, could_be))
    groups: list[int] = []
    for could_be in dict.fromkeys(place[2] for place in places):
        touching = sum(group for group in groups if group & could_be)
        groups = [*(group for group in groups if not group & could_be), touching | could_be]
    rows: list[list[int]] = []
    for group in groups:
        members = [place for place in places if place[2] & group]
        sets = [could_be for _, _, could_be in members]
        first, tangled = len(rows), len(set(sets)) > 1
        for (cell, in_hand, could_be), card in zip(members, _matching(sets), strict=True):
            words = (signed(could_be >> 64 * word) for word in range(machine.image.words))
            rows.append([cell, in_hand, card, first, tangled, *words])
    return np.array(rows, np.int64).reshape(len(rows), _ALLOWED + machine.image.words)


def _matching(sets: list[int]) -> list[int]:
    """A different member of each set, found by augmenting paths."""
    chosen = [0] * len(sets)
    holder: dict[int, int] = {}
    taken = tried = 0

    def place(slot: int) -> bool:
        nonlocal taken, tried
        while options := (sets[slot] & ~taken) or (sets[slot] & ~tried):
            card = options & -options
            tried |= card
            if card not in holder or place(holder[card]):
                holder[card], chosen[slot] = slot, card.bit_length() - 1
                taken |= card
                return True
        return False

    for slot in range(len(sets)):
        tried = 0
        if not place(slot):
            raise AssertionError("card memory allows no world, though the real one exists")
    return chosen


@kernel
def sample(entry: Any, m: Cells, address: int, worlds: Worlds) -> None:
    """Put a world that fits in the machine's memory."""
    state, slots = worlds.state, worlds.slots
    for cell in range(len(state)):
        m[c.STATE + cell] = state[cell]
    for _ in range(worlds.shuffles[0]):
        _shuffle(m, slots, worlds.cycle)
    worlds.shuffles[0] = 1
    for slot in range(len(slots)):
        cell, bit = slots[slot, _CELL], m[c.FACES + slots[slot, _CARD]]
        if slots[slot, _IN_HAND]:
            while m[cell + (bit >> 6)] >> (bit & 63) & 1:  # the hand has a copy already
                bit += 1
            m[cell + (bit >> 6)] |= 1 << (bit & 63)
        else:
            m[cell] = bit
    if worlds.guesses:
        entry(c.GUESS, address, worlds.seat, 0)


@kernel
def _shuffle(m: Cells, slots: Cells, cycle: Cells) -> None:
    for slot in range(len(slots)):
        first = slots[slot, _GROUP]
        other = first + below(m, c.PICKER, slot - first + 1)
        _swap(slots, slot, other)
        if slots[slot, _TANGLED]:
            if not (_fits(slots, slot) and _fits(slots, other)):
                _swap(slots, slot, other)
            _rotate(m, slots, cycle, slot)


@inlined
def _rotate(m: Cells, slots: Cells, cycle: Cells, slot: int) -> None:
    """Pass cards round a few slots. Some worlds can't be reached by pairs alone."""
    first, length = slots[slot, _GROUP], 2
    while length < _LONGEST_CYCLE and below(m, c.PICKER, 3) == 0:
        length += 1
    for step in range(length):
        cycle[step] = first + below(m, c.PICKER, slot - first + 1)
        _swap(slots, slot, cycle[step])
    valid = _fits(slots, slot)
    for step in range(length):
        valid &= _fits(slots, cycle[step])
    if not valid:
        for step in range(length - 1, -1, -1):
            _swap(slots, slot, cycle[step])


@inlined
def _swap(slots: Cells, one: int, other: int) -> None:
    slots[one, _CARD], slots[other, _CARD] = slots[other, _CARD], slots[one, _CARD]


@inlined
def _fits(slots: Cells, slot: int) -> bool:
    card = slots[slot, _CARD]
    return bool(slots[slot, _ALLOWED + (card >> 6)] >> (card & 63) & 1)
