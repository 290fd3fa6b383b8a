"""Splitting an `async def` into a plain function that starts it, and one that runs its body."""

import ast
import copy
import inspect
from collections import Counter
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.coroutines.hoisting import hoist_awaits
from kibitz.engine.analysis.coroutines.liveness import Liveness
from kibitz.engine.analysis.coroutines.resumable import mark, resumable
from kibitz.engine.analysis.coroutines.secret_flow import follow_secrets
from kibitz.engine.analysis.coroutines.syntax import (
    FRAME,
    assign,
    awaited_in,
    awaits_in,
    constant,
    name,
    names_read,
    read_when_defined,
)
from kibitz.engine.analysis.instrumentation import function_from
from kibitz.engine.analysis.problems import put_off
from kibitz.engine.analysis.scopes import bound_names, parameters_of
from kibitz.engine.analysis.source import TREE, error_at_line, outer_names, tree_of
from kibitz.engine.errors import RulesError

COROUTINE = "__kibitz_coroutine__"  # The function that starts a coroutine knows it by this name.
ENTRY = "__kibitz_entry__"  # It has its own tree under this name, beside the one that was written.
_SPLIT = "__kibitz_split__"


@dataclass(frozen=True, eq=False, repr=False)
class Coroutine:
    """A *site* is a place where it can be entered: 0 for its start, and then each `await`."""

    game: str  # the name of the parameter that is the game
    parameters: tuple[str, ...]  # the others
    saved: tuple[tuple[str, ...], ...]  # for each site, the variables that are needed from there on
    targets: tuple[str, ...]  # for each site, the variable that takes its result, if one does
    lines: tuple[int, ...]
    marked: ast.FunctionDef  # its body with the awaits hoisted and marked, for the compiler
    body: Any  # a function that takes the game and a frame

    def __repr__(self) -> str:
        return f"<coroutine {self.marked.name}>"

    def __deepcopy__(self, memo: object) -> "Coroutine":
        return self


def is_coroutine(function: object) -> bool:
    """Whether it was written as an `async def`."""
    return hasattr(function, ENTRY) or inspect.iscoroutinefunction(function)


def coroutine_of(function: FunctionType) -> Coroutine | None:
    """What a function starts, if it was written as an `async def` that awaits something."""
    return outer_names(function).get(COROUTINE) if hasattr(function, ENTRY) else None


def as_run(function: FunctionType) -> FunctionType:
    """The function whose code has this one's statements. That of an `async def` only starts it."""
    return coroutine.body if (coroutine := coroutine_of(function)) else function


def split_when_defined(module: ast.Module, file: str, scope: dict[str, Any]) -> ast.Module:
    """Give each `async def` of a module a last decorator, which splits it."""
    scope[_SPLIT] = _split_or_put_off
    for owner in ast.walk(module):
        if isinstance(owner, ast.AsyncFunctionDef):
            owner.decorator_list.append(ast.copy_location(name(_SPLIT), owner))
        if isinstance(owner, ast.AsyncFunctionDef) or _takes_the_game(owner):
            for inner in ast.walk(owner):
                if isinstance(inner, ast.AsyncFunctionDef) and inner is not owner:
                    why = "an `async def` can't be made during play; make it a method of the game"
                    raise error_at_line(file, inner.lineno, why)
    return module


def _split_or_put_off(function: Any) -> Any:
    """One that can't be split is left empty, and its error is raised along with any others."""
    try:
        return split_coroutine(function)
    except RulesError as error:
        put_off(error, function.__globals__)
        empty = as_plain(tree_of(function))
        empty.body = [ast.copy_location(ast.Pass(), empty)]
        return _split(function, empty)


