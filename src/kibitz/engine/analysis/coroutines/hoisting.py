"""Rewriting a function so that each `await` is alone on its line, inside only `if` and `while`."""

import ast
import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from kibitz.engine.analysis.coroutines.syntax import (
    assign,
    awaits_in,
    blocks_of,
    constant,
    frame_call,
    jumps_out,
    name,
)
from kibitz.engine.analysis.scopes import bound_names
from kibitz.engine.analysis.source import error_at_line
from kibitz.engine.errors import RulesError

_Lines = list[ast.stmt]
AWAITED_ASKS = {"ask": "_ask_and_wait", "ask_sealed": "_ask_sealed_and_wait"}
_REFUSALS = {
    ast.With: "`await` can't be inside `with`; make the choice before the block",
    ast.Try: "`await` can't be inside `try`; test the condition with `if`",
    ast.AsyncFor: "`async for` isn't needed; write `for`, and put `await` inside it",
    ast.AsyncWith: "`async with` isn't needed; write `with`, and make the choice before it",
}


def hoist_awaits(body: _Lines, game: str, file: str, outer: Mapping[str, Any]) -> _Lines:
    """`game` names the parameter that is the game. `outer` has the function's global names."""
    return _Hoister(game, file, outer).block(body)


class _Hoister:
    def __init__(self, game: str, file: str, outer: Mapping[str, Any]) -> None:
        self._game, self._file, self._outer = game, file, outer
        self._numbers = itertools.count()

    def block(self, lines: Iterable[ast.stmt]) -> _Lines:
        out: _Lines = []
        for line in lines:
            if awaits_in(line) or isinstance(line, ast.AsyncFor | ast.AsyncWith):
                self._statement(line, out)
            else:
                out.append(line)
        return out

    def _error(self, node: ast.stmt | ast.expr, why: str) -> RulesError:
        return error_at_line(self._file, node.lineno, why)

    def _keep(self, value: ast.expr, at: ast.AST, out: _Lines) -> ast.Name:
        temporary = f"_{next(self._numbers)}_"
        out.append(assign(temporary, value, at))
        return name(temporary)

    # Statements

    def _statement(self, line: ast.stmt, out: _Lines) -> None:
        match line:
            case ast.Assign([ast.Name()], ast.Await() as waiting) | ast.Expr(
                ast.Await() as waiting
            ):
                waiting.value = self._operand(waiting, out)
            case ast.AnnAssign(target, _, ast.expr() as value):
                return self._statement(ast.copy_location(ast.Assign([target], value), line), out)
            case ast.Assign(targets, value):
                line.value, *line.targets = self._in_order([value, *targets], out)
            case ast.AugAssign(target, _, value):
                line.target, line.value = self._in_order([target, value], out)  # type: ignore[assignment]
            case ast.Expr(value) | ast.Return(ast.expr() as value):
                line.value = self._expression(value, out)
            case ast.Delete([target]):
                line.targets = [self._expression(target, out)]
            case ast.Delete(targets):
                return out.extend(
                    self.block(ast.copy_location(ast.Delete([one]), line) for one in targets)
                )
            case ast.Assert(test, message) if not (message and awaits_in(message)):
                line.test = self._expression(test, out)
            case ast.If(test, body, otherwise):
                line.test = self._expression(_with_truths(test), out)
                line.body, line.orelse = self.block(body), self.block(otherwise)
            case ast.While() | ast.For():
                return self._loop(line, out)
            case ast.Match():
                return self._match(line, out)
            case _:
                why = "`await` can't be used here; give its result a name on the line before"
                raise self._error(line, _REFUSALS.get(type(line), why))
        return out.append(line)

    def _loop(self, loop: ast.While | ast.For, out: _Lines) -> None:
        otherwise, loop.orelse = loop.orelse, []
        if otherwise:
            unbroken = self._keep(constant(True), loop, out)
            breaks = [jump for jump in jumps_out(loop.body) if isinstance(jump, ast.Break)]
            _insert_before(loop.body, breaks, lambda: assign(unbroken.id, constant(False), loop))
        if isinstance(loop, ast.For):
            loop.iter = self._expression(loop.iter, out)
            loop = self._as_while(loop, out) if awaits_in(*loop.body) else loop
        elif awaits_in(loop.test):
            leave = ast.If(ast.UnaryOp(ast.Not(), loop.test), [ast.Break()], [])
            loop.test, loop.body = constant(True), [ast.copy_location(leave, loop), *loop.body]
        loop.body = self.block(loop.body)
        out.append(loop)
        if otherwise:
            out += self.block([ast.copy_location(ast.If(unbroken, otherwise, []), otherwise[0])])

    def _as_while(self, loop: ast.For, out: _Lines) -> ast.While:
        """An iterator can't be copied, so the loop counts its way through a list."""
        source, called = loop.iter, None
        if isinstance(source, ast.Call):
            called = self._resolved(source.func)
            if called is itertools.count:
                return self._counting(loop, source, out)
            if called is itertools.cycle:  # It does not see later changes to a list.
                source = ast.Call(name("list"), source.args, [])
        items = self._keep(frame_call("items", source), loop, out).id
        index = self._keep(constant(0), loop, out).id
        count = ast.Call(name("len"), [name(items)], [])
        more: ast.expr = ast.Compare(name(index), [ast.Lt()], [count])
        following: ast.expr = ast.BinOp(name(index), ast.Add(), constant(1))
        if called is itertools.cycle:
            following = ast.BinOp(following, ast.Mod(), ast.Call(name("len"), [name(items)], []))
        take = ast.Assign([loop.target], ast.Subscript(name(items), name(index), ast.Load()))
        body = [ast.copy_location(take, loop), assign(index, following, loop), *loop.body]
        return ast.copy_location(ast.While(more, body, []), loop)

    def _counting(self, loop: ast.For, call: ast.Call, out: _Lines) -> ast.While:
        given = dict(zip(("start", "step"), call.args, strict=False))
        given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
        number = self._keep(given.get("start", constant(0)), loop, out).id
        step = self._keep(given["step"], loop, out) if "step" in given else constant(1)
        take = ast.copy_location(ast.Assign([loop.target], name(number)), loop)
        body = [take, assign(number, ast.BinOp(name(number), ast.Add(), step), loop), *loop.body]
        return ast.copy_location(ast.While(constant(True), body, []), loop)

    def _resolved(self, node: ast.expr) -> object:
        if isinstance(node, ast.Attribute):
            return getattr(self._resolved(node.value), node.attr, None)
        return self._outer.get(node.id) if isinstance(node, ast.Name) else None

    def _match(self, line: ast.Match, out: _Lines) -> None:
        """The `match` only notes which case fits, and a chain of `if` then runs it."""
        line.subject = self._expression(line.subject, out)
        if guards := awaits_in(*(case.guard for case in line.cases if case.guard)):
            raise self._error(guards[0], "`await` can't be in a case's guard; put it in the case")
        fitting = self._keep(constant(-1), line, out).id
        chain: _Lines = []
        for number, case in reversed(list(enumerate(line.cases))):
            test = ast.Compare(name(fitting), [ast.Eq()], [constant(number)])
            chain = [ast.copy_location(ast.If(test, case.body, chain), case.pattern)]
            case.body = [assign(fitting, constant(number), case.pattern)]
        out += [line, *self.block(chain)]

    # Expressions

    def _operand(self, waiting: ast.Await, out: _Lines) -> ast.expr:
        match waiting.value:
            case ast.Call(ast.Attribute(ast.Name(self._game), method) as function):
                function.attr = AWAITED_ASKS.get(method, method)
            case ast.Call():
                pass
            case _:
                raise self._error(
                    waiting, "put `await` right before a call, as in await self.turn()"
                )
        return self._expression(waiting.value, out)

    def _expression(self, node: ast.expr, out: _Lines) -> ast.expr:
        """Add to `out` the lines that must run first, and return what is left of the expression."""
        match node:
            case _ if not awaits_in(node):
                return node
            case ast.Await():
                node.value = self._operand(node, out)
                return self._keep(node, node, out)
            case ast.BoolOp(op, [first, *rest]) if awaits_in(*rest):
                result = self._keep(self._expression(first, out), node, out).id
                test = name(result) if isinstance(op, ast.And) else _negation(name(result))
                others = ast.copy_location(ast.BoolOp(op, rest), node) if rest[1:] else rest[0]
                self._branch(test, [assign(result, others, node)], [], node, out)
                return name(result)
            case ast.IfExp(test, yes, no) if awaits_in(yes, no):
                result = f"_{next(self._numbers)}_"
                self._branch(test, [assign(result, yes, yes)], [assign(result, no, no)], node, out)
                return name(result)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node, out)
            case ast.Compare(_, _, [_, *later]) if awaits_in(*later):
                raise self._error(node, "`await` can't be in a chain of comparisons; name it first")
        slots = list(_slots(node))
        for (owner, key), child in zip(
            slots, self._in_order([_get(*slot) for slot in slots], out), strict=True
        ):
            _set(owner, key, child)
        return node

    def _branch(self, test: ast.expr, yes: _Lines, no: _Lines, at: ast.AST, out: _Lines) -> None:
        out += self.block([ast.copy_location(ast.If(test, yes, no), at)])

    def _in_order(self, nodes: list[ast.expr], out: _Lines) -> list[ast.expr]:
        """A call that comes before an `await` is made before it. Anything else is read after."""
        done = []
        for index, node in enumerate(nodes):
            rest = self._expression(node, out)
            done.append(self._called_now(rest, out) if awaits_in(*nodes[index + 1 :]) else rest)
        return done

    def _called_now(self, node: ast.expr, out: _Lines) -> ast.expr:
        if isinstance(node, ast.Lambda) or not any(
            isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node)
        ):
            return node
        if isinstance(node, ast.Starred) and isinstance(node.ctx, ast.Load):
            node.value = ast.copy_location(ast.Call(name("list"), [node.value], []), node)
        is_place = isinstance(getattr(node, "ctx", None), ast.Store)
        if not (is_place or isinstance(node, _NOT_VALUES)):
            return self._keep(node, node, out)
        for owner, key in _slots(node):
            _set(owner, key, self._called_now(_get(owner, key), out))
        return node

    def _comprehension(self, node: Any, out: _Lines) -> ast.expr:
        first = node.generators[0]
        if awaits_in(node) == awaits_in(first.iter):
            first.iter = self._expression(first.iter, out)
            return node  # type: ignore[no-any-return]
        if isinstance(node, ast.GeneratorExp):
            raise self._error(node, "`await` can't be in a generator; put it in [...] instead")
        own = {
            one: f"{one}_{next(self._numbers)}_"
            for one in bound_names(clause.target for clause in node.generators)
        }
        source, first.iter = first.iter, constant(None)
        for part in ast.walk(node):
            if isinstance(part, ast.Name):
                part.id = own.get(part.id, part.id)
        first.iter = source
        result = self._keep(ast.List([], ast.Load()), node, out).id
        is_dict = isinstance(node, ast.DictComp)
        item = ast.Tuple([node.key, node.value], ast.Load()) if is_dict else node.elt
        add = ast.Call(ast.Attribute(name(result), "append", ast.Load()), [item], [])
        line: ast.stmt = ast.Expr(add)
        for clause in reversed(node.generators):
            for test in reversed(clause.ifs):
                line = ast.If(test, [line], [])
            line = ast.For(clause.target, clause.iter, [line], [])
        out += self.block([ast.fix_missing_locations(ast.copy_location(line, node))])
        if isinstance(node, ast.ListComp):
            return name(result)
        return ast.Call(name("dict" if is_dict else "set"), [name(result)], [])


