"""The pictures that a game names, which lie in its own folder.

They are not in its bundle. So they are no part of its version, a retouched one shows at tables that
are already in play, and a game plays without them.
"""

import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from kibitz.engine import limits
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.view.card_design import card_pictures
from kibitz.util.errors import KibitzError
from kibitz.util.files import cause_of, lies_within, write_whole
from kibitz.util.images import BadImage, image_info, reduced_webp
from kibitz.util.paths import UNUSED_SECONDS, cache_folder
from kibitz.util.text import clipped, quoted

_CACHED = 4 * limits.PICTURES  # Only what is known of a picture is kept, and not its content.


@dataclass(frozen=True)
class Picture:
    name: str
    path: Path
    width: int
    height: int
    digest: str  # of its content

    @property
    def content(self) -> bytes:
        """Reads the file again, and refuses it if it is no longer what was checked."""
        content = _content(self.path, self.name)
        if hashlib.sha256(content).hexdigest() != self.digest:
            raise _fault(self.name, "was changed while it was being read")
        return content

    def reduced(self, longest_side: int) -> bytes:
        """A WebP copy for a screen. It is made once, and kept in the cache folder."""
        file = _copies_in(cache_folder()) / f"{self.digest}-{longest_side}.webp"
        with suppress(OSError):
            return file.read_bytes()
        try:
            copy = reduced_webp(self.content, longest_side)
        except BadImage as error:
            raise _fault(self.name, str(error)) from None
        with suppress(KibitzError):
            write_whole(file, copy)
        return copy


def picture_names(spec: GameSpec) -> list[str]:
    """The pictures of a game's maps. Each is a path from the game's folder."""
    return list(dict.fromkeys(board.picture for board in spec.constants.boards if board.picture))


def folder_of(loaded: LoadedGame) -> Path:
    return Path(loaded.file or loaded.spec.file).parent


def pictures_of(spec: GameSpec, folder: Path) -> dict[str, Picture]:
    """Those of the pictures of a game's maps that can be shown, by name."""
    return readable_pictures(folder, picture_names(spec))


def readable_pictures(folder: Path, names: Iterable[str]) -> dict[str, Picture]:
    found = {}
    for name in names:
        with suppress(KibitzError):
            found[name] = read_picture(folder, name)
    return found


def picture_faults(loaded: LoadedGame) -> Iterator[str]:
    """A sentence on each picture that can't be shown, and on each place that lies off its map's."""
    on_cards = card_pictures(loaded.spec)
    if (count := len({*on_cards, *picture_names(loaded.spec)})) > limits.PICTURES:
        yield f"The game has {count:,} pictures, and the most is {limits.PICTURES:,}."
        return
    for name, card in on_cards.items():
        try:
            read_picture(folder_of(loaded), name)
        except KibitzError as error:
            yield f"{clipped(card)}: {error}"
    for name in picture_names(loaded.spec):
        try:
            picture = read_picture(folder_of(loaded), name)
        except KibitzError as error:
            yield str(error)
            continue
        for board in (one for one in loaded.spec.constants.boards if one.picture == name):
            for cell, (x, y) in board.positions.items():
                if not (0 <= x <= picture.width and 0 <= y <= picture.height):
                    yield (
                        f"{cell} is at ({x:g}, {y:g}), which is off the picture {quoted(name)}. "
                        f"That is {picture.width} pixels across and {picture.height} down."
                    )


def read_picture(folder: Path, name: str) -> Picture:
    """Its errors do not name the folder, since players may read them."""
    try:
        path = Path(os.path.realpath(folder / name))
        if Path(name).is_absolute() or not lies_within(path, folder):
            raise _fault(
                name, "must be in the game's own folder, and be named by its path from there"
            )
        status = path.stat()
        if not path.is_file():
            raise _fault(name, "is not a file")
        return _read(path, name, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    except (OSError, ValueError) as error:
        raise _fault(name, f"can't be read: {cause_of(error)}") from None


@lru_cache(_CACHED)
def _read(path: Path, name: str, _edition: object) -> Picture:
    content = _content(path, name)
    try:
        info = image_info(content, limits.PICTURE_SIDE)
    except BadImage as error:
        raise _fault(name, str(error)) from None
    return Picture(name, path, *info, hashlib.sha256(content).hexdigest())


def _content(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limits.PICTURE_BYTES + 1)
    except OSError as error:
        raise _fault(name, f"can't be read: {cause_of(error)}") from None
    if len(content) > limits.PICTURE_BYTES:
        raise _fault(name, f"is too large: the most is {limits.PICTURE_BYTES // 10**6} MB")
    return content


@lru_cache
def _copies_in(cache: Path) -> Path:
    """The folder of reduced copies. Old ones are deleted when a process first asks for it."""
    folder = cache / "pictures"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for copy in folder.iterdir():
            if time.time() - copy.stat().st_mtime > UNUSED_SECONDS:
                copy.unlink()
    return folder


def _fault(name: str, what: str) -> KibitzError:
    return KibitzError(f"The picture {quoted(name)} {what}.")
