"""Compiling a module of kernels as one program.

Left to itself, Numba optimises and emits each function together with all that it calls, so a
game's rules would be compiled a dozen times over. Here Numba compiles one small function that calls
the module's `entry`. Every kernel that `entry` needs is lowered into that function's LLVM module,
made private, and optimised once.
"""

import gc
import inspect
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import llvmlite
import numba
from llvmlite import ir
from numba import types

from kibitz.compiler.backend import intrinsics, llvm_intrinsics, llvm_vectors, numba_internals
from kibitz.compiler.backend.generator_lowering import GeneratorLowering
from kibitz.compiler.backend.kernels import INLINE, RARE, SOURCE, EntryPoint
from kibitz.compiler.backend.lowering import (
    INT,
    Lowering,
    TypedValue,
    TypeWidened,
    is_record,
    lines_in,
)
from kibitz.compiler.backend.numba_internals import OK, Target, alloca_value, if_unlikely
from kibitz.compiler.backend.speculation import (
    Builder,
    Costs,
    guards_of,
    is_generated,
    is_wanted,
    kernel_tree,
    leave_unless_wanted,
)
from kibitz.compiler.backend.unrolling import KnownCells

_MOST_MERGED_LINES = 150  # of a kernel with a loop and one that it calls there
_RESULT_POINTER = ir.IntType(8).as_pointer()


def describe_build(examples: Sequence[object]) -> str:
    """Everything but Kibitz's own code that shapes the machine code for arguments like these."""
    versions = sys.version, numba.__version__, llvmlite.__version__
    return f"{versions} {numba_internals.processor()} {[*map(numba.typeof, examples)]}"


def compile_module(name: str, source: str, examples: Sequence[object]) -> tuple[EntryPoint, bytes]:
    """Run the source as a module, and compile its `entry`. The bytes are for `restore_module`."""
    scope = vars(_empty_module(name))
    empty, arguments = dict(scope), ", ".join(f"a{number}" for number in range(len(examples)))
    scope[SOURCE] = source
    was_collecting = gc.isenabled()
    gc.disable()  # The IR is many small objects that all stay alive, so collecting only takes time.
    try:
        exported = f"def exported({arguments}): return entry({arguments})"
        exec(compile(f"{source}\n{exported}", f"<{name}>", "exec"), scope)
        numba_internals.define(scope["entry"], lambda *given: _link(scope["entry"], *given))
        signature = tuple(map(numba.typeof, examples))
        return numba_internals.compile_function(scope["exported"], signature)
    finally:
        if was_collecting:
            gc.enable()
        scope.clear()  # Numba's registries keep the module for good.
        scope.update(empty)


def restore_module(name: str, saved: bytes) -> EntryPoint:
    _empty_module(name)
    return numba_internals.restore(saved)


def _empty_module(name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)  # Numba looks it up by name.
    return module


def _link(entry: Any, target: Target, b: Any, argument_types: Any, values: Sequence[Any]) -> Any:
    """Add a kernel and all that it calls to the exported function's module, and call it."""
    arguments = [
        TypedValue(alloca_value(b, value) if is_record(typ) else value, typ)
        for value, typ in zip(values, argument_types, strict=True)
    ]
    return _Linker(target, b.module).call(b, entry, arguments).value


def _is_worth_inlining(b: Any, kernel: Any) -> bool:
    """LLVM counts a helper's checks as its size, although most of them go once it is inlined."""
    if not (isinstance(b, Builder) and b.in_loop and is_generated(kernel)):
        return False
    lines = b.lines + lines_in(kernel_tree(kernel))
    return lines <= _MOST_MERGED_LINES and not inspect.isgeneratorfunction(kernel)


