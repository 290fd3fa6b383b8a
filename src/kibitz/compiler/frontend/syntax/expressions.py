"""Translating an expression."""

import ast
from collections.abc import Sequence
from functools import partial

from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import truth
from kibitz.compiler.frontend.emit.branches import BranchValue, if_else
from kibitz.compiler.frontend.emit.comparisons import comparison, negate
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.generators import generator_expression
from kibitz.compiler.frontend.emit.invocation import Closure
from kibitz.compiler.frontend.emit.loops import ListBuilder, collect, gather, with_form
from kibitz.compiler.frontend.emit.narration import as_key, outline_text
from kibitz.compiler.frontend.emit.operators import arithmetic, unary
from kibitz.compiler.frontend.library.containers import set_display, set_of
from kibitz.compiler.frontend.library.dicts import new_dict, set_item, update
from kibitz.compiler.frontend.library.members import attribute, item, slice_of
from kibitz.compiler.frontend.syntax.calls import evaluate_call
from kibitz.compiler.frontend.types import Test, Value
from kibitz.engine.analysis.source import outer_names
from kibitz.engine.model.types import OptionalType
from kibitz.util.text import suggestion


def evaluate(f: Emitter, node: ast.expr) -> Value:
    match node:
        case Evaluated():
            return node.value
        case ast.Constant(value):
            return f.constant(value)
        case ast.Name(name):
            return f.variable(node) or _undefined(f, name)
        case ast.Attribute(owner, name):
            return attribute(f, f.value(owner), name)
        case ast.Subscript(owner, ast.Slice() as part):
            return slice_of(f, f.value(owner), part)
        case ast.Subscript(owner, index):
            return item(f, f.value(_as_constant(f, owner)), as_key(f, index))
        case ast.GeneratorExp():
            return generator_expression(f, node)
        case ast.Call():
            return evaluate_call(f, node)
        case ast.BinOp(left, op, right):
            return arithmetic(f, op, f.value(left), f.value(right))
        case _ if _is_true_or_false(node):
            return t.bool_value(f.test(node))
        case ast.UnaryOp(op, operand):
            return unary(f, op, f.value(operand))
        case ast.BoolOp(op, operands):
            return _short_circuit(f, op, operands)
        case ast.IfExp(test, yes, no):
            return if_else(f, f.test(test), partial(f.value, yes), partial(f.value, no))
        case ast.NamedExpr(target, value):
            f.assign(target, result := f.snapshot(f.value(value)))
            return result
        case ast.Lambda():
            return Closure.create(f, node).bind_captures(f)
        case ast.JoinedStr():
            return outline_text(f, node)
    return _display(f, node)


