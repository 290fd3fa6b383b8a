"""Words for the players, which compiled rules leave out."""

from __future__ import annotations

import ast

from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.tables import can_tabulate, present, tabulate
from kibitz.compiler.shapes import (
    WORDS,
    Value,
)
from kibitz.engine.syntax import first_change


def unspoken(f: Frame, _: Value | None, /, *said: ast.AST | None, **more: ast.expr) -> None:
    """Narration is compiled out, which is sound only if it changes nothing."""
    nodes = [node for node in (*said, *more.values()) if node]
    binds = any(isinstance(part, ast.NamedExpr) for node in nodes for part in ast.walk(node))
    if binds or first_change(nodes, f.function, f.image.rules.cls, locally=True):
        raise f.error("words for the players must not change anything; do that on its own line")


def words(f: Frame, /, *parts: ast.expr, **more: ast.expr) -> Value:
    """Text that is made during play is never made, since it can only be said."""
    unspoken(f, None, *parts, **more)
    return Value("0", WORDS)


def as_key(f: Frame, node: ast.expr) -> Value:
    """A name to look up. Text such as f"play_{card.name}" is made beforehand, for every card."""
    match node:
        case ast.JoinedStr(parts) if all(map(_is_plain, parts)):
            nodes = [p.value if isinstance(p, ast.FormattedValue) else p for p in parts]
        case ast.BinOp(ast.Constant(str()) as left, ast.Add(), right):
            nodes = [left, right]
        case _:
            return f.value(node)
    values = [present(f, f.value(part)) for part in nodes]
    if not can_tabulate(*values):
        return Value("0", WORDS)
    return tabulate(f, lambda *given: "".join(map(format, given)), *values)


def _is_plain(part: ast.expr) -> bool:
    return not isinstance(part, ast.FormattedValue) or (
        part.conversion < 0 and not part.format_spec
    )


def is_narration(node: ast.stmt) -> bool:
    """Whether an `if` only chooses what to say."""
    match node:
        case ast.If(test, body, otherwise):
            plain = not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(test))
            return plain and all(map(is_narration, body + otherwise))
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), "say" | "tell"))):
            return True
    return False
