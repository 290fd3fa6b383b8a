"""Keeps a run's results on disk as they come in, so that an interrupted run can go on."""

from __future__ import annotations

import hashlib
import json
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from filelock import FileLock

from kibitz.util.paths import UNUSED_SECONDS, cache_folder
from kibitz.util.source_hash import source_hash


def code_version() -> str:
    """Hash the parts of Kibitz that decide how a game goes. It is the same on any machine."""
    return source_hash(
        "kibitz.engine", "kibitz.compiler", "kibitz.bots", "kibitz.lab", "kibitz.games"
    )


class Checkpoint:
    """A file with a line for each batch, in order. If it can't be written, the run goes without it.

    A line is a checksum and then JSON. The checksum covers the lines before it too.
    """

    def __init__(self, request: str) -> None:
        key = hashlib.sha256(f"{code_version()} {request}".encode()).hexdigest()[:32]
        self._path = cache_folder() / "runs" / f"{key}.jsonl"
        self._lock = FileLock(self._path.with_suffix(".lock"), blocking=False)
        self._file: IO[bytes] | None = None
        self._checksum = 0

    def __enter__(self) -> Checkpoint:
        with suppress(OSError):  # This includes a lock that an identical run is holding.
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._file = self._path.open("a+b")
        return self

    def __exit__(self, *_: object) -> None:
        self._close()
        self._lock.release()

    def load(self) -> Iterator[tuple[int, Any]]:
        """Yield the end and the result of each batch that an interrupted run finished."""
        if not self._file:
            return
        valid_bytes = self._file.seek(0)
        for line in self._file:
            written, _, text = line.partition(b" ")
            checksum = zlib.crc32(text, self._checksum)
            if not text or written != b"%08x" % checksum:  # The line is cut off or damaged.
                break
            valid_bytes, self._checksum = valid_bytes + len(line), checksum
            end, result = json.loads(text)
            yield end, result
        self._file.truncate(valid_bytes)

    def add(self, end: int, result: Any) -> None:
        if not self._file:
            return
        text = json.dumps([end, result], separators=(",", ":")).encode() + b"\n"
        self._checksum = zlib.crc32(text, self._checksum)
        try:
            self._file.write(b"%08x %b" % (self._checksum, text))
            self._file.flush()
        except OSError:
            self._close()

    def discard(self) -> None:
        """Remove this checkpoint, and any that were abandoned long ago."""
        with suppress(OSError), self._lock:
            self._path.unlink()
        with suppress(OSError):
            self._path.with_suffix(".lock").unlink(missing_ok=True)
            for other in self._path.parent.iterdir():
                if time.time() - other.stat().st_mtime > UNUSED_SECONDS:
                    other.unlink()

    def _close(self) -> None:
        with suppress(OSError):
            if self._file:
                self._file.close()
        self._file = None
