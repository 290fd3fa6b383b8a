"""Move generation: the code that lists a seat's candidate moves, and the code that draws one."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.big_moves import Sampler, without_repeats
from kibitz.compiler.frontend.emit.access import is_sequence, length
from kibitz.compiler.frontend.emit.comparisons import index_of
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.lookup_tables import load
from kibitz.compiler.frontend.part_ranges import (
    Pool,
    as_part,
    item_at,
    may_repeat,
    offered,
    visit_distinct,
    write_row,
)
from kibitz.compiler.frontend.types import Value
from kibitz.engine import limits
from kibitz.engine.model.big_moves import may_be_big
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.parts import MovePart

_SPARE_TRIES = 4  # how many draws, beyond one for each candidate, come before listing the moves


class _Range(NamedTuple):
    """A part's set of cards, range or list."""

    values: Value
    most: int = 0  # If it lists subsets, it is cut short once it has more than this many.

    def is_cut(self, f: Emitter) -> str:
        return f"{length(f, self.values)} > {self.most}" if self.most else "False"


def emit_candidates(f: Emitter) -> None:
    """Emit code that writes a row for each candidate of `verbs`, and returns where the rows end."""
    ranges = _fixed_ranges(f)
    f.emit(f"move = {f.layout.moves}")
    for verb in f.layout.spec.move_types:
        f.blame(verb.method)
        with f.block(f"if verbs & {1 << verb.number}"):
            _Lister(f, verb, [ranges.get(id(part)) for part in verb.parts]).emit()
    f.emit("return move")


class _Lister:
    """Emits the rows of one verb. A range is None if it depends on an earlier part."""

    def __init__(self, f: Emitter, verb: MoveType, ranges: Sequence[_Range | None]) -> None:
        self._f, self._verb, self._ranges = f, verb, ranges
        self._end = f.layout.moves + limits.CHOICES * f.layout.move_width
        self._stop = ""  # If rows are counted as they are written, one row too many begins here.

    def emit(self) -> None:
        f, verb, fixed = self._f, self._verb, [one for one in self._ranges if one]
        if not may_be_big(verb) or (len(verb.parts) == 1 and not fixed[0].most):
            self._write([])
            return
        if len(fixed) == len(verb.parts):
            is_big = self._product_is_big(fixed)
            with f.block(f"if not {is_big}"):
                self._write([])
        else:
            first = f.temp("move")
            self._stop = f.temp(f"move + {(limits.CHOICES + 1) * f.layout.move_width}")
            self._write([])
            is_big = f.temp(f"move >= {self._stop}")
            f.emit(f"if {is_big}: move = {first}")
            f.ensure(f"move <= {self._end}", c.TOO_MANY_MOVES)
        with f.block(f"if {is_big}"):
            Sampler(f, verb).emit()

    def _product_is_big(self, ranges: Sequence[_Range]) -> str:
        f, over = self._f, limits.CHOICES + 1

        def exceeds(sources: Sequence[Value]) -> str:
            product = "1"
            for one, source in zip(ranges, sources, strict=True):
                size = f"({over} if {one.is_cut(f)} else min({length(f, source)}, {over}))"
                product = f.temp(f"min({product} * {size}, {over})")
            return f"{product} == {over}"

        is_big = f.temp(exceeds([one.values for one in ranges]))
        if any(may_repeat(one.values) for one in ranges):
            with f.block(f"if {is_big}"):
                f.emit(f"{is_big} = {exceeds([without_repeats(f, one.values) for one in ranges])}")
        return is_big

    def _write(self, chosen: list[Value]) -> None:
        f, verb = self._f, self._verb
        if len(chosen) == len(verb.parts):
            if not self._stop:
                f.ensure(f"move < {self._end}", c.TOO_MANY_MOVES)
            with f.block(f"if move < {self._end}") if self._stop else nullcontext():
                write_row(f, "move", verb, chosen)
            f.emit(f"move = move + {f.layout.move_width}")
            return
        part, source, top = verb.parts[len(chosen)], self._ranges[len(chosen)], None
        if source is None:  # It is freed once it has been read.
            top = f.temp(f"m[{c.ARENA_TOP}]")
            source = _range_of(f, verb, part, chosen)
        if self._stop and source.most:
            f.emit(f"if {source.is_cut(f)}: move = {self._stop}")

        def body(value: Value) -> None:
            if self._stop:
                f.emit(f"if move >= {self._stop}: break")
            self._write([*chosen, as_part(f, part, value)])

        visit_distinct(f, source.values, body)
        if top:
            f.emit(f"m[{c.ARENA_TOP}] = {top}")


