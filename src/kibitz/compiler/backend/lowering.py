"""Lowers a kernel's syntax tree to LLVM IR, in one pass.

Numba's own front end starts from bytecode and solves for types, which would be two thirds of a
compile. Kernels need none of that, since a variable has the type that it is first given. This
module emits whole numbers, branches and records (NamedTuples) itself, and uses Numba's
implementations for the rest, such as arrays and floats.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numba
from numba import types

from kibitz.compiler.backend.aliasing import read_cell, write_cell
from kibitz.compiler.backend.numba_internals import OK, Target, alloca_value, field_pointer
from kibitz.compiler.backend.speculation import Builder, Costs, Guard, assigned_names, is_wanted
from kibitz.compiler.backend.unrolling import KnownCells, is_worth_unrolling
from kibitz.engine.analysis.source import outer_names

INT, _BOOL = types.int64, types.boolean
_NOT_WANTED = OK.type(1)  # After any status but OK, a caller looks at its own tests first.

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.Pow: operator.pow,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_BITWISE = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
_SHIFTS = {operator.lshift: "shl", operator.rshift: "ashr"}
_SUMS = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_DIVISIONS = operator.floordiv, operator.mod
_TESTS = {
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}


class TypedValue(NamedTuple):
    value: Any  # an LLVM value, which for a record is a pointer to it
    type: Any  # a Numba type


def is_record(typ: Any) -> bool:
    return isinstance(typ, types.BaseNamedTuple)


def _is_item(array: TypedValue, index: TypedValue) -> bool:
    typ = array.type
    if not (isinstance(typ, types.Array) and typ.layout == "C" and typ.dtype != _BOOL):
        return False
    return bool(index.type == (INT if typ.ndim == 1 else types.UniTuple(INT, typ.ndim)))


def _is_positive_literal(value: object) -> bool:
    return type(value) is int and value > 0


def lines_in(tree: ast.FunctionDef) -> int:
    return (tree.end_lineno or tree.lineno) - tree.lineno


class TypeWidened(Exception):
    """A variable needs a wider type than it had, so its kernel must be lowered again."""


class Caller(Protocol):
    target: Target
    costs: Costs

    def call(self, builder: Any, function: Any, arguments: Sequence[TypedValue]) -> TypedValue: ...


class Lowering:
    """Lowers one kernel. An expression gives a `TypedValue`, or a constant Python object."""

    def __init__(
        self,
        linker: Caller,
        kernel: Any,
        function: Any,
        inferred: dict[object, Any],
        known: KnownCells | None,
    ) -> None:
        self._linker, self._target = linker, linker.target
        self._outer = outer_names(kernel)
        self._types = inferred  # by variable or merged value; the result's type is at None
        self._slots: dict[object, Any] = {}
        self._loops: list[tuple[Any, Any]] = []  # where `continue` and `break` go
        self._function = function
        self._b = Builder(function.append_basic_block())
        self._b.known = known

    def run(self, tree: ast.FunctionDef, argument_types: Sequence[Any]) -> None:
        self._b.lines = lines_in(tree)
        values = self._function.args[2:]  # The first two are for the result and an exception.
        if len(values) > len(argument_types):  # It is the version for a call that is made early.
            *values, wanted = values
            with self._b.goto_block(skip := self._b.append_basic_block()):
                self._b.ret(_NOT_WANTED)
            self._b.guards = (Guard(wanted, skip),)
        for name, value, typ in zip(tree.args.args, values, argument_types, strict=True):
            self._store(name.arg, TypedValue(value, typ))
        self._block(tree.body)
        if not self._b.block.is_terminated:
            self._b.ret(OK)

    # Statements

    def _block(self, statements: Sequence[ast.stmt], then: Any = None) -> None:
        for statement in statements:
            if not self._b.block.is_terminated:
                self._statement(statement)
        if then and not self._b.block.is_terminated:
            self._b.branch(then)

    def _statement(self, node: ast.stmt) -> None:
        b = self._b
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(value):
                self._value(value)
            case ast.Assign(targets, value):
                result = self._as_typed(self._value(value))
                for one in targets:
                    self._assign(one, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._as_typed(self._value(value)))
            case ast.AugAssign(ast.Subscript(owner, index), op, value):
                place = self._value(owner), self._value(index)
                old = self._apply(operator.getitem, *place)
                new = self._apply(_OPERATORS[type(op)], old, self._value(value))
                self._apply(operator.setitem, *place, new)
            case ast.AugAssign(target, op, value):
                self._assign(target, self._value(ast.BinOp(target, op, value)))
            case ast.If(ast.Call(ast.Name("eagerly"), [test]), body, []) if (
                self._linker.costs.allows_block(body, self._outer)
            ):
                self._run_early(self._test(test), body)
            case ast.If(test, body, otherwise):
                yes, no, after = (b.append_basic_block() for _ in range(3))
                branch = b.cbranch(self._test(test), yes, no)
                # Otherwise LLVM would split a test such as `a & b` into two branches again.
                branch.set_metadata("unpredictable", b.module.add_metadata([]))
                for block, statements in ((yes, body), (no, otherwise)):
                    b.position_at_end(block)
                    self._block(statements, after)
                b.position_at_end(after)
            case ast.While(ast.Call(ast.Name("unrolled"), table), body, []):
                self._unrolled_loop(body, *map(ast.literal_eval, table))
            case ast.While(test, body, []):
                self._loop(lambda: self._test(test), lambda: None, body)
            case ast.For(target, ast.Call(ast.Name("range"), bounds), body, []):
                self._range_loop(node, target, bounds, body)
            case ast.Break() | ast.Continue():
                b.branch(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Return(value):
                if value:
                    result = self._coerce(None, self._as_typed(self._value(value)))
                    b.store(result, b.bitcast(self._function.args[0], result.type.as_pointer()))
                b.ret(OK)
            case ast.Raise(ast.Call(error, arguments)):
                parts = tuple(map(self._value, arguments))
                self._target.raise_exception(b, self._value(error), parts)
            case _:
                raise NotImplementedError(f"a kernel can't have `{ast.unparse(node)}`")

    def _run_early(self, wanted: Any, body: Sequence[ast.stmt]) -> None:
        b, after = self._b, self._b.append_basic_block()
        slots = [self._slots[name] for name in assigned_names(body) if name in self._slots]
        earlier = [b.load(slot) for slot in slots]
        b.guards += (Guard(wanted, after),)
        self._block(body, after)
        b.guards = b.guards[:-1]
        b.position_at_end(after)
        for slot, old in zip(slots, earlier, strict=True):
            b.store(self._without_branch(wanted, b.load(slot), old), slot)

    def _without_branch(self, test: Any, yes: Any, no: Any) -> Any:
        chosen = self._b.select(test, yes, no)
        chosen.set_metadata("unpredictable", self._b.module.add_metadata([]))
        return chosen

    def _loop(self, more: Callable[[], Any], enter: Callable[[], None], body: Any) -> None:
        b = self._b
        head, inside, after = (b.append_basic_block() for _ in range(3))
        b.branch(head)
        b.position_at_end(head)
        b.cbranch(more(), inside, after)
        b.position_at_end(inside)
        enter()
        self._loops.append((head, after))
        was_in_loop, b.in_loop = b.in_loop, True
        self._block(body, head)
        b.in_loop = was_in_loop
        self._loops.pop()
        b.position_at_end(after)

    def _unrolled_loop(self, body: Any, rows: int, first: int, cells: Sequence[int]) -> None:
        """The loop itself follows the copies, and LLVM drops it since no row is left for it."""
        b, after = self._b, self._b.append_basic_block()
        around, b.in_loop, b.known = (b.in_loop, b.known), True, KnownCells(first, tuple(cells))
        for _ in range(rows if is_worth_unrolling(rows, body, self._outer) else 0):
            self._loops.append((following := b.append_basic_block(), after))
            self._block(body, following)
            self._loops.pop()
            b.position_at_end(following)
        b.in_loop, b.known = around
        self._loop(lambda: self._cast(True, _BOOL), lambda: None, body)
        b.branch(after)
        b.position_at_end(after)

    def _range_loop(self, counter: object, target: ast.expr, bounds: Any, body: Any) -> None:
        given = [self._cast(self._value(bound), INT) for bound in bounds]
        zero, one, b = self._cast(0, INT), self._cast(1, INT), self._b
        start, stop, step = [*given, one][:3] if given[1:] else (zero, given[0], one)
        self._store(counter, TypedValue(start, INT))

        def more() -> Any:
            at, rising = self._load(counter).value, b.icmp_signed(">", step, zero)
            return b.select(rising, b.icmp_signed("<", at, stop), b.icmp_signed(">", at, stop))

        def enter() -> None:
            self._assign(target, at := self._load(counter))
            self._store(counter, self._apply(operator.add, at, TypedValue(step, INT)))

        self._loop(more, enter, body)

    # Variables

    def _assign(self, target: ast.expr, value: TypedValue) -> None:
        match target:
            case ast.Name(name):
                self._store(name, value)
            case ast.Subscript(owner, index):
                self._apply(operator.setitem, self._value(owner), self._value(index), value)
            case ast.Tuple(targets):
                for position, one in enumerate(targets):
                    self._assign(one, self._part(value, position))

    def _coerce(self, name: object, value: TypedValue) -> Any:
        typ = self._types.setdefault(name, value.type)
        if typ != value.type:
            self._types[name] = wider = self._target.unify(typ, value.type)
            if wider is None:
                raise TypeError(f"in {self._function.name}, {name} is {typ} and {value.type}")
            if wider != typ:
                raise TypeWidened
        return self._cast(value, typ)

    def _store(self, name: object, value: TypedValue) -> None:
        fitted = self._coerce(name, value)
        if name not in self._slots:
            with self._b.goto_entry_block():
                self._slots[name] = self._b.alloca(fitted.type)
        self._b.store(fitted, self._slots[name])

    def _load(self, name: object) -> TypedValue:
        return TypedValue(self._b.load(self._slots[name]), self._types[name])

    # Expressions

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._load(name) if name in self._slots else self._outer[name]
            case ast.Attribute(owner, name):
                return self._attribute(self._value(owner), name)
            case ast.Subscript(owner, index):
                return self._apply(operator.getitem, self._value(owner), self._value(index))
            case ast.Tuple(items):
                return self._tuple([self._as_typed(self._value(item)) for item in items], None)
            case ast.Call(function, arguments, []):
                return self._apply(self._value(function), *map(self._value, arguments))
            case ast.UnaryOp(ast.Not(), operand):
                return TypedValue(self._b.not_(self._test(operand)), _BOOL)
            case ast.UnaryOp(op, operand):
                return self._apply(_OPERATORS[type(op)], self._value(operand))
            case ast.BinOp(left, op, right):
                return self._apply(_OPERATORS[type(op)], self._value(left), self._value(right))
            case ast.Compare(left, ops, operands):
                return self._chain(self._value(left), ops, operands)
            case ast.IfExp(test, yes, no):
                paths = (lambda: self._value(yes)), (lambda: self._value(no))
                return self._select(node, self._test(test), *paths)
            case ast.BoolOp(op, operands):
                return self._short_circuit(op, operands)
        raise NotImplementedError(f"a kernel can't have `{ast.unparse(node)}`")

    def _test(self, node: ast.expr) -> Any:
        return self._cast(self._value(node), _BOOL)

    def _select(self, name: object, test: Any, *paths: Callable[[], Any]) -> TypedValue:
        with self._b.if_else(test) as blocks:
            for block, path in zip(blocks, paths, strict=True):
                with block:
                    self._store(name, self._as_typed(path()))
        return self._load(name)

    def _short_circuit(self, op: ast.boolop, operands: Sequence[ast.expr]) -> Any:
        first = self._value(operands[0])
        if not operands[1:]:
            return first
        paths = [lambda: first, lambda: self._short_circuit(op, operands[1:])]
        order = 1 if isinstance(op, ast.Or) else -1
        return self._select((op, operands[0]), self._cast(first, _BOOL), *paths[::order])

    def _chain(self, left: Any, ops: Sequence[ast.cmpop], operands: Sequence[ast.expr]) -> Any:
        right = self._value(operands[0])
        result = self._apply(_OPERATORS[type(ops[0])], left, right)
        if not ops[1:]:
            return result
        paths = (lambda: self._chain(right, ops[1:], operands[1:])), (lambda: False)
        return self._select((operands[0],), self._cast(result, _BOOL), *paths)

    def _attribute(self, owner: Any, name: str) -> Any:
        if not isinstance(owner, TypedValue):
            return getattr(owner, name)
        if is_record(owner.type):
            return self._part(owner, owner.type.fields.index(name))
        return TypedValue(*self._target.get_attribute(self._b, *owner, name))

    def _tuple(self, parts: Sequence[TypedValue], record: type | None) -> TypedValue:
        """A record stays valid until the same expression is next evaluated."""
        b, typ = self._b, types.BaseTuple.from_types([part.type for part in parts], record)
        values = [b.load(part.value) if is_record(part.type) else part.value for part in parts]
        whole = self._target.make_tuple(b, typ, values)
        return TypedValue(alloca_value(b, whole) if record else whole, typ)

    def _part(self, whole: TypedValue, position: int) -> TypedValue:
        b, typ = self._b, whole.type[position]
        if not is_record(whole.type):
            value = b.extract_value(whole.value, position)
            return TypedValue(alloca_value(b, value) if is_record(typ) else value, typ)
        place = field_pointer(b, whole.value, 0, position)
        return TypedValue(place if is_record(typ) else b.load(place), typ)

    def _apply(self, function: Any, *given: Any) -> Any:
        """Emit an operator or a call."""
        if function in _OPERATORS.values() and not any(
            isinstance(one, TypedValue) for one in given
        ):
            return function(*given)
        first, b = self._as_typed(given[0]), self._b
        if function is operator.getitem and isinstance(first.type, types.BaseTuple):
            return self._part(first, given[1])
        if function in (operator.getitem, operator.setitem) and isinstance(
            first.type, types.CPointer
        ):
            return self._cell_access(first, *(self._cast(one, INT) for one in given[1:]))
        arguments = [first, *map(self._as_typed, given[1:])]
        if function in (operator.getitem, operator.setitem) and _is_item(*arguments[:2]):
            return self._item(*arguments)
        if function in _DIVISIONS and first.type == INT and _is_positive_literal(given[1]):
            return self._divide(first.value, given[1])[_DIVISIONS.index(function)]
        if hasattr(function, "_fields"):
            return self._tuple(arguments, function)
        if function in (min, max):
            return self._min_or_max(operator.lt if function is min else operator.gt, arguments)
        if all(one.type in (INT, _BOOL) for one in arguments):
            if function in _BITWISE and all(one.type == _BOOL for one in arguments):
                return TypedValue(
                    getattr(b, _BITWISE[function])(*(a.value for a in arguments)), _BOOL
                )
            if result := self._int_operation(function, arguments):
                return result
        return self._linker.call(b, function, arguments)

    def _cell_access(self, m: TypedValue, index: Any, value: Any = None) -> TypedValue | None:
        b = self._b
        if value is None:
            return TypedValue(read_cell(b, *m, index), INT)
        if b.guards:
            value = self._without_branch(is_wanted(b), value, read_cell(b, *m, index))
        write_cell(b, *m, index, value)
        return None

    def _item(self, array: TypedValue, index: TypedValue, value: TypedValue | None = None) -> Any:
        """Read or write a number in an array. Numba's own version allows for negative indices."""
        b, typ = self._b, array.type.dtype
        axes = range(array.type.ndim)
        indices = [index.value] if index.type == INT else [self._part(index, n).value for n in axes]
        place = self._target.item_pointer(b, *array, indices)
        return b.store(self._cast(value, typ), place) if value else TypedValue(b.load(place), typ)

    def _int_operation(self, function: Any, arguments: Sequence[TypedValue]) -> TypedValue | None:
        b, values = self._b, (self._cast(one, INT) for one in arguments)
        if function in _TESTS:
            return TypedValue(b.icmp_signed(_TESTS[function], *values), _BOOL)
        if function in _SUMS:
            return TypedValue(getattr(b, _SUMS[function])(*values, flags=["nsw"]), INT)
        if name := _BITWISE.get(function) or _SHIFTS.get(function):
            return TypedValue(getattr(b, name)(*values), INT)
        return None

    def _divide(self, number: Any, divisor: int) -> tuple[TypedValue, TypedValue]:
        """Python's quotient and remainder, with no branch for a negative number."""
        b, by = self._b, number.type(divisor)
        if divisor & divisor - 1 == 0:
            quotient = b.ashr(number, number.type(divisor.bit_length() - 1))
        else:
            sign = b.ashr(number, number.type(63))
            quotient = b.xor(b.udiv(b.xor(number, sign), by), sign)
        return TypedValue(quotient, INT), TypedValue(b.sub(number, b.mul(quotient, by)), INT)

    def _min_or_max(self, is_better: Any, arguments: Sequence[TypedValue]) -> TypedValue:
        typ = self._target.unify(*(one.type for one in arguments))
        best, *others = (TypedValue(self._cast(one, typ), typ) for one in arguments)
        for other in others:
            better = self._apply(is_better, other, best).value
            best = TypedValue(self._b.select(better, other.value, best.value), typ)
        return best

    def _as_typed(self, value: Any) -> TypedValue:
        if isinstance(value, TypedValue):
            return value
        typ = INT if type(value) is int else numba.typeof(value)
        return TypedValue(self._target.constant(self._b, typ, value), typ)

    def _cast(self, value: Any, typ: Any) -> Any:
        value = self._as_typed(value)
        return value.value if value.type == typ else self._target.cast(self._b, *value, typ)
