"""Words for the players. Compiled rules run only the parts of them that may change something."""

from __future__ import annotations

import ast
from collections import Counter

from kibitz.compiler.rewriting.frame import Frame
from kibitz.compiler.rewriting.loops import each
from kibitz.compiler.rewriting.routines import Closure
from kibitz.compiler.rewriting.tables import can_tabulate, present, tabulate
from kibitz.compiler.shapes import (
    WORDS,
    DictOf,
    Stream,
    TupleOf,
    Value,
    kinds_in,
    meaning,
)
from kibitz.engine.analysis.purity import may_change
from kibitz.engine.model.types import ChoiceType, ValueType


def unspoken(f: Frame, /, *said: ast.expr | None) -> None:
    """Emit whatever in these words has to be run for its effect."""
    for node in said:
        if node is None or is_idle(f, node):
            continue
        match node:
            case ast.JoinedStr(parts):
                unspoken(f, *parts)
            case ast.FormattedValue(value, _, specification):
                unspoken(f, value, specification)
            case ast.BinOp(left, _, right):
                unspoken(f, left, right)
            case ast.Starred(value):
                joined_words(f, value)
            case _:
                f.value(node)


def is_idle(f: Frame, node: ast.AST) -> bool:
    """Whether this is sure to change nothing, so that it need not be run."""
    reach = list(f.image.rules.within_reach)
    for name in ast.walk(node):
        if isinstance(name, ast.Name) and (held := f.peek(name)):
            kinds = list(kinds_in(held.kind))
            reach += [kind.record for kind in kinds if isinstance(kind, TupleOf) and kind.record]
            if isinstance(held.constant, Closure) or any(map(_changes_when_read, kinds)):
                return False
            reach += [meaning(v) for kind in kinds if type(kind) is ChoiceType for v in kind.values]
    return not may_change([node], f.function, reach, telling=f.read_only)


def _changes_when_read(kind: ValueType) -> bool:
    """A generator is used up, and a defaultdict gains a key."""
    if isinstance(kind, DictOf):
        return kind.factory not in (None, Counter)
    return isinstance(kind, Stream)


def words(f: Frame, /, *parts: ast.expr, **more: ast.expr) -> Value:
    """Text that is made during play is never made, since it can only be said."""
    unspoken(f, *parts, *more.values())
    return Value("0", WORDS)


def joined_words(f: Frame, /, *parts: ast.expr, **more: ast.expr) -> Value:
    """The same, of a call that goes through its first argument and so uses up a generator."""
    if parts and not is_idle(f, parts[0]):
        each(f, parts[0], lambda _: None)
    return words(f, *parts[1:], **more)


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


def is_narration(f: Frame, node: ast.If) -> bool:
    """Whether an `if` only chooses what to say."""

    def says(line: ast.stmt) -> bool:
        match line:
            case ast.If(_, body, otherwise):
                return all(map(says, body + otherwise))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), "say" | "tell"))):
                return True
        return False

    return says(node) and is_idle(f, node)
