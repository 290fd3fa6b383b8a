"""Makes the lobby's printable files, one game at a time, and keeps the latest on disk.

Each print is a run of `kibitz print`, so that its time and memory are not the server's.
"""

import asyncio
import hashlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kibitz.engine.loader.pictures import folder_of, picture_names
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.view.card_design import card_pictures
from kibitz.hosting.errors import TooMany
from kibitz.printing.fonts import font_files
from kibitz.printing.own_sheets import sheet_files
from kibitz.util.errors import KibitzError
from kibitz.util.files import cause_of
from kibitz.web import limits

_REFUSED = 2  # the exit code of a command that has said what is wrong
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Print:
    key: str
    files: dict[str, Path]
    fault: str = ""  # what is wrong with the game, if it can't be printed


class PrintQueue:
    def __init__(self) -> None:
        self._prints: dict[str, asyncio.Task[Print]] = {}  # The least recently used is first.
        self._turn = asyncio.Lock()
        self._folder: Path | None = None
        self._process: subprocess.Popen[bytes] | None = None

    async def ask(self, loaded: LoadedGame, flags: list[str]) -> Print | None:
        """Start the print if need be, and wait a while. `None` means that it is not ready yet."""
        key = await asyncio.to_thread(_key, loaded, flags)
        task = self._prints.pop(key, None)
        if task is None or _is_lost(task):
            if sum(not other.done() for other in self._prints.values()) >= limits.PRINTS_WAITING:
                raise TooMany("The server is busy with other prints. Try again in a minute.")
            task = asyncio.create_task(self._print(key, loaded, flags))
        self._prints[key] = task
        await asyncio.wait([task], timeout=limits.PRINT_POLL_SECONDS)
        return task.result() if task.done() else None

    def file(self, key: str, name: str) -> Path | None:
        task = self._prints.get(key)
        if task and task.done() and not _is_lost(task):
            return task.result().files.get(name)
        return None

    def close(self) -> None:
        for task in self._prints.values():
            task.cancel()
        if self._process:
            self._process.kill()
            self._process.wait()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    async def _print(self, key: str, loaded: LoadedGame, flags: list[str]) -> Print:
        async with self._turn:
            try:
                if not (self._folder and self._folder.is_dir()):
                    self._folder = Path(tempfile.mkdtemp(prefix="kibitz-prints-"))
                finished = [other for other, task in self._prints.items() if task.done()]
                dropped = finished[: max(0, len(finished) + 1 - limits.PRINTS_KEPT)]
                for old in dropped:
                    del self._prints[old]
                for old in (*dropped, key):
                    await asyncio.to_thread(shutil.rmtree, self._folder / old, ignore_errors=True)
                return await self._run(key, loaded, flags, self._folder / key)
            except OSError as error:
                raise KibitzError(f"The files can't be made: {cause_of(error)}.") from None

    async def _run(self, key: str, loaded: LoadedGame, flags: list[str], out: Path) -> Print:
        out.mkdir()
        command = [sys.executable, "-P", "-m", "kibitz", "print", f"--out={out}", *flags]
        # Its temporary files go in `out` too, so that they are removed even if it is killed.
        environment = os.environ | {"PYTHONIOENCODING": "utf-8", "TMPDIR": str(out)}
        self._process = process = subprocess.Popen(
            [*command, "--", loaded.file or loaded.name],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=environment,
        )
        try:
            _, said = await asyncio.to_thread(process.communicate, timeout=limits.PRINT_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            await asyncio.to_thread(process.communicate)
            raise KibitzError(
                "This game takes too long to print here. Its designer can use `kibitz print`."
            ) from None
        message = said.decode(errors="replace").strip()
        if process.returncode == _REFUSED and not message.startswith("Can't write"):
            # Players may read the message, so it does not say where the game is kept.
            return Print(key, {}, message.replace(f"{folder_of(loaded)}{os.sep}", ""))
        if process.returncode:
            _log.error("Printing %s failed. %s", loaded.name, message)
            raise KibitzError("Printing failed. The server's log says why.")
        return Print(key, {path.name: path for path in sorted(out.glob("*.pdf"))})


def _is_lost(task: asyncio.Task[Print]) -> bool:
    """Whether it failed through no fault of the game's, or its files have been cleaned away."""
    if not task.done():
        return False
    return bool(task.exception()) or not all(path.exists() for path in task.result().files.values())


def _key(loaded: LoadedGame, flags: list[str]) -> str:
    """Pictures, fonts and sheets are no part of a game's version, so their dates are added."""
    folder, editions = folder_of(loaded), []
    for path in (
        *(folder / name for name in picture_names(loaded.spec)),
        *(folder / name for name in card_pictures(loaded.spec)),
        *font_files(folder),
        *sheet_files(loaded),
    ):
        with suppress(OSError, ValueError):
            status = path.stat()
            editions.append((path, status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    everything = (loaded.name, loaded.version, loaded.rulebook, flags, editions)
    return hashlib.sha256(ascii(everything).encode()).hexdigest()[:24]
