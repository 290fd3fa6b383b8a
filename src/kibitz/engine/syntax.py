"""Reading the source of rules: a function's tree, and whether it changes the game."""

import ast
import builtins
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

from kibitz.engine.errors import RulesError
from kibitz.engine.slips import explained
from kibitz.engine.words import sentence

# Kept in a module's globals, so that a later edit of the file can't part tree from code.
TREE = "__kibitz_tree__"
READER = "__kibitz_reader__"  # in the globals of each of a designer's modules
_LOCATED = re.compile(r"[^:]+(\.py, line \d+|, row \d+[^:]*): ", re.IGNORECASE)

_CHANGING = {
    *("ask", "ask_sealed", "end", "roll_die", "shuffled"),
    *("deal", "fill", "move", "move_all", "pass_around", "shuffle"),
}
_TELLING = {"linger", "say", "tell", "show", "show_none_of"}
_LIST_CHANGING = {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"}
_MAKING = {"Counter", "clockwise", "copy", "deque", "dict", "fromkeys", "list", "set", "sorted"}


def tree_of(function: FunctionType) -> ast.FunctionDef:
    code, scope = function.__code__, function.__globals__
    if TREE not in scope:
        linecache.checkcache(code.co_filename)
        scope[TREE] = ast.parse("".join(linecache.getlines(code.co_filename, scope)))
    if isinstance(scope[TREE], ast.Module):
        scope[TREE] = {
            (node.name, min([node.lineno, *(line.lineno for line in node.decorator_list)])): node
            for node in ast.walk(scope[TREE])
            if isinstance(node, ast.FunctionDef)
        }
    tree: ast.FunctionDef | None = scope[TREE].get((code.co_name, code.co_firstlineno))
    if tree is None:
        raise RulesError(
            f"the source of {code.co_name} can't be read; write it as a def, in a file"
        )
    return tree


def outer_names(function: FunctionType) -> dict[str, Any]:
    """What the names that a function does not bind refer to."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    names = vars(builtins) | function.__globals__
    for name, cell in cells:
        try:
            names[name] = cell.cell_contents
        except ValueError:  # not bound yet
            continue
    return names


def located(file: str, line: int | None, message: object) -> RulesError:
    return RulesError(f"{Path(file).name}, line {line}: {sentence(message)}")


def located_at(function: Callable[..., object], message: object) -> RulesError:
    return located(function.__code__.co_filename, function.__code__.co_firstlineno, message)


def located_field(cls: type, name: str, message: object) -> RulesError:
    """At the line that declares a field, which Python keeps no note of."""
    for owner in cls.__mro__:
        file = getattr(sys.modules.get(owner.__module__), "__file__", None) or ""
        text = "".join(linecache.getlines(file))
        if found := re.search(rf"^class {owner.__name__}\b.*?^ +{name} *[:=]", text, re.M | re.S):
            return located(file, text.count("\n", 0, found.end()) + 1, message)
    return RulesError(str(message))


def blame(error: BaseException, file: str) -> RulesError:
    """An error as its designer needs it: the line of their file, and one sentence."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [
        (frame, line)
        for frame, line in frames
        if frame.f_code.co_filename == file or READER in frame.f_globals
    ]
    frame, line = places[-1] if places else (None, None)
    message = explained(error, frame)
    if _LOCATED.match(message):
        return RulesError(message)
    if frame is None:
        return RulesError(f"{Path(file).name}: {sentence(message)}")
    return located(frame.f_code.co_filename, line, message)


def first_change(
    nodes: Iterable[ast.AST],
    function: FunctionType,
    game: type,
    *,
    telling: bool = False,
    locally: bool = False,
) -> int | None:
    """The line at which this code of `function` may first change the game, if it ever may.

    With `telling`, letting players know something counts as a change; with `locally`, so does
    changing one of the function's own lists.
    """
    methods = _CHANGING | _TELLING if telling else _CHANGING
    visited = {function}

    def changes(node: ast.AST, within: FunctionType) -> bool:
        match node:
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                return True
            case ast.Subscript(value=target, ctx=ast.Store() | ast.Del()):
                return matters(target, within)
            case ast.Call(func=ast.Attribute(value=target, attr=name)) if name in _LIST_CHANGING:
                return matters(target, within)
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in methods:
                own = getattr(game, name, None) if ast.unparse(owner) == "self" else None
                return not (isinstance(own, FunctionType) and is_rule(own))
            case ast.Attribute(attr=name):
                member = getattr(game, name, None)
                helper = member.fget if isinstance(member, property) else member
                return calls_for_change(helper)
            case ast.Call(func=ast.Name(id=name)):
                return calls_for_change(within.__globals__.get(name))
        return False

    def matters(target: ast.expr, within: FunctionType) -> bool:
        return (locally and within is function) or not _is_own_list(target, within)

    def calls_for_change(helper: object) -> bool:
        if not isinstance(helper, FunctionType) or helper in visited or not is_rule(helper):
            return False
        visited.add(helper)
        return any(changes(node, helper) for node in _walk(tree_of(helper).body))

    for node in _walk(nodes):
        if changes(node, function):
            return getattr(node, "lineno", 0)
    return None


def is_rule(function: FunctionType) -> bool:
    """Whether a function is the designer's, rather than Kibitz's or a lambda."""
    return not function.__module__.startswith("kibitz.engine") and function.__name__ != "<lambda>"


def _walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield from ast.walk(node)


def _is_own_list(target: ast.expr, function: FunctionType, depth: int = 0) -> bool:
    """Whether this is a list or a dict that the function made itself."""
    match target:
        case ast.Subscript(outer) | ast.Call(ast.Attribute(outer, "setdefault")):
            return _is_own_list(outer, function, depth + 1)
        case ast.Name(name):
            values = list(_assigned(name, tree_of(function)))
            return bool(values) and all(_is_new(value, depth) for value in values)
    return False


def _assigned(name: str, tree: ast.FunctionDef) -> Iterator[ast.expr | None]:
    for node in ast.walk(tree):
        pairs: Iterable[tuple[ast.expr, ast.expr | None]] = ()
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(targets, values, strict=False)
            case ast.Assign(targets, value):
                pairs = ((target, value) for target in targets)
            case ast.AnnAssign():
                pairs = [(node.target, node.value)]
        yield from (value for target, value in pairs if ast.unparse(target) == name)


def _is_new(value: ast.expr | None, depth: int) -> bool:
    """Whether this makes a container, as do its items to this depth."""
    match value:
        case ast.List(items) | ast.Dict(values=items):
            return not depth or all(_is_new(item, depth - 1) for item in items)
        case ast.ListComp(item) | ast.DictComp(value=item):
            return not depth or _is_new(item, depth - 1)
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name == "defaultdict" or (name in _MAKING and not depth)
        case ast.BinOp() | ast.Set() | ast.SetComp() | ast.Subscript(slice=ast.Slice()):
            return not depth
    return False
