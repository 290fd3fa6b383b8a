"""The code that samples a move with too many candidates, as the engine's `big_moves` does."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import Role
from kibitz.compiler.frontend.emit.access import length
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call, call_rule
from kibitz.compiler.frontend.library.members import GAME
from kibitz.compiler.frontend.part_ranges import (
    SEAT,
    Pool,
    as_part,
    item_at,
    may_repeat,
    offered,
    write_row,
)
from kibitz.compiler.frontend.types import Value
from kibitz.compiler.runtime.subsets import POOL_SIZES
from kibitz.engine import limits
from kibitz.engine.model.big_moves import DRAWS, SAMPLE, SEED, most_searched
from kibitz.engine.model.moves import MoveType


def without_repeats(f: Emitter, source: Value) -> Value:
    if not may_repeat(source):
        return source
    distinct = call(f, prelude.distinct, source)
    assert isinstance(distinct.type, t.SequenceType)
    return Value(distinct.code, replace(distinct.type, distinct=True))


class Sampler:
    """Emits code that writes the sample's rows from `move` on, and leaves `move` after them."""

    def __init__(self, f: Emitter, verb: MoveType) -> None:
        self._f, self._verb = f, verb
        self._fixed: dict[int, Value | Pool] = {}  # the ranges that depend on no part
        self._first = f.temp("move")
        self._is_full = f"move == {self._first} + {SAMPLE * f.layout.move_width}"

    def emit(self) -> None:
        f, verb, allowed = self._f, self._verb, "True"
        if check := verb.parts[0].early_check:
            unknown = [f.constant(0)] * len(verb.parts)
            allowed = call_rule(f, check, [GAME, SEAT, *unknown], {}, Role.CHECK).code
        with f.block(f"if {allowed}"):
            last = f.layout.moves + (limits.CHOICES - SAMPLE) * f.layout.move_width
            f.ensure(f"move <= {last}", c.TOO_MANY_MOVES)
            for index, part in enumerate(verb.parts):
                if not part.earlier:
                    self._fixed[index] = self._range(index, ())
            self._emit_draws()
            with f.block(f"if move == {self._first}"):
                self._emit_search([], f.temp(str(most_searched(verb))))

    def _range(self, index: int, before: Sequence[Value]) -> Value | Pool:
        if index in self._fixed:
            return self._fixed[index]
        f, source = self._f, offered(self._f, self._verb.parts[index], before)
        if isinstance(source, Pool):
            return source
        f.ensure(f"{length(f, source)} <= {limits.CHOICES}", c.TOO_MANY_MOVES)
        return without_repeats(f, Value(f.temp(source.code), source.type))

    def _emit_draws(self) -> None:
        f, drawn = self._f, list[Value]()
        generator = f.temp(f"new_list(m, {SEED}, 0, {f.site()})")  # Its first cell is the seed.
        top = f.temp(f"m[{c.ARENA_TOP}]")
        with f.block(f"for {f.new_name()} in range({DRAWS})"):
            f.emit(f"if {self._is_full}: break")
            f.emit(f"m[{c.ARENA_TOP}] = {top}")
            for index, part in enumerate(self._verb.parts):
                source = self._range(index, drawn)
                if isinstance(source, Pool):
                    f.emit(f"if m[{source.code} + {POOL_SIZES}] == 0: continue")
                    value = Value(f.temp(f"draw_subset(m, {source.code}, {generator})"), t.CARDS)
                else:
                    size = f.temp(length(f, source))
                    f.emit(f"if {size} == 0: continue")
                    value = item_at(f, source, f.temp(f"random_below(m, {generator}, {size})"))
                drawn.append(as_part(f, part, value))
            self._keep_if_legal(drawn)

    def _emit_search(self, chosen: list[Value], left: str) -> None:
        f = self._f
        if len(chosen) == len(self._verb.parts):
            self._keep_if_legal(chosen)
            return
        source, part = self._range(len(chosen), chosen), self._verb.parts[len(chosen)]
        top = f.temp(f"m[{c.ARENA_TOP}]")

        def body(value: Callable[[], Value]) -> None:
            f.emit(f"if {left} == 0 or {self._is_full}: break")
            f.emit(f"{left}, m[{c.ARENA_TOP}] = {left} - 1, {top}")
            self._emit_search([*chosen, as_part(f, part, value())], left)

        if isinstance(source, Pool):
            with f.block(f"while next_subset(m, {source.code})"):
                body(lambda: Value(f.temp(f"current_subset(m, {source.code})"), t.CARDS))
        else:
            index = f.new_name()
            with f.block(f"for {index} in range({length(f, source)})"):
                body(lambda: item_at(f, source, index))

    def _keep_if_legal(self, values: Sequence[Value]) -> None:
        f, width = self._f, self._f.layout.move_width
        write_row(f, "move", self._verb, values)
        is_new = f"not repeats_a_row(m, {self._first}, move, {width})"
        f.emit(f"if {is_new} and is_legal(m, seat, move): move = move + {width}")
