"""Loading a module of kernels: from memory, from the cache on disk, or by compiling it."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kibitz.compiler import notice
from kibitz.compiler.backend import interpreter
from kibitz.compiler.backend.kernels import EntryPoint
from kibitz.util.cache_entries import locked, read_checked, short_hash, write_checked
from kibitz.util.errors import KibitzError
from kibitz.util.files import write_whole
from kibitz.util.paths import cache_folder
from kibitz.util.source_hash import source_hash

_CHILD = f"from {__name__} import compile_for_parent; compile_for_parent()"
_locks: dict[str, threading.Lock] = {}
_loaded: dict[str, EntryPoint] = {}  # LLVM never unloads machine code, so none is loaded twice.


class KernelModule(NamedTuple):
    """The source of a module that defines a kernel called `entry`."""

    source: str
    imports: Sequence[str]  # the dotted name of each module or definition that it takes from Kibitz
    examples: Sequence[object]  # arguments of the types that `entry` will be called with

    def cache_key(self) -> str:
        from kibitz.compiler.backend import linking  # This loads Numba.

        code = source_hash(linking.__name__, *self.imports)
        return short_hash(f"{code} {linking.describe_build(self.examples)} {self.source}")


def load(title: str, module: KernelModule) -> EntryPoint:
    """`title` is what a user is told is being compiled. One module never waits for another."""
    if interpreter.is_on():
        file = cache_folder() / "compiled" / short_hash(module.source) / "compiled.py"
        with locked(file.parent), suppress(KibitzError):
            write_whole(file, module.source)
        return interpreter.load(module.source, file)
    key = module.cache_key()
    with _locks.setdefault(key, threading.Lock()):
        if key not in _loaded:
            with locked(entry := cache_folder() / "compiled" / key):
                _loaded[key] = _read_or_compile(title, module, entry)
        return _loaded[key]


def _read_or_compile(title: str, module: KernelModule, entry: Path) -> EntryPoint:
    from kibitz.compiler.backend import linking

    name = f"kibitz_compiled_{entry.name}"
    if saved := read_checked(entry / "code"):
        return linking.restore_module(name, saved)
    with notice.current.get()(title):
        in_background = threading.current_thread() is not threading.main_thread()
        if in_background and (saved := _compile_in_child(name, module, entry.name)):
            entry_point = linking.restore_module(name, saved)
        else:
            entry_point, saved = linking.compile_module(name, module.source, module.examples)
    write_checked(entry / "code", saved)
    with suppress(KibitzError):
        write_whole(entry / "compiled.py", module.source)
    return entry_point


def _compile_in_child(name: str, module: KernelModule, key: str) -> bytes | None:
    """Numba and LLVM each hold a global lock as they compile, which would stall a server's games.

    If the child fails for any reason, the caller compiles the module itself and sees the error.
    """
    command, request = [sys.executable, "-P", "-c", _CHILD], pickle.dumps((name, module, key))
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.run(
            command, input=request, capture_output=True, check=True, start_new_session=True
        ).stdout
    return None


def compile_for_parent() -> None:
    """The child's side. It writes nothing if its copy of Kibitz is not the same as the parent's."""
    from kibitz.compiler.backend import linking

    output, sys.stdout = sys.stdout.buffer, sys.stderr
    name, module, key = pickle.load(sys.stdin.buffer)
    if module.cache_key() == key:
        output.write(linking.compile_module(name, module.source, module.examples)[1])
        output.flush()
