"""The functions of a game's module. Each is translated once for each mix of argument types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import FunctionSource
from kibitz.compiler.frontend.emit.emitter import (
    CompileError,
    Emitter,
    FeatureFlags,
    RulesLine,
    Specialisation,
    is_library,
)
from kibitz.compiler.frontend.emit.invocation import specialisation_key
from kibitz.compiler.frontend.findings import Findings, Site
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.frontend.library import choices, nested_stores
from kibitz.compiler.frontend.syntax.names import Inferred
from kibitz.compiler.frontend.syntax.statements import translate_function
from kibitz.compiler.frontend.types import Value
from kibitz.engine.analysis.source import error_at_line
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import ValueType

_MAX_NESTED = 4  # how many specialisations of one function may be in progress at once
_IN_ONE_CELL: dict[ValueType, ValueType] = {
    **t.REFERENCES,
    t.RANGE: t.SequenceType(t.INT, t.Form.ANY, frozen=True),
}


@dataclass
class _InProgress:
    source: FunctionSource
    name: str
    inferred: Inferred = field(default_factory=Inferred)
    is_recursive: bool = False
    provisional: bool = False  # whether it depends on an outer function's unfinished inference


class Specialiser:
    def __init__(self, spec: GameSpec, findings: Findings) -> None:
        self.layout, self.findings = (
            MemoryLayout(spec, findings.strings, findings.named_tuples),
            findings,
        )
        findings.begin_pass()
        self.features, self.resized = FeatureFlags(), FeatureFlags("RESIZED")
        self.item_types = findings.item_types
        self.sites = [RulesLine(spec.file, 0)]
        self.continuations: list[FunctionType] = []
        self.sources: list[str] = []
        self.uses_fuel = False  # whether any of those sources charges fuel
        self._finished: dict[object, Specialisation | CompileError] = {}
        self._in_progress: dict[object, _InProgress] = {}
        self._names: dict[str, str] = {}  # by source, so that identical kernels are kept once
        self._started = 0
        self._recursive: set[FunctionType] = set()
        # A generator runs on after its creator returns, and reads whatever its lists hold by then.
        # So a function that creates one stays valid only while `item_types` is unchanged.
        self._valid_for: dict[object, dict[object, ValueType]] = {}
        self._generators = 0

    def specialise(
        self, source: FunctionSource, arguments: Mapping[str, Value], caller: RulesLine
    ) -> Specialisation:
        blamed = caller if is_library(source.function) else None
        key = (source, blamed, *map(specialisation_key, arguments.values()))
        if self.is_translating(source.function) and not source.is_inner:
            self._recursive.add(source.function)
        if key in self._in_progress:
            return self._recursive_call(key)
        generators = self._generators
        self._generators += source.role.is_generator or key in self._valid_for
        is_good = self._valid_for.get(key, self.item_types) == self.item_types
        outcome = self._finished.get(key) if is_good else None
        if outcome is None:
            if sum(one.source == source for one in self._in_progress.values()) > _MAX_NESTED:
                why = f"{source.tree.name}() calls itself with ever new kinds of value; use a loop"
                raise CompileError(*error_at_line(*caller, why).args)
            self._started += 1
            work = self._in_progress[key] = _InProgress(
                source, f"{source.tree.name}_{self._started}"
            )
            try:
                outcome = self._translate(work, arguments, caller)
            except CompileError as error:
                outcome = error
            finally:
                del self._in_progress[key]
            if not work.provisional:
                self._finished[key] = outcome
                if self._generators > generators:
                    self._valid_for[key] = dict(self.item_types)
        if isinstance(outcome, CompileError):
            raise outcome
        return outcome

    def _translate(
        self, work: _InProgress, arguments: Mapping[str, Value], at: RulesLine
    ) -> Specialisation:
        text, uses_fuel = translate_function(self, work.source, arguments, at, work.inferred)
        self.uses_fuel |= uses_fuel
        name = work.name if work.is_recursive else self._names.setdefault(text, work.name)
        if name == work.name:
            self.sources.append(f"@kernel\ndef {name}{text}")
        return Specialisation(
            name, work.inferred.returns, work.inferred.changes_game, work.inferred.has_loops
        )

    def _recursive_call(self, key: object) -> Specialisation:
        """A recursive call has the return type that has been inferred so far."""
        work, keys = self._in_progress[key], list(self._in_progress)
        work.is_recursive = True
        for inner in keys[keys.index(key) + 1 :]:
            self._in_progress[inner].provisional = True
        inferred = work.inferred
        inferred.returns = _IN_ONE_CELL.get(inferred.returns, inferred.returns)
        return Specialisation(
            work.name, inferred.returns, inferred.changes_game, has_loops=True, recursive=True
        )

    def is_translating(self, function: FunctionType) -> bool:
        return any(work.source.function is function for work in self._in_progress.values())

    def is_recursive(self, function: FunctionType) -> bool:
        return function in self._recursive

    def answer_to(self, f: Emitter, site: Site, kept: Sequence[Value]) -> Value:
        return choices.answer_to(f, site, kept)

    def store_nested(
        self, f: Emitter, cell: str, typ: ValueType, value: Value, *, copy: bool
    ) -> None:
        nested_stores.store(f, cell, typ, value, copy=copy)

    def continuation(self, method: Any) -> int:
        if method not in self.continuations:
            self.continuations.append(method)
        return self.continuations.index(method) + 1

    def site(self, location: RulesLine) -> int:
        if location not in self.sites:
            self.sites.append(location)
        return self.sites.index(location) * c.FAULT_KINDS
