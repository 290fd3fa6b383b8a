"""The state of one function while it is rewritten: its output, its variables and its faults."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import FunctionType
from typing import Any, NamedTuple, Protocol

from kibitz.compiler import cells as c
from kibitz.compiler.image import Image
from kibitz.compiler.shapes import CARDS, FLAG, RANGE, STATIC, TupleOf, Value, describe, join
from kibitz.engine.errors import RulesError
from kibitz.engine.kinds import Kind
from kibitz.engine.syntax import first_change, located, tree_of


class CompileError(RulesError):
    """Rules that run in CPython but can't be compiled, or would run differently."""


class Routine(NamedTuple):
    name: str
    returns: Kind


class Linker(Protocol):
    """What a function needs from the program around it."""

    image: Image

    def routine(self, function: FunctionType, arguments: Mapping[str, Value]) -> Routine: ...
    def continuation(self, method: FunctionType) -> int: ...
    def site(self, file: str, line: int) -> int: ...


class Frame:
    """Generated glue uses this as it is. `statements` extends it to read the designer's code."""

    def __init__(self, linker: Linker, function: FunctionType) -> None:
        self.linker = linker
        self.image = linker.image
        self.function = function
        self.line = function.__code__.co_firstlineno
        self.moves_cards = first_change(tree_of(function).body, function, self.image.rules.cls)
        self.lines: list[str] = []
        self.scopes: list[dict[str, Value]] = []  # of comprehensions and lambdas
        self._depth = 1
        self._names = itertools.count()

    def value(self, node: ast.expr) -> Value:
        """Emit the code for an expression."""
        raise NotImplementedError

    def test(self, node: ast.expr) -> str:
        """Emit the code for an expression of which only the truth matters."""
        raise NotImplementedError

    def variable(self, name: str) -> Value | None:
        """What a name refers to, if anything."""
        raise NotImplementedError

    def widen_list(self, name: str, kind: Kind) -> None:
        """If this names a local list, let it be of this kind too."""
        raise NotImplementedError

    # Output

    def emit(self, code: str) -> None:
        self.lines.append("    " * self._depth + code)

    def name(self) -> str:
        return f"t{next(self._names)}"

    def temp(self, code: str) -> str:
        """Evaluate now, since memory may change before the result is used."""
        name = self.name()
        self.emit(f"{name} = {code}")
        return name

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.emit(f"{header}:")
        self._depth += 1
        start = len(self.lines)
        try:
            yield
        finally:
            if len(self.lines) == start:
                self.emit("pass")
            self._depth -= 1

    def later(self) -> Callable[[str], None]:
        """Keep a line here, to be written once the kinds that follow are known."""
        index, indent = len(self.lines), "    " * self._depth
        self.emit("pass")
        return lambda code: self.lines.__setitem__(index, indent + code)

    # Faults

    def error(self, message: str) -> CompileError:
        return CompileError(*located(self.function.__code__.co_filename, self.line, message).args)

    def site(self, fault: int = 0) -> int:
        return self.linker.site(self.function.__code__.co_filename, self.line) + fault

    def ensure(self, condition: str, fault: int) -> None:
        self.emit(f"ensure(m, {condition}, {self.site(fault)})")

    # Values

    def constant(self, value: Any) -> Value:
        if isinstance(value, float):
            raise self.error("fractions can't be compiled; use whole numbers")
        kind = self.image.kind_of(value)
        if kind is None:
            return Value("", STATIC, value)
        try:
            cells = self.image.cells(value, kind)
        except RulesError as error:
            raise self.error(str(error)) from None
        if kind == CARDS:
            return Value(f"cards_at(m, {self.image.intern(cells)})", kind, value)
        if isinstance(kind, TupleOf):
            return Value(self.tuple_of([self.constant(item) for item in value]).code, kind, value)
        code = repr(value) if kind == FLAG else f"({', '.join(map(str, cells))})"
        return Value(code, kind, value)

    def tuple_of(self, items: Sequence[Value]) -> Value:
        code = "".join(f"{self.held(item)}, " for item in items)
        return Value(f"({code})", TupleOf(tuple(item.kind for item in items)))

    def held(self, value: Value) -> str:
        """A value in the form in which variables hold it."""
        if value.kind == STATIC:
            raise self.error(
                "only numbers, cards, choices, piles, lists and tuples can be used here"
            )
        return f"whole({value.code})" if value.kind == FLAG else value.code

    def zero(self, kind: Kind) -> str:
        """Some value of this kind, for a variable that has none yet."""
        if isinstance(kind, TupleOf):
            return f"({''.join(f'{self.zero(item)}, ' for item in kind.items)})"
        return {CARDS: "span(m, 0, 0)", RANGE: "(0, 0, 1)"}.get(kind, str(c.NONE))

    def joined(self, one: Kind, other: Kind, what: str) -> Kind:
        kind = join(one, other)
        if kind is None:
            kinds = f"{describe(one)} and {describe(other)}"
            hint = (
                "Cards(...) makes a set of a hand" if CARDS in (one, other) else "keep to one kind"
            )
            raise self.error(f"{what} can't be both {kinds}; {hint}")
        return kind
