"""The LLVM for each function in `intrinsics`, which says what it does.

A function here is given the types of the arguments. It returns a signature, and a function that is
given the `Target`, an IR builder and the arguments' values, and emits the code.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types

from kibitz.compiler.backend.aliasing import read_cell, write_cell
from kibitz.compiler.backend.intrinsics import LCG_FACTOR, LCG_STEP, KernelFault, MemoryAt
from kibitz.compiler.backend.lowering import INT, TypedValue
from kibitz.compiler.backend.numba_internals import (
    Target,
    alloca_value,
    for_range,
    if_unlikely,
    memmove,
    processor,
)
from kibitz.compiler.backend.speculation import leave_unless_wanted
from kibitz.compiler.cells import CARD_OF_BIT, COMPARED_CELLS, ENTRY, FAULT
from kibitz.engine.components.chance import SPLITMIX_FIRST, SPLITMIX_SECOND

_CELL = ir.IntType(64)


class _MemoryType(types.CPointer):  # type: ignore[misc]
    """A game's cells. The type carries the shape of the deck, so kernels specialise on it."""

    def __init__(self, shape: MemoryAt) -> None:
        super().__init__(INT)
        self.words, self.copies = shape.words, shape.copies
        self.runs_rules, self.players = shape.runs_rules, shape.players
        self.name = f"Memory({shape})"

    @property
    def key(self) -> str:
        return self.name


class _BitsType(types.Type):  # type: ignore[misc]
    """An integer with a bit for every card, as wide as the deck needs."""

    def __init__(self, words: int) -> None:
        self.words = words
        super().__init__(f"Bits({words})")


class _BitsModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, typ: _BitsType) -> None:
        super().__init__(manager, typ, ir.IntType(64 * typ.words))


extending.register_model(_MemoryType)(extending.models.PointerModel)
extending.register_model(_BitsType)(_BitsModel)


def memory_at(target: Target, b: Any, deck: MemoryAt, address: Any) -> TypedValue:
    typ = _MemoryType(deck)
    return TypedValue(b.inttoptr(address, target.llvm_type(typ)), typ)


def _stop_unless(target: Target, b: Any, m: Any, ok: Any, fault: Any) -> None:
    with if_unlikely(b, b.not_(ok)):
        leave_unless_wanted(b)
        b.store(fault, b.gep(m, [_CELL(FAULT)]))
        target.raise_exception(b, KernelFault, ())


def ensure(m: Any, ok: Any, fault: Any) -> Any:
    def build(target: Target, b: Any, *values: Any) -> Any:
        _stop_unless(target, b, *values)

    return types.none(m, types.boolean, INT), build


def _call_game(target: Target, b: Any, m: Any, operation: Any, *arguments: Any) -> Any:
    address = b.load(b.gep(m, [_CELL(ENTRY)]))
    return target.call_entry_point(b, address, [operation, b.ptrtoint(m, _CELL), *arguments])


def run_game(m: Any, operation: Any, a: Any, b: Any) -> Any:
    def build(target: Target, b: Any, *arguments: Any) -> Any:
        failed, status, value = _call_game(target, b, *arguments)
        with if_unlikely(b, failed):
            target.propagate(b, status)
        return value

    return INT(m, INT, INT, INT), build


def game_fails(m: Any, operation: Any, a: Any, b: Any) -> Any:
    return types.boolean(m, INT, INT, INT), lambda *given: _call_game(*given)[0]


def resume_generator(m: Any, code: Any, number: Any) -> Any:
    def build(target: Target, b: Any, memory: Any, code: Any, number: Any) -> Any:
        result, caller = alloca_value(b, _CELL(0)), b.function
        values = [b.bitcast(result, caller.args[0].type), caller.args[1], memory, number]
        typ = ir.FunctionType(caller.ftype.return_type, [value.type for value in values])
        status = b.call(b.inttoptr(code, typ.as_pointer()), values)
        with if_unlikely(b, b.icmp_signed("!=", status, status.type(0))):
            b.ret(status)
        return b.load(result)

    return INT(m, INT, INT), build


def checked_multiply(m: Any, left: Any, right: Any, fault: Any) -> Any:
    def build(target: Target, b: Any, m: Any, left: Any, right: Any, fault: Any) -> Any:
        product = b.smul_with_overflow(left, right)
        _stop_unless(target, b, m, b.not_(b.extract_value(product, 1)), fault)
        return b.extract_value(product, 0)

    return INT(m, INT, INT, INT), build


def as_int(value: Any) -> Any:
    return INT(INT), lambda _, b, value: value


def assume_int32(number: Any) -> Any:
    return INT(INT), lambda _, b, number: b.sext(b.trunc(number, ir.IntType(32)), _CELL)


def assume_range(number: Any, low: Any, high: Any) -> Any:
    def build(target: Target, b: Any, number: Any, low: Any, high: Any) -> Any:
        number.set_metadata("range", b.module.add_metadata([low, _CELL(high.constant + 1)]))
        return number

    return INT(INT, INT, INT), build


