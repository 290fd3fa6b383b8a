"""Compiling many small functions as one program. This is the one place for Numba's settings.

Left to itself, Numba optimises and emits each function together with all that it calls, so a
game's rules are compiled a dozen times over. Here an exported function calls one kernel, and
everything that the kernel needs is lowered into one module, made private, and optimised once.
"""

from __future__ import annotations

import linecache
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from kibitz.compiler.backend.generator_lowering import GeneratorLowering, has_yield
from kibitz.compiler.backend.lowering import INT, OK, Lowering, TypedValue, TypeWidened, is_record
from kibitz.compiler.backend.toolchain import (
    callconv,
    cgutils,
    compiler_lock,
    extending,
    ir,
    numba,
    rtsys,
    templates,
    types,
)
from kibitz.engine.analysis.source import TREE, tree_of
from kibitz.util.parsing import parsed

_Function = TypeVar("_Function", bound=Callable[..., Any])
_TEXT, _INLINE = "__kibitz_text__", "__kibitz_inline__"
_RESULT = ir.IntType(8).as_pointer()


@dataclass(frozen=True)
class Operation:
    """Written in LLVM. Given its arguments' types, `typer` gives a signature and a builder."""

    typer: Callable[..., Any]
    plain: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self.plain is None:
            raise TypeError("only a kernel can call this")
        return self.plain(*map(int, arguments))


def in_cpython(plain: Callable[..., int]) -> Callable[[Callable[..., Any]], Operation]:
    """An operation with a twin in Python, for a kernel that must also run without Numba."""
    return lambda typer: Operation(typer, plain)


def kernel(function: _Function, *, inline: bool = False) -> _Function:
    """Let compiled code call this function. If it leads back to itself, it must give an int."""
    scope = function.__globals__
    if _TEXT not in scope:  # read now, while the file matches the cache's fingerprint
        linecache.checkcache(function.__code__.co_filename)
        scope[_TEXT] = "".join(linecache.getlines(function.__code__.co_filename, scope))
    setattr(function, _INLINE, inline)
    return function


def inlined(function: _Function) -> _Function:
    """A kernel that is always merged into its caller, where its constant arguments fold away."""
    return kernel(function, inline=True)


def exported(root: Callable[..., int]) -> Any:
    """Decorates a function that calls this kernel, so that Python can call it."""

    class Typer(templates.AbstractTemplate):  # type: ignore[misc]
        key = root

        def generic(self, arguments: tuple[Any, ...], keywords: object) -> Any:
            return INT(*arguments)

    templates.infer_global(root, types.Function(Typer))
    extending.lower_builtin(root, types.VarArg(types.Any))(lambda *given: _link(root, *given))
    return numba.njit(nogil=True, no_cfunc_wrapper=True, _nrt=False)


class Native(NamedTuple):
    call: Callable[..., int]  # it trusts its arguments to be of the types that it was compiled for
    address: int


def processor() -> object:
    """What machine code is made for."""
    return _target().codegen().magic_tuple()


@compiler_lock.global_compiler_lock  # type: ignore[untyped-decorator]
def machine_code(module: ModuleType, source: str, signature: Any) -> tuple[Native, bytes]:
    """Run the source in an empty module and compile its `entry`. The bytes are for `restored`."""
    scope, empty = vars(module), dict(vars(module))
    scope[_TEXT] = source
    try:
        exec(compile(source, f"<{module.__name__}>", "exec"), scope)
        module.entry.compile(signature)
        (result,) = module.entry.overloads.values()
        saved = numba.core.serialize.dumps(result._reduce())
        return _native(result), saved
    finally:  # Numba's registries keep the module for good
        scope.clear()
        scope.update(empty)


@compiler_lock.global_compiler_lock  # type: ignore[untyped-decorator]
def restored(saved: bytes) -> Native:
    """This does not load Numba's compiler, which would be half of a warm start."""
    rtsys.initialize(_target())
    return _native(numba.core.compiler.CompileResult._rebuild(_target(), *pickle.loads(saved)))


def _target() -> Any:
    return numba.core.registry.cpu_target.target_context


def _native(result: Any) -> Native:
    """Only the machine code stays. LLVM would keep megabytes of what it was made from."""
    library = result.library
    address = library.get_pointer_to_function(result.fndesc.llvm_func_name)
    library.codegen._engine._ee.remove_module(library._final_module)
    library._final_module.close()
    library._shared_module.close()
    return Native(result.entry_point, address)


