"""A coroutine's body as the compiler translates it."""

import ast
import copy
from types import FunctionType

from kibitz.compiler.frontend.analysis.desugar import inner_source
from kibitz.compiler.frontend.analysis.variables import Variables
from kibitz.engine.analysis.coroutines.resumable import resumable
from kibitz.engine.analysis.coroutines.splitting import Coroutine, with_body
from kibitz.engine.analysis.coroutines.syntax import FRAME
from kibitz.engine.analysis.scopes import parameters_of
from kibitz.engine.analysis.source import TREE, outer_names

_COMPILED = "__kibitz_compiled__"


def body_of(coroutine: Coroutine) -> FunctionType:
    """It takes the game and a frame. It is only read, and never run."""
    run = coroutine.body
    if _COMPILED not in vars(run):
        tree = copy.deepcopy(inner_source(run, coroutine.marked).tree)
        _rename_reused_names(tree, Variables(tree, parameters_of(tree), outer_names(run)))
        body = FunctionType(run.__code__, run.__globals__, None, None, run.__closure__)
        lines = resumable(tree.body, coroutine.saved[0])
        setattr(body, TREE, with_body(tree, lines, coroutine.game, FRAME))
        setattr(run, _COMPILED, body)
    found: FunctionType = getattr(run, _COMPILED)
    return found


def _rename_reused_names(tree: ast.FunctionDef, variables: Variables) -> None:
    """A resumable body has paths that skip assignments, which would join a name's variables."""
    functions = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    found = {name: [variables.name_of[name]] for name in parameters_of(tree)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node in variables.name_of and node.id not in functions:
            known, variable = found.setdefault(node.id, []), variables.name_of[node]
            known += [variable] * (variable not in known)
            node.id += "_" * known.index(variable)
