"""Puts a print's files in the user's folder: all of them, or none.

A file is replaced or removed only if the folder's record shows that we wrote it, and it has not
been changed since.
"""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from kibitz.printing.record import RECORD_NAME, Print, PrintedCard, Record, read_record
from kibitz.printing.settings import Format
from kibitz.util.errors import KibitzError
from kibitz.util.files import cause_of, display_path, make_folder, rename_all

File = tuple[str, bytes]  # a name and the content


def write_print(
    folder: Path, kind: Format, files: Iterable[File], cards: list[PrintedCard]
) -> list[str]:
    """Replace the folder's last print of this format, and return the new files' names."""
    missing = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        make_folder(folder)
        with tempfile.TemporaryDirectory(prefix=".kibitz-", dir=folder) as drafts:
            return _write(folder, Path(drafts), kind, files, cards)
    except OSError as error:
        raise KibitzError(f"Can't write in {display_path(folder)}: {cause_of(error)}.") from None
    finally:
        for path in missing:
            with suppress(OSError, ValueError):
                path.rmdir()  # It is empty only if the print failed.


def _write(
    folder: Path, drafts: Path, kind: Format, files: Iterable[File], cards: list[PrintedCard]
) -> list[str]:
    has_record = os.path.lexists(folder / RECORD_NAME)
    record = read_record(folder / RECORD_NAME) if has_record else Record()
    earlier = record.prints[kind].files if kind in record.prints else {}
    ours = {name for name, digest in earlier.items() if _digest_of(folder / name) == digest}
    written = {}
    for name, content in files:
        written[name] = hashlib.sha256(content).hexdigest()
        if name not in ours and os.path.lexists(folder / name):
            if _digest_of(folder / name) != written[name]:
                why = "has been changed since it was printed" if name in earlier else "is your own"
                raise KibitzError(
                    f"{display_path(folder / name)} {why}, so Kibitz won't replace it. "
                    "Move it, or choose another folder."
                )
            ours.add(name)
        (drafts / name).write_bytes(content)
    record.prints[kind] = Print(files=written, cards=cards)
    (drafts / RECORD_NAME).write_text(record.model_dump_json(indent=1) + "\n", "utf-8")
    old = drafts / ".old"
    old.mkdir()
    rename_all(
        [(folder / name, old / name) for name in (*ours, *[RECORD_NAME] * has_record)]
        + [(drafts / name, folder / name) for name in (*written, RECORD_NAME)]
    )
    return list(written)


def _digest_of(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
