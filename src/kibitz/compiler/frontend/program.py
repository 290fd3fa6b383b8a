"""A whole game as the source of one module: its rules, and the hooks that the driver calls."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler import runtime
from kibitz.compiler.frontend import movegen, prelude
from kibitz.compiler.frontend.analysis.desugar import Role
from kibitz.compiler.frontend.emit.access import length, write_field
from kibitz.compiler.frontend.emit.cursors import visit
from kibitz.compiler.frontend.emit.emitter import Emitter
from kibitz.compiler.frontend.emit.invocation import call, call_rule
from kibitz.compiler.frontend.emit.lookup_tables import load
from kibitz.compiler.frontend.library.members import GAME
from kibitz.compiler.frontend.specialisation import Specialiser
from kibitz.compiler.frontend.types import INT, PILE, Value
from kibitz.compiler.runtime.driver import DriverConfig
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import IntType, ListType, ZoneType, holds_cards

_SEAT = Value("seat", INT)
IMPORTS = ["kibitz.compiler.backend.intrinsics", "kibitz.compiler.backend.kernels"] + [
    f"kibitz.compiler.runtime.{module.name}" for module in pkgutil.iter_modules(runtime.__path__)
]
_HEAD = "\n".join(["import math", "", *(f"from {module} import *" for module in IMPORTS)])
_TAIL = """\
hooks = Hooks(
    begin, offer, draw, allows, apply, groundwork, resume, score, estimate, guess, view_key
)
pointer = MemoryAt({words}, {copies})
entry = make_driver(hooks, {places}, pointer)
"""


class Program(Specialiser):
    def __init__(self, rules: GameSpec) -> None:
        super().__init__(rules)
        self._rules, image = rules, self.image
        self._hook("begin(m)", self._begin)
        self._hook("offer(m, seat, verbs)", movegen.emit_candidates, read_only=True)
        self._hook("allows(m, seat, move)", self._allows, read_only=True)
        self._hook("draw(m, seat, verbs)", movegen.emit_random_move, read_only=True)
        self._hook("apply(m, seat, move)", self._apply)
        self._hook("groundwork(m, seat, clause, parts)", self._groundwork, read_only=True)
        self._hook("score(m, seat)", lambda f: self._score(f, "score"), read_only=True)
        estimate = "estimate" if rules.defines("estimate") else "score"
        self._hook("estimate(m, seat)", lambda f: self._score(f, estimate), read_only=True)
        self._hook("guess(m, seat)", lambda f: self._call(f, "guess", _SEAT))
        self._hook("view_key(m, seat)", self._view_key)
        self._hook("resume(m, then)", self._resume)
        last_resorts = sum(1 << v.number for v in rules.verbs if v.last_resort)
        addresses = image.sealed, image.blank, image.moves, image.arena
        places = DriverConfig(
            image.row, *addresses, last_resorts, self.switches.any_on, self.uses_fuel
        )
        tail = _TAIL.format(places=places, words=image.words, copies=image.copies)
        self.source = "\n\n\n".join([_HEAD, self.switches.source, *self.sources, tail])

    def _hook(
        self, signature: str, write: Callable[[Emitter], object], *, read_only: bool = False
    ) -> None:
        frame = Emitter(self, self._rules.clauses[0].method, read_only=read_only)
        write(frame)
        frame.emit("return 0")
        self.uses_fuel |= frame.uses_fuel
        self.sources.append(f"@kernel\ndef {signature}:\n{frame.text}")

    def _call(self, f: Emitter, hook: str, *arguments: Value) -> Value | None:
        if not self._rules.defines(hook):
            return None
        f.blame(getattr(self._rules.cls, hook))
        return call(f, getattr(self._rules.cls, hook), GAME, *arguments)

    def _begin(self, f: Emitter) -> None:
        self._call(f, "setup")
        f.emit(f"m[{c.USED_CHANCE}] = 0")
        if not self._call(f, "start"):
            f.emit(f"decide(m, 1, {2 ** len(self._rules.verbs) - 1}, 0, 0)")

    def _score(self, f: Emitter, hook: str) -> None:
        points = self._call(f, hook, _SEAT) or Value(f"(m[{c.WINNERS}] >> seat & 1)", INT)
        write_field(f, f"{c.SCORES} + seat", IntType(), points)
        f.emit(f"return m[{c.SCORES} + seat]")

    def _resume(self, f: Emitter) -> None:
        for number, method in enumerate(self.continuations, start=1):  # the list grows meanwhile
            f.blame(method)
            with f.block(f"if then == {number}"):
                call(f, method, GAME)

    def _clauses(self, f: Emitter, verbs: Iterable[MoveType]) -> Iterator[tuple[MoveType, str]]:
        """Each clause and the address of its parts, within a block for its verb."""
        for verb in verbs:
            with f.block(f"if m[move] == {verb.number}"):
                spans = self.image.clause_cells[verb.number]
                for clause, (_, first, _) in zip(verb.clauses, spans, strict=True):
                    f.blame(clause.method)
                    yield clause, f"move + {first}"
                f.emit("return 1")

    def _allows(self, f: Emitter) -> None:
        for clause, parts in self._clauses(f, (verb for verb in self._rules.verbs if verb.check)):
            if clause.check:
                legal = _call_checks(f, clause.check, clause, parts)
                f.emit(f"if not {legal.code}: return 0")
        f.emit("return 1")

    def _apply(self, f: Emitter) -> None:
        sealed = f.temp(f"m[{c.THEN}] != 0")
        may_mark = self.image.copies and self._rules.verbs == self._rules.clauses
        for clause, parts in self._clauses(f, self._rules.verbs):
            lapsed = f"{sealed} and lapses(m, seat, {clause.number}, {parts})"
            with f.block(f"if not ({lapsed})") if clause.groundwork else nullcontext():
                values = _load_parts(f, clause, parts)
                for index, part in enumerate(clause.parts):
                    if may_mark and part.offers_places:
                        with f.block(f"if not {sealed}"):
                            offered = call(f, part.source, GAME, _SEAT)
                            found = call(f, prelude.as_offered, offered, values[index])
                            f.emit(f"{values[index].code} = {found.code}")
                call_rule(f, clause.effect, [GAME, _SEAT, *values], {}, Role.APPLY)

    def _groundwork(self, f: Emitter) -> None:
        for clause in self._rules.clauses:
            if clause.groundwork:
                with f.block(f"if clause == {clause.number}"):
                    holds = _call_checks(f, clause.groundwork, clause, "parts")
                    f.ensure(holds.code, c.RAISED)

    def _view_key(self, f: Emitter) -> None:
        """A hash of what a seat can see now, by which a search knows its decisions."""
        f.emit(f"key = hash_cells(m, seat, {c.VERBS}, 2)")
        for name, field in self._rules.fields.items():
            value = Value(str(self.image.fields[name]), field.kind)
            _hash_field(f, value, visible=field.visibility is Visibility.PUBLIC)
            if field.visibility is Visibility.PRIVATE and isinstance(field.kind, ListType):
                own = f"({value.code} + {c.ITEMS} + seat * {self.image.stride(field.kind)})"
                _hash_field(f, Value(own, field.kind.item), visible=True)
        f.emit("return mix64(key)")


def _call_checks(f: Emitter, checks: Any, clause: MoveType, parts: str) -> Value:
    return call_rule(f, checks, [GAME, _SEAT, *_load_parts(f, clause, parts)], {}, Role.CHECK)


def _load_parts(f: Emitter, clause: MoveType, parts: str) -> list[Value]:
    """A clause's parts, which lie from this address on."""
    values, offset = [], 0
    for part in clause.parts:
        values.append(load(f, f"{parts} + {offset}", part.kind))
        offset += f.image.width(part.kind)
    return values


def _hash_field(f: Emitter, place: Value, visible: bool) -> None:
    """Fold a field into `key`. Of hidden cards, only their number is seen."""
    kind, cell = place.kind, place.code
    if isinstance(kind, ListType) and isinstance(kind.item, ZoneType | ListType):
        if visible or holds_cards(kind):
            visit(f, place, lambda item: _hash_field(f, item, visible))
    elif not visible:
        if isinstance(kind, ZoneType):
            f.emit(f"key = hash_combine(key, {length(f, place)})")
    elif kind == PILE or isinstance(kind, ListType):
        f.emit(f"key = hash_cells(m, key, {cell}, {c.ITEMS} + m[{cell}])")
    else:
        f.emit(f"key = hash_cells(m, key, {cell}, {f.image.size(kind)})")
