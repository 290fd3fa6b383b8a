"""The functions of a game's module. Each is rewritten once for each mix of argument kinds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import prelude
from kibitz.compiler.frontend.analysis.desugar import FunctionSource
from kibitz.compiler.frontend.emit.emitter import (
    CompileError,
    FeatureFlags,
    RulesLine,
    Specialisation,
)
from kibitz.compiler.frontend.emit.invocation import specialisation_key
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.frontend.syntax.names import Inferred
from kibitz.compiler.frontend.syntax.statements import translate_function
from kibitz.compiler.frontend.types import CARDS, CARDS_REF, INT, RANGE, Form, SequenceType, Value
from kibitz.engine.analysis.source import located
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import ValueType

_MAX_NESTED = 4  # versions of one function, within each other
_IN_ONE_CELL: dict[ValueType, ValueType] = {
    CARDS: CARDS_REF,
    RANGE: SequenceType(INT, Form.ANY, frozen=True),
}


@dataclass
class _InProgress:
    source: FunctionSource
    name: str
    learned: Inferred = field(default_factory=Inferred)
    called_back: bool = False
    provisional: bool = False  # whether it rests on what an outer function has learned so far


class Specialiser:
    def __init__(self, rules: GameSpec) -> None:
        self.image = MemoryLayout(rules)
        self.switches = FeatureFlags()
        self.contents: dict[object, ValueType] = {}
        self.sites = [RulesLine(rules.file, 0)]
        self.continuations: list[FunctionType] = []
        self.sources: list[str] = []
        self.uses_fuel = False  # whether any of those sources does
        self._finished: dict[object, Specialisation | CompileError] = {}
        self._unfinished: dict[object, _InProgress] = {}
        self._names: dict[str, str] = {}  # by the text, since different kinds often give the same
        self._begun = 0
        self._recursive: set[FunctionType] = set()
        # A generator runs on after its maker returns, and reads whatever its lists hold by then.
        # So a function that makes one is good only for these contents.
        self._good_for: dict[object, dict[object, ValueType]] = {}
        self._generators = 0

    def routine(
        self, source: FunctionSource, arguments: Mapping[str, Value], caller: RulesLine
    ) -> Specialisation:
        blamed = caller if source.function.__globals__ is vars(prelude) else None
        key = (source, blamed, *map(specialisation_key, arguments.values()))
        if self.is_within(source.function) and not source.is_inner:
            self._recursive.add(source.function)
        if key in self._unfinished:
            return self._again(key)
        generators = self._generators
        self._generators += source.role.pauses or key in self._good_for
        is_good = self._good_for.get(key, self.contents) == self.contents
        outcome = self._finished.get(key) if is_good else None
        if outcome is None:
            if sum(one.source == source for one in self._unfinished.values()) > _MAX_NESTED:
                why = f"{source.tree.name}() calls itself with ever new kinds of value; use a loop"
                raise CompileError(*located(*caller, why).args)
            self._begun += 1
            work = self._unfinished[key] = _InProgress(source, f"{source.tree.name}_{self._begun}")
            try:
                outcome = self._rewritten(work, arguments, caller)
            except CompileError as error:
                outcome = error
            finally:
                del self._unfinished[key]
            if not work.provisional:
                self._finished[key] = outcome
                if self._generators > generators:
                    self._good_for[key] = dict(self.contents)
        if isinstance(outcome, CompileError):
            raise outcome
        return outcome

    def _rewritten(
        self, work: _InProgress, arguments: Mapping[str, Value], at: RulesLine
    ) -> Specialisation:
        text, uses_fuel = translate_function(self, work.source, arguments, at, work.learned)
        self.uses_fuel |= uses_fuel
        name = work.name if work.called_back else self._names.setdefault(text, work.name)
        if name == work.name:
            self.sources.append(f"@kernel\ndef {name}{text}")
        return Specialisation(
            name, work.learned.returns, work.learned.changes, work.learned.labours
        )

    def _again(self, key: object) -> Specialisation:
        """A recursive call, which gives what the function is so far known to give."""
        work, keys = self._unfinished[key], list(self._unfinished)
        work.called_back = True
        for inner in keys[keys.index(key) + 1 :]:
            self._unfinished[inner].provisional = True
        learned = work.learned
        learned.returns = _IN_ONE_CELL.get(learned.returns, learned.returns)
        return Specialisation(
            work.name, learned.returns, learned.changes, labours=True, recursive=True
        )

    def is_within(self, function: FunctionType) -> bool:
        return any(work.source.function is function for work in self._unfinished.values())

    def is_recursive(self, function: FunctionType) -> bool:
        return function in self._recursive

    def continuation(self, method: Any) -> int:
        if method not in self.continuations:
            self.continuations.append(method)
        return self.continuations.index(method) + 1

    def site(self, place: RulesLine) -> int:
        if place not in self.sites:
            self.sites.append(place)
        return self.sites.index(place) * c.FAULT_KINDS
