"""Every use of Numba's private and undocumented parts. Check this module when Numba is upgraded.

The rest of the backend uses only `numba.types`, `numba.extending`, `numba.typeof` and
`llvmlite.ir`, which are public.
"""

import pickle
from collections.abc import Callable, Sequence
from typing import Any

import numba
from llvmlite import ir
from numba import extending, types
from numba.core import callconv, cgutils, compiler, errors, registry, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.core.typing import templates

from kibitz.compiler.backend.kernels import EntryPoint

# A function in Numba's calling convention returns a status. Its first two arguments point to where
# its result and its exception go.
OK = ir.IntType(32)(0)
_ZERO = ir.IntType(64)(0)
EXCEPTION_POINTER = callconv.excinfo_ptr_t.as_pointer()

alloca_value = cgutils.alloca_once_value
field_pointer = cgutils.gep_inbounds
for_range = cgutils.for_range
if_unlikely = cgutils.if_unlikely
memmove = cgutils.raw_memmove


class Target:
    """Numba's types and implementations, with array indices checked and divisions unchecked.

    Generated code checks its own divisions, so that the fault has a line.
    """

    def __init__(self, context: Any) -> None:
        model = callconv.create_error_model("numpy", context)
        self._context = context = context.subtarget(enable_boundscheck=True, error_model=model)
        self._typing, self._convention = context.typing_context, context.call_conv
        self.llvm_type = context.get_value_type  # (type)
        self.size_of = context.get_abi_sizeof  # (LLVM type)
        self.cast = context.cast  # (builder, value, its type, new type)
        self.constant = context.get_constant_generic  # (builder, type, Python value)
        self.make_tuple = context.make_tuple  # (builder, type, values)
        self.unify = self._typing.unify_types  # (*types), which gives None if they clash
        self.raise_exception = self._convention.return_user_exc  # (builder, class, arguments)
        self.propagate = self._convention.return_status_propagate  # (builder, status)

    def get_attribute(self, builder: Any, value: Any, typ: Any, name: str) -> tuple[Any, Any]:
        """The attribute's value and its type."""
        found = self._context.get_getattr(typ, name)(self._context, builder, typ, value, name)
        return found, self._typing.resolve_getattr(typ, name)

    def item_pointer(self, b: Any, value: Any, typ: Any, indices: Sequence[Any]) -> Any:
        """Where an item or a row of a contiguous array is. A negative index is out of range."""
        array, offset = self._context.make_array(typ)(self._context, b, value), _ZERO
        for axis, size in enumerate(cgutils.unpack_tuple(b, array.shape)):
            offset = b.mul(offset, size)
            if axis < len(indices):
                with if_unlikely(b, b.icmp_unsigned(">=", indices[axis], size)):
                    self.raise_exception(b, IndexError, ("index is out of bounds",))
                offset = b.add(offset, indices[axis])
        return b.gep(array.data, [offset], inbounds=True)

    def implementation(self, function: Any, argument_types: tuple[Any, ...]) -> tuple[Any, Any]:
        """Numba's own version of a function: its signature, and `build(builder, values)`."""
        typ = self._typing.resolve_value_type(function)
        signature = self._typing.resolve_function_type(typ, argument_types, {})
        return signature, self._context.get_function(typ, signature)

    def call_entry_point(self, b: Any, address: Any, values: Sequence[Any]) -> tuple[Any, Any, Any]:
        """Call one that takes and returns ints. Return whether it failed, its status and result."""
        int_types = (types.int64,) * len(values)
        typ = self._convention.get_function_type(types.int64, int_types)
        function = b.inttoptr(address, typ.as_pointer())
        status, result = self._convention.call_function(b, function, types.int64, int_types, values)
        return status.is_error, status, result


def processor() -> tuple[str, str, str]:
    """The target triple, the processor's name and its features."""
    triple, name, features = _cpu().codegen().magic_tuple()
    return triple, name, features


def define(function: object, lower: Callable[[Target, Any, Any, Any], Any]) -> None:
    """Have Numba compile a call of `function` by `lower(target, builder, types, values)`."""

    class Typer(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: tuple[Any, ...], keywords: object) -> Any:
            return types.int64(*arguments)

    def build(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        _optimise_once(context.active_code_library)
        try:
            return lower(Target(context), builder, signature.args, values)
        except Exception as error:  # Numba would swallow some other kinds of error.
            raise errors.NumbaError(f"a kernel can't be lowered: {error!r}") from error

    templates.infer_global(function, types.Function(Typer))
    extending.lower_builtin(function, types.VarArg(types.Any))(build)


def compile_function(function: object, signature: tuple[Any, ...]) -> tuple[EntryPoint, bytes]:
    """Compile with no reference counting. The bytes are for `restore`, in another process."""
    with global_compiler_lock:
        dispatcher = numba.njit(function, nogil=True, no_cfunc_wrapper=True, _nrt=False)
        dispatcher.compile(signature)
        (result,) = dispatcher.overloads.values()
        saved = serialize.dumps(result._reduce())
        return _entry_point(result), saved


def restore(saved: bytes) -> EntryPoint:
    """This does not load Numba's compiler, which would take half the time of a warm start."""
    with global_compiler_lock:
        rtsys.initialize(_cpu())
        return _entry_point(compiler.CompileResult._rebuild(_cpu(), *pickle.loads(saved)))


def missing_part() -> str | None:
    """The name of a private attribute that this module needs and Numba lacks, if there is one."""
    with global_compiler_lock:
        try:
            codegen = _cpu().codegen()
            library = codegen.create_library("probe")
            for owner, names in [
                (registry.cpu_target.options, "_nrt"),
                (compiler.CompileResult, "_reduce _rebuild"),
                (codegen, "_pass_builder _data_layout"),
                (codegen._engine._ee, "remove_module"),
                (library, "_final_module _shared_module _optimize_functions"),
                (library, "_optimize_final_module"),
            ]:
                for name in names.split():
                    getattr(owner, name)
        except AttributeError as error:
            return error.name or str(error)
    return None


def _cpu() -> Any:
    return registry.cpu_target.target_context


def _entry_point(result: Any) -> EntryPoint:
    """Keep only the machine code. LLVM would keep megabytes of the IR that it was made from."""
    library = result.library
    address = library.get_pointer_to_function(result.fndesc.llvm_func_name)
    library.codegen._engine._ee.remove_module(library._final_module)
    library._final_module.close()
    library._shared_module.close()
    return EntryPoint(result.entry_point, address)


def _optimise_once(library: Any) -> None:
    """Numba optimises three times over in order to prune reference counts. Kernels keep none."""

    def optimise_module() -> None:
        pass_builder = library.codegen._pass_builder()
        pass_builder.getModulePassManager().run(library._final_module, pass_builder)

    library._optimize_functions = lambda module: setattr(
        module, "data_layout", library.codegen._data_layout
    )
    library._optimize_final_module = optimise_module
