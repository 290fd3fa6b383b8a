"""The few operations that are written in LLVM."""

from collections.abc import Callable
from typing import Any

from kibitz.compiler.backend.linking import Operation, in_cpython
from kibitz.compiler.backend.toolchain import cgutils, extending, ir, models, types
from kibitz.compiler.cells import CARD_OF_BIT, ENTRY, FAULT
from kibitz.engine.components.chance import SPLITMIX_FIRST, SPLITMIX_SECOND

Memory = Any  # a pointer to a game's cells
Bits = Any  # a set of cards
_CELL = ir.IntType(64)
_INT = types.int64
_FACTOR, _STEP = 6364136223846793005, 1442695040888963407

GAME_ENTRY = _INT(_INT, _INT, _INT, _INT)  # operation, address of the memory, two arguments


class KernelFault(Exception):
    """Compiled rules stopped. The FAULT cell says where and why."""


class _MemoryType(types.CPointer):  # type: ignore[misc]
    """A game's cells. The type carries the shape of the deck, so kernels specialise on it."""

    def __init__(self, words: int, copies: bool) -> None:
        super().__init__(_INT)
        self.words, self.copies = words, copies
        self.name = f"Memory({words}, {copies})"

    @property
    def key(self) -> tuple[int, bool]:
        return self.words, self.copies


class _BitsType(types.Type):  # type: ignore[misc]
    """An integer with a bit for every card, as wide as the deck needs."""

    def __init__(self, words: int) -> None:
        self.words = words
        super().__init__(f"Bits({words})")


class _BitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _BitsType) -> None:
        super().__init__(manager, kind, ir.IntType(64 * kind.words))


extending.register_model(_MemoryType)(models.PointerModel)
extending.register_model(_BitsType)(_BitsModel)


def memory_at(words: int, copies: bool) -> Callable[[int], Memory]:
    @Operation
    def pointer(address: Any) -> Any:
        kind = _MemoryType(words, copies)
        return kind(_INT), lambda c, b, value: b.inttoptr(value, c.get_value_type(kind))

    return pointer


def _stop_unless(context: Any, builder: Any, m: Any, ok: Any, fault: Any) -> None:
    with cgutils.if_unlikely(builder, builder.not_(ok)):
        builder.store(fault, builder.gep(m, [_CELL(FAULT)]))
        context.call_conv.return_user_exc(builder, KernelFault, ())


@Operation
def ensure(m: Any, ok: Any, fault: Any) -> Any:
    """Stop with this fault unless `ok`."""

    def build(context: Any, builder: Any, *values: Any) -> Any:
        _stop_unless(context, builder, *values)
        return context.get_dummy_value()

    return types.none(m, types.boolean, _INT), build


def _call_game(context: Any, builder: Any, m: Any, operation: Any, *arguments: Any) -> Any:
    convention = context.call_conv
    kind = convention.get_function_type(_INT, GAME_ENTRY.args)
    entry = builder.inttoptr(builder.load(builder.gep(m, [_CELL(ENTRY)])), kind.as_pointer())
    values = [operation, builder.ptrtoint(m, _CELL), *arguments]
    return convention.call_function(builder, entry, _INT, GAME_ENTRY.args, values)


