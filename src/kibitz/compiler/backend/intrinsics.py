"""The operations that kernels can't express, as CPython runs them.

Compiled code uses the function of the same name in `llvm_intrinsics`, which must give the same.
"""

import ctypes
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from kibitz.compiler import cells as c
from kibitz.engine.components.chance import SPLITMIX_FIRST, SPLITMIX_SECOND

Memory = Any  # a pointer to a game's cells
Bits = int  # a set of cards or of cells, as an integer that is as wide as the game needs
LCG_FACTOR, LCG_STEP = 6364136223846793005, 1442695040888963407
entry_points: dict[int, Callable[..., int]] = {}  # of the games that run in CPython, by address


class KernelFault(Exception):
    """Compiled rules stopped. The FAULT cell says where and why."""


@dataclass(frozen=True)
class MemoryAt:
    """Turns an address into a `Memory`. Kernels are specialised on the deck that it describes."""

    words: int  # how many cells a set of cards, or of a board's cells, takes
    copies: bool  # whether the deck has more than one of any card
    runs_rules: bool = False  # whether the kernels are a game's own, and not a bot's
    players: int = 0  # the number of players, if the game allows only one

    def __call__(self, address: int) -> Memory:
        # As in machine code, a store keeps the low 64 bits, and no index is checked.
        m: Memory = ctypes.cast(int(address), ctypes.POINTER(ctypes.c_int64))
        m.address, m.words, m.copies, m.generators = int(address), self.words, self.copies, {}
        return m


def to_int64(bits: int) -> int:
    """The low 64 bits as a signed number, which is how a cell holds them. Kernels don't need it."""
    return (int(bits) + 2**63) % 2**64 - 2**63


def _unsigned(bits: int) -> int:
    return int(bits) % 2**64 if bits < 0 else int(bits)


# Faults and calls


def ensure(m: Memory, ok: object, fault: int) -> None:
    """Stop with this fault unless `ok`."""
    if not ok:
        m[c.FAULT] = fault
        raise KernelFault


def run_game(m: Memory, operation: int, a: int, b: int) -> int:
    """Call the entry point of whichever game this memory belongs to. Its faults pass through."""
    return entry_points[m[c.ENTRY]](operation, m.address, a, b)


def game_fails(m: Memory, operation: int, a: int, b: int) -> bool:
    """Call the game as `run_game` does, but catch a fault and return whether there was one."""
    try:
        run_game(m, operation, a, b)
    except KernelFault:
        return True
    return False


def resume_generator(m: Memory, code: int, state: int) -> int:
    """Run the generator kernel at `code` from its saved state. The result is 0 if it ends."""
    generator: Iterator[int] = m.generators[state]
    yielded = next(generator, 0)
    m[state + c.CODE] = code
    return yielded


def eagerly(test: object) -> bool:
    """Marks an `if` whose block is safe to run even when the test fails; see `speculation`."""
    return bool(test)


def unrolled(rows: int, first: int, cells: list[int]) -> bool:
    """Marks a `while True` over a table's rows, which lie in these cells; see `unrolling`."""
    return True


def table_cell(m: Memory, cell: int) -> int:
    """Read a cell that belongs to a constant table."""
    return int(m[cell])


def list_index(m: Memory, length: int, index: int, fault: int) -> int:
    """A list's index counted from its start, or this fault if there is no such item."""
    index += length if index < 0 else 0
    ensure(m, 0 <= index < length, fault)
    return index


def matching_cells(m: Memory, first: int, wanted: int) -> int:
    """Compare a run of cells with one value at once, and give a bit for each that is equal."""
    return sum(int(m[first + at] == wanted) << at for at in range(c.COMPARED_CELLS))


def write_spare(m: Memory, cell: int, value: int) -> None:
    """Write a cell that nothing reads yet. A block that is run early need not take this back."""
    m[cell] = value


def copy_cells(m: Memory, target: int, source: int, count: int) -> None:
    """The two runs of cells may overlap."""
    ctypes.memmove(m.address + 8 * int(target), m.address + 8 * int(source), 8 * int(count))


# Numbers


