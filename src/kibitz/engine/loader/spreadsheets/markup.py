"""What calamine does not tell of a workbook, read from its XML.

Calamine gives a failed formula as a blank, 007 as 7 and 50% as 0.5, and knows no merged cells in
.ods. It also sets aside memory for every cell up to the last, and ends the process if it can't, so
a worksheet is measured here first.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from kibitz.engine.loader.spreadsheets.grid import MOST_COLUMNS, MOST_ROWS, MergedCells, Place

_MOST_CHARACTERS = 10_000_000  # in a worksheet, where one text can stand in many cells
_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # built into .xlsx, by these numbers
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")


@dataclass
class Markup:
    """What the XML says of one worksheet."""

    too_large: str = ""  # the limit that it passes, if any
    merges: list[MergedCells] = field(default_factory=list)
    failed: dict[Place, str] = field(default_factory=dict)  # what the cell shows, such as #REF!
    uncalculated: set[Place] = field(default_factory=set)
    digits: dict[Place, int] = field(default_factory=dict)  # of a number with leading zeros
    percentages: set[Place] = field(default_factory=set)
    characters: int = 0

    def measure(self, last: Place, characters: int) -> None:
        if self.too_large:
            return
        self.characters += characters
        if last[0] > MOST_ROWS:
            self.too_large = f"{MOST_ROWS:,} rows, and this has something in row {last[0]:,}"
        elif last[1] >= MOST_COLUMNS:
            self.too_large = f"{MOST_COLUMNS} columns, and row {last[0]:,} has more"
        elif self.characters > _MOST_CHARACTERS:
            self.too_large = f"{_MOST_CHARACTERS:,} characters"


def xlsx_markup(archive: ZipFile) -> dict[str, Markup]:
    """By the worksheet's name."""
    parts = {}
    for link in _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship"):
        path = posixpath.join("/xl", link.attrib["Target"])
        parts[link.attrib["Id"]] = posixpath.normpath(path).lstrip("/")
    formats = _number_formats(archive)
    lengths = [len(_text(text)) for text in _elements(archive, "xl/sharedStrings.xml", "si")]
    stale = any(
        setting.get("fullCalcOnLoad") in ("1", "true")
        for setting in _elements(archive, "xl/workbook.xml", "calcPr")
    )
    return {
        sheet.attrib["name"]: _xlsx_worksheet(
            archive, parts.get(_attributes(sheet)["id"], ""), formats, lengths, stale
        )
        for sheet in _elements(archive, "xl/workbook.xml", "sheet")
    }


def _number_formats(archive: ZipFile) -> dict[str, str]:
    """Map the number of each cell style to its number format."""
    codes = _PERCENT_FORMATS | {
        code.get("numFmtId", ""): code.get("formatCode", "")
        for group in _elements(archive, "xl/styles.xml", "numFmts")
        for code in group
    }
    return {
        str(number): codes.get(style.get("numFmtId", ""), "")
        for styles in _elements(archive, "xl/styles.xml", "cellXfs")
        for number, style in enumerate(styles)
    }


def _xlsx_worksheet(
    archive: ZipFile, part: str, formats: dict[str, str], lengths: list[int], stale: bool
) -> Markup:
    markup, number = Markup(), 0
    for element in _elements(archive, part, "row", "mergeCell"):
        if _tag(element) == "mergeCell":
            first, _, last = element.attrib["ref"].partition(":")
            (top, left), (bottom, right) = _place(first), _place(last or first)
            markup.merges.append(MergedCells(range(top, bottom + 1), range(left, right + 1)))
            continue
        number = int(element.get("r", number + 1))
        place = (number, -1)
        for cell in element:
            place = _place(cell.attrib["r"]) if "r" in cell.attrib else (number, place[1] + 1)
            inside = {_tag(child): _text(child) for child in cell}
            if not inside:
                continue
            value, kind = inside.get("v", ""), cell.get("t")
            shared = kind == "s" and value
            markup.measure(place, lengths[int(value)] if shared else len(_text(cell)))
            code = formats.get(cell.get("s", ""), "")
            if kind == "e":
                markup.failed[place] = value
            # A script that writes a formula leaves nothing or 0, and asks for it to be worked out.
            elif "f" in inside and kind != "str" and (not value or (stale and value == "0")):
                markup.uncalculated.add(place)
            elif re.fullmatch("00+", code):
                markup.digits[place] = len(code)
            elif code.endswith("%") and not code.endswith("\\%"):
                markup.percentages.add(place)
    return markup


def ods_markup(archive: ZipFile) -> dict[str, Markup]:
    """By the worksheet's name."""
    markups, markup, number = {}, Markup(), 1
    for element in _elements(archive, "content.xml", "table-row", "table"):
        if _tag(element) == "table":
            markups[_attributes(element).get("name", "")] = markup
            markup, number = Markup(), 1
            continue
        rows = range(number, number + int(_attributes(element).get("number-rows-repeated", 1)))
        number, column = rows.stop, 0
        for cell in element:
            repeats = int(_attributes(cell).get("number-columns-repeated", 1))
            _note_ods_cell(markup, cell, rows, range(column, column + repeats))
            column += repeats
    return markups


def _note_ods_cell(markup: Markup, cell: Element, rows: range, columns: range) -> None:
    """Note one element, which stands for all the equal cells in these rows and columns."""
    about = _attributes(cell)
    lines = [_text(child) for child in cell if _tag(child) == "p"]
    # A formula that gives a blank has no type either, but it has an empty line.
    if "value-type" not in about and (lines or "formula" not in about):
        return
    shown = "".join(lines)
    markup.measure((rows[-1], columns[-1]), len(shown) * len(rows) * len(columns))
    if markup.too_large:
        return
    down, across = (int(about.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
    for place in ((row, column) for row in rows for column in columns):
        if down * across > 1:
            row, column = place
            markup.merges.append(
                MergedCells(range(row, row + down), range(column, column + across))
            )
        if "value-type" not in about:
            markup.uncalculated.add(place)
        elif "formula" in about and re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|Err:\d+", shown):
            markup.failed[place] = shown
        elif re.fullmatch("0[0-9]+", shown):
            markup.digits[place] = len(shown)
        elif about["value-type"] == "percentage":
            markup.percentages.add(place)


def _elements(archive: ZipFile, part: str, *tags: str) -> Iterator[Element]:
    """Yield elements, and empty each after use, so that a long file takes little memory."""
    if part not in archive.namelist():
        return
    with archive.open(part) as stream:
        for _, element in iterparse(stream):
            if _tag(element) in tags:
                yield element
                element.clear()


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _text(element: Element) -> str:
    return "".join(element.itertext())


def _place(reference: str) -> Place:
    found = _REFERENCE.fullmatch(reference.upper())
    if not found:
        raise ValueError("a cell has no proper reference")
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]), column - 1
