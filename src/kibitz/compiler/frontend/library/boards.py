"""The methods of boards, cells, sets of cells, and fields that lie on a board.

Only a few are translated here. The rest are written with those, and compile as they stand.
"""

import ast
import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.access import checked_index, item_cell, read_item, truth
from kibitz.compiler.frontend.emit.cell_sets import (
    cell_number,
    cells_code,
    is_cell,
)
from kibitz.compiler.frontend.emit.comparisons import comparison
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter, Evaluated
from kibitz.compiler.frontend.emit.invocation import call_rule
from kibitz.compiler.frontend.emit.lookup_tables import can_tabulate, require_value, tabulate
from kibitz.compiler.frontend.emit.loops import COMPREHENSION, ListBuilder, gather
from kibitz.compiler.frontend.emit.planes import plane_of, toggle_plane
from kibitz.compiler.frontend.library.containers import SEQUENCE_METHODS, Handler, store_field
from kibitz.compiler.frontend.types import Test, Value
from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.boards.directions import Direction
from kibitz.engine.errors import RulesError
from kibitz.engine.model.on_board import On, nothing_in
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.types import ChoiceType, OnType, OptionalType, is_compound

_MOST_ROWS = 8_192  # A question with more answers than this is worked out in play.


def cell_set(f: Emitter, items: ast.expr | None = None, /) -> Value:
    """`Cells(...)`"""
    if items and not isinstance(items, COMPREHENSION):
        given = require_value(f, f.value(items))
        if given.type == t.CELLS or is_cell(given.type):
            return Value(f.temp(cells_code(f, given)), t.CELLS)
        items = Evaluated(given)
    result = f.temp(f.zero(t.CELLS))
    if items:
        gather(f, items, lambda one: f.emit(f"{result} = bits_or({result}, {cells_code(f, one)})"))
    return Value(result, t.CELLS)


def _cells_that(f: Emitter, cells: Value, test: Callable[[Value], Test]) -> Value:
    result = f.temp(f.zero(t.CELLS))

    def consider(cell: Value) -> None:
        with f.block(f"if {test(cell)}"):
            f.emit(f"{result} = bits_or({result}, {cells_code(f, cell)})")

    visit(f, cells, consider)
    return Value(result, t.CELLS)


def _has_attributes(f: Emitter, owner: Value, wanted: Mapping[str, Value]) -> Test:
    held = Evaluated(owner)
    tests: list[ast.expr] = [ast.Compare(held, [ast.IsNot()], [ast.Constant(None)])]
    present = Evaluated(Value(owner.code, t.without_none(owner.type)))
    for name, value in wanted.items():
        tests.append(ast.Compare(ast.Attribute(present, name), [ast.Eq()], [Evaluated(value)]))
    return f.test(ast.BoolOp(ast.And(), tests))


def _evaluated(f: Emitter, nodes: Mapping[str, ast.expr]) -> dict[str, Value]:
    return {name: f.snapshot(f.value(node)) for name, node in nodes.items()}


def _as_written(method: Any) -> Handler:
    def handler(f: Emitter, owner: Value, /, *nodes: ast.expr, **named: ast.expr) -> Value:
        arguments = [owner, *(f.snapshot(f.value(node)) for node in nodes)]
        return call_rule(f, method, arguments, _evaluated(f, named))

    return handler


# Sets of cells


def _step(f: Emitter, cells: Value, /, direction: ast.expr) -> Value:
    way = require_value(f, f.value(direction))
    ways = way.type.values if isinstance(way.type, ChoiceType) else [None]
    if way.type != t.UNKNOWN and not all(isinstance(one, Direction) for one in ways):
        raise f.error(f"{t.describe(way.type)} is not a direction; use one like Direction.NORTH")
    return Value(f.temp(f"step_cells(m, {cells.code}, {way.code})"), t.CELLS)


def _where(f: Emitter, cells: Value, /, **nodes: ast.expr) -> Value:
    wanted = _evaluated(f, nodes)
    return _cells_that(f, cells, lambda cell: _has_attributes(f, cell, wanted))


_WRITTEN = "connects", "distance", "group", "groups", "lines", "ray", "rays", "reach"
CELLS_METHODS: dict[str, Handler] = {name: _as_written(vars(Cells)[name]) for name in _WRITTEN}
CELLS_METHODS |= {"step": _step, "where": _where}


def cells_attribute(f: Emitter, cells: Value, name: str) -> Value:
    if name == "neighbours":
        return Value(f.temp(f"neighbours_of(m, {cells.code})"), t.CELLS)
    if name not in ("first", "last"):
        hint = f"; call it, as {name}(...)" if name in CELLS_METHODS else "; each cell may have"
        raise f.error(f"a set of cells has no attribute `{name}`{hint}")
    bit = f"{'lowest_bit' if name == 'first' else 'highest_bit'}({cells.code})"
    found = f.temp(f"{c.SYMBOLS} + {bit} if any_bit({cells.code}) else {c.NONE}")
    return Value(found, OptionalType(f.layout.numbers.type))


# Cells and boards, which are constants


@once_per_game
def _answers(spec: GameSpec) -> Callable[..., Any]:
    """A function is translated many times, and each time asks the same questions of its boards."""

    @functools.cache
    def answer(method: FunctionType, names: tuple[str, ...], *values: Any) -> Any:
        count = len(values) - len(names)
        return method(*values[:count], **dict(zip(names, values[count:], strict=True)))

    return answer