@Operation
def run_game(m: Any, operation: Any, a: Any, b: Any) -> Any:
    """Call the entry point of whichever game this memory belongs to. Its faults pass through."""

    def build(context: Any, builder: Any, *arguments: Any) -> Any:
        status, value = _call_game(context, builder, *arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return value

    return _INT(m, _INT, _INT, _INT), build


@Operation
def game_fails(m: Any, operation: Any, a: Any, b: Any) -> Any:
    """As `run_game`, but it gives whether there was a fault, which goes no further."""
    return types.boolean(m, _INT, _INT, _INT), lambda *given: _call_game(*given)[0].is_error


@Operation
def call_kernel(m: Any, code: Any, number: Any) -> Any:
    """Call the kernel at this address, which takes the memory and a number and gives a number."""

    def build(context: Any, b: Any, memory: Any, code: Any, number: Any) -> Any:
        result, caller = cgutils.alloca_once(b, _CELL), b.function
        values = [b.bitcast(result, caller.args[0].type), caller.args[1], memory, number]
        kind = ir.FunctionType(caller.ftype.return_type, [value.type for value in values])
        status = b.call(b.inttoptr(code, kind.as_pointer()), values)
        with cgutils.if_unlikely(b, b.icmp_signed("!=", status, status.type(0))):
            b.ret(status)
        return b.load(result)

    return _INT(m, _INT, _INT), build


@Operation
def checked_multiply(m: Any, left: Any, right: Any, fault: Any) -> Any:
    """A product, or this fault where it would overflow."""

    def build(context: Any, builder: Any, m: Any, left: Any, right: Any, fault: Any) -> Any:
        product = builder.smul_with_overflow(left, right)
        _stop_unless(context, builder, m, builder.not_(builder.extract_value(product, 1)), fault)
        return builder.extract_value(product, 0)

    return _INT(m, _INT, _INT, _INT), build


@Operation
def as_int(value: Any) -> Any:
    """A flag or a literal as a 64-bit number."""
    return _INT(_INT), lambda c, b, value: value


@Operation
def assume_int32(number: Any) -> Any:
    """A number that is known to fit 32 bits. LLVM can then drop the checks on sums made from it."""
    return _INT(_INT), lambda c, b, number: b.sext(b.trunc(number, ir.IntType(32)), _CELL)


@Operation
def as_bits(value: Any) -> Any:
    return _INT(types.float64), lambda c, b, value: b.bitcast(value, _CELL)


@Operation
def as_float(bits: Any) -> Any:
    return types.float64(_INT), lambda c, b, bits: b.bitcast(bits, ir.DoubleType())


@Operation
def copy_cells(m: Any, target: Any, source: Any, count: Any) -> Any:
    def build(context: Any, builder: Any, m: Any, target: Any, source: Any, count: Any) -> Any:
        cgutils.raw_memmove(builder, builder.gep(m, [target]), builder.gep(m, [source]), count, 8)
        return context.get_dummy_value()

    return types.none(m, _INT, _INT, _INT), build


@Operation
def mix64(value: Any) -> Any:
    """SplitMix64's output function."""

    def build(context: Any, b: Any, bits: Any) -> Any:
        for shift, factor in ((30, SPLITMIX_FIRST), (27, SPLITMIX_SECOND)):
            bits = b.mul(b.xor(bits, b.lshr(bits, _CELL(shift))), _CELL(factor))
        return b.xor(bits, b.lshr(bits, _CELL(31)))

    return _INT(_INT), build


@in_cpython(lambda state: (state * _FACTOR + _STEP + 2**63) % 2**64 - 2**63)
def lcg_next(state: Any) -> Any:
    """The next state of Knuth's 64-bit linear generator. Only its high bits are good."""
    factor, step = _CELL(_FACTOR), _CELL(_STEP)
    return _INT(_INT), lambda c, b, state: b.add(b.mul(state, factor), step)


@Operation
def hash_combine(key: Any, value: Any) -> Any:
    """A hash with one more value in it. Scramble the last one before using it."""

    def build(context: Any, b: Any, key: Any, value: Any) -> Any:
        turned = b.or_(b.shl(key, _CELL(29)), b.lshr(key, _CELL(35)))
        return b.mul(b.add(b.xor(turned, value), _CELL(1)), _CELL(SPLITMIX_FIRST))

    return _INT(_INT, _INT), build


@Operation
def wrapping_add(left: Any, right: Any) -> Any:
    """Numba's own `+` lets LLVM assume that there is no overflow."""
    return _INT(_INT, _INT), lambda c, b, left, right: b.add(left, right)


@in_cpython(lambda bits, count: bits % 2**64 * count >> 64)
def scale_below(bits: Any, count: Any) -> Any:
    """64 random bits as a number below `count`."""

    def build(context: Any, b: Any, bits: Any, count: Any) -> Any:
        wide = ir.IntType(128)
        return b.trunc(b.lshr(b.mul(b.zext(bits, wide), b.zext(count, wide)), wide(64)), _CELL)

    return _INT(_INT, _INT), build


# Sets of cards. Those that take no memory also work on a set of seats.


def _resized(builder: Any, value: Any, kind: Any) -> Any:
    if value.type.width == kind.width:
        return value
    return (builder.zext if value.type.width < kind.width else builder.trunc)(value, kind)


@Operation
def has_copies(m: Any) -> Any:
    return types.boolean(m), lambda c, b, _: ir.IntType(1)(m.copies)


@Operation
def words_in(m: Any) -> Any:
    return _INT(m), lambda c, b, _: _CELL(m.words)


@Operation
def load_bits(m: Any, cell: Any) -> Any:
    def build(context: Any, b: Any, memory: Any, cell: Any) -> Any:
        wide = ir.IntType(64 * m.words)
        return b.load(b.bitcast(b.gep(memory, [cell]), wide.as_pointer()), align=8)

    return _BitsType(m.words)(m, _INT), build


@Operation
def store_bits(m: Any, cell: Any, cards: Any) -> Any:
    def build(context: Any, b: Any, memory: Any, cell: Any, cards: Any) -> Any:
        b.store(cards, b.bitcast(b.gep(memory, [cell]), cards.type.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.none(m, _INT, cards), build


@Operation
def bit_range(m: Any, first: Any, count: Any) -> Any:
    """The set of `count` bits from `first`."""

    def build(context: Any, b: Any, _: Any, first: Any, count: Any) -> Any:
        wide = ir.IntType(64 * m.words)
        ones = b.sub(b.shl(wide(1), _resized(b, count, wide)), wide(1))
        ones = b.select(b.icmp_signed("<", count, _CELL(wide.width)), ones, wide(-1))
        return b.shl(ones, _resized(b, first, wide))

    return _BitsType(m.words)(m, _INT, _INT), build


@Operation
def bits_and(left: Any, right: Any) -> Any:
    return left(left, right), lambda c, b, x, y: b.and_(x, y)


@Operation
def bits_or(left: Any, right: Any) -> Any:
    return left(left, right), lambda c, b, x, y: b.or_(x, y)


@Operation
def bits_minus(left: Any, right: Any) -> Any:
    return left(left, right), lambda c, b, x, y: b.and_(x, b.not_(y))


@Operation
def bits_equal(left: Any, right: Any) -> Any:
    return types.boolean(left, right), lambda c, b, x, y: b.icmp_unsigned("==", x, y)


@Operation
def any_bit(bits: Any) -> Any:
    return types.boolean(bits), lambda c, b, x: b.icmp_unsigned("!=", x, x.type(0))


@Operation
def popcount(bits: Any) -> Any:
    return _INT(bits), lambda c, b, x: _resized(b, b.ctpop(x), _CELL)


@in_cpython(lambda bits: (bits & -bits).bit_length() - 1)
def lowest_bit(bits: Any) -> Any:
    return _INT(bits), lambda c, b, x: _resized(b, b.cttz(x, ir.IntType(1)(0)), _CELL)


@in_cpython(lambda bits: bits % 2**64 & bits - 1)
def clear_lowest(bits: Any) -> Any:
    return bits(bits), lambda c, b, x: b.and_(x, b.sub(x, x.type(1)))


@Operation
def nth_bit(bits: Any, count: Any) -> Any:
    """The bit that has `count` others below it. Some processors find it in one step."""

    def build(context: Any, b: Any, bits: Any, count: Any) -> Any:
        if bits.type == _CELL and "+bmi2" in context.codegen().magic_tuple()[2]:
            kind = ir.FunctionType(_CELL, [_CELL, _CELL])
            deposit = b.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=kind)
            bits = b.call(deposit, [b.shl(_CELL(1), count), bits])
        else:
            rest = cgutils.alloca_once_value(b, bits)
            with cgutils.for_range(b, count):
                b.store(b.and_(b.load(rest), b.sub(b.load(rest), bits.type(1))), rest)
            bits = b.load(rest)
        return _resized(b, b.cttz(bits, ir.IntType(1)(0)), _CELL)

    return _INT(bits, _INT), build


@Operation
def card_of_bit(m: Any, bit: Any) -> Any:
    """The card that a bit stands for."""

    def build(context: Any, b: Any, memory: Any, bit: Any) -> Any:
        return b.load(b.gep(memory, [b.add(bit, _CELL(CARD_OF_BIT))])) if m.copies else bit

    return _INT(m, _INT), build


@Operation
def item_index(m: Any, items: Any, index: Any, fault: Any) -> Any:
    """A list's index counted from its start, or this fault if there is no such item."""

    def build(context: Any, b: Any, memory: Any, items: Any, index: Any, fault: Any) -> Any:
        length = b.load(b.gep(memory, [items]))
        index = b.select(b.icmp_signed("<", index, _CELL(0)), b.add(index, length), index)
        _stop_unless(context, b, memory, b.icmp_unsigned("<", index, length), fault)
        return index

    return _INT(m, _INT, _INT, _INT), build
