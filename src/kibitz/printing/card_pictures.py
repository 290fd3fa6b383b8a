"""A PNG of each card and each back, as print shops take them, and a list of what to order."""

import csv
import io
import struct
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from kibitz.printing.deck import DeckCard, sides_of
from kibitz.printing.drawing import Drawing, drawings
from kibitz.printing.output import File
from kibitz.printing.settings import DPI, INCH, Backs, PrintJob
from kibitz.printing.typesetter import Typesetter
from kibitz.util.text import escape_formula

_BLEED = INCH / 8
_THREADS, _CARDS_AT_ONCE = 4, 24
_LONGEST_STEM = 40  # characters, each of up to four bytes
_HEADER_BYTES = 33  # a PNG's signature and its first chunk


def card_pictures(
    job: PrintJob, typesetter: Typesetter, cards: Sequence[DeckCard]
) -> Iterator[File]:
    with_backs = job.settings.backs is not Backs.NONE
    sides, bleed = sides_of(cards, with_backs), _BLEED * job.settings.bleed
    drawn = drawings(typesetter, job.folder, sides, bleed=bleed, for_pdf=False)
    face_names = _distinct(f"card-{_stem(one.card.name)}" for one in cards)
    backs = list(dict.fromkeys(one.back for one in cards if with_backs))
    back_names = dict(zip(backs, _distinct("back" for _ in backs), strict=True))
    names = [*face_names, *back_names.values()]
    designs = [drawn[design] for design in (*(one.face for one in cards), *backs)]
    yield from zip(names, map(_with_dpi, pictures_of(typesetter, designs, DPI)), strict=True)
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["name", "copies", "face", "back"])
    for one, name in zip(cards, face_names, strict=True):
        writer.writerow([escape_formula(one.card.name), one.copies, name, back_names.get(one.back)])
    yield "pictures.csv", table.getvalue().encode("utf-8-sig")


def pictures_of(typesetter: Typesetter, designs: Sequence[Drawing], dpi: float) -> Iterator[bytes]:
    """Yield a PNG of each design. Only a few are in memory at once."""

    def picture_of(design: Drawing) -> bytes:
        width, height = (side + 2 * design["bleed"] for side in design["size"])
        page = {"size": (width, height), "cards": [(0, width / 2, height / 2, 0)]}
        return typesetter.pngs("cards.typ", {"designs": [design], "pages": [page]}, dpi)[0]

    with ThreadPoolExecutor(_THREADS) as pool:
        for start in range(0, len(designs), _CARDS_AT_ONCE):
            yield from pool.map(picture_of, designs[start : start + _CARDS_AT_ONCE])


def _stem(name: str) -> str:
    """Keep only letters and digits, in a form that no file system confuses with another."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).upper().casefold())
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded)
    return "-".join(kept[:_LONGEST_STEM].split()) or "unnamed"


def _distinct(stems: Iterable[str]) -> list[str]:
    """A repeated stem gets a number after a `_`, which no stem has."""
    counters: dict[str, Iterator[int]] = {}
    numbered = ((stem, next(counters.setdefault(stem, count(1)))) for stem in stems)
    return [f"{stem}.png" if number == 1 else f"{stem}_{number}.png" for stem, number in numbered]


def _with_dpi(png: bytes) -> bytes:
    """Add the chunk that gives the resolution. Pillow would have to compress the picture again."""
    per_metre = round(DPI / INCH * 1000)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_HEADER_BYTES] + framed + png[_HEADER_BYTES:]