def _link(root: Any, context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
    """Add a kernel and all that it calls to the exported function's module, and call it."""
    unit = _Unit(context, builder.module)
    arguments = [
        TypedValue(cgutils.alloca_once_value(builder, value) if is_record(kind) else value, kind)
        for value, kind in zip(values, signature.args, strict=True)
    ]
    _optimise_once(context.active_code_library)
    try:
        return unit.call(builder, root, arguments).value
    except Exception as error:
        raise numba.core.errors.NumbaError(f"a kernel can't be lowered: {error!r}") from error


def _optimise_once(library: Any) -> None:
    """Numba optimises three times over, to prune reference counts. Kernels keep none."""

    def whole_module() -> None:
        passes, pass_builder = library.codegen._module_pass_manager()
        passes.run(library._final_module, pass_builder)

    library._optimize_functions = lambda module: setattr(
        module, "data_layout", library.codegen._data_layout
    )
    library._optimize_final_module = whole_module


class _Unit:
    """The kernels of one module. Each takes places for its result and its exception first."""

    def __init__(self, context: Any, module: Any) -> None:
        # Rewritten rules check their own divisions, with a line.
        errors = callconv.create_error_model("numpy", context)
        self.context = context.subtarget(enable_boundscheck=True, error_model=errors)
        self._module = module
        self._kernels: dict[object, tuple[Any, Any]] = {}  # each with the type that it gives
        self._numbas: dict[object, tuple[Any, Any]] = {}

    def held_type(self, kind: Any) -> Any:
        held = self.context.get_value_type(kind)
        return held.as_pointer() if is_record(kind) else held

    def call(self, builder: Any, function: Any, arguments: Sequence[TypedValue]) -> TypedValue:
        context, kinds = self.context, tuple(argument.type for argument in arguments)
        if hasattr(function, _INLINE):
            return self._call_kernel(builder, *self._kernel(function, kinds), arguments)
        if isinstance(function, Operation):
            signature, build = function.typer(*kinds)
        else:
            signature, implementation = self._numba(function, kinds)

            def build(context: Any, builder: Any, *values: Any) -> Any:
                return implementation(builder, values)

        pairs = zip(arguments, signature.args, strict=True)
        values = [context.cast(builder, *argument, kind) for argument, kind in pairs]
        return TypedValue(build(context, builder, *values), signature.return_type)

    def _call_kernel(
        self, b: Any, target: Any, gives: Any, arguments: Sequence[TypedValue]
    ) -> TypedValue:
        with b.goto_entry_block():
            result = b.alloca(self.held_type(gives))
        values = [argument.value for argument in arguments]
        status = b.call(target, [b.bitcast(result, _RESULT), b.function.args[1], *values])
        with cgutils.if_unlikely(b, b.icmp_signed("!=", status, OK)):
            b.ret(status)
        return TypedValue(b.load(result), gives)

    def _kernel(self, function: Any, kinds: tuple[Any, ...]) -> tuple[Any, Any]:
        if (function, kinds) in self._kernels:
            return self._kernels[function, kinds]
        if TREE not in function.__globals__:
            function.__globals__[TREE] = parsed(function.__globals__[_TEXT], function.__name__)
        parameters = [_RESULT, callconv.excinfo_ptr_t.as_pointer(), *map(self.held_type, kinds)]
        name = self._module.get_unique_name(function.__name__ + ".kernel")
        target = ir.Function(self._module, ir.FunctionType(OK.type, parameters), name)
        target.linkage = "internal"
        if getattr(function, _INLINE):
            target.attributes.add("alwaysinline")
        for parameter, kind in zip(target.args[2:], kinds, strict=True):
            if is_record(kind):  # which never changes, so its fields may stay in registers
                parameter.add_attribute("noalias")
        self._kernels[function, kinds] = target, INT
        variables: dict[object, Any] = {}
        lowering = GeneratorLowering if has_yield(tree := tree_of(function)) else Lowering
        while not target.blocks:
            try:
                lowering(self, function, target, variables).run(tree, kinds)
            except TypeWidened:
                target.blocks.clear()
        self._kernels[function, kinds] = target, variables.get(None, types.none)
        return self._kernels[function, kinds]

    def _numba(self, function: Any, kinds: tuple[Any, ...]) -> tuple[Any, Any]:
        if (function, kinds) not in self._numbas:
            typing = self.context.typing_context
            called = typing.resolve_value_type(function)
            signature = typing.resolve_function_type(called, kinds, {})
            self._numbas[function, kinds] = signature, self.context.get_function(called, signature)
        return self._numbas[function, kinds]