def _tabulated(method: FunctionType) -> Handler:
    """Run it now on all that its arguments could be, if there are few, or else compile it."""

    def handler(f: Emitter, owner: Value, /, *nodes: ast.expr, **named: ast.expr) -> Value:
        arguments = [owner, *(f.snapshot(f.value(node)) for node in nodes)]
        keywords = _evaluated(f, named)
        values = [*arguments, *keywords.values()]
        if method.__name__ in ("line_to_edge", "named", "next_to"):
            values = [require_value(f, one) for one in values]
        elif not _has_few_rows(values):
            if method is Board.where:
                return _where(
                    f,
                    f.value(ast.Attribute(Evaluated(owner), "cells")),
                    **{name: Evaluated(one) for name, one in keywords.items()},
                )
            return call_rule(f, method, arguments, keywords)
        if any(one.type == t.UNKNOWN for one in values):  # such as a map's directions
            return t.UNREACHED
        if not can_tabulate(*values):
            raise f.error(f"{method.__name__}() can be compiled only for constants; use a table")
        answer = functools.partial(_answers(f.layout.spec), method, tuple(keywords))
        return tabulate(f, lambda *given: answer(*map(_hashable, given)), *values)

    return handler


def _hashable(value: object) -> object:
    return tuple(value) if isinstance(value, list) else value


def _has_few_rows(values: Sequence[Value]) -> bool:
    unknown = (one.type for one in values if not one.is_constant)
    counts = (len(typ.values) if isinstance(typ, ChoiceType) else math.inf for typ in unknown)
    return can_tabulate(*values) and math.prod(counts) <= _MOST_ROWS


def _public_methods(cls: type) -> dict[str, FunctionType]:
    members = vars(cls).items()
    return {name: one for name, one in members if inspect.isfunction(one) and name[0] != "_"}


CELL_METHODS = {name: _tabulated(one) for name, one in _public_methods(Cell).items()}
BOARD_METHODS = {name: _tabulated(vars(Board)[name]) for name in ("at", "named", "where")}


# Fields that lie on a board


def _index_on(f: Emitter, field: Value, key: Value) -> str:
    typ = field.type
    assert isinstance(typ, OnType)
    if key.type == t.INT:
        return checked_index(f, field, key)
    index = f.temp(f"{cell_number(f, key)} - {f.layout.numbers.first[typ.board]}")
    if len(f.layout.numbers.boards) > 1:
        f.ensure(f"({index} >= 0) & ({index} < {typ.size})", c.BAD_INDEX)
    return index


def read_on(f: Emitter, field: Value, key: Value) -> Value:
    key = require_value(f, key)
    if key.type != t.CELLS:
        return read_item(f, field, _index_on(f, field, key))
    found = ListBuilder(f)
    visit(f, key, lambda cell: found.add(read_on(f, field, cell)))
    return found.finish()


def write_on(f: Emitter, field: Value, key: Value, value: Value) -> None:
    typ = field.type
    assert isinstance(typ, OnType)
    f.record_change()
    if (key := require_value(f, key)).type == t.CELLS:
        held = f.snapshot(value)
        visit(f, key, lambda cell: write_on(f, field, cell, held))
        return
    index = _index_on(f, field, key)
    toggle_plane(f, field, index)
    store_field(f, f.temp(item_cell(f, field, index)), typ.item, value)
    toggle_plane(f, field, index)


def _holding(f: Emitter, field: Value, value: Value) -> Value:
    if plane := plane_of(f, field, value):
        return Value(f.temp(f"load_bits(m, {plane})"), t.CELLS)
    return _cells_whose(f, field, lambda held: comparison(f, ast.Eq(), held, value))


def _cells_whose(f: Emitter, field: Value, test: Callable[[Value], Test]) -> Value:
    assert isinstance(field.type, OnType)
    cells = f.constant(field.type.board.cells)
    return _cells_that(f, cells, lambda cell: test(read_on(f, field, cell)))


def _where_on(
    f: Emitter, field: Value, value: ast.expr | None = None, /, **nodes: ast.expr
) -> Value:
    assert isinstance(field.type, OnType)
    if (value is None) == (not nodes) or is_compound(field.type.item):
        raise f.error("where() takes one value, or a piece's attributes; use Cells(... for ...)")
    if value:
        return _holding(f, field, f.snapshot(f.value(value)))
    wanted = _evaluated(f, nodes)
    return _cells_whose(f, field, lambda held: _has_attributes(f, held, wanted))


ON_METHODS: dict[str, Handler] = SEQUENCE_METHODS | {"where": _where_on}
ON_METHODS |= {name: _as_written(vars(On)[name]) for name in ("items", "move", "values")}


def on_attribute(f: Emitter, field: Value, name: str) -> Value:
    typ = field.type
    assert isinstance(typ, OnType)
    if name == "board":
        return f.constant(typ.board)
    if name == "nothing":
        try:
            return f.constant(nothing_in(typ))
        except RulesError as error:
            raise f.error(str(error)) from None
    if name not in ("empty", "occupied"):
        raise f.error(f"{typ} has no `{name}`; pick one cell's first, with [cell]")
    if isinstance(typ.item, OptionalType):
        empty = _holding(f, field, f.constant(None))
    elif typ.item == t.BOOL:
        empty = _holding(f, field, f.constant(value=False))
    elif typ.item.can_be_empty:
        empty = _cells_whose(f, field, lambda held: f"not {truth(f, held)}")
    else:
        empty = f.constant(Cells())
    everywhere = f.constant(typ.board.cells).code
    return (
        empty
        if name == "empty"
        else Value(f.temp(f"bits_minus({everywhere}, {empty.code})"), t.CELLS)
    )