def checked_multiply(m: Memory, left: int, right: int, fault: int) -> int:
    ensure(m, -(2**63) <= left * right < 2**63, fault)
    return left * right


def wrapping_add(left: int, right: int) -> int:
    """A kernel's own `+` lets LLVM assume that there is no overflow."""
    return to_int64(int(left) + int(right))


def as_int(value: int) -> int:
    """A bool or a literal as a 64-bit number."""
    return int(value)


def assume_int32(number: int) -> int:
    """A number that is known to fit 32 bits. LLVM can then drop the checks on sums made from it."""
    return ctypes.c_int32(number).value


def assume_range(number: int, low: int, high: int) -> int:
    """A number that has just been read, and is known to lie between these two literals."""
    assert low <= number <= high
    return number


def as_bits(value: float) -> int:
    return int(struct.unpack("q", struct.pack("d", value))[0])


def as_float(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


def mix64(value: int) -> int:
    """SplitMix64's output function."""
    bits = _unsigned(value)
    for shift, factor in ((30, SPLITMIX_FIRST), (27, SPLITMIX_SECOND)):
        bits = (bits ^ bits >> shift) * factor % 2**64
    return to_int64(bits ^ bits >> 31)


def lcg_next(state: int) -> int:
    """The next state of Knuth's 64-bit linear congruential generator. Use only its high bits."""
    return to_int64(int(state) * LCG_FACTOR + LCG_STEP)


def hash_combine(key: int, value: int) -> int:
    """A hash with one more value in it. Pass the final hash through `mix64` before using it."""
    rotated = _unsigned(key) << 29 | _unsigned(key) >> 35
    return to_int64(((rotated ^ int(value)) + 1) * SPLITMIX_FIRST)


def scale_below(bits: int, count: int) -> int:
    """Turn 64 random bits into a number below `count`."""
    return _unsigned(bits) * int(count) >> 64


# Sets of cards. The operations that take no memory also work on a set of seats.


def has_copies(m: Memory) -> bool:
    return bool(m.copies)


def words_in(m: Memory) -> int:
    return int(m.words)


def load_bits(m: Memory, cell: int) -> Bits:
    return sum(_unsigned(m[cell + word]) << 64 * word for word in range(m.words))


def store_bits(m: Memory, cell: int, bits: Bits) -> None:
    for word in range(m.words):
        m[cell + word] = bits >> 64 * word


def bit_range(m: Memory, first: int, count: int) -> Bits:
    """The set of `count` bits from `first`."""
    return ((1 << int(count)) - 1 << int(first)) % (1 << 64 * words_in(m))


def bits_and(left: Bits, right: Bits) -> Bits:
    return left & right


def bits_or(left: Bits, right: Bits) -> Bits:
    return left | right


def bits_minus(left: Bits, right: Bits) -> Bits:
    return left & ~right


def bits_xor(left: Bits, right: Bits) -> Bits:
    return left ^ right


def shift_bits(bits: Bits, by: int) -> Bits:
    """Move the bits up, or down if `by` is negative. None may leave the top."""
    return bits << int(by) if by > 0 else bits >> -int(by)


def one_bit(m: Memory, index: int) -> Bits:
    return 1 << int(index)


def bits_equal(left: Bits, right: Bits) -> bool:
    return left == right


def any_bit(bits: Bits) -> bool:
    return bits != 0


def popcount(bits: Bits) -> int:
    return _unsigned(bits).bit_count()


def lowest_bit(bits: Bits) -> int:
    """The index of the lowest bit that is set. There must be one."""
    return (_unsigned(bits) & -int(bits)).bit_length() - 1


def highest_bit(bits: Bits) -> int:
    return _unsigned(bits).bit_length() - 1


def clear_lowest(bits: Bits) -> Bits:
    return _unsigned(bits) & int(bits) - 1


def nth_bit(bits: Bits, count: int) -> int:
    """The index of the set bit that has `count` others below it."""
    for _ in range(count):
        bits = clear_lowest(bits)
    return lowest_bit(bits)


def card_of_bit(m: Memory, bit: int) -> int:
    return int(m[c.CARD_OF_BIT + bit]) if m.copies else bit
