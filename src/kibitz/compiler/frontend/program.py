"""A whole game as the source of one module: its rules, and the hooks that the driver calls."""

import ast
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler import runtime
from kibitz.compiler.frontend import movegen, prelude
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import Role
from kibitz.compiler.frontend.board_kernels import board_kernels
from kibitz.compiler.frontend.emit.access import (
    dict_columns,
    length,
    read_item,
    record_attribute,
    tuple_items,
    write_field,
)
from kibitz.compiler.frontend.emit.comparisons import comparison
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import CompileError, Emitter
from kibitz.compiler.frontend.emit.invocation import call, call_rule
from kibitz.compiler.frontend.emit.lookup_tables import load, materialise
from kibitz.compiler.frontend.findings import Findings
from kibitz.compiler.frontend.library.frames import in_one_cell, run_frame
from kibitz.compiler.frontend.library.game_methods import verb_bits
from kibitz.compiler.frontend.library.members import GAME
from kibitz.compiler.frontend.part_ranges import argument, given_range
from kibitz.compiler.frontend.specialisation import Specialiser
from kibitz.compiler.frontend.tidying import emit_tidying, frame_layouts
from kibitz.compiler.frontend.types import Value
from kibitz.compiler.runtime.call_stack import SITES
from kibitz.compiler.runtime.driver import DriverConfig
from kibitz.engine.analysis.source import blame
from kibitz.engine.errors import RulesError
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.guessing import guess_of
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.teams import WHAT_A_TEAM_IS, TeamSource
from kibitz.engine.model.types import (
    BoolType,
    InPlayType,
    IntType,
    ListType,
    OnType,
    OptionalType,
    RecordType,
    ZoneType,
    holds_cards,
    holds_nested,
)

_MAX_PASSES = 12
_SEAT = Value("seat", t.INT)
IMPORTS = ["kibitz.compiler.backend.intrinsics", "kibitz.compiler.backend.kernels"] + [
    f"kibitz.compiler.runtime.{module.name}" for module in pkgutil.iter_modules(runtime.__path__)
]
_HEAD = "\n".join(["import math", "", *(f"from {module} import *" for module in IMPORTS)])
_TAIL = """\
hooks = Hooks(
    set_up, list_candidates, draw_move, is_legal, apply, lapse_check, resume, score,
    estimate, guess, view_key, allies, tidy_heap, carry_on, find_record
)
pointer = MemoryAt({words}, {copies}, True, {players})
entry = make_driver(hooks, {config}, pointer)
"""


