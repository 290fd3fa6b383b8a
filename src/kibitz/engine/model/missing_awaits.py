"""Finding a call of a coroutine or of a choice that lacks its `await`."""

import ast
from collections.abc import Collection, Iterator, Mapping

from kibitz.engine.analysis.coroutines.splitting import is_coroutine
from kibitz.engine.analysis.source import error_at_line
from kibitz.engine.errors import RulesError
from kibitz.engine.model.choices import AWAITED
from kibitz.engine.model.constants import Constants


def missing_awaits(
    cls: type, members: Mapping[str, object], known: Constants
) -> Iterator[RulesError]:
    choices = [name for name in AWAITED if name not in members]
    methods = [name for name, member in members.items() if is_coroutine(member)]
    classes = {one.__name__ for one in cls.__mro__}
    for module, tree in zip(known.modules, known.trees, strict=True):
        functions = [name for name, thing in vars(module).items() if is_coroutine(thing)]
        for call, function, parent in _calls(tree, tree, tree, classes):
            match call.func:
                case ast.Attribute(ast.Name("self" | "game"), name) if name in (*choices, *methods):
                    is_choice = name in choices
                case ast.Name(name) if name in functions:
                    is_choice = False
                case _:
                    continue
            passes_it_on = isinstance(parent, ast.Return | ast.Lambda) and not is_choice
            if not (isinstance(parent, ast.Await) or passes_it_on):
                why = f"{name}() may wait, so write `await {ast.unparse(call.func)}(...)`"
                if not isinstance(function, ast.AsyncFunctionDef):
                    why += " in an `async def`"
                yield error_at_line(str(module.__file__), call.lineno, why)


def _calls(
    node: ast.AST, function: ast.AST, parent: ast.AST, classes: Collection[str]
) -> Iterator[tuple[ast.Call, ast.AST, ast.AST]]:
    """Each call, with the function and the node that it is in. Other classes are left out."""
    if isinstance(node, ast.Call):
        yield node, function, parent
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        function = node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.ClassDef) and child.name not in classes):
            yield from _calls(child, function, node, classes)