def as_bits(value: Any) -> Any:
    return INT(types.float64), lambda _, b, value: b.bitcast(value, _CELL)


def as_float(bits: Any) -> Any:
    return types.float64(INT), lambda _, b, bits: b.bitcast(bits, ir.DoubleType())


def copy_cells(m: Any, to: Any, source: Any, count: Any) -> Any:
    def build(target: Target, b: Any, m: Any, to: Any, source: Any, count: Any) -> Any:
        memmove(b, b.gep(m, [to]), b.gep(m, [source]), count, 8)

    return types.none(m, INT, INT, INT), build


def mix64(value: Any) -> Any:
    def build(target: Target, b: Any, bits: Any) -> Any:
        for shift, factor in ((30, SPLITMIX_FIRST), (27, SPLITMIX_SECOND)):
            bits = b.mul(b.xor(bits, b.lshr(bits, _CELL(shift))), _CELL(factor))
        return b.xor(bits, b.lshr(bits, _CELL(31)))

    return INT(INT), build


def lcg_next(state: Any) -> Any:
    factor, step = _CELL(LCG_FACTOR), _CELL(LCG_STEP)
    return INT(INT), lambda _, b, state: b.add(b.mul(state, factor), step)


def hash_combine(key: Any, value: Any) -> Any:
    def build(target: Target, b: Any, key: Any, value: Any) -> Any:
        rotated = b.or_(b.shl(key, _CELL(29)), b.lshr(key, _CELL(35)))
        return b.mul(b.add(b.xor(rotated, value), _CELL(1)), _CELL(SPLITMIX_FIRST))

    return INT(INT, INT), build


def wrapping_add(left: Any, right: Any) -> Any:
    return INT(INT, INT), lambda _, b, left, right: b.add(left, right)


def scale_below(bits: Any, count: Any) -> Any:
    def build(target: Target, b: Any, bits: Any, count: Any) -> Any:
        wide = ir.IntType(128)
        return b.trunc(b.lshr(b.mul(b.zext(bits, wide), b.zext(count, wide)), wide(64)), _CELL)

    return INT(INT, INT), build


def _resized(b: Any, value: Any, typ: Any) -> Any:
    if value.type.width == typ.width:
        return value
    return (b.zext if value.type.width < typ.width else b.trunc)(value, typ)


def has_copies(m: Any) -> Any:
    return types.boolean(m), lambda *_: ir.IntType(1)(m.copies)


def words_in(m: Any) -> Any:
    return INT(m), lambda *_: _CELL(m.words)


def load_bits(m: Any, cell: Any) -> Any:
    def build(target: Target, b: Any, memory: Any, cell: Any) -> Any:
        wide = ir.IntType(64 * m.words)
        return b.load(b.bitcast(b.gep(memory, [cell]), wide.as_pointer()), align=8)

    return _BitsType(m.words)(m, INT), build


def store_bits(m: Any, cell: Any, cards: Any) -> Any:
    def build(target: Target, b: Any, memory: Any, cell: Any, cards: Any) -> Any:
        b.store(cards, b.bitcast(b.gep(memory, [cell]), cards.type.as_pointer()), align=8)

    return types.none(m, INT, cards), build


def bit_range(m: Any, first: Any, count: Any) -> Any:
    def build(target: Target, b: Any, _: Any, first: Any, count: Any) -> Any:
        wide = ir.IntType(64 * m.words)
        ones = b.sub(b.shl(wide(1), _resized(b, count, wide)), wide(1))
        ones = b.select(b.icmp_signed("<", count, _CELL(wide.width)), ones, wide(-1))
        return b.shl(ones, _resized(b, first, wide))

    return _BitsType(m.words)(m, INT, INT), build


def bits_and(left: Any, right: Any) -> Any:
    return left(left, right), lambda _, b, x, y: b.and_(x, y)


def bits_or(left: Any, right: Any) -> Any:
    return left(left, right), lambda _, b, x, y: b.or_(x, y)


def bits_minus(left: Any, right: Any) -> Any:
    return left(left, right), lambda _, b, x, y: b.and_(x, b.not_(y))


def bits_xor(left: Any, right: Any) -> Any:
    return left(left, right), lambda _, b, x, y: b.xor(x, y)


def shift_bits(bits: Any, by: Any) -> Any:
    def build(target: Target, b: Any, bits: Any, by: Any) -> Any:
        up, down = (_resized(b, one, bits.type) for one in (by, b.neg(by)))
        return b.select(b.icmp_signed(">", by, _CELL(0)), b.shl(bits, up), b.lshr(bits, down))

    return bits(bits, INT), build


