"""Machine code on disk, keyed so that it can never be stale.

Numba's own cache notices a change only in the file of the function that it caches. So each entry
point is written to a file in a folder that is named after everything it depends on.
"""

from __future__ import annotations

import atexit
import functools
import hashlib
import importlib.util
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from kibitz.compiler import linking, notice
from kibitz.compiler.toolchain import llvmlite, numba
from kibitz.engine.files import write_whole
from kibitz.engine.folders import UNUSED_SECONDS, cache_folder

_loading = threading.Lock()


def _fingerprint() -> str:
    """A hash of Kibitz's own source. Games are left out: their rewritten rules are in the key."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {llvmlite.__version__}".encode())
    for folder in ("engine", "compiler", "bots"):
        for file in sorted((package / folder).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()


_FINGERPRINT = _fingerprint()  # taken now, while the files match the modules just imported


class Native(NamedTuple):
    call: Callable[..., int]  # it trusts its arguments to be of the types that it was compiled for
    address: int


def load(what: str, source: str, signature: Any) -> Native:
    """The compiled function `entry` of a module with this source."""
    key = hashlib.sha256(f"{_FINGERPRINT} {signature} {source}".encode()).hexdigest()[:32]
    folder = _root() / key
    with _loading, FileLock(_root() / f"{key}.lock"):
        try:
            return _compile(what, folder, source, signature)
        except numba.core.errors.NumbaError:
            raise
        except Exception:  # a damaged entry, as a full disk can leave
            shutil.rmtree(folder, ignore_errors=True)
            return _compile(what, folder, source, signature)


def _compile(what: str, folder: Path, source: str, signature: Any) -> Native:
    file, used = folder / "compiled.py", folder / "used"
    folder.mkdir(exist_ok=True)
    if not file.exists() or file.read_bytes() != source.encode():
        write_whole(file, source)
    spec = importlib.util.spec_from_file_location(f"kibitz_compiled_{folder.name}", file)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(source, file, "exec"), vars(module))
    fresh = not used.exists()
    with notice.current.get()(what) if fresh else nullcontext():
        result = linking.machine_code(module.entry, signature)
    used.touch()
    if fresh:
        _forget_unused(folder.parent)
    address = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    return Native(result.entry_point, address)


def _forget_unused(root: Path) -> None:
    for used in root.glob("*/used"):
        with suppress(OSError):
            if time.time() - used.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(used.parent)
                used.parent.with_suffix(".lock").unlink()


@functools.cache
def _root() -> Path:
    """The user's cache folder, or a temporary one if that can't be written."""
    root = cache_folder() / "compiled"
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="kibitz-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root
