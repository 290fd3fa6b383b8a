"""Starting, suspending and resuming coroutines: the methods of `_frame_` in generated code."""

import ast
import itertools
from collections.abc import Sequence

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.coroutine_bodies import body_of
from kibitz.compiler.frontend.emit.access import as_iterable, truth
from kibitz.compiler.frontend.emit.branches import common_type, convert
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call
from kibitz.compiler.frontend.emit.lookup_tables import load
from kibitz.compiler.frontend.emit.loops import copy_of
from kibitz.compiler.frontend.findings import Site
from kibitz.compiler.frontend.library.containers import Handler
from kibitz.compiler.frontend.library.members import GAME
from kibitz.compiler.frontend.types import Value
from kibitz.compiler.runtime.call_stack import FIRST_SAVED, SITES
from kibitz.engine.analysis.coroutines.splitting import Coroutine
from kibitz.engine.model.types import ListType, ValueType


def start_coroutine(f: Emitter, _: Value, /, named: ast.expr, *arguments: ast.expr) -> Value:
    coroutine = f.value(named).constant
    given = dict(zip(coroutine.parameters, map(f.value, arguments), strict=True))
    f.record_change()
    frame = _new_frame(f, Site(coroutine, 0), [given[name] for name in coroutine.saved[0]])
    return run_frame(f, coroutine, frame)


def run_frame(f: Emitter, coroutine: Coroutine, frame: str) -> Value:
    return call(f, body_of(coroutine), GAME, Value(frame, t.FrameType(coroutine)))


def saved_types(f: Emitter, site: Site) -> list[ValueType]:
    return [*map(f.resolve_type, f.program.findings.saved.get(site, ()))]


def saved_values(f: Emitter, site: Site, frame: str) -> list[Value]:
    """The site's variables, and then whatever its choice keeps."""
    types = saved_types(f, site)
    offsets = itertools.accumulate(map(f.layout.width, types), initial=FIRST_SAVED)
    return [load(f, f"{frame} + {at}", typ) for typ, at in zip(types, offsets, strict=False)]


def in_one_cell(f: Emitter, value: Value) -> Value:
    """A result is passed on in `m[RESULT]`."""
    if value.type == t.TRUTH:
        return t.bool_value(truth(f, value))
    if reference := t.REFERENCES.get(value.type):
        return Value(convert(f, value, reference), reference)
    return copy_of(f, value) if value.type == t.RANGE else value


def _new_frame(f: Emitter, site: Site, values: Sequence[Value]) -> str:
    names = [*site.coroutine.saved[site.number], *["the options"] * len(values)]
    types = saved_types(f, site) or [t.UNKNOWN] * len(values)
    for index, (name, value) in enumerate(zip(names, values, strict=False)):
        if value.type == t.STATIC or any(
            isinstance(one, t.IteratorType | t.DictViewType) for one in t.nested_types(value.type)
        ):
            why = f"a coroutine can't keep {t.describe(value.type)}, as `{name}` is"
            raise f.error(f"{why}; give it a list, or a method of the game")
        joined = common_type(f, types[index], value.type)
        if joined is None:
            raise f.type_clash(types[index], value.type, f"`{name}`")
        types[index] = joined
    findings, widths = f.program.findings, [*map(f.layout.width, types)]
    findings.saved[site] = tuple(types)
    frame = f.temp(f"new_list(m, {findings.number_of(site)}, {1 + sum(widths)}, {f.site()})")
    for index, (value, typ) in enumerate(zip(values, types, strict=True)):
        at = FIRST_SAVED + sum(widths[:index])
        f.store(f"{frame} + {at}", Value(convert(f, value, typ), typ))
    return frame


def _site_of(f: Emitter, frame: Value, number: ast.expr) -> Site:
    assert isinstance(frame.type, t.FrameType)
    return Site(frame.type.coroutine, f.value(number).constant)


def _site(f: Emitter, frame: Value, /) -> Value:
    return Value(f.temp(f"m[{frame.code}] % {SITES} >> 1"), t.INT)


def _restore(f: Emitter, frame: Value, number: ast.expr, /) -> Value:
    site = _site_of(f, frame, number)
    count = len(site.coroutine.saved[site.number])
    return f.tuple_of(saved_values(f, site, frame.code)[:count] or [t.UNREACHED] * count)


def _awaited(f: Emitter, frame: Value, number: ast.expr, called: ast.expr, /) -> Value:
    f.awaiting = site = _site_of(f, frame, number)
    f.kept_by_choice = []
    try:
        result = f.snapshot(f.value(called))
    finally:
        f.awaiting = None
    if not f.kept_by_choice:
        f.program.findings.results[site] = result.type
    return result


def _has_stopped(f: Emitter, frame: Value, /) -> Value:
    return Value(f.temp(f"m[{c.PAUSED}] | m[{c.OVER}] != 0"), t.BOOL)


def _suspend(f: Emitter, frame: Value, number: ast.expr, /, *saved: ast.expr) -> Value:
    with f.block(f"if m[{c.PAUSED}] != 0"):
        values = [*map(f.value, saved), *f.kept_by_choice]
        f.emit(f"link_frame(m, {_new_frame(f, _site_of(f, frame, number), values)})")
    return t.UNREACHED


def _result(f: Emitter, frame: Value, number: ast.expr, /) -> Value:
    site, findings = _site_of(f, frame, number), f.program.findings
    if site in findings.questions:
        kept = saved_values(f, site, frame.code)[len(site.coroutine.saved[site.number]) :]
        return f.program.answer_to(f, site, kept)
    typ = findings.results.get(site, t.UNKNOWN)
    return load(f, str(c.RESULT), typ) if f.layout.width(typ) == 1 else t.UNREACHED


def _finished(f: Emitter, frame: Value, result: ast.expr, /) -> Value:
    return in_one_cell(f, f.value(result))


def _items(f: Emitter, frame: Value, source: ast.expr, /) -> Value:
    items = as_iterable(f, f.value(source))
    is_list = isinstance(items.type, t.SequenceType) and items.type.form not in (
        t.Form.SET,
        t.Form.DEQUE,
    )
    is_kept = is_list or isinstance(items.type, ListType) or items.type in (t.RANGE, t.UNKNOWN)
    return items if is_kept else copy_of(f, items)


FRAME_METHODS: dict[str, Handler] = {
    "awaited": _awaited,
    "finished": _finished,
    "has_stopped": _has_stopped,
    "items": _items,
    "restore": _restore,
    "result": _result,
    "site": _site,
    "suspend": _suspend,
}
