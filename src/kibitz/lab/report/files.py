"""Writes all of a playtest's files or none, and replaces only what an earlier playtest wrote."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from kibitz.util.errors import KibitzError
from kibitz.util.files import cause_of, display_path, make_folder, rename_all, write_whole
from kibitz.util.text import listed

_MANIFEST = ".kibitz-playtest.json"  # the hash of each file that the last playtest wrote here
_FIXED_NAMES = ("report.html", "report.json", "games.csv", "cards.csv")


def check_overwrites(folder: Path, names: Iterable[str] = _FIXED_NAMES) -> list[str]:
    """Raise if a file of the user's is in the way. Return the files that a playtest wrote."""
    ours = _earlier_output(folder)
    taken = (name for name in names if (folder / name).is_symlink() or (folder / name).exists())
    if theirs := [name for name in taken if name not in ours]:
        raise KibitzError(
            f"{display_path(folder)} already has {listed(theirs)}, which a playtest did not "
            "write or which has been edited since. Move it away, or name another folder with --out."
        )
    return ours


def write_all(folder: Path, files: Mapping[str, str | Iterable[str]]) -> None:
    """Write the files in a temporary folder, and then swap them for the old ones by renaming."""
    stale = check_overwrites(folder, files)
    make_folder(folder / "examples")
    try:
        with tempfile.TemporaryDirectory(prefix=".kibitz-", dir=folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            for side in (new, old):
                (side / "examples").mkdir(parents=True)
            for name, text in files.items():
                write_whole(new / name, text)
            write_whole(new / _MANIFEST, json.dumps({name: _hash(new / name) for name in files}))
            stale += [_MANIFEST] * (folder / _MANIFEST).exists()
            rename_all(
                [(folder / name, old / name) for name in stale]
                + [(new / name, folder / name) for name in (_MANIFEST, *files)]
            )
    except OSError as error:
        raise KibitzError(f"Can't write in {display_path(folder)}: {cause_of(error)}.") from None


def _earlier_output(folder: Path) -> list[str]:
    """Return the files that an earlier playtest wrote, and that nobody has edited since."""
    try:
        hashes = dict(json.loads((folder / _MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return []
    examples = (f"examples/{path.name}" for path in folder.glob("examples/*.json"))
    found = []
    for name in (*_FIXED_NAMES, *examples):
        with suppress(OSError):
            if name in hashes and hashes[name] == _hash(folder / name):
                found.append(name)
    return found


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
