"""Reads the sheets that a game adds for itself. Each is Markdown, with Jinja tags for its numbers.

They are not in the game's bundle, so they are no part of its version.
"""

import re
import tomllib
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel, Field, ValidationError

from kibitz.engine.components.seats import SEATS
from kibitz.engine.loader.pictures import folder_of
from kibitz.engine.loader.registry import LoadedGame
from kibitz.printing.prose import escaped
from kibitz.printing.settings import PrintJob
from kibitz.util.errors import KibitzError
from kibitz.util.files import files_in, lies_within, read_limited
from kibitz.util.text import listed, quoted, sentence

SHEET_BYTES = 200_000
_TAKEN = ("cards", "board", "tiles", "tokens", "dice")
_NAME = re.compile(r"\w[\w -]*")
_FRONT_MATTER = re.compile(r"\+\+\+ *\n(.*?)^\+\+\+ *$", re.DOTALL | re.MULTILINE)
# Jinja's own line statements swallow the blank lines after them, which Markdown needs.
_STATEMENT = re.compile(r"^ *%%(.*)\n?", re.MULTILINE)


class Layout(BaseModel, frozen=True, extra="forbid", strict=True):
    columns: int = Field(default=1, ge=1, le=3)
    landscape: bool = False
    per_page: Literal[1, 2, 4, 6, 8] | None = None  # If it is set, the text is shrunk to fit.


@dataclass(frozen=True)
class Sheet:
    where: str  # how an error names it
    markdown: str
    layout: Layout


def own_sheets(job: PrintJob) -> dict[str, Sheet]:
    """Return each sheet by its file's name, without the ending."""
    return {path.stem.lower(): _read(job, path) for path in sheet_files(job.game)}


def sheet_files(game: LoadedGame) -> list[Path]:
    folder = folder_of(game) / (f"{Path(game.file).stem}_sheets" if game.file else "sheets")
    return files_in(folder, [".md"], "the game's sheets")


def seat_names(job: PrintJob) -> list[str]:
    return [job.game.spec.with_game_names(str(seat)) for seat in SEATS[: job.players]]


def _read(job: PrintJob, path: Path) -> Sheet:
    where = f"The sheet {quoted(f'{path.parent.name}/{path.name}')}"
    if not (lies_within(path, job.folder) and path.is_file()):
        raise KibitzError(f"{where} must be a file in the game's own folder.")
    if path.stem.lower() in _TAKEN:
        raise KibitzError(f"{where} needs another name, since Kibitz makes {path.stem}.pdf itself.")
    if not _NAME.fullmatch(path.stem):
        raise KibitzError(f"{where} needs a name of only letters, digits, spaces and hyphens.")
    try:
        text = read_limited(path, SHEET_BYTES, "sheet").decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise KibitzError(f"{where} must be saved as UTF-8.") from None
    front = _FRONT_MATTER.match(text)
    layout = _layout(where, front[1]) if front else Layout()
    if front:  # Its lines are kept, so that an error has the right line number.
        text = "\n" * front[0].count("\n") + text[front.end() :]
    return Sheet(where, _filled_in(where, text, _names(job)), layout)


def _layout(where: str, front_matter: str) -> Layout:
    try:
        return Layout.model_validate(tomllib.loads(front_matter))
    except tomllib.TOMLDecodeError as error:
        raise KibitzError(f"{where} has a layout that is not TOML: {error}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        known = f"the settings are {listed(Layout.model_fields)}"
        why = known if fault["type"] == "extra_forbidden" else fault["msg"].lower()
        raise KibitzError(f"{where} can't have that {quoted(fault['loc'][0])}: {why}.") from None


def _names(job: PrintJob) -> dict[str, Any]:
    spec = job.game.spec
    members = (pair for module in spec.constants.modules[::-1] for pair in vars(module).items())
    return {name: value for name, value in members if name.isupper()} | {
        "title": spec.title,
        "players": job.players,
        "seats": seat_names(job),
        "options": job.options,
        "cards": spec.cards,
    }


def _filled_in(where: str, text: str, names: dict[str, Any]) -> str:
    environment = ImmutableSandboxedEnvironment(
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: escaped(f"{value:,}" if type(value) is int else value),
    )
    try:
        return environment.from_string(_STATEMENT.sub(r"{% \1\n%}", text)).render(names)
    except jinja2.TemplateSyntaxError as error:
        line, why = error.lineno, error.message
    except Exception as error:  # A tag can fail in any way that Python can.
        frames = traceback.extract_tb(error.__traceback__)
        line = next((one.lineno or 1 for one in frames[::-1] if one.filename == "<template>"), 1)
        why = str(error)
    raise KibitzError(sentence(f"{where} has a mistake on line {line}: {why}"))