def emit_random_move(f: Emitter) -> None:
    """Emit code that puts a uniformly random legal move in the first row, and returns 1.

    Candidates are numbered but not listed, and only those that are drawn are checked. The code
    returns 0 if it gives up, as it does when a range is too big.
    """
    verbs, ranges = f.layout.spec.move_types, _fixed_ranges(f)
    for one in (one for one in ranges.values() if one.most):
        f.emit(f"if {one.is_cut(f)}: return 0")
    sizes = {key: f.temp(length(f, one.values)) for key, one in ranges.items()}
    counts, tables = [], {}
    f.emit(f"move = {f.layout.moves + f.layout.move_width}")
    for verb in verbs:
        if any(part.earlier for part in verb.parts):
            tables[verb] = _Prefixes(f, verb, [ranges.get(id(part)) for part in verb.parts])
            counts.append(tables[verb].count)
            continue
        count = f.temp(f"verbs >> {verb.number} & 1")
        for part in verb.parts:
            f.emit(f"{count} = {count} * {sizes[id(part)]}")
            if may_be_big(verb) and len(verb.parts) > 1:
                f.emit(f"if {count} > {limits.CHOICES}: return 0")
        counts.append(count)
    total, top = f.temp(" + ".join(counts)), f.temp(f"m[{c.ARENA_TOP}]")
    f.ensure(f"{total} <= {limits.CHOICES * len(verbs)}", c.TOO_MANY_MOVES)
    with f.block(f"for _ in range({total} + {_SPARE_TRIES})"):
        with f.block(f"if {total} == 0"):
            f.emit("break")
        f.emit(f"index, m[{c.ARENA_TOP}] = random_below(m, {c.MOVE_RNG}, {total}), {top}")
        start = "0"
        for verb, count in zip(verbs, counts, strict=True):
            f.blame(verb.method)
            test = "True" if verb is verbs[-1] else f"index < {start} + {count}"
            with f.block(f"{'if' if verb is verbs[0] else 'elif'} {test}"):
                f.emit(f"index = index - ({start})")
                if verb in tables:
                    tables[verb].draw()
                else:
                    sources = [(ranges[id(part)].values, sizes[id(part)]) for part in verb.parts]
                    _draw_parts(f, verb, sources)
                    if [source.type for source, _ in sources] in ([], [t.CARDS]):
                        f.emit(f"{count}, {total} = {count} - 1, {total} - 1")  # Not drawn again.
            start = f"{start} + {count}"
        with f.block(f"if is_legal(m, seat, {f.layout.moves})"):
            f.emit("return 1")