class Program(Specialiser):
    def __init__(self, spec: GameSpec) -> None:
        self._spec, findings = spec, Findings()
        for _ in range(_MAX_PASSES):
            super().__init__(spec, findings)
            try:
                self._translate_game()
            except CompileError:
                if not findings.are_stale():
                    raise
            if not findings.are_stale():
                return
        why = "the rules' values keep changing their kind; use a name for each kind"
        raise CompileError(*blame(RulesError(why), spec.file).args)

    def _translate_game(self) -> None:
        spec, layout = self._spec, self.layout
        self._hook("set_up(m)", self._set_up)
        self._hook("apply(m, seat, move)", self._apply)
        self._hook("resume(m, then)", self._resume)
        self._hook("carry_on(m)", self._carry_on)  # The ranges of choices need all of these first.
        self._hook("list_candidates(m, seat, verbs)", movegen.emit_candidates, read_only=True)
        self._hook("is_legal(m, seat, move)", self._is_legal, read_only=True)
        self._hook("draw_move(m, seat, verbs)", movegen.emit_random_move, read_only=True)
        self._hook("lapse_check(m, seat, clause, parts)", self._lapse_check, read_only=True)
        self._hook("score(m, seat)", lambda f: self._score(f, "score"), read_only=True)
        estimate = "estimate" if spec.defines("estimate") else "score"
        self._hook("estimate(m, seat)", lambda f: self._score(f, estimate), read_only=True)
        self._hook("guess(m, seat)", self._guess)
        self._hook("view_key(m, seat)", self._view_key, read_only=True)
        self._hook("allies(m, seat)", self._allies, read_only=True)
        self._hook("find_record(m, seat, move, at)", self._find_record, read_only=True)
        self._hook("tidy_heap(m)", self._tidy_heap)
        last_resorts = sum(1 << v.number for v in spec.move_types if v.last_resort)
        addresses = layout.sealed, layout.initial_state, layout.moves, layout.arena
        needs = self.features.any_on, self.uses_fuel, spec.declares_allies, layout.has_heap
        passing = next((verb.number for verb in spec.choice_moves[Kind.REACTION, False]), -1)
        config = DriverConfig(
            layout.move_width,
            *addresses,
            last_resorts,
            *needs,
            spec.has_coroutines,
            passing,
            bool(self.continuations) or spec.has_coroutines,
        )
        players = spec.seats[0] if len(spec.seats) == 1 else 0
        tail = _TAIL.format(
            config=config, words=layout.words, copies=layout.has_copies, players=players
        )
        kernels = *board_kernels(layout), *self.sources
        self.source, self.source_for_any_length = (
            "\n\n\n".join([_HEAD, self.features.source, lengths, *kernels, tail])
            for lengths in (self.resized.source, self.resized.source_with_all_on)
        )

    def _hook(
        self, signature: str, write: Callable[[Emitter], object], *, read_only: bool = False
    ) -> None:
        emitter = Emitter(self, self._spec.clauses[0].method, read_only=read_only)
        write(emitter)
        emitter.emit("return 0")
        self.uses_fuel |= emitter.uses_fuel
        self.sources.append(f"@kernel\ndef {signature}:\n{emitter.text}")

    def _call_hook(self, f: Emitter, hook: str, *arguments: Value) -> Value | None:
        if not self._spec.defines(hook):
            return None
        f.blame(getattr(self._spec.cls, hook))
        return call(f, getattr(self._spec.cls, hook), GAME, *arguments)

    def _guess(self, f: Emitter) -> None:
        if guess := guess_of(self._spec):
            f.blame(guess)
            call(f, guess, GAME, _SEAT)

    def _set_up(self, f: Emitter) -> None:
        self._call_hook(f, "setup")
        f.emit(f"m[{c.USED_CHANCE}] = 0")
        if not self._call_hook(f, "start"):
            f.emit(f"decide(m, 1, {verb_bits(f, ())}, 0, 0)")

    def _score(self, f: Emitter, hook: str) -> None:
        points = self._call_hook(f, hook, _SEAT) or Value(f"(m[{c.WINNERS}] >> seat & 1)", t.INT)
        write_field(f, f"{c.SCORES} + seat", IntType(), points)
        f.emit(f"return m[{c.SCORES} + seat]")

    def _allies(self, f: Emitter) -> None:
        source = self._spec.teams
        bits = f.temp(f"(1 << m[{c.PLAYERS}]) - 1" if self._spec.cooperative else "1 << seat")
        if source is not None:
            own, other = f.snapshot(_team_of(f, source, _SEAT)), f.new_name()
            f.emit(f"m[{c.TEAM}] = {f.scalar_code(own)}")
            with (
                f.block(f"if {comparison(f, ast.IsNot(), own, f.constant(None))}"),
                f.block(f"for {other} in range(m[{c.PLAYERS}])"),
            ):
                same = comparison(f, ast.Eq(), own, _team_of(f, source, Value(other, t.INT)))
                f.emit(f"if {same}: {bits} = {bits} | 1 << {other}")
        f.emit(f"return {bits}")

    def _resume(self, f: Emitter) -> None:
        for number, method in enumerate(self.continuations, start=1):  # The list grows meanwhile.
            f.blame(method)
            with f.block(f"if then == {number}"):
                call(f, method, GAME)

    def _clauses(self, f: Emitter, verbs: Iterable[MoveType]) -> Iterator[tuple[MoveType, str]]:
        """Yield each clause and the address of its parts, inside a block for its verb."""
        for verb in verbs:
            with f.block(f"if m[move] == {verb.number}"):
                spans = self.layout.clause_cells[verb.number]
                for clause, (_, first, _) in zip(verb.clauses, spans, strict=True):
                    f.blame(clause.method)
                    yield clause, f"move + {first}"
                f.emit("return 1")

    def _is_legal(self, f: Emitter) -> None:
        for clause, parts in self._clauses(
            f, (verb for verb in self._spec.move_types if verb.check)
        ):
            if clause.check:
                legal = _call_checks(f, clause.check, clause, parts)
                f.emit(f"if not {legal.code}: return 0")
        f.emit("return 1")

    def _apply(self, f: Emitter) -> None:
        sealed = f.temp(f"m[{c.THEN}] != 0")
        may_mark = self.layout.has_copies and self._spec.move_types == self._spec.clauses
        for verb in self._spec.move_types:
            with f.block(f"if m[move] == {verb.number}"):
                if verb.names_records:
                    f.blame(verb.method)
                    f.ensure(f"not {sealed}", c.RAISED)
                values = _load_parts(f, verb, "move + 1")
                arguments = _arguments(f, verb, values)  # No clause has changed the ranges yet.
                for index, part in enumerate(verb.parts):
                    if may_mark and part.offers_by_position:
                        with f.block(f"if not {sealed}"):
                            offered = given_range(f, part, values[:index])
                            found = call(f, prelude.as_offered, offered, values[index])
                            f.emit(f"{values[index].code} = {found.code}")
                spans = self.layout.clause_cells[verb.number]
                for (clause, own), span in zip(verb.by_clause(arguments), spans, strict=True):
                    f.blame(clause.method)
                    lapsed = f"{sealed} and lapses(m, seat, {clause.number}, move + {span[1]})"
                    with f.block(f"if not ({lapsed})") if clause.lapse_check else nullcontext():
                        self._take_effect(f, clause, list(own))
                f.emit("return 1")

    def _take_effect(self, f: Emitter, clause: MoveType, values: list[Value]) -> None:
        """What a move returns is kept only if a coroutine is waiting to use it."""
        returns, arguments = self.findings.returns, [GAME, _SEAT, *values]
        if clause in returns:
            result = in_one_cell(f, call_rule(f, clause.effect, arguments, {}))
            returns[clause] = result.type
            f.store(str(c.RESULT), result)
            return
        call_rule(f, clause.effect, arguments, {}, Role.APPLY)
        if self._spec.has_coroutines:
            f.emit(f"m[{c.RESULT}] = {c.NONE}")

    def _carry_on(self, f: Emitter) -> None:
        if not self._spec.has_coroutines:
            return
        with f.block("while True"):
            f.emit("frame = next_frame(m)")
            f.emit("if frame == 0: break")
            for coroutine, number in list(self.findings.coroutines.items()):
                f.blame(coroutine.body)
                with f.block(f"{'elif' if number else 'if'} m[frame] // {SITES} == {number}"):
                    f.store(str(c.RESULT), run_frame(f, coroutine, "frame"))
        f.emit(f"if m[{c.OVER}]: m[{c.STACK}], m[{c.HEAP_TOUCHED}] = 0, 1")

    def _find_record(self, f: Emitter) -> None:
        """`at` is where the part lies in the move's row. A constant is numbered, and gives 0."""
        for verb in (one for one in self._spec.move_types if one.names_records):
            f.blame(verb.method)
            with f.block(f"if m[move] == {verb.number}"):
                values, at = _load_parts(f, verb, "move + 1"), 1
                for index, part in enumerate(verb.parts):
                    if part.record:
                        with f.block(f"if at == {at}"):
                            record = argument(f, part, values[index], values[:index])
                            f.emit(f"return {record.code if record.type == part.record else 0}")
                    at += self.layout.width(part.type)

    def _tidy_heap(self, f: Emitter) -> None:
        self.sources += emit_tidying(f)
        self.frames = frame_layouts(f)

    def _lapse_check(self, f: Emitter) -> None:
        for clause in self._spec.clauses:
            if clause.lapse_check:
                with f.block(f"if clause == {clause.number}"):
                    holds = _call_checks(f, clause.lapse_check, clause, "parts")
                    f.ensure(holds.code, c.RAISED)

    def _view_key(self, f: Emitter) -> None:
        """Emit a hash of what a seat can see, which identifies a node in the search's tree."""
        f.emit(f"key = hash_combine(hash_combine(seat, m[{c.VERBS}]), m[{c.THEN}])")
        if self._spec.has_coroutines:  # Where they are waiting is known, but not what they keep.
            f.emit("key = hash_sites(m, key)")
        for name, field in self._spec.fields.items():
            value = Value(str(self.layout.fields[name]), self.layout.field_types[name])
            _hash_field(f, value, visible=field.visibility is Visibility.PUBLIC)
            if field.is_private and isinstance(field.type, ListType):
                stride, item = self.layout.stride(field.type), self.layout.refined(field.type.item)
                with _each_part_seen(f, field) as owner:
                    part = f"({value.code} + {c.ITEMS} + {owner} * {stride})"
                    _hash_field(f, Value(part, item), visible=True)
        f.emit("return mix64(key)")