def one_bit(m: Any, index: Any) -> Any:
    def build(target: Target, b: Any, _: Any, index: Any) -> Any:
        # A wide shift by a variable amount would go through memory.
        wide, bit = ir.IntType(64 * m.words), b.shl(_CELL(1), b.and_(index, _CELL(63)))
        if m.words == 1:
            return bit
        found = wide(0)
        for word in range(m.words):
            is_here = b.icmp_unsigned("==", b.lshr(index, _CELL(6)), _CELL(word))
            part = b.zext(b.select(is_here, bit, _CELL(0)), wide)
            found = b.or_(found, b.shl(part, wide(64 * word)))
        return found

    return _BitsType(m.words)(m, INT), build


def bits_equal(left: Any, right: Any) -> Any:
    return types.boolean(left, right), lambda _, b, x, y: b.icmp_unsigned("==", x, y)


def any_bit(bits: Any) -> Any:
    return types.boolean(bits), lambda _, b, x: b.icmp_unsigned("!=", x, x.type(0))


def popcount(bits: Any) -> Any:
    return INT(bits), lambda _, b, x: _resized(b, b.ctpop(x), _CELL)


def lowest_bit(bits: Any) -> Any:
    return INT(bits), lambda _, b, x: _resized(b, b.cttz(x, ir.IntType(1)(0)), _CELL)


def highest_bit(bits: Any) -> Any:
    def build(target: Target, b: Any, bits: Any) -> Any:
        above = _resized(b, b.ctlz(bits, ir.IntType(1)(0)), _CELL)
        return b.sub(_CELL(bits.type.width - 1), above)

    return INT(bits), build


def clear_lowest(bits: Any) -> Any:
    return bits(bits), lambda _, b, x: b.and_(x, b.sub(x, x.type(1)))


def nth_bit(bits: Any, count: Any) -> Any:
    def build(target: Target, b: Any, bits: Any, count: Any) -> Any:
        word, first, skipped, below = _resized(b, bits, _CELL), _CELL(0), _CELL(0), _CELL(0)
        for start in range(64, bits.type.width, 64):  # Find the word that has it.
            below = b.add(below, b.ctpop(b.trunc(b.lshr(bits, bits.type(start - 64)), _CELL)))
            is_later = b.icmp_signed(">=", count, below)
            word = b.select(is_later, b.trunc(b.lshr(bits, bits.type(start)), _CELL), word)
            first, skipped = (
                b.select(is_later, _CELL(start), first),
                b.select(is_later, below, skipped),
            )
        count = b.sub(count, skipped)
        if "+bmi2" in processor()[2]:  # Some processors find the bit in one step.
            typ = ir.FunctionType(_CELL, [_CELL, _CELL])
            deposit = b.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=typ)
            word = b.call(deposit, [b.shl(_CELL(1), count), word])
        else:
            rest = alloca_value(b, word)
            with for_range(b, count):
                b.store(b.and_(b.load(rest), b.sub(b.load(rest), _CELL(1))), rest)
            word = b.load(rest)
        return b.add(first, b.cttz(word, ir.IntType(1)(0)))

    return INT(bits, INT), build


def card_of_bit(m: Any, bit: Any) -> Any:
    def build(target: Target, b: Any, memory: Any, bit: Any) -> Any:
        return b.load(b.gep(memory, [b.add(bit, _CELL(CARD_OF_BIT))])) if m.copies else bit

    return INT(m, INT), build


def eagerly(test: Any) -> Any:
    return types.boolean(types.boolean), lambda _, b, test: test


def table_cell(m: Any, cell: Any) -> Any:
    def build(target: Target, b: Any, memory: Any, cell: Any) -> Any:
        return (
            b.load(b.known.pointer(b, memory, cell)) if b.known else read_cell(b, memory, m, cell)
        )

    return INT(m, INT), build


def list_index(m: Any, length: Any, index: Any, fault: Any) -> Any:
    def build(target: Target, b: Any, memory: Any, length: Any, index: Any, fault: Any) -> Any:
        found = alloca_value(b, index)
        with if_unlikely(b, b.icmp_unsigned(">=", index, length)):
            b.store(from_end := b.add(index, length), found)
            _stop_unless(target, b, memory, b.icmp_unsigned("<", from_end, length), fault)
        return b.load(found)

    return INT(m, INT, INT, INT), build


def matching_cells(m: Any, first: Any, wanted: Any) -> Any:
    def build(target: Target, b: Any, memory: Any, first: Any, wanted: Any) -> Any:
        row, lanes = (ir.VectorType(lane, COMPARED_CELLS) for lane in (_CELL, ir.IntType(32)))
        cells = b.load(b.bitcast(b.gep(memory, [first]), row.as_pointer()), align=8)
        one = b.insert_element(row(None), wanted, lanes.element(0))
        equal = b.icmp_signed("==", cells, b.shuffle_vector(one, one, lanes(None)))
        return b.zext(b.bitcast(equal, ir.IntType(COMPARED_CELLS)), _CELL)

    return INT(m, INT, INT), build


def write_spare(m: Any, cell: Any, value: Any) -> Any:
    def build(target: Target, b: Any, memory: Any, cell: Any, value: Any) -> Any:
        write_cell(b, memory, m, cell, value)

    return types.none(m, INT, INT), build
