"""Reading the source of rules: a function's tree, and the line to blame for an error."""

import ast
import builtins
import linecache
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

from kibitz.engine.analysis.error_hints import explain_error
from kibitz.engine.errors import RulesError
from kibitz.util.parsing import parsed
from kibitz.util.text import sentence

# A module's syntax tree is kept in its globals, so it matches the code even if the file is edited.
TREE = "__kibitz_tree__"
MODULE_PREFIX = "kibitz_game_"  # The name of each of a designer's modules starts so.
VOCABULARY = ("kibitz.engine", "kibitz.util")  # A game may call these packages' functions.
LOADER = "__kibitz_reader__"  # Each of a designer's modules has its loader under this name.
_LOCATED = re.compile(r"[^:]+(\.py, line \d+|, row \d+[^:]*): ", re.IGNORECASE)


def tree_of(function: FunctionType) -> ast.FunctionDef:
    if hasattr(function, TREE):  # It was made by splitting a move's method.
        piece: ast.FunctionDef = getattr(function, TREE)
        return piece
    code, scope = function.__code__, function.__globals__
    if TREE not in scope:
        linecache.checkcache(code.co_filename)
        scope[TREE] = parsed("".join(linecache.getlines(code.co_filename, scope)))
    if isinstance(scope[TREE], ast.Module):
        scope[TREE] = {
            (node.name, min([node.lineno, *(line.lineno for line in node.decorator_list)])): node
            for node in ast.walk(scope[TREE])
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        }
    tree: ast.FunctionDef | None = scope[TREE].get((code.co_name, code.co_firstlineno))
    if tree is None:
        raise RulesError(
            f"the source of {code.co_name} can't be read; write it as a def, in a file"
        )
    return tree


def definition_of(function: FunctionType) -> ast.FunctionDef | ast.Lambda:
    is_lambda = function.__code__.co_name == "<lambda>"
    return _lambda_tree(function) if is_lambda else tree_of(function)


def _lambda_tree(function: FunctionType) -> ast.Lambda:
    """Find a lambda's tree: the smallest lambda on its line that holds all of its code."""
    code = function.__code__
    module = parsed("".join(linecache.getlines(code.co_filename)))
    spans = [(a, c) for a, b, c, d in code.co_positions() if a and c and (a, c) != (b, d)]
    found = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno
        if all(
            (node.lineno, node.col_offset) <= at <= (node.end_lineno, node.end_col_offset)
            for at in spans
        )
    ]
    if not found or (found[1:] and not spans):
        raise RulesError("this lambda's source can't be read; write it as a def")
    return found[-1]


def outer_names(function: FunctionType) -> dict[str, Any]:
    """Map each global, built-in and closed-over name of a function to its value."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    names = vars(builtins) | function.__globals__
    for name, cell in cells:
        try:
            names[name] = cell.cell_contents
        except ValueError:  # not bound yet
            continue
    return names


def error_at_line(file: str, line: int | None, message: object) -> RulesError:
    return RulesError(f"{Path(file).name}, line {line}: {sentence(message)}")


def error_at_function(function: Callable[..., object], message: object) -> RulesError:
    return error_at_line(function.__code__.co_filename, function.__code__.co_firstlineno, message)


def error_at_field(cls: type, name: str, message: object) -> RulesError:
    """Make an error at the line that declares a field. Python does not record that line."""
    return _error_in_class(cls, rf".*?^ +{name} *[:=]", message)


def error_at_class(cls: type, message: object) -> RulesError:
    return _error_in_class(cls, "", message)


def _error_in_class(cls: type, pattern: str, message: object) -> RulesError:
    for owner in cls.__mro__:
        file = getattr(sys.modules.get(owner.__module__), "__file__", None) or ""
        text = "".join(linecache.getlines(file))
        if found := re.search(rf"^class {owner.__name__}\b{pattern}", text, re.M | re.S):
            return error_at_line(file, text.count("\n", 0, found.end()) + 1, message)
    return RulesError(str(message))


def is_located(error: BaseException) -> bool:
    return bool(_LOCATED.match(str(error)))


def blame(error: BaseException, file: str) -> RulesError:
    """Restate an error for a designer, as a line of their file and one sentence."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [
        (frame, line)
        for frame, line in frames
        if frame.f_code.co_filename == file or LOADER in frame.f_globals
    ]
    frame, line = places[-1] if places else (None, None)
    message = explain_error(error, frame)
    if _LOCATED.match(message):
        return RulesError(message)
    if frame is None:
        return RulesError(f"{Path(file).name}: {sentence(message)}")
    return error_at_line(frame.f_code.co_filename, line, message)


def is_rule(function: FunctionType) -> bool:
    """Whether a function is the designer's, rather than Kibitz's or a lambda."""
    return not function.__module__.startswith(VOCABULARY) and function.__name__ != "<lambda>"