@contextmanager
def _each_part_seen(f: Emitter, field: Field) -> Iterator[str]:
    """A block that runs for the owner of each part of a private field that `seat` sees."""
    if field.visibility is Visibility.PRIVATE:
        yield "seat"
        return
    owner, is_team = f.new_name(), field.visibility is Visibility.TEAM
    sees = f"m[{c.TEAMMATES} + {owner}] >> seat & 1" if is_team else f"{owner} != seat"
    with f.block(f"for {owner} in range(m[{c.PLAYERS}])"), f.block(f"if {sees}"):
        yield owner


def _team_of(f: Emitter, source: TeamSource, seat: Value) -> Value:
    if isinstance(source, Field):
        return read_item(
            f,
            Value(str(f.layout.fields[source.name]), f.layout.field_types[source.name]),
            seat.code,
        )
    f.blame(source)
    team = call(f, source, GAME, seat)
    if isinstance(t.without_none(team.type), BoolType):
        raise f.error(WHAT_A_TEAM_IS)
    return team


def _call_checks(f: Emitter, checks: Any, clause: MoveType, parts: str) -> Value:
    arguments = _arguments(f, clause, _load_parts(f, clause, parts))
    return call_rule(f, checks, [GAME, _SEAT, *arguments], {}, Role.CHECK)