class _Linker:
    """Lowers each kernel into an LLVM module, once for each list of argument types."""

    def __init__(self, target: Target, module: Any) -> None:
        self.target, self.costs = target, Costs()
        self._module = module
        self._kernels: dict[object, tuple[Any, Any]] = {}  # each with the type that it returns
        self._implementations: dict[object, tuple[Any, Any]] = {}

    def call(self, b: Any, function: Any, arguments: Sequence[TypedValue]) -> TypedValue:
        """Emit a call of a kernel, of an intrinsic, or of a function that Numba implements."""
        key = function, tuple(argument.type for argument in arguments)
        if hasattr(function, INLINE):
            return self._call_kernel(b, function, arguments)
        if llvm_vectors.involves_vectors(key[1]):
            return llvm_vectors.emit(self.target, b, function, arguments)
        if isinstance(function, intrinsics.MemoryAt):
            return llvm_intrinsics.memory_at(self.target, b, function, arguments[0].value)
        if getattr(function, "__module__", None) == intrinsics.__name__:
            signature, build = getattr(llvm_intrinsics, function.__name__)(*key[1])
            result = build(self.target, b, *self._cast(b, arguments, signature))
        else:
            if key not in self._implementations:
                self._implementations[key] = self.target.implementation(*key)
            signature, build = self._implementations[key]
            result = build(b, self._cast(b, arguments, signature))
        return TypedValue(result, signature.return_type)

    def _cast(self, b: Any, arguments: Sequence[TypedValue], signature: Any) -> list[Any]:
        pairs = zip(arguments, signature.args, strict=True)
        return [self.target.cast(b, *argument, typ) for argument, typ in pairs]

    def _llvm_type(self, typ: Any) -> Any:
        llvm_type = self.target.llvm_type(typ)
        return llvm_type.as_pointer() if is_record(typ) else llvm_type

    def _call_kernel(self, b: Any, kernel: Any, arguments: Sequence[TypedValue]) -> TypedValue:
        is_early = bool(guards_of(b)) and self.costs.allows_call(kernel)
        is_inlined = _is_worth_inlining(b, kernel)
        known = b.known if is_inlined else None
        key = kernel, tuple(argument.type for argument in arguments), is_early, known
        callee, return_type = self._kernels.get(key) or self._lower(*key)
        with b.goto_entry_block():
            result = b.alloca(self._llvm_type(return_type))
        values = [argument.value for argument in arguments]
        if is_early:
            values.append(is_wanted(b))
        else:
            leave_unless_wanted(b)
        values = [b.bitcast(result, _RESULT_POINTER), b.function.args[1], *values]
        status = b.call(callee, values, attrs=["alwaysinline"] * is_inlined)
        with if_unlikely(b, b.icmp_signed("!=", status, OK)):
            leave_unless_wanted(b)
            b.ret(status)
        return TypedValue(b.load(result), return_type)

    def _lower(
        self, kernel: Any, argument_types: tuple[Any, ...], is_early: bool, known: KnownCells | None
    ) -> tuple[Any, Any]:
        """The version for a call that is made early also takes whether the call is wanted."""
        key = kernel, argument_types, is_early, known
        inputs = [*map(self._llvm_type, argument_types), *[ir.IntType(1)] * is_early]
        outputs = _RESULT_POINTER, numba_internals.EXCEPTION_POINTER
        function_type = ir.FunctionType(OK.type, [*outputs, *inputs])
        name = self._module.get_unique_name(kernel.__name__ + ".kernel")
        function = ir.Function(self._module, function_type, name)
        function.linkage = "internal"
        if getattr(kernel, INLINE) or is_early:
            function.attributes.add("alwaysinline")
        elif hasattr(kernel, RARE):
            function.attributes.add("noinline")
            function.attributes.add("cold")
        for parameter, typ in zip(function.args[2:], argument_types, strict=False):
            if is_record(typ):  # A record never changes, so its fields may stay in registers.
                parameter.add_attribute("noalias")
        self._kernels[key] = function, INT  # for a recursive call
        variable_types: dict[object, Any] = {}
        lowering = GeneratorLowering if inspect.isgeneratorfunction(kernel) else Lowering
        while not function.blocks:
            try:
                lowering(self, kernel, function, variable_types, known).run(
                    kernel_tree(kernel), argument_types
                )
            except TypeWidened:
                function.blocks.clear()
        self._kernels[key] = function, variable_types.get(None, types.none)
        return self._kernels[key]
