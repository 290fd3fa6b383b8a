"""Reading one worksheet of an .xlsx or .ods file, with its cells as text."""

import contextlib
import datetime
import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kibitz.engine.errors import RulesError
from kibitz.engine.loader.spreadsheets.grid import NO_VALUE, Grid, Place, SheetRow, cell_text
from kibitz.engine.loader.spreadsheets.markup import Markup, ods_markup, xlsx_markup
from kibitz.util.text import clipped, listed, quoted

_MOST_UNPACKED_BYTES = 20_000_000
_UNCALCULATED = "the formula has no saved value; open the workbook in a spreadsheet and save it"


def read_workbook(
    file: str, content: bytes, worksheet: str | None, is_heading: Callable[[str], bool], holds: str
) -> Grid:
    """The worksheet of this name, or else the only one that has a familiar heading."""
    with _refusing_damage(file):
        markups = _markups(file, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        if worksheet is not None:
            name = _named(file, worksheet, [sheet.name for sheet in sheets])
            return _grid(file, book, name, markups[name])
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: _grid(file, book, name, markups[name]) for name in names}
    filled = [name for name, grid in grids.items() if grid.rows]
    likely = [name for name in filled if _has_headings(grids[name], is_heading)] or filled
    if not likely:
        raise RulesError(f"{file} has no worksheet with anything in it.")
    if len(likely) > 1:
        raise RulesError(
            f"{file} has the worksheets {clipped(listed(likely), 200)}. Say which has the {holds}, "
            f'as in read_{holds}("{file}", "{clipped(likely[0])}").'
        )
    others = [name for name in filled if name not in likely]
    return replace(grids[likely[0]], other_worksheets=others)


@contextlib.contextmanager
def _refusing_damage(file: str) -> Iterator[None]:
    try:
        yield
    except RulesError:
        raise
    except BaseException as error:
        # Damage raises errors of many kinds. A panic in calamine is not even an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        cause = clipped(error, 100)
        raise RulesError(f"{file} is damaged ({cause}). Save it again as .xlsx or .ods.") from None


def _markups(file: str, content: bytes) -> dict[str, Markup]:
    with ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
            most = _MOST_UNPACKED_BYTES // 10**6
            raise RulesError(f"{file} is too large: a workbook unpacks to at most {most} MB.")
        if "xl/workbook.xml" in archive.namelist():
            return xlsx_markup(archive)
        markups = ods_markup(archive)
    if not markups:
        raise RulesError(f"{file} is not a workbook that can be read. Save it as .xlsx or .ods.")
    for name, markup in markups.items():  # calamine reads them all as it opens the file
        _check_size(file, name, markup)
    return markups


def _source(file: str, worksheet: str) -> str:
    return f"{file}, worksheet {clipped(worksheet)}"


def _check_size(file: str, worksheet: str, markup: Markup) -> None:
    if markup.too_large:
        raise RulesError(f"{_source(file, worksheet)}: a sheet has at most {markup.too_large}.")


def _named(file: str, wanted: str, names: list[str]) -> str:
    for name in names:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    known = clipped(listed(names), 200)
    raise RulesError(f"{file} has no worksheet {quoted(wanted)}. It has {known}.")


def _has_headings(grid: Grid, is_heading: Callable[[str], bool]) -> bool:
    return any(is_heading(cell) for row in grid.rows[:-1] for cell in row.cells)


def _grid(file: str, book: CalamineWorkbook, name: str, markup: Markup) -> Grid:
    _check_size(file, name, markup)
    texts = {
        (number, column): _text(value, (number, column), markup)
        for number, values in enumerate(book.get_sheet_by_name(name).to_python(False), start=1)
        for column, value in enumerate(values)
        if value != ""
    }
    texts |= markup.failed | dict.fromkeys(markup.uncalculated, NO_VALUE)
    width = max((column + 1 for _, column in texts), default=0)
    rows = [
        SheetRow(number, [texts.get((number, column), "") for column in range(width)])
        for number in sorted({number for (number, _), text in texts.items() if text})
    ]
    broken = {
        place: f"the formula gives {clipped(shown)}" for place, shown in markup.failed.items()
    } | dict.fromkeys(markup.uncalculated, _UNCALCULATED)
    return Grid(_source(file, name), rows, merges=markup.merges, broken=broken)


def _text(value: object, place: Place, markup: Markup) -> str:
    """Write a cell as a CSV file would have it. A spreadsheet shows at most 15 digits."""
    match value:
        case bool():
            return str(value).upper()
        case int() | float() if place in markup.percentages:
            return f"{value * 100:.15g}%"
        case int() | float():
            return f"{value:.15g}".zfill(markup.digits.get(place, 0))
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
    return cell_text(str(value))
