"""`.kibitz-print`, the record of what was printed into a folder. It is a stored format.

It tells our files from the user's own, and says which cards a later print can leave out.
"""

import os
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from kibitz.printing.settings import Format
from kibitz.util.errors import KibitzError
from kibitz.util.files import display_path, read_limited

RECORD_NAME = ".kibitz-print"  # Tabletop Simulator would take any .json for a saved object.
_VERSION = 1
_LIMIT = 20_000_000
# A record can't lead us to a file outside its own folder.
_FileName = Annotated[str, Field(pattern=r"^[^./\\:\x00][^/\\:\x00]*$")]


class PrintedCard(BaseModel, frozen=True):
    name: str
    face: str  # a digest, which starts with the card's version mark
    back: str  # a digest too
    copies: Annotated[int, Field(ge=0)]


class Print(BaseModel, frozen=True):
    files: dict[_FileName, str]  # the SHA-256 of each
    cards: list[PrintedCard]  # the whole deck, even if only the changes were printed


class _Header(BaseModel):
    kibitz_print: int  # the format's version


class Record(_Header):
    kibitz_print: int = _VERSION
    prints: dict[Format, Print] = {}  # the latest of each format


def read_record(path: Path) -> Record:
    content = read_limited(path, _LIMIT, "record of a print")
    try:
        if _Header.model_validate_json(content).kibitz_print > _VERSION:
            raise KibitzError(f"{display_path(path)} was written by a later version of Kibitz.")
        return Record.model_validate_json(content)
    except ValidationError:
        raise KibitzError(
            f"{display_path(path)} is damaged, or is not the record of a print. "
            "Move it, or choose another folder."
        ) from None


def cards_printed_in(folder: Path, kind: Format) -> list[PrintedCard]:
    """Return the deck of the folder's print in this format, or else of its print in another."""
    path = folder / RECORD_NAME
    prints = read_record(path).prints if os.path.lexists(path) else {}
    if not prints:
        raise KibitzError(
            f"{display_path(folder)} has no record of a print. Name an earlier --out folder."
        )
    return (prints.get(kind) or next(iter(prints.values()))).cards
