"""The emitter, which collects the generated code of one function.

Throughout the front end, `f` is the emitter of the function that is being translated. In generated
code, `m` is the game's memory. `c` is the module `cells`, and `t` is the module `types`.
"""

import ast
import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from types import FunctionType
from typing import Any, NamedTuple, Protocol

from kibitz.compiler import cells as c
from kibitz.compiler.frontend import types as t
from kibitz.compiler.frontend.analysis.desugar import FunctionSource
from kibitz.compiler.frontend.findings import Findings, Site
from kibitz.compiler.frontend.layout import MemoryLayout
from kibitz.compiler.frontend.types import Test, Value
from kibitz.compiler.frontend.unification import join
from kibitz.compiler.runtime.position_marks import UNMARKED
from kibitz.engine.analysis.source import error_at_line
from kibitz.engine.errors import RulesError
from kibitz.engine.model.types import CardType, OptionalType, ValueType

USES_MARKS = "takes chosen cards from a pile"  # a feature flag
_Lines = list["str | _Lines"]


class CompileError(RulesError):
    """The rules run in CPython, but can't be compiled or would run differently if they were."""


class RulesLine(NamedTuple):
    file: str
    line: int


class Specialisation(NamedTuple):
    name: str
    returns: ValueType
    changes_game: bool  # whether it may change the game
    has_loops: bool  # whether it has a loop, or calls a function that has one
    recursive: bool = False  # whether the caller is inside this function


class Evaluated(ast.expr):
    """Wraps a value that has already been evaluated, for a function that takes a syntax tree."""

    def __init__(self, value: Value) -> None:
        super().__init__()
        self.value = value


class FeatureFlags:
    """Constants that say whether the game ever uses a feature, which is known only at the end.

    Code that supports a feature tests its constant, so LLVM removes it from the other games.
    """

    def __init__(self, prefix: str = "EVER") -> None:
        self._prefix = prefix
        self._names: dict[object, str] = {}
        self._on: set[object] = set()

    def name(self, feature: object) -> str:
        return self._names.setdefault(feature, f"{self._prefix}_{len(self._names)}")

    def turn_on(self, feature: object) -> None:
        self._on.add(feature)

    def is_assumed_off(self, feature: object) -> bool:
        """Whether some code tests this feature's constant, and finds it false."""
        return feature in self._names and feature not in self._on

    @property
    def source_with_all_on(self) -> str:
        return "\n".join(f"{name} = True" for name in self._names.values())

    @property
    def any_on(self) -> bool:
        return bool(self._on)

    @property
    def source(self) -> str:
        return "\n".join(f"{name} = {key in self._on}" for key, name in self._names.items())


class ProgramContext(Protocol):
    """What a function needs from the program around it."""

    layout: MemoryLayout
    features: FeatureFlags
    resized: FeatureFlags  # for each type of list field, whether the rules may change its length
    findings: Findings
    item_types: dict[object, ValueType]  # for each origin of lists, the type of what they are given

    def specialise(
        self, source: FunctionSource, arguments: Mapping[str, Value], caller: RulesLine
    ) -> Specialisation: ...
    def is_translating(self, function: FunctionType) -> bool: ...
    def is_recursive(self, function: FunctionType) -> bool: ...
    def continuation(self, method: FunctionType) -> int: ...
    def site(self, location: RulesLine) -> int: ...
    def answer_to(self, f: "Emitter", site: Site, kept: Sequence[Value]) -> Value: ...
    def store_nested(
        self, f: "Emitter", cell: str, typ: ValueType, value: Value, *, copy: bool
    ) -> None: ...