def _takes_the_game(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and parameters_of(node)[:1] in (["self"], ["game"])


def split_coroutine(function: Any, written: ast.FunctionDef | None = None) -> Any:
    """Return the plain function that stands for an async one, or for this version of its source."""
    if inspect.isasyncgenfunction(function):
        why = "an `async def` can't `yield`; to ask for a choice, write `await self.choose(...)`"
        raise error_at_line(function.__code__.co_filename, tree_of(function).lineno, why)
    return _split(function, written or tree_of(function))


def _split(function: Any, written: ast.FunctionDef) -> Any:
    tree = as_plain(copy.deepcopy(written))
    coroutine = None
    if awaits_in(*tree.body) or any(isinstance(n, ast.AsyncFor | ast.AsyncWith) for n in tree.body):
        coroutine = _coroutine(function, copy.deepcopy(tree))
        given: list[ast.expr] = [name(COROUTINE), *map(name, coroutine.parameters)]
        start = ast.Call(
            ast.Attribute(name(coroutine.game), "_start_coroutine", ast.Load()), given, []
        )
        tree.body = [ast.copy_location(ast.Return(start), tree)]
    plain = function_from(function, copy.deepcopy(tree), {COROUTINE: coroutine})
    for attribute in ("__doc__", "__annotations__", "__qualname__", "__module__"):
        setattr(plain, attribute, getattr(function, attribute))
    vars(plain).update(vars(function), **{TREE: as_plain(written), ENTRY: tree})
    return plain


def as_plain(tree: Any) -> ast.FunctionDef:
    """A `def` with this definition's parameters and body, and without its decorators."""
    plain = ast.FunctionDef(**{**dict(ast.iter_fields(tree)), "decorator_list": []})
    return ast.copy_location(plain, tree)


def with_body(tree: ast.FunctionDef, body: list[ast.stmt], *parameters: str) -> ast.FunctionDef:
    tree = copy.copy(tree)
    tree.args = ast.arguments([], [ast.arg(one) for one in parameters], None, [], [], None, [])
    tree.body, tree.returns = body, None
    return ast.fix_missing_locations(tree)


def _pin_definitions(body: list[ast.stmt], parameters: list[str]) -> list[ast.stmt]:
    """A `def` at the top level is run again at each site, unless this has put it under an `if`.

    That is done if it matters when it runs: if its name is used twice, or if its defaults come from
    the game or from a variable.
    """
    bound = Counter([*parameters, *bound_names(body)])
    return [
        ast.copy_location(ast.If(constant(True), [line], []), line)
        if isinstance(line, ast.FunctionDef)
        and (bound[line.name] > 1 or names_read(*read_when_defined(line)) & bound.keys())
        else line
        for line in body
    ]


def _coroutine(function: FunctionType, tree: ast.FunctionDef) -> Coroutine:
    file, parameters = function.__code__.co_filename, parameters_of(tree)
    if not parameters or tree.args.kwarg:
        why = "an `async def` takes the game first, as in `async def raid(game, seat)`"
        raise error_at_line(file, tree.lineno, why)
    game = "game" if "game" in parameters else parameters[0]
    parameters.remove(game)
    body = hoist_awaits(tree.body, game, file, outer_names(function))
    body = _pin_definitions(body, parameters_of(tree))
    ast.fix_missing_locations(with_body(tree, body))
    functions = {one.name: names_read(one) for one in body if isinstance(one, ast.FunctionDef)}
    variables = {*parameters, *bound_names(body)} - {game, *functions}
    live = Liveness([line for line in body if not isinstance(line, ast.FunctionDef)], functions)
    saved = [tuple(sorted(live.at_start & set(parameters)))]
    # A variable that only some paths assign must have a value all the same, in order to be saved.
    kept = set[str]().union(*live.after.values())
    unset = sorted(live.at_start & kept & variables - set(parameters))
    body = [*(assign(one, constant(None), body[0]) for one in unset), *body]
    lines = {
        awaited_in(one): one for line in body for one in ast.walk(line) if isinstance(one, ast.stmt)
    }
    waits = awaits_in(*body)
    if len(waits) > limits.AWAITS:
        why = f"a function has at most {limits.AWAITS} awaits; move some into another"
        raise error_at_line(file, tree.lineno, why)
    for site, waiting in enumerate(waits, start=1):
        saved.append(tuple(sorted(live.after.get(waiting, set()) & variables)))
        mark(waiting, site, saved[-1])
    followed = resumable(follow_secrets(copy.deepcopy(body), variables, game), saved[0])
    return Coroutine(
        game,
        tuple(parameters),
        tuple(saved),
        ("", *(next(bound_names(getattr(lines[one], "targets", ())), "") for one in waits)),
        (tree.lineno, *(lines[one].lineno for one in waits)),
        with_body(tree, body, game, *saved[0]),
        function_from(function, with_body(tree, followed, game, FRAME), defaults=False),
    )
