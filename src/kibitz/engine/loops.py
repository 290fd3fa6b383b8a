"""Stopping a `while` loop that would never end, before it hangs whoever runs the rules."""

import ast
from types import CodeType

from kibitz.engine import limits

ENDLESS_LOOP = f"this loop went round {limits.LAPS:,} times without ending"
_GUARDED = f"""
{{laps}} = 0
{{laps}} += 1
if {{laps}} > {limits.LAPS}:
    from kibitz.engine.errors import RulesError as _RulesError
    raise _RulesError({ENDLESS_LOOP!r})
"""


def guarded_code(module: ast.Module, file: str) -> CodeType:
    """The module's code, with the laps of each function's loops counted. It changes the tree."""
    tree = ast.fix_missing_locations(_Counting().visit(module))
    return compile(tree, file, "exec", dont_inherit=True)


class _Counting(ast.NodeTransformer):
    def visit_While(self, loop: ast.While) -> list[ast.stmt]:
        self.generic_visit(loop)
        guard = ast.parse(_GUARDED.format(laps=f"_laps_{loop.lineno}"))
        for node in ast.walk(guard):
            ast.copy_location(node, loop.test)
        start, *count = guard.body
        loop.body[:0] = count
        return [start, loop]
