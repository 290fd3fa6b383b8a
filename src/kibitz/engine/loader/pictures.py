"""The pictures that a game names, which lie in its own folder.

They are not in its bundle. So they are no part of its version, a retouched one shows at tables that
are already in play, and a game plays without them.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from kibitz.engine import limits
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.spec import GameSpec
from kibitz.util.errors import KibitzError
from kibitz.util.files import cause_of
from kibitz.util.images import UnknownFormat, image_info
from kibitz.util.text import quoted

_CACHED = 32


@dataclass(frozen=True)
class Picture:
    content: bytes
    media_type: str
    width: int
    height: int
    digest: str  # of its content


def picture_names(spec: GameSpec) -> list[str]:
    """Each is a path from the game's folder."""
    return list(dict.fromkeys(board.picture for board in spec.constants.boards if board.picture))


def folder_of(loaded: LoadedGame) -> Path:
    return Path(loaded.file or loaded.spec.file).parent


def pictures_of(spec: GameSpec, folder: Path) -> dict[str, Picture]:
    """Those of a game's pictures that can be shown, by name."""
    found = {}
    for name in picture_names(spec):
        with suppress(KibitzError):
            found[name] = read_picture(folder, name)
    return found


def picture_faults(loaded: LoadedGame) -> Iterator[str]:
    """A sentence on each picture that can't be shown, and on each place that lies off its map's."""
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
        if Path(name).is_absolute() or not path.is_relative_to(os.path.realpath(folder)):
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
    with path.open("rb") as file:
        content = file.read(limits.PICTURE_BYTES + 1)
    if len(content) > limits.PICTURE_BYTES:
        raise _fault(name, f"is too large: the most is {limits.PICTURE_BYTES // 10**6} MB")
    try:
        info = image_info(content)
    except UnknownFormat:
        raise _fault(name, "is not a PNG, a JPEG or a WebP; save it as one of those") from None
    except ValueError as error:
        raise _fault(name, f"is damaged: {error}") from None
    if max(info.width, info.height) > limits.PICTURE_SIDE:
        size = f"{info.width:,} by {info.height:,} pixels"
        raise _fault(name, f"is {size}, and the most is {limits.PICTURE_SIDE:,} each way")
    return Picture(content, *info, hashlib.sha256(content).hexdigest())


def _fault(name: str, what: str) -> KibitzError:
    return KibitzError(f"The picture {quoted(name)} {what}.")
