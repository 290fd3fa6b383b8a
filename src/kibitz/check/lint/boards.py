"""Finds mistakes with boards that Python would let pass, such as taking seat 0 for nobody."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.model.on_board import On
from kibitz.engine.model.types import (
    CellType,
    OptionalType,
    SeatType,
    ValueType,
    holds_nested,
    is_compound,
    without_none,
)

_Found = Iterator[tuple[int, str]]
_OWNER = OptionalType(SeatType())


class BoardLinter:
    """Reads one function. `sample` gives a value like that of an expression, where it can."""

    def __init__(self, tree: ast.AST, sample: Callable[[ast.expr], Any]) -> None:
        self._nodes, self._sample = list(ast.walk(tree)), sample
        self._loops = [n for n in self._nodes if isinstance(n, ast.For | ast.comprehension)]

    def mistakes(self) -> _Found:
        yield from self._owners_as_truths()
        yield from self._values_as_cells()
        for node in self._nodes:
            yield from self._rows_and_columns(node)
            yield from self._cells_as_names(node)

    def _item(self, node: ast.expr) -> ValueType | None:
        """What lies on each cell, if this is a board's field."""
        sample = self._sample(node)
        return sample._kind.item if isinstance(sample, On) else None  # noqa: SLF001

    def _owners_as_truths(self) -> _Found:
        """Whoever also compares it with None may well mean to tell seat 0 from the others."""
        compared = {
            ast.unparse(node.left)
            for node in self._nodes
            if isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]) == "None"
        }
        for test in (one for node in self._nodes for one in _tested_by(node)):
            if self._is_owner(test) and (text := ast.unparse(test)) not in compared:
                why = "is false for seat 0, just as for an empty cell"
                yield test.lineno, f"`{text}` {why}. Write `{text} is None` or `is not None`."
        for node in self._nodes:
            match node:
                case ast.Call(ast.Name("any" | "all"), [field]) if self._item(field) == _OWNER:
                    why = "takes seat 0 for an empty cell. Use the field's `occupied` or `empty`."
                    yield node.lineno, f"`{ast.unparse(node)}` {why}"

    def _is_owner(self, node: ast.expr) -> bool:
        """Whether this is the seat on a cell, or a variable that is never anything else."""
        if isinstance(node, ast.Subscript):
            return self._item(node.value) == _OWNER
        if not isinstance(node, ast.Name):
            return False
        owners = {id(target) for target in self._owner_targets()}
        stores = [one for one in self._uses(node.id) if isinstance(one.ctx, ast.Store)]
        return bool(stores) and all(id(one) in owners for one in stores)

    def _owner_targets(self) -> Iterator[ast.expr]:
        for node in self._nodes:
            match node:
                case ast.Assign([target], ast.Subscript(field)) if self._item(field) == _OWNER:
                    yield target
        for loop in self._loops:
            match loop.target, loop.iter:
                case ast.Tuple([_, target]), ast.Call(ast.Attribute(field, "items")):
                    yield from [target] * (self._item(field) == _OWNER)
                case target, ast.Call(ast.Attribute(field, "values")) | field:
                    yield from [target] * (self._item(field) == _OWNER)

    def _uses(self, name: str) -> Iterator[ast.Name]:
        return (node for node in self._nodes if isinstance(node, ast.Name) and node.id == name)

    def _values_as_cells(self) -> _Found:
        for loop in self._loops:
            item, target = self._item(loop.iter), loop.target
            if not item or isinstance(without_none(item), CellType):
                continue
            if isinstance(target, ast.Name) and self._is_used_as_cell(target.id):
                field = ast.unparse(loop.iter)
                instead = f"Loop over the board, `{field}.occupied` or `{field}.items()`."
                yield target.lineno, f"a loop over `{field}` gives its values, not cells. {instead}"

    def _is_used_as_cell(self, name: str) -> bool:
        if sum(isinstance(one.ctx, ast.Store) for one in self._uses(name)) > 1:
            return False
        return any(
            ast.unparse(node.slice) == name and self._item(node.value)
            for node in self._nodes
            if isinstance(node, ast.Subscript)
        ) or any(
            ast.unparse(node) == f"{name}.neighbours"
            for node in self._nodes
            if isinstance(node, ast.Attribute)
        )

    def _rows_and_columns(self, node: ast.AST) -> _Found:
        match node:
            case ast.Subscript(ast.Subscript(whole, ast.Name() | ast.Constant() | ast.BinOp())):
                item = self._item(whole)
                is_single = item and not (is_compound(item) or holds_nested(item))
                # The first index may be a set of cells, which gives a list.
                is_plain = is_single and not isinstance(node.slice, ast.Constant | ast.Slice)
                if is_plain or isinstance(self._sample(whole), Board):
                    how = "Index it by a cell, which BOARD.at(column, row) gives."
                    yield node.lineno, f"`{ast.unparse(whole)}` is not a list of rows. {how}"

    def _cells_as_names(self, node: ast.AST) -> _Found:
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [right]):
                match right:
                    case ast.Constant(name) | ast.Tuple([ast.Constant(name), *_]):
                        pass
                    case ast.List([ast.Constant(name), *_]) | ast.Set([ast.Constant(name), *_]):
                        pass
                    case _:
                        return
                if type(name) in (str, int) and isinstance(self._sample(left), Cell):
                    how = f'Compare it with a cell, as in BOARD["{name!s}"], or use its `name`.'
                    yield node.lineno, f"`{ast.unparse(left)}` is a cell, and never {name!r}. {how}"


def _tested_by(node: ast.AST) -> list[ast.expr]:
    """The expressions whose truth this node asks for."""
    match node:
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.Assert(test):
            tests = [test]
        case ast.UnaryOp(ast.Not(), test) | ast.Call(ast.Name("bool"), [test]):
            tests = [test]
        case ast.Call(ast.Name("any" | "all"), [ast.GeneratorExp(test) | ast.ListComp(test)]):
            tests = [test]
        case ast.BoolOp(_, [*tests, last]) if ast.unparse(last) != "0":
            pass
        case ast.comprehension(ifs=tests):
            pass
        case _:
            return []
    return [_deciding(test) for test in tests]


def _deciding(test: ast.expr) -> ast.expr:
    """The other operands of `and` and `or` are tested by that operator itself."""
    match test:
        case ast.BoolOp(_, [*_, last]) | ast.NamedExpr(_, last):
            return _deciding(last)
    return test