_NOT_VALUES = ast.Attribute | ast.Starred | ast.Slice | ast.FormattedValue


def _with_truths(test: ast.expr) -> ast.expr:
    """Make each operand of `and` and `or` True or False, since one variable will hold them all."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            test.operand = _with_truths(operand)
        case ast.BoolOp(_, operands) if awaits_in(*operands[1:]):
            twice = (ast.copy_location(_negation(_with_truths(one)), one) for one in operands)
            test.values = [ast.copy_location(_negation(one), one) for one in twice]
    return test


def _negation(node: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), node)


def _slots(node: ast.AST) -> Iterable[tuple[Any, Any]]:
    """Where each expression directly inside a node is kept, in the order that Python reads them."""
    if isinstance(node, ast.Dict):
        pairs = ((side, at) for at in range(len(node.keys)) for side in (node.keys, node.values))
        yield from ((side, at) for side, at in pairs if side[at])
        return
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.expr):
            yield node, field
        for index, item in enumerate(value if isinstance(value, list) else ()):
            if isinstance(item, ast.expr | ast.keyword):
                yield (item, "value") if isinstance(item, ast.keyword) else (value, index)


def _get(owner: Any, key: Any) -> Any:
    return owner[key] if isinstance(owner, list) else getattr(owner, key)


def _set(owner: Any, key: Any, value: ast.expr) -> None:
    if isinstance(owner, list):
        owner[key] = value
    else:
        setattr(owner, key, value)


def _insert_before(lines: _Lines, marked: list[Any], make: Callable[[], ast.stmt]) -> None:
    for line in lines.copy():
        if line in marked:
            lines.insert(lines.index(line), make())
        for block in blocks_of(line):
            _insert_before(block, marked, make)
