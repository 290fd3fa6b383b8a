"""Entries in the cache on disk. Each is a folder, named by a hash of all that it depends on.

A file begins with a digest of itself. An entry that is missing, damaged or can't be written costs
the work of making it again, and nothing more.
"""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from kibitz.util.errors import KibitzError
from kibitz.util.files import write_whole
from kibitz.util.paths import UNUSED_SECONDS

_DIGEST_BYTES = hashlib.sha256().digest_size


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@contextmanager
def locked(entry: Path) -> Iterator[None]:
    """Make another process that wants this entry wait, if the folder can hold a lock."""
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            entry.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(entry / "lock"))
            entry.touch()
        yield


def read_checked(file: Path) -> bytes | None:
    try:
        content = file.read_bytes()
    except OSError:
        return None
    saved = content[_DIGEST_BYTES:]
    return saved if content[:_DIGEST_BYTES] == _digest(file, saved) else None


def write_checked(file: Path, saved: bytes) -> None:
    """Also delete the entries beside this file's that have long been unused."""
    with suppress(KibitzError):
        write_whole(file, _digest(file, saved) + saved)
    for other in file.parent.parent.glob("*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > UNUSED_SECONDS:
                (shutil.rmtree if other.is_dir() else Path.unlink)(other)


def _digest(file: Path, saved: bytes) -> bytes:
    return hashlib.sha256(file.parent.name.encode() + saved).digest()