def _is_true_or_false(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return all(map(_is_true_or_false, node.values))
    return isinstance(node, ast.Compare) or isinstance(getattr(node, "op", None), ast.Not)


def _undefined(f: Emitter, name: str) -> Value:
    code = f.function.__code__
    hint = suggestion(name, [*code.co_varnames, *outer_names(f.function)])
    if name in f.layout.fields or hasattr(f.layout.spec.cls, name):
        hint = f" Did you mean self.{name}?"
    raise f.error(f"`{name}` is not defined.{hint or ' Define it, or import it.'}")


def _display(f: Emitter, node: ast.expr) -> Value:
    """Translate a tuple, a list, a set or a dict that is written out, or a comprehension."""
    match node:
        case ast.Tuple(items) if not any(isinstance(one, ast.Starred) for one in items):
            return f.tuple_of([f.snapshot(f.value(one)) for one in items])
        case ast.Tuple(items) | ast.List(items):
            result = _list_display(f, items)
            return with_form(result, t.Form.TUPLE) if isinstance(node, ast.Tuple) else result
        case ast.ListComp():
            return collect(f, node)
        case ast.Set(items) if not any(isinstance(one, ast.Starred) for one in items):
            return set_display(f, [f.snapshot(f.value(one)) for one in items])
        case ast.Set(items):
            return set_of(f, Evaluated(_list_display(f, items)))
        case ast.SetComp(element, clauses):
            return set_of(f, ast.GeneratorExp(element, clauses))
        case ast.Dict(keys, values):
            table = new_dict(f)
            for key, value in zip(keys, values, strict=True):
                if key:
                    set_item(f, table, f.value(key), f.value(value))
                else:
                    update(f, table, value)
            return table
        case ast.DictComp(key, value, clauses):
            update(f, table := new_dict(f), ast.GeneratorExp(ast.Tuple([key, value]), clauses))
            return table
        case ast.Starred():
            raise f.error("`*` can't unpack here; name each argument")
    raise f.error(f"`{ast.unparse(node)}` can't be compiled; docs/compiling.md lists what can")


def _list_display(f: Emitter, items: Sequence[ast.expr]) -> Value:
    result = ListBuilder(f)
    for node in items:
        if isinstance(node, ast.Starred):
            gather(f, node.value, result.add)
        else:
            result.add(f.value(node))
    return result.finish()


def _as_constant(f: Emitter, node: ast.expr) -> ast.expr:
    """A literal container that is only read need not be built, if all its items are constants."""
    if isinstance(node, ast.List | ast.Set):
        return ast.Tuple(node.elts)
    if isinstance(node, ast.Dict) and all(node.keys):
        entries = zip(node.keys, node.values, strict=True)
        parts = [f.value(part) for entry in entries for part in entry if part]
        keys, values = parts[::2], parts[1::2]
        if all(
            part.is_constant and t.is_hashable(part.type) and part.type != t.STATIC
            for part in parts
        ):
            pairs = zip(keys, values, strict=True)
            return Evaluated(f.constant({key.constant: value.constant for key, value in pairs}))
        return ast.Dict([*map(Evaluated, keys)], [*map(Evaluated, values)])
    return node


def condition(f: Emitter, node: ast.expr) -> Test:
    """If the answer is known while compiling, the code that it rules out is not compiled."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return negate(f.test(operand))
        case ast.BoolOp(op, [first, *rest]) if rest:
            test, others = f.test(first), ast.BoolOp(op, rest)
            if isinstance(test, bool):
                return test if test == isinstance(op, ast.Or) else f.test(others)
            result = f.temp(test)
            with f.block(f"if eagerly({'not ' if isinstance(op, ast.Or) else ''}{result})"):
                f.emit(f"{result} = {f.test(others)}")
            return result
        case ast.BoolOp(_, [only]):
            return f.test(only)
        case ast.Compare(left, ops, operands):
            return _comparison_chain(f, f.value(left), ops, operands)
    return truth(f, f.value(node))


def _comparison_chain(
    f: Emitter, left: Value, ops: Sequence[ast.cmpop], operands: Sequence[ast.expr]
) -> Test:
    searched = isinstance(ops[0], ast.In | ast.NotIn)
    right = f.value(_as_constant(f, operands[0]) if searched else operands[0])
    test = comparison(f, ops[0], left, right)
    if isinstance(test, bool) and not ops[1:]:
        return test
    result = f.temp(test)
    if ops[1:]:
        with f.block(f"if eagerly({result})"):
            f.emit(f"{result} = {_comparison_chain(f, right, ops[1:], operands[1:])}")
    return result


def _short_circuit(f: Emitter, op: ast.boolop, operands: Sequence[ast.expr]) -> Value:
    first = f.value(operands[0])
    if not operands[1:]:
        return first
    test = truth(f, first) if isinstance(op, ast.Or) else negate(truth(f, first))
    if isinstance(test, bool):
        return first if test else _short_circuit(f, op, operands[1:])
    if isinstance(op, ast.Or) and isinstance(first.type, OptionalType):
        first = Value(first.code, first.type.inner)
    elif first.type == OptionalType(f.layout.card_type):  # A card is false only if it is None.
        first = f.constant(None)
    result = BranchValue(f)
    with f.block(f"if {test}"):
        result.take(first)
    with f.block("else"):
        result.take(_short_circuit(f, op, operands[1:]), otherwise=t.TRUTH)
    return result.finish()
