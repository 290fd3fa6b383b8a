"""Reading and writing users' files, with plain errors."""

import os
import secrets
import tempfile
from collections.abc import Container, Iterable
from pathlib import Path

from kibitz.util.errors import KibitzError
from kibitz.util.text import clipped, words


def read_limited(path: Path, limit: int, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise KibitzError(
            f"Can't read the {what} {display_path(path)}: {cause_of(error)}."
        ) from None
    if len(content) > limit:
        raise KibitzError(
            f"{display_path(path)} is too large: a {what} is at most {limit // 10**6} MB."
        )
    return content


def write_whole(path: Path, text: bytes | str | Iterable[str], *, private: bool = False) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    draft = path.parent / f".kibitz-{secrets.token_hex(8)}.tmp"
    try:
        try:
            draft.touch(0o600 if private else 0o666)
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                if isinstance(text, bytes):
                    file.buffer.write(text)
                else:
                    file.writelines([text] if isinstance(text, str) else text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise KibitzError(f"Can't write {display_path(path)}: {cause_of(error)}.") from None


def rename_all(renames: list[tuple[Path, Path]]) -> None:
    """If a rename fails, as on Windows when a file is open, the earlier ones are undone."""
    try:
        for source, target in renames:
            source.replace(target)
    except BaseException:  # Ctrl-C must undo them too.
        for earlier, later in reversed(renames[: renames.index((source, target)) + 1]):
            if later.exists() and not earlier.exists():
                later.replace(earlier)
        raise


def lies_within(path: Path, folder: Path) -> bool:
    """Whether it is in the folder, once every link has been followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def files_in(folder: Path, endings: Container[str], what: str) -> list[Path]:
    """Hidden files are left out, and a folder that is missing has none."""
    try:
        paths = sorted(folder.iterdir()) if folder.is_dir() else []
    except OSError as error:
        raise KibitzError(f"Can't read {what}: {cause_of(error)}.") from None
    return [path for path in paths if path.suffix.lower() in endings and path.name[0] != "."]


def make_folder(path: Path, *, private: bool = False) -> None:
    """Make a folder if it is missing, and check that files can be written in it."""
    try:
        path.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except (OSError, ValueError) as error:
        raise KibitzError(
            f"Can't write in the folder {display_path(path)}: {cause_of(error)}."
        ) from None


def write_new(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise KibitzError(f"{display_path(path)} already exists. Choose another name.") from None
    except (OSError, ValueError) as error:
        raise KibitzError(f"Can't write {display_path(path)}: {cause_of(error)}.") from None


def file_name(game: str, ending: str) -> str:
    """Make a file name that is safe on any system, whatever the game is called."""
    return "-".join([*filter(str.isascii, words(Path(game).stem)), ending])


def display_path(path: Path) -> str:
    """Write a path for a message. Any path that Windows allows is shown whole."""
    return clipped(path, 260)


def cause_of(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
