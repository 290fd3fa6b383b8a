"""Machine code on disk, keyed so that it can never be stale, and checked before it runs.

An entry is named after everything that it depends on, and begins with a digest of itself. One that
is missing, damaged or can't be written costs a compile, and nothing more.
"""

from __future__ import annotations

import hashlib
import shutil
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from filelock import FileLock

from kibitz.compiler import notice
from kibitz.compiler.backend import linking
from kibitz.compiler.backend.linking import Native
from kibitz.compiler.backend.toolchain import llvmlite, numba
from kibitz.util.errors import KibitzError
from kibitz.util.files import write_whole
from kibitz.util.paths import UNUSED_SECONDS, cache_folder
from kibitz.util.source_hash import source_hash

_DIGEST_BYTES = hashlib.sha256().digest_size
_loading = threading.Lock()
_loaded: dict[str, Native] = {}  # LLVM never unloads machine code, so none is loaded twice


def load(what: str, source: str, signature: Any, imports: Sequence[str]) -> Native:
    """The compiled function `entry` of a module with this source.

    `imports` has the dotted name of each module or definition that the source takes from Kibitz.
    """
    versions = sys.version, numba.__version__, llvmlite.__version__, linking.processor()
    depends_on = f"{source_hash(linking.__name__, *imports)} {versions} {signature} {source}"
    key = hashlib.sha256(depends_on.encode()).hexdigest()[:32]
    with _loading:
        if key not in _loaded:
            name = f"kibitz_compiled_{key}"
            module = sys.modules[name] = ModuleType(name)  # Numba looks it up by name
            with _alone_with(entry := cache_folder() / "compiled" / key):
                if saved := _read(entry):
                    _loaded[key] = linking.restored(saved)
                else:
                    with notice.current.get()(what):
                        _loaded[key], saved = linking.machine_code(module, source, signature)
                    _write(entry, source, saved)
        return _loaded[key]


@contextmanager
def _alone_with(entry: Path) -> Iterator[None]:
    """Another process that wants this entry waits, if the folder can hold a lock."""
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            entry.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(entry / "lock"))
            entry.touch()
        yield


def _read(entry: Path) -> bytes | None:
    try:
        content = (entry / "code").read_bytes()
    except OSError:
        return None
    saved = content[_DIGEST_BYTES:]
    return saved if content[:_DIGEST_BYTES] == _digest(entry, saved) else None


def _write(entry: Path, source: str, saved: bytes) -> None:
    with suppress(KibitzError):
        write_whole(entry / "code", _digest(entry, saved) + saved)
        write_whole(entry / "compiled.py", source)
    for other in entry.parent.glob("*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > UNUSED_SECONDS:
                (shutil.rmtree if other.is_dir() else Path.unlink)(other)


def _digest(entry: Path, saved: bytes) -> bytes:
    return hashlib.sha256(entry.name.encode() + saved).digest()
