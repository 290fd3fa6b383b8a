"""Cutting a failing program down to the few lines that show why."""

import ast
import re

from differential.running import Verdict, against_python, outcomes

_AT_ONCE = 24  # smaller programs in one compile


def shrunk(program, outcome, folder, rounds=12):
    """A shorter program that fails in the same way, with its outcome."""
    for _ in range(rounds):
        smaller = sorted(set(_smaller(program)), key=lambda one: (len(_text(one)), one))
        for first in range(0, min(len(smaller), 3 * _AT_ONCE), _AT_ONCE):
            batch = smaller[first : first + _AT_ONCE]
            if outcome.verdict is Verdict.MISSPLIT:
                tried = (against_python(one, folder) for one in batch)
            else:
                tried = outcomes([_renumbered(one, n) for n, one in enumerate(batch)], folder)
            pairs = zip(batch, tried, strict=True)
            if alike := next((pair for pair in pairs if _alike(pair[1], outcome)), None):
                program, outcome = alike
                break
        else:
            break
    return program, outcome


def _text(program):
    return program.functions + program.methods


def _alike(one, other):
    """A cut can leave a name undefined, which is a failure of another kind."""
    return one.verdict is other.verdict and _gist(one.detail) == _gist(other.detail)


def _gist(detail):
    return re.sub(r"`[^`]*`.*|\d+", "", detail)[:60]


def _renumbered(program, number):
    def renamed(text):
        for stem in ("run", "helper"):
            text = text.replace(f"{stem}_{program.number}", f"{stem}_{number}")
        return text

    return type(program)(number, renamed(program.functions), renamed(program.methods))


def _smaller(program):
    for part in ("functions", "methods"):
        for text in _cuts(ast.parse(getattr(program, part))):
            try:
                compile(text, "cut", "exec")
            except SyntaxError:
                continue
            one = program._replace(**{part: text})
            if f"def run_{program.number}(" in one.methods:
                yield one


def _cuts(tree):
    """The text without a run of statements, or with a statement or an expression cut to a part."""
    for node in list(ast.walk(tree)):
        for name, value in ast.iter_fields(node):
            for other in _replacements(value):
                setattr(node, name, other)
                yield ast.unparse(tree)
            setattr(node, name, value)


def _replacements(value):
    if isinstance(value, ast.expr):
        yield from _parts(value)
    for index, item in enumerate(value if isinstance(value, list) else ()):
        before, after = value[:index], value[index + 1 :]
        if isinstance(item, ast.stmt):
            yield from (before + after, before, before + after[len(after) // 2 :])
            if not isinstance(item, ast.FunctionDef | ast.AsyncFunctionDef):
                yield before + getattr(item, "body", []) + after
        elif isinstance(item, ast.expr):
            yield from ([*before, part, *after] for part in _parts(item))


def _parts(node):
    if isinstance(node, ast.Call):
        return node.args
    if isinstance(node, ast.IfExp | ast.BinOp | ast.BoolOp | ast.NamedExpr):
        return [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    return []
