"""Typesets our templates with Typst. No other module imports it.

A template gets its data as JSON, so a user's text is never Typst source. Typst is confined to a
temporary folder that holds only the templates, the fonts and the files that were added. The
templates import no packages, so it has no use for the network.
"""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typst

from kibitz.printing.fonts import designers_fonts, needs_glyph, standard_fonts
from kibitz.util.errors import KibitzError
from kibitz.util.files import cause_of
from kibitz.util.text import listed

_TEMPLATES = Path(__file__).with_name("templates")
_CHARACTERS_SHOWN = 5


class PrintError(KibitzError):
    """Everything that stops a print, with a line for each fault."""

    def __init__(self, *faults: str) -> None:
        super().__init__("\n".join(dict.fromkeys(faults)))


@contextmanager
def open_typesetter(game_folder: Path) -> Iterator["Typesetter"]:
    try:
        with tempfile.TemporaryDirectory(prefix="kibitz-print-") as root:
            yield Typesetter(Path(root), game_folder)
    except OSError as error:
        raise KibitzError(f"Can't write temporary files: {cause_of(error)}.") from None


class Typesetter:
    """A template is named by its file in `templates`, and reads `data` from `common.typ`.

    Every string in the data must have glyphs. An error names the `"where"` of the innermost
    dictionary around the string that has one, as in `{"where": "The place Paris", ...}`.
    """

    def __init__(self, root: Path, game_folder: Path) -> None:
        self._root = root
        for template in _TEMPLATES.glob("*.typ"):
            shutil.copyfile(template, root / template.name)
        (root / "fonts").mkdir()
        self._characters: set[int] = set()
        for number, font in enumerate([*standard_fonts(), *designers_fonts(game_folder)]):
            (root / "fonts" / f"{number:04}.ttf").write_bytes(font.content)
            self._characters |= font.characters
        self._fonts = typst.Fonts(include_system_fonts=False, font_paths=[str(root / "fonts")])
        # Files are listed in no fixed order, so the order of fallback has to be spelled out.
        added = sorted(
            (font.path, font.index, font.family) for font in self._fonts.fonts() if font.path
        )
        self._families = list(dict.fromkeys(family for _, _, family in added))

    def add_file(self, content: bytes, ending: str) -> str:
        """Let templates read a file, such as a picture. Return the path to give them."""
        name = f"{hashlib.sha256(content).hexdigest()[:32]}.{ending}"
        (self._root / name).write_bytes(content)
        return f"/{name}"

    def pdf(self, template: str, data: Mapping[str, Any]) -> bytes:
        with self._compiler(template, data) as compiler:
            document = compiler.compile(format="pdf", timestamp=0, pdf_tags=False)
        assert isinstance(document, bytes)
        return document

    def pngs(self, template: str, data: Mapping[str, Any], dpi: float) -> list[bytes]:
        """Return a picture of each page."""
        with self._compiler(template, data) as compiler:
            pages = compiler.compile(format="png", ppi=dpi)
        assert pages is not None
        return [pages] if isinstance(pages, bytes) else pages

    def query(self, template: str, data: Mapping[str, Any], label: str) -> list[Any]:
        """Return the values that a template gives as `#metadata(value) <label>`."""
        with self._compiler(template, data) as compiler:
            return list(json.loads(compiler.query(f"<{label}>", field="value")))

    def glyph_faults(self, data: object, where: str = "The game") -> list[str]:
        """Return a sentence on each place in the data that has characters which no font has."""
        missing: dict[str, dict[str, None]] = {}
        for place, text in _strings(data, where):
            if not (text.isascii() and text.isprintable()):
                for character in text:
                    if ord(character) not in self._characters and needs_glyph(character):
                        missing.setdefault(place, {})[character] = None
        return [_no_glyph(place, list(characters)) for place, characters in missing.items()]

    @contextmanager
    def _compiler(self, template: str, data: Mapping[str, Any]) -> Iterator[typst.Compiler]:
        if faults := self.glyph_faults(data):
            raise PrintError(*faults)
        inputs = {"data": json.dumps(data), "fonts": json.dumps(self._families)}
        try:
            yield typst.Compiler(
                str(self._root / template),
                root=str(self._root),
                font_paths=self._fonts,
                ignore_system_fonts=True,
                sys_inputs=inputs,
            )
        except typst.TypstError as error:
            where = data.get("where", "The game")
            raise PrintError(f"{where} can't be typeset: {error.message}.") from error


def _strings(data: object, where: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, str):
        yield where, data
    elif isinstance(data, Mapping):
        for key, value in data.items():
            if key != "where":
                yield from _strings(value, data.get("where", where))
    elif isinstance(data, list | tuple):
        for value in data:
            yield from _strings(value, where)


def _no_glyph(place: str, characters: list[str]) -> str:
    names = [
        f"{one} (U+{ord(one):04X})" if one.isprintable() else f"U+{ord(one):04X}"
        for one in characters[:_CHARACTERS_SHOWN]
    ]
    if len(characters) > len(names):
        names.append(f"{len(characters) - len(names):,} more")
    return (
        f"{place} has {listed(names)}, which no font has a glyph for. "
        "Add a font to a folder called fonts beside the game."
    )