class Emitter:
    """The game's hooks use this class as it is. Functions from the rules use a subclass.

    Python's syntax is recursive, so the modules that translate it need each other. They avoid
    import circles by calling back through the methods here that `syntax` implements.
    """

    def __init__(self, program: ProgramContext, function: FunctionType, *, read_only: bool) -> None:
        self.program = program
        self.read_only = read_only  # whether the function runs as a check, a range or a score
        self.layout = program.layout
        self.scopes: list[Scope] = []  # of comprehensions and lambdas
        self.change_count = 0  # how many places so far may change the game
        self.loop_count = 0  # how many loops there have been, counting calls that have any
        self.uses_fuel = False
        self.awaiting: Site | None = None  # the `await` whose call is being translated
        self.kept_by_choice: list[Value] = []  # what its frame keeps, if that call is a choice
        self._lines: _Lines = []
        self._depth = 1
        self._names = itertools.count()
        self.blame(function)

    def value(self, node: ast.expr) -> Value:
        """Emit the code for an expression."""
        if isinstance(node, Evaluated):
            return node.value
        raise NotImplementedError

    def test(self, node: ast.expr) -> Test:
        """Emit the code for an expression of which only the truth matters."""
        raise NotImplementedError

    def variable(self, name: ast.Name) -> Value | None:
        """The value that a name refers to, if it is defined."""
        raise NotImplementedError

    def captured(self, name: ast.Name) -> Value | None:
        """A name's value as an inner function takes it: in a box, if it may be reassigned."""
        raise NotImplementedError

    def peek(self, name: ast.Name) -> Value | None:
        """A value with the type of a local variable, if the name is one. This emits nothing."""
        raise NotImplementedError

    def assign(self, target: ast.expr, value: Value) -> None:
        raise NotImplementedError

    def list_origin(self) -> object:
        """A key for the list that is being created here, which is the same on every pass."""
        return object()

    # Output

    def emit(self, code: str) -> None:
        self._lines.append("    " * self._depth + code)

    def new_name(self) -> str:
        return t.Temporary(f"t{next(self._names)}")

    def temp(self, code: str | int) -> str:
        """Evaluate the code into a temporary, since memory may change before the result is used."""
        name = self.new_name()
        self.emit(f"{name} = {code}")
        return name

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.emit(f"{header}:")
        self._depth += 1
        start = len(self._lines)
        try:
            yield
        finally:
            if not any(isinstance(line, str) for line in self._lines[start:]):
                self.emit("pass")
            self._depth -= 1

    def reserve(self) -> AbstractContextManager[None]:
        """Reserve a place here for code that can be emitted only once later types are known."""
        reserved: _Lines = []
        self._lines.append(reserved)
        return self._emitting(reserved, self._depth)

    @contextmanager
    def if_it_compiles(self) -> Iterator[None]:
        """Emit code that the game can do without. If it can't be compiled, it is left out."""
        lines: _Lines = []
        with suppress(CompileError):
            with self._emitting(lines, self._depth):
                yield
            self._lines += lines

    @contextmanager
    def _emitting(self, lines: _Lines, depth: int) -> Iterator[None]:
        before, self._lines, self._depth = (self._lines, self._depth), lines, depth
        try:
            yield
        finally:
            self._lines, self._depth = before

    @property
    def text(self) -> str:
        return "\n".join(_flatten(self._lines))

    # Faults

    def blame(self, function: Any) -> None:
        """Attribute errors and faults in the code that follows to this function."""
        self.function: FunctionType = function
        self.location = RulesLine(function.__code__.co_filename, function.__code__.co_firstlineno)

    def error(self, message: str) -> CompileError:
        return CompileError(*error_at_line(*self.location, message).args)

    def site(self, fault: int = 0) -> int:
        return self.program.site(self.location) + fault

    def ensure(self, condition: Test, fault: int) -> None:
        if condition is not True:
            self.emit(f"ensure(m, {condition}, {self.site(fault)})")

    def charge_step(self) -> None:
        """Charge for an iteration or a call that could be repeated for ever."""
        self.charge_fuel(1 if is_library(self.function) else c.FUEL_PER_STEP)

    def charge_fuel(self, fuel: object) -> None:
        self.loop_count += 1
        self.uses_fuel = True
        self.emit(f"m[{c.FUEL}] -= {fuel}")
        self.ensure(f"m[{c.FUEL}] >= 0", c.OUT_OF_FUEL)

    def require_writable(self) -> None:
        if self.read_only:
            self.ensure(False, c.READ_ONLY)

    def record_change_in(self, address: str) -> None:
        """Call this before changing a value that lies in the heap if it belongs to the game."""
        self.change_count += 1
        if self.read_only:
            self.ensure(f"{address} >= {self.layout.arena}", c.READ_ONLY)

    def record_change(self) -> None:
        """Call this before emitting anything that changes the game."""
        self.require_writable()
        self.change_count += 1

    # Values

    def constant(self, value: Any) -> Value:
        try:
            typ, cells = self.layout.constant(value)
        except RulesError as error:
            raise self.error(str(error)) from None
        if typ in t.BITSETS:
            return Value(f"load_bits(m, {self.layout.intern(cells)})", typ, value)
        code = repr(value) if typ == t.BOOL else f"({', '.join(map(str, cells))})"
        hint = t.Hint.UNIT_STEP if typ == t.RANGE and value.step == 1 else None
        return Value(code, typ, value, hint=hint)

    def snapshot(self, value: Value) -> Value:
        """Copy a value if a later assignment could alter it."""
        if value.is_constant or value.parts is not None or isinstance(value.code, t.Temporary):
            return value
        return Value(self.temp(self.code_of(value)), value.type)

    def tuple_of(self, items: Sequence[Value], record: type | None = None) -> Value:
        if not record and all(item.is_constant and item.type != t.STATIC for item in items):
            return self.constant(tuple(item.constant for item in items))
        parts = tuple(map(self.snapshot, items))
        return Value("", t.TupleType(tuple(item.type for item in items), record), parts=parts)

    def code_of(self, value: Value) -> str:
        """The code for a value as a variable holds it. This puts a tuple in memory."""
        if value.type == t.STATIC:
            raise self.error(
                f"{t.STATIC} can be called or passed to a helper, but not kept; use a method"
            )
        if value.parts is None:
            return f"as_int({value.code})" if value.type == t.BOOL else value.code
        widths = [self.layout.width(part.type) for part in value.parts]
        address = self.temp(f"new_list(m, {len(widths)}, {sum(widths)}, {self.site()})")
        offsets = itertools.accumulate(widths, initial=c.ITEMS)
        for part, offset in zip(value.parts, offsets, strict=False):
            self.store(f"{address} + {offset}", part)
        return address

    def scalar_code(self, value: Value) -> str:
        """Like `code_of`, but a card loses its position mark, so equal values have equal cells."""
        if value.is_constant or not isinstance(t.without_none(value.type), CardType):
            return self.code_of(value)
        return f"({value.code} & ({UNMARKED} if {self.program.features.name(USES_MARKS)} else -1))"

    def store(self, cell: str, value: Value, *, is_spare: bool = False) -> None:
        """A spare cell is just past the end of a list, so an unwanted write to it is harmless."""
        if value.type == t.RANGE:
            self.emit(f"m[{cell}], m[{cell} + 1], m[{cell} + 2] = {value.code}")
        elif value.type in t.BITSETS:
            self.emit(f"store_bits(m, {cell}, {value.code})")
        elif is_spare:
            self.emit(f"write_spare(m, {cell}, {self.code_of(value)})")
        else:
            self.emit(f"m[{cell}] = {self.code_of(value)}")

    def new_box(self, typ: ValueType) -> str:
        """A box is a list, which is empty until its variable has a value."""
        return f"new_list(m, 0, {self.layout.width(typ)}, {self.site()})"

    def fill_box(self, box: str, value: Value) -> None:
        self.emit(f"m[{box}] = 1")
        self.store(f"{box} + {c.ITEMS}", value)

    def zero(self, typ: ValueType) -> str:
        """The code for some value of this type, for a variable that has none yet."""
        return (
            "bit_range(m, 0, 0)"
            if typ in t.BITSETS
            else "(0, 0, 1)"
            if typ == t.RANGE
            else str(c.NONE)
        )

    # Types

    def join_types(self, one: ValueType, other: ValueType, what: str) -> ValueType:
        typ = join(one, other)
        if typ is None:
            raise self.type_clash(one, other, what)
        return typ

    def type_clash(self, one: ValueType, other: ValueType, what: str) -> CompileError:
        self.program.findings.note_clash(one, other)
        hint = "Cards(...) makes a set of a hand" if t.CARDS in (one, other) else "keep to one kind"
        if t.CELLS in (one, other):
            hint = "make both Cells(...), which may be empty"
        if isinstance(one, t.IteratorType) != isinstance(other, t.IteratorType):
            hint = "put the generator in list(...)"
        types = f"{t.describe(one)} and {t.describe(other)}"
        if t.describe(one) == t.describe(other):
            types = f"{t.describe(one)} of one kind and {t.describe(other)} of another"
        return self.error(f"{what} can't be both {types}; {hint}")

    def resolve_type(self, typ: ValueType, depth: int = 0) -> ValueType:
        """Widen a type by everything that has so far been stored in its lists."""
        if depth > 8:
            raise self.error("a list can't hold lists without end; keep to one kind")
        match typ:
            case t.SequenceType():
                item = typ.item
                for origin in typ.origins:
                    stored = self.program.item_types.get(origin, t.UNKNOWN)
                    item = self.join_types(item, stored, "a list's items")
                return replace(typ, item=self.resolve_type(item, depth + 1))
            case t.TupleType():
                return replace(typ, items=tuple(self.resolve_type(i, depth + 1) for i in typ.items))
            case t.DictType():
                keys: Any = self.resolve_type(typ.keys, depth)
                values: Any = self.resolve_type(typ.values, depth)
                return replace(typ, keys=keys, values=values)
            case OptionalType() | t.BoxType():
                return replace(typ, inner=self.resolve_type(typ.inner, depth))
            case t.DictViewType():
                table: Any = self.resolve_type(typ.table, depth)
                return replace(typ, table=table)
            case t.IteratorType():
                listed: Any = typ.or_list and self.resolve_type(typ.or_list, depth)
                return t.IteratorType(self.resolve_type(typ.item, depth + 1), listed)
        return typ


