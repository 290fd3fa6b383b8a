"""A saved object for Tabletop Simulator, with the sheets that it cuts the cards from.

The format is described under "Save File Format" and "Custom Deck" in Berserk Games' knowledge base.
"""

import hashlib
import io
import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from PIL import Image

from kibitz.engine.view.card_face import glossary
from kibitz.engine.view.design_elements import Design
from kibitz.printing.card_pictures import pictures_of
from kibitz.printing.deck import DeckCard, sides_of
from kibitz.printing.drawing import Drawing, drawings
from kibitz.printing.output import File
from kibitz.printing.settings import DPI, INCH, PrintJob, Size
from kibitz.printing.typesetter import Typesetter
from kibitz.util.files import file_name

_COLUMNS, _ROWS = 10, 7  # the most that a sheet may have
_PER_SHEET = _COLUMNS * _ROWS - 1  # The last slot is what others see of a card in a hand.
_SHEET_PIXELS = 4096
_CARDS_AT_ONCE = 6
_DECK_SPACING = 3.5
_BB_CODE = re.compile(r"\[(-|/?(?:[bisuc]|su[bp]|url[^]]*)|[0-9a-f]{6}|[0-9a-f]{8})\]", re.I)


def saved_object(
    job: PrintJob, typesetter: Typesetter, cards: Sequence[DeckCard], base_url: str
) -> Iterator[File]:
    """There is a deck for each back. A picture's address is `base_url` and its file's name."""
    by_back: dict[Design, list[DeckCard]] = defaultdict(list)
    for one in cards:
        by_back[one.back].append(one)
    finest = max(
        _dpi(back.size, *_shape(min(len(some), _PER_SHEET))) for back, some in by_back.items()
    )
    drawn = drawings(typesetter, job.folder, sides_of(cards, True), dpi=finest, for_pdf=False)
    sheet_numbers, decks = count(1), list[dict[str, Any]]()
    for back, some in by_back.items():
        (picture,) = pictures_of(typesetter, [drawn[back]], _dpi(back.size, 1, 1))
        back_file = _file(f"back-{len(decks) + 1}", Image.open(io.BytesIO(picture)))
        yield back_file
        objects = []
        for start in range(0, len(some), _PER_SHEET):
            on_sheet, number = some[start : start + _PER_SHEET], next(sheet_numbers)
            columns, rows = _shape(len(on_sheet))
            slots = {slot: drawn[one.face] for slot, one in enumerate(on_sheet)}
            slots[columns * rows - 1] = drawn[back]
            sheet_file = _file(f"sheet-{number}", _sheet(typesetter, slots, columns, rows))
            yield sheet_file
            sheet = {
                "FaceURL": base_url + sheet_file[0],
                "BackURL": base_url + back_file[0],
                "NumWidth": columns,
                "NumHeight": rows,
                "BackIsHidden": True,
                "UniqueBack": False,
                "Type": 0,  # a rectangle with rounded corners
            }
            for slot, one in enumerate(on_sheet):
                objects += [_card(job, one, number, slot, sheet)] * one.copies
        decks.append(_deck(job.game.spec.title, objects, len(decks) * _DECK_SPACING))
    save = {"SaveName": job.game.spec.title, "GameMode": "", "ObjectStates": decks}
    yield file_name(job.game.name, "cards.json"), json.dumps(save, indent=1).encode() + b"\n"


def _shape(cards: int) -> tuple[int, int]:
    """The columns and rows for these cards and the hidden face. There are at least two of each."""
    columns = min(_COLUMNS, max(2, math.ceil(math.sqrt((cards + 1) * _COLUMNS / _ROWS))))
    return columns, max(2, math.ceil((cards + 1) / columns))


def _dpi(card: Size, columns: int, rows: int) -> float:
    across, down = _SHEET_PIXELS // columns, _SHEET_PIXELS // rows
    return min(DPI, across / card[0] * INCH, down / card[1] * INCH)


def _sheet(
    typesetter: Typesetter, slots: dict[int, Drawing], columns: int, rows: int
) -> Image.Image:
    """Each card is drawn alone, so that it starts on a whole pixel."""
    dpi = _dpi(slots[0]["size"], columns, rows)
    width, height = (round(side / INCH * dpi) for side in slots[0]["size"])
    sheet = Image.new("RGB", (columns * width, rows * height), "white")
    for start in range(0, len(slots), _CARDS_AT_ONCE):
        some = list(slots)[start : start + _CARDS_AT_ONCE]
        pictures = pictures_of(typesetter, [slots[slot] for slot in some], dpi)
        for slot, picture in zip(some, pictures, strict=True):
            row, column = divmod(slot, columns)
            sheet.paste(Image.open(io.BytesIO(picture)), (column * width, row * height))
    return sheet


def _file(stem: str, picture: Image.Image) -> File:
    """Tabletop Simulator caches a picture by its address, so a new picture needs a new name."""
    file = io.BytesIO()
    (picture if picture.mode == "RGB" else picture.convert("RGB")).save(
        file, "png", compress_level=2
    )
    content = file.getvalue()
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:8]}.png", content


def _card(
    job: PrintJob, one: DeckCard, number: int, slot: int, sheet: dict[str, Any]
) -> dict[str, Any]:
    about = glossary([one.card], job.game.spec.card_styles).get(one.card, "")
    own = {"CardID": number * 100 + slot, "CustomDeck": {str(number): sheet}, "Hands": True}
    return _object("Card", one.card.name, about) | own


def _deck(title: str, cards: list[dict[str, Any]], x: float) -> dict[str, Any]:
    """A deck can't have only one card, so that is saved as a card."""
    if len(cards) == 1:
        return cards[0] | {"Transform": _transform(x)}
    return _object("DeckCustom", title, "") | {
        "Transform": _transform(x),
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {key: sheet for card in cards for key, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
    }


def _object(kind: str, name: str, about: str) -> dict[str, Any]:
    return {
        "Name": kind,
        "Transform": _transform(0),
        "Nickname": _BB_CODE.sub(r"(\1)", name),  # A tooltip would take these for markup.
        "Description": _BB_CODE.sub(r"(\1)", about),
        "ColorDiffuse": {"r": 0.713, "g": 0.713, "b": 0.713},
        "Grid": True,
        "Locked": False,
        "HideWhenFaceDown": True,
        "SidewaysCard": False,
    }


def _transform(x: float) -> dict[str, float]:
    """Face down, just above the table."""
    position = {"posX": x, "posY": 1.0, "posZ": 0.0}
    rotation = {"rotX": 0.0, "rotY": 180.0, "rotZ": 180.0}
    return position | rotation | {"scaleX": 1.0, "scaleY": 1.0, "scaleZ": 1.0}