class _Prefixes:
    """Numbers the candidates of a verb in which one part's range depends on another part.

    There is a row, from `move` on, for each way to choose all the parts but the last. In place of
    the verb, it has how many candidates come before it.
    """

    def __init__(self, f: Emitter, verb: MoveType, ranges: Sequence[_Range | None]) -> None:
        self._f, self._verb, self._ranges = f, verb, ranges
        self._chosen: list[Value] = []
        self.count, self._first = f.temp("0"), f.temp("move")
        f.blame(verb.method)
        with f.block(f"if verbs & {1 << verb.number}"):
            self._write([])
        self._end = f.temp("move")

    def _range(self, chosen: Sequence[Value]) -> Value:
        f, part = self._f, self._verb.parts[len(chosen)]
        source = self._ranges[len(chosen)] or _range_of(f, self._verb, part, chosen)
        if source.most:
            f.emit(f"if {source.is_cut(f)}: return 0")
        return source.values

    def _write(self, chosen: list[Value]) -> None:
        f, part = self._f, self._verb.parts[len(chosen)]
        top, source = f.temp(f"m[{c.ARENA_TOP}]"), self._range(chosen)
        if len(chosen) < len(self._verb.parts) - 1:
            visit_distinct(f, source, lambda one: self._write([*chosen, as_part(f, part, one)]))
        else:
            self._chosen, width = chosen, f.layout.move_width
            f.emit(f"if move == {f.layout.moves + limits.CHOICES * width}: return 0")
            f.emit(f"m[move] = {self.count}")
            self._in_row("move", self._stored)
            f.emit(f"move, {self.count} = move + {width}, {self.count} + {length(f, source)}")
            f.emit(f"if {self.count} > {limits.CHOICES}: return 0")
        f.emit(f"m[{c.ARENA_TOP}] = {top}")

    def _stored(self, cell: str, value: Value) -> Value:
        self._f.store(cell, value)
        return value

    def _in_row(self, row: str, use: Callable[[str, Value], Value]) -> list[Value]:
        """Pass each value in the prefix to `use` with its cell, and rebuild it from the results."""
        f, offset = self._f, 1

        def rebuilt(value: Value) -> Value:
            nonlocal offset
            if value.is_constant:
                return value
            if value.parts is not None:
                return replace(value, parts=tuple(map(rebuilt, value.parts)))
            cell, offset = f"{row} + {offset}", offset + f.layout.width(value.type)
            return use(cell, value)

        return [*map(rebuilt, self._chosen)]

    def draw(self) -> None:
        """Write the row of the `index`-th candidate."""
        f, width = self._f, self._f.layout.move_width
        row, other = f.temp(f"{self._first} - {width}"), f.new_name()
        with f.block(f"for {other} in range({self._first}, {self._end}, {width})"):
            f.emit(f"{row} = {row} + {width} * (m[{other}] <= index)")
        chosen = self._in_row(row, lambda cell, value: load(f, cell, value.type))
        chosen = [*map(partial(as_part, f), self._verb.parts, chosen)]
        source, at = self._range(chosen), f.temp(f"index - m[{row}]")
        last = item_at(f, source, at)
        _skip_if_repeated(f, source, last, at)
        write_row(f, str(f.layout.moves), self._verb, [*chosen, last])


def _skip_if_repeated(f: Emitter, source: Value, item: Value, at: str) -> None:
    """A repeated item would be drawn too often."""
    if may_repeat(source):
        with f.block(f"if {index_of(f, source, item)} != {at}"):
            f.emit("continue")


def _draw_parts(f: Emitter, verb: MoveType, sources: Sequence[tuple[Value, str]]) -> None:
    """Write the row of the verb's `index`-th candidate."""
    chosen: list[Value] = []
    for source, size in sources:
        at = "index"
        if len(chosen) < len(sources) - 1:
            at = f.new_name()
            f.emit(f"index, {at} = index // {size}, index % {size}")
        chosen.append(item_at(f, source, at))
        if source.type == t.CARDS and len(sources) == 1:
            f.emit(f"{source.code} = bits_minus({source.code}, bit_range(m, {chosen[0].code}, 1))")
        _skip_if_repeated(f, source, chosen[-1], at)
    write_row(f, str(f.layout.moves), verb, chosen)


def _fixed_ranges(f: Emitter) -> dict[int, _Range]:
    """Each range that depends on no other part, by its part's id. It is empty unless needed."""
    spec, found = f.layout.spec, {}
    nothing = f.constant([]).code
    for clause in spec.clauses:
        users = [verb for verb in spec.move_types if clause in verb.clauses]
        for part in (part for part in clause.parts if not part.earlier):
            f.blame(clause.method)
            name, start = f.new_name(), f.reserve()
            with f.block(f"if verbs & {sum(1 << verb.number for verb in users)}"):
                source, most = _range_of(f, users[0], part, ())
                f.emit(f"{name} = {source.code}")
            with start:
                f.emit(f"{name} = {nothing if is_sequence(source.type) else f.zero(source.type)}")
            found[id(part)] = _Range(Value(name, source.type), most)
    return found


def _range_of(f: Emitter, verb: MoveType, part: MovePart, before: Sequence[Value]) -> _Range:
    source = offered(f, part, before)
    most = limits.SUBSETS if may_be_big(verb) else limits.CHOICES
    return _Range(source.listed(f, most), most) if isinstance(source, Pool) else _Range(source)