class Scope(dict[str, Value]):
    """The names that a comprehension or a lambda binds."""

    def __init__(self, f: Emitter) -> None:
        self._f, self._start = f, f.reserve()
        self._bindings: dict[str, list[tuple[AbstractContextManager[None], Value]]] = {}
        self._boxes: dict[str, str] = {}

    def bind(self, name: str, value: Value) -> None:
        self[name] = value = self._f.snapshot(value)
        self._bindings.setdefault(name, []).append((self._f.reserve(), value))

    def boxed(self, name: str) -> Value:
        """Box a name for a generator that outlasts this iteration and must see its latest value."""
        f, value = self._f, self[name]
        if value.is_constant:
            return value
        if name not in self._boxes:
            with self._start:
                self._start = f.reserve()
                self._boxes[name] = f.temp(f.new_box(value.type))
        for reserved, bound in self._bindings.pop(name, ()):
            with reserved:
                f.fill_box(self._boxes[name], bound)
        return Value(self._boxes[name], t.BoxType(value.type))


def is_library(function: FunctionType) -> bool:
    """Whether it is part of Kibitz that compiles as it is written. Its faults blame its caller."""
    return "COMPILED_AS_WRITTEN" in function.__globals__


def _flatten(lines: _Lines) -> Iterator[str]:
    for line in lines:
        yield from [line] if isinstance(line, str) else _flatten(line)
