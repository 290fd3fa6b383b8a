"""Finds misspelt names, and lines that do nothing."""

import ast
import builtins
import difflib
import dis
from collections.abc import Iterator
from enum import EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

from kibitz.check.faults import Fault, FaultKind
from kibitz.check.lint.boards import BoardLinter
from kibitz.engine.analysis.coroutines.splitting import as_run, coroutine_of
from kibitz.engine.analysis.error_hints import explain_missing_attribute, explain_missing_name
from kibitz.engine.analysis.source import LOADER, error_at_function, error_at_line, tree_of
from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.cards import Card, CardGroup
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.zones import ZoneSet
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.frozen import is_nested
from kibitz.engine.model.game import Game, blank_game
from kibitz.engine.model.on_board import On
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import HOOKS, GameSpec

_FIXED_ATTRIBUTES = (Game, Options, CardGroup, list, EnumType, ModuleType, Board, Cells)
_SETS_OF_CELLS = "occupied", "empty", "neighbours"
_NO_EFFECT: dict[type, str] = {
    ast.Attribute: "To call a method, add brackets.",
    ast.Compare: "To store a value, use one = sign.",
    ast.BinOp: "To change a number, write += or -=. To move cards, use move().",
}


def find_typos(loaded: LoadedGame) -> list[Fault]:
    spec = loaded.spec
    zones = ZoneSet(spec.cards, FastRandom(0))
    game = blank_game(spec, spec.typical, spec.checked_options(None), zones)
    found = {
        (function.__code__.co_filename, line or 0, message): None
        for function, is_method in _functions(loaded)
        for line, message in _Linter(function, game, spec, is_method).typos()
    }
    errors = [*(error_at_line(*typo) for typo in sorted(found)), *_misspelt_hooks(loaded)]
    return [Fault(FaultKind.TYPO, str(error)) for error in errors]


def _misspelt_hooks(loaded: LoadedGame) -> Iterator[RulesError]:
    """Find methods that nothing calls, and that have nearly the name of one that Kibitz calls."""
    functions = list(_functions(loaded))
    codes = (code for function, _ in functions for code in _code_objects(as_run(function).__code__))
    used = {name for code in codes for name in code.co_names}
    for clause in loaded.spec.clauses:
        ranges = (part.source for part in clause.parts if isinstance(part.source, FunctionType))
        used |= {method.__name__ for method in (clause.method, *ranges)}
    if isinstance(loaded.spec.teams, FunctionType):
        used.add(loaded.spec.teams.__name__)
    missing = [hook for hook in HOOKS if not loaded.spec.defines(hook)]
    for function, is_method in functions:
        close = difflib.get_close_matches(function.__name__.lower(), missing, n=1, cutoff=0.8)
        if is_method and close and function.__name__ not in used:
            yield error_at_function(
                function, f"nothing calls this method. Did you mean {close[0]}?"
            )


def _functions(loaded: LoadedGame) -> Iterator[tuple[FunctionType, bool]]:
    loader = vars(loaded.module).get(LOADER)
    for owner in [*loaded.spec.cls.__mro__, *(loader.modules.values() if loader else ())]:
        for member in vars(owner).values():
            function = member.fget if isinstance(member, property) else member
            if isinstance(function, FunctionType) and LOADER in function.__globals__:
                yield function, isinstance(owner, type)


class _Linter:
    """Reads one function. Where the type of an expression is plain, a sample stands in for it."""

    def __init__(self, function: FunctionType, game: Game, spec: GameSpec, is_method: bool) -> None:
        coroutine = coroutine_of(function)
        self._function, self._cards = function, list(spec.cards)
        self._cells = [board[0] for board in spec.constants.boards]
        self._game = game if is_method else None
        self._given = {"self": self._game} | ({"game": game} if coroutine else {})
        self._fields = [*filter(is_nested, vars(game).values())]
        self._codes = [*_code_objects(function.__code__)]
        self._codes += _code_objects(coroutine.body.__code__) if coroutine else ()
        self._locals = {name for code in self._codes for name in _variables(code)}
        self._samples: dict[str, Any] = {}

    def typos(self) -> Iterator[tuple[int | None, str]]:
        yield from self._unknown_names()
        if self._function.__name__ != "<lambda>":
            yield from self._unknown_attributes(tree := tree_of(self._function))
            if self._cells:
                yield from BoardLinter(tree, self._sample).mistakes()

    def _unknown_names(self) -> Iterator[tuple[int | None, str]]:
        known = self._function.__globals__
        instructions = [op for code in self._codes for op in dis.get_instructions(code)]
        stored = {op.argval for op in instructions if op.opname == "STORE_GLOBAL"}
        for op in instructions:
            name = op.argval
            if op.opname == "LOAD_GLOBAL" and name not in {*known, *stored, *vars(builtins)}:
                line = op.positions and op.positions.lineno
                yield line or None, explain_missing_name(name, [self._locals, known], self._game)

    def _unknown_attributes(self, tree: ast.FunctionDef) -> Iterator[tuple[int, str]]:
        nodes = list(ast.walk(tree))
        rebound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        typed: dict[str, Any] = {"Card": self._sample_card()}
        typed |= {"Cell": self._cells[0], "Cells": Cells()} if self._cells else {}
        for parameter in tree.args.args:
            annotation = parameter.annotation and ast.unparse(parameter.annotation)
            sample = self._given.get(parameter.arg)
            if parameter.arg not in rebound:
                self._samples[parameter.arg] = typed.get(annotation or "", sample)
        for node in nodes:
            if isinstance(node, ast.Attribute) and self._lacks(self._sample(node.value), node.attr):
                yield node.lineno, explain_missing_attribute(self._sample(node.value), node.attr)
            elif isinstance(node, ast.Expr) and (advice := _NO_EFFECT.get(type(node.value))):
                yield node.lineno, f"`{ast.unparse(node)}` does nothing. {advice}"

    def _lacks(self, owner: object, name: str) -> bool:
        if isinstance(owner, Card):
            return not any(hasattr(card, name) for card in self._cards)
        if isinstance(owner, Cell):
            return not any(name in dir(cell) for cell in self._cells)
        is_field = any(owner is value for value in self._fields)
        known = (is_field or isinstance(owner, _FIXED_ATTRIBUTES)) and not name.startswith("_")
        return known and name not in dir(owner) and not hasattr(owner, name)

    def _sample(self, node: ast.expr) -> Any:
        """Return a value like the one that the expression gives, or None if that is not plain."""
        match node:
            case ast.Name(id=name) if name in self._locals:
                return self._samples.get(name)
            case ast.Name(id=name):
                found = self._function.__globals__.get(name)
                return None if isinstance(found, list) else found
            case ast.Attribute(value=owner, attr=name):
                sample = self._sample(owner)
                if isinstance(sample, CardGroup) and name == "top":
                    return self._sample_card()
                if isinstance(sample, On | Cell | Cells) and name in _SETS_OF_CELLS:
                    return Cells()
                return vars(sample).get(name) if isinstance(sample, Game) else None
            case ast.Subscript(value=items, slice=index) if not isinstance(index, ast.Slice):
                sample = self._sample(items)
                return sample[0] if isinstance(sample, list) and sample else None
        return None

    def _sample_card(self) -> Card | None:
        return next(iter(self._cards), None)


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _code_objects(inner)


def _variables(code: CodeType) -> tuple[str, ...]:
    return (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