def _arguments(f: Emitter, verb: MoveType, values: list[Value]) -> list[Value]:
    return [argument(f, part, values[at], values[:at]) for at, part in enumerate(verb.parts)]


def _load_parts(f: Emitter, clause: MoveType, parts: str) -> list[Value]:
    """Load a clause's parts, which begin at this address."""
    values, offset = [], 0
    for part in clause.parts:
        values.append(load(f, f"{parts} + {offset}", part.type))
        offset += f.layout.width(part.type)
    return values


def _hash_field(f: Emitter, field_value: Value, visible: bool) -> None:
    """Fold a field into `key`. Hidden cards add only their number."""
    typ, cell = field_value.type, field_value.code
    if isinstance(typ, ListType) and isinstance(typ.item, ZoneType | ListType):
        if visible or holds_cards(typ):
            items = Value(cell, ListType(typ.item, typ.size, typ.per_seat))  # without any keys
            visit(f, items, lambda item: _hash_field(f, item, visible))
    elif isinstance(typ, InPlayType):
        _hash_value(f, materialise(f, field_value))
    elif not visible:
        if isinstance(typ, ZoneType):
            f.emit(f"key = hash_combine(key, {length(f, field_value)})")
    elif holds_nested(typ):
        _hash_value(f, field_value if isinstance(typ, ListType) else load(f, cell, typ))
    elif isinstance(typ, OnType) and f.layout.numbers.plane_values(typ):
        planes = f.layout.planes_at(typ)
        f.emit(f"key = hash_cells(m, key, {cell} + {planes}, {f.layout.size(typ) - planes})")
    elif typ == t.PILE or isinstance(typ, ListType):
        f.emit(f"key = hash_cells(m, key, {cell}, {c.ITEMS} + m[{cell}] * {f.layout.stride(typ)})")
    else:
        f.emit(f"key = hash_cells(m, key, {cell}, {f.layout.size(typ)})")


def _hash_value(f: Emitter, value: Value) -> None:
    """Fold in what a nested value holds. Its address would depend on the secrets before it."""
    typ, parts = value.type, []
    if isinstance(typ, OptionalType):
        f.emit(f"key = hash_combine(key, as_int({value.code} == {c.NONE}))")
        with f.block(f"if {value.code} != {c.NONE}"):
            _hash_value(f, Value(value.code, typ.inner))
    elif isinstance(typ, t.SequenceType | ListType):
        f.emit(f"key = hash_combine(key, m[{value.code}])")
        visit(f, value, lambda item: _hash_value(f, item))
    elif isinstance(typ, RecordType):
        parts = [record_attribute(f, value, name) for name, _ in typ.attributes]
    elif isinstance(typ, t.TupleType | t.DictType):
        parts = (tuple_items if isinstance(typ, t.TupleType) else dict_columns)(f, value)
    elif typ in t.BITSETS:
        visit(f, value, lambda card: _hash_value(f, card))
    else:
        f.emit(f"key = hash_combine(key, {f.scalar_code(value)})")
    for part in parts:
        _hash_value(f, part)
