"""The fonts that we print with, and which characters they have.

The system's fonts are never used, so that a game prints alike everywhere. A designer adds others
by putting them in a folder called `fonts` beside the game.
"""

import functools
import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kibitz.util.errors import KibitzError
from kibitz.util.files import files_in, lies_within, read_limited
from kibitz.util.text import quoted

FONT_BYTES = 50_000_000
_FOLDER = "fonts"
_ENDINGS = (".ttf", ".otf", ".ttc", ".otc")
_DEJAVU = ("Sans", "Sans-Bold", "Sans-Oblique", "Sans-BoldOblique")


@dataclass(frozen=True)
class Font:
    content: bytes
    characters: frozenset[int]


@functools.cache
def standard_fonts() -> tuple[Font, ...]:
    """DejaVu Sans, which has more characters than the fonts that are built into Typst."""
    import matplotlib  # slow to import

    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    return tuple(_font((folder / f"DejaVu{style}.ttf").read_bytes()) for style in _DEJAVU)


def font_files(game_folder: Path) -> list[Path]:
    return files_in(game_folder / _FOLDER, _ENDINGS, "the game's fonts")


def designers_fonts(game_folder: Path) -> Iterator[Font]:
    for path in font_files(game_folder):
        name = quoted(f"{_FOLDER}/{path.name}")
        if not (lies_within(path, game_folder) and path.is_file()):
            raise KibitzError(f"The font {name} must be a file in the game's own folder.")
        content = read_limited(path, FONT_BYTES, "font")
        try:
            yield _font(content)
        except Exception:  # fontTools raises whatever its parser runs into.
            raise KibitzError(
                f"The font {name} is damaged, or is not a TrueType or OpenType font."
            ) from None


def _font(content: bytes) -> Font:
    from fontTools.ttLib import TTFont  # A server lists fonts' files without it.

    font = TTFont(io.BytesIO(content), fontNumber=0, lazy=True)
    if font.flavor:
        raise ValueError("Typst does not read web fonts")
    # Working out the glyphs' real names takes most of the time, and we need none of them.
    font.setGlyphOrder([f"glyph{number}" for number in range(font["maxp"].numGlyphs)])
    return Font(content, frozenset(font.getBestCmap()))


def needs_glyph(character: str) -> bool:
    """Spaces, joiners, marks of direction and variation selectors only steer their neighbours."""
    is_selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    is_blank = character in "\n\r\t" or unicodedata.category(character) in ("Cf", "Zl", "Zp")
    return not (is_selector or is_blank)
