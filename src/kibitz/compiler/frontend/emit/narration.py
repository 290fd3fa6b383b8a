"""Text for the players. Compiled rules run only the parts of it that may change something."""

import ast
from collections import Counter

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import Closure
from kibitz.compiler.frontend.emit.lookup_tables import can_tabulate, require_value, tabulate
from kibitz.compiler.frontend.emit.loops import for_each
from kibitz.compiler.frontend.types import Value
from kibitz.engine.analysis.purity import may_change
from kibitz.engine.model.types import ChoiceType, RecordType, ValueType, types_in


def emit_effects(f: Emitter, /, *nodes: ast.expr | None) -> None:
    """Emit only the parts of this text that must run for their side effects."""
    for node in nodes:
        if node is None or is_pure(f, node):
            continue
        match node:
            case ast.JoinedStr(parts):
                emit_effects(f, *parts)
            case ast.FormattedValue(value, _, specification):
                emit_effects(f, value, specification)
            case ast.BinOp(left, _, right):
                emit_effects(f, left, right)
            case ast.Starred(value):
                skip_joined_text(f, value)
            case _:
                f.value(node)


def note_reason(f: Emitter, reason: ast.expr, branch: int = 1) -> None:
    """Keep the symbol for an ending's reason, or else the number of the branch that makes it."""
    f.emit(f"m[{c.END_REASON}] = {-branch}")
    if not is_pure(f, reason):
        if isinstance(reason, ast.BinOp):
            emit_effects(f, reason)
        else:
            _keep_symbol(f, f.value(reason))
        return
    with f.if_it_compiles():
        if isinstance(reason, ast.IfExp):
            test = f.temp(f"as_int({f.test(reason.test)})")
            with f.block(f"if {test}"):
                note_reason(f, reason.body, 2 * branch)
            with f.block("else"):
                note_reason(f, reason.orelse, 2 * branch + 1)
        else:
            _keep_symbol(f, f.value(reason))


def _keep_symbol(f: Emitter, reason: Value) -> None:
    if t.is_text(reason.type):
        symbol = f.temp(f.code_of(reason))
        with f.block(f"if {symbol} != 0"):
            f.emit(f"m[{c.END_REASON}] = {symbol}")


def outline_text(f: Emitter, text: ast.JoinedStr) -> Value:
    """An f-string is known only by its outline, in which "…" stands for each value."""
    emit_effects(f, text)
    pieces = (part.value if isinstance(part, ast.Constant) else "…" for part in text.values)
    return Value(str(f.layout.cell("".join(map(str, pieces)))), t.TEXT)


def is_pure(f: Emitter, node: ast.AST) -> bool:
    """Whether this is sure to change nothing, so that it need not be run."""
    reach = list(f.layout.spec.reachable)
    for name in ast.walk(node):
        if isinstance(name, ast.Attribute) and (field := f.layout.field_types.get(name.attr)):
            if any(_changes_when_read(t.without_range(typ)) for typ in types_in(field)):
                return False
        elif isinstance(name, ast.Name) and (held := f.peek(name)):
            types = list(t.nested_types(held.type))
            reach += [typ.record for typ in types if isinstance(typ, t.TupleType) and typ.record]
            reach += [typ.cls for typ in types if isinstance(typ, RecordType)]
            if isinstance(held.constant, Closure) or any(map(_changes_when_read, types)):
                return False
            reach += [
                t.from_symbol(v) for typ in types if type(typ) is ChoiceType for v in typ.values
            ]
    return not may_change([node], f.function, reach, telling=f.read_only)


def _changes_when_read(typ: ValueType) -> bool:
    """Reading uses up a generator, and can add a key to a defaultdict."""
    if isinstance(typ, t.DictType):
        return typ.factory not in (None, Counter)
    return isinstance(typ, t.IteratorType)


def skip_text(f: Emitter, /, *parts: ast.expr, **more: ast.expr) -> Value:
    """Compiled rules never build text during play, since it can only be shown to players."""
    emit_effects(f, *parts, *more.values())
    return Value("0", t.TEXT)


def skip_joined_text(f: Emitter, /, *parts: ast.expr, **more: ast.expr) -> Value:
    """Like `skip_text`, for a call that iterates over its first argument and may use it up."""
    if parts and not is_pure(f, parts[0]):
        for_each(f, parts[0], lambda _: None)
    return skip_text(f, *parts[1:], **more)


def as_key(f: Emitter, node: ast.expr) -> Value:
    """Evaluate a name to look up. Text like f"play_{card.name}" is built now, for every card."""
    match node:
        case ast.JoinedStr(parts) if all(map(_is_unformatted, parts)):
            nodes = [p.value if isinstance(p, ast.FormattedValue) else p for p in parts]
        case ast.BinOp(ast.Constant(str()) as left, ast.Add(), right):
            nodes = [left, right]
        case _:
            return f.value(node)
    values = [require_value(f, f.value(part)) for part in nodes]
    if not can_tabulate(*values):
        return Value("0", t.TEXT)
    return tabulate(f, lambda *given: "".join(map(format, given)), *values)


def _is_unformatted(part: ast.expr) -> bool:
    return not isinstance(part, ast.FormattedValue) or (
        part.conversion < 0 and not part.format_spec
    )


def is_narration(f: Emitter, node: ast.If) -> bool:
    """Whether an `if` only chooses what to say."""

    def says(line: ast.stmt) -> bool:
        match line:
            case ast.If(_, body, otherwise):
                return all(map(says, body + otherwise))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), "say" | "tell"))):
                return True
        return False

    return says(node) and is_pure(f, node)
