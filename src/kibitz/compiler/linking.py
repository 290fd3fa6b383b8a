"""Compiling many small functions as one program. This is the one place for Numba's settings.

Left to itself, Numba optimises and emits each function together with all that it calls, so a
game's rules are compiled a dozen times over. A kernel is only typed and lowered. When an exported
function calls one, everything it needs is linked in, made private, and optimised once.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import llvmlite.binding as llvm
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Unit(JITCodeLibrary):  # type: ignore[misc]
    """Keeps a lowered function and what it calls, where a real library would compile them."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.modules: list[Any] = []
        self.callees: list[Any] = []  # other units, and libraries of Numba's own

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(module)

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)


class _Lean(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's pipeline, without the passes for closures, arrays and objects."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        for one in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(one)
        passes.finalize()
        return [passes]


def kernel(function: _Function, *, inline: bool = False) -> _Function:
    """Let compiled code call this function. If it leads back to itself, it must give an int."""
    unfinished: dict[tuple[Any, ...], str | None] = {}  # and the name that calls meanwhile use

    @functools.cache
    def lowered(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.boundscheck = True
        flags.error_model = "numpy"  # rewritten rules check their own divisions, with a line
        flags.forceinline = inline
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        contexts = cpu_target.typing_context, cpu_target.target_context
        unit = _Unit(function.__name__)
        unfinished[arguments] = None
        try:
            result = compiler.compile_extra(
                *contexts, function, arguments, None, flags, {}, unit, _Lean
            )
        finally:
            alias = unfinished.pop(arguments)
        if alias:
            unit.modules.append(_forwarding(alias, result))
        return result

    class Typer(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: tuple[Any, ...], keywords: object) -> Any:
            arguments = tuple(map(types.unliteral, arguments))
            if arguments in unfinished:
                return types.int64(*arguments)
            return lowered(arguments).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        library = context.active_code_library
        if signature.args in unfinished:
            name = unfinished[signature.args] = f"again.{function.__name__}"
        else:
            result = lowered(signature.args)
            name = result.fndesc.llvm_func_name
            if isinstance(library, _Unit):
                library.callees.append(result.library)
            else:
                name = _link(result.library, name, f"{builder.function.name}.{name}", library)
        kind = context.call_conv.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, name)
        status, value = context.call_conv.call_function(
            builder, callee, signature.return_type, signature.args, values
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return value

    infer_global(function, types.Function(Typer))
    lower_builtin(function, types.VarArg(types.Any))(call)
    return function


def inlined(function: _Function) -> _Function:
    """A kernel that is always merged into its caller, where its constant arguments fold away."""
    return kernel(function, inline=True)


def exported(function: Callable[..., Any]) -> Any:
    """A function that Python can call, which calls one kernel. `cache.load` compiles it."""
    return njit(cache=True, nogil=True, boundscheck=True, no_cfunc_wrapper=True)(function)


def _forwarding(alias: str, result: Any) -> Any:
    """A module that gives a lowered function a second name."""
    context, signature = cpu_target.target_context, result.signature
    module = context.create_module(alias)
    kind = context.call_conv.get_function_type(signature.return_type, signature.args)
    target = ir.Function(module, kind, result.fndesc.llvm_func_name)
    function = ir.Function(module, kind, alias)
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(builder.call(target, function.args))
    return module


def _link(root: _Unit, name: str, public_name: str, library: Any) -> str:
    """Add a kernel and all it calls to a library. No name is left for another game to find."""
    units, merged = [root], llvm.parse_assembly("")
    for unit in units:  # the list grows meanwhile
        for module in unit.modules:
            merged.link_in(llvm.parse_assembly(cgutils.normalize_ir_text(str(module))))
        for callee in unit.callees:
            if not isinstance(callee, _Unit):
                library.add_linking_library(callee)
            elif callee not in units:
                units.append(callee)
    for function in merged.functions:
        if function.name == name:
            function.name = public_name
            function.add_function_attribute("noinline")
        elif not function.is_declaration:
            function.linkage = "internal"
    library.add_llvm_module(merged)
    return public_name
