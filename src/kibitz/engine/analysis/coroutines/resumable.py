"""Making a function that can be entered at any of its awaits.

`_at_` holds the number of the await to go on from, and is -1 once that has been reached. Until
then, every statement is skipped but those that lead to it:

    if _at_ < 0:
        card = _frame_.awaited(1, self.choose(seat, cards))
        if _frame_.has_stopped():
            return _frame_.suspend(1, seat)
    else:
        (seat,) = _frame_.restore(1)
        card = _frame_.result(1)
        _at_ = -1

Each await must first have been given its number and its saved variables, by `mark`.
"""

import ast
from collections.abc import Sequence

from kibitz.engine.analysis.coroutines.syntax import (
    assign,
    awaited_in,
    awaits_in,
    constant,
    frame_call,
    name,
)

_AT = "_at_"
_Lines = list[ast.stmt]


def mark(waiting: ast.Await, site: int, saved: Sequence[str]) -> None:
    """The variables are written out, so that a later pass sees them read, and can rename them."""
    waiting.value = ast.Tuple([waiting.value, constant(site), *map(name, saved)], ast.Load())


def resumable(body: _Lines, parameters: Sequence[str]) -> _Lines:
    """Site 0 is the start, where the `parameters` are restored."""
    functions: _Lines = [line for line in body if isinstance(line, ast.FunctionDef)]
    rest = [_Returns().visit(line) for line in body if line not in functions]
    start = ast.If(_at(ast.Eq(), 0), _restore(0, parameters, body[0]), [])
    begin = [assign(_AT, frame_call("site"), body[0]), ast.copy_location(start, body[0])]
    return [*functions, *begin, *_block(rest)]


def _at(op: ast.cmpop, number: int) -> ast.expr:
    return ast.Compare(name(_AT), [op], [constant(number)])


def _last_site(*nodes: ast.AST) -> int:
    return max((waiting.value.elts[1].value for waiting in awaits_in(*nodes)), default=-1)  # type: ignore[attr-defined]


def _restore(site: int, saved: Sequence[str], at: ast.AST) -> _Lines:
    targets = ast.Tuple([ast.Name(one, ast.Store()) for one in saved], ast.Store())
    restoring = ast.copy_location(ast.Assign([targets], frame_call("restore", site)), at)
    return [*([restoring] if saved else []), assign(_AT, constant(-1), at)]


def _block(lines: _Lines) -> _Lines:
    out: _Lines = []
    skipped: _Lines = []
    last = _last_site(*lines)
    for line in lines:
        if (site := _last_site(line)) < 0:
            skipped.append(line)
            continue
        if skipped:
            out.append(ast.copy_location(ast.If(_at(ast.Lt(), 0), skipped, []), skipped[0]))
        skipped, entered = [], _statement(line)
        guarded = ast.copy_location(ast.If(_at(ast.LtE(), site), [entered], []), line)
        out.append(entered if site == last else guarded)
    return out + skipped


def _statement(line: ast.stmt) -> ast.stmt:
    if waiting := awaited_in(line):
        return _await(line, waiting)
    assert isinstance(line, ast.If | ast.While)
    inside = ast.Compare(
        constant(0), [ast.Lt(), ast.LtE()], [name(_AT), constant(_last_site(*line.body))]
    )
    if not (isinstance(line, ast.While) and isinstance(line.test, ast.Constant)):
        passes = ast.BoolOp(ast.And(), [_at(ast.Lt(), 0), line.test])
        line.test = ast.BoolOp(ast.Or(), [passes, inside])
    line.body, line.orelse = _block(line.body), _block(line.orelse)
    return line


def _await(line: ast.stmt, waiting: ast.Await) -> ast.stmt:
    assert isinstance(waiting.value, ast.Tuple)
    call, number, *saved = waiting.value.elts
    site: int = number.value  # type: ignore[attr-defined]
    target = line.targets[0].id if isinstance(line, ast.Assign) else ""  # type: ignore[attr-defined]

    def keep(value: ast.expr) -> ast.stmt:
        return assign(target, value, line) if target else ast.copy_location(ast.Expr(value), line)

    stop = ast.If(frame_call("has_stopped"), [ast.Return(frame_call("suspend", site, *saved))], [])
    first: _Lines = [keep(frame_call("awaited", site, call)), ast.copy_location(stop, line)]
    again = _restore(site, [one.id for one in saved], line)  # type: ignore[attr-defined]
    again += [keep(frame_call("result", site))] if target else []
    return ast.copy_location(ast.If(_at(ast.Lt(), 0), first, again), line)


class _Returns(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        node.value = frame_call("finished", node.value or constant(None))
        return node
