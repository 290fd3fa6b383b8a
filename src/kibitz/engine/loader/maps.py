"""A map from a spreadsheet: a row for each place, or a row for each link."""

import os
import re
import sys
from collections.abc import Mapping
from enum import Enum
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.source import LOADER
from kibitz.engine.components.boards.board import Point, is_free_attribute
from kibitz.engine.components.boards.shapes import Map
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.spreadsheets.columns import column_called
from kibitz.engine.loader.spreadsheets.files import read_grid
from kibitz.engine.loader.spreadsheets.grid import HeadedGrid, SheetRow
from kibitz.engine.loader.spreadsheets.headings import attributes
from kibitz.engine.loader.spreadsheets.map_layout import (
    MapHeadings,
    MapTable,
    find_map_table,
    map_rows,
)
from kibitz.engine.loader.spreadsheets.map_links import Network, read_links, read_places
from kibitz.engine.loader.spreadsheets.summary import MapSummary, described, left_out, near_values
from kibitz.engine.loader.spreadsheets.values import read_values
from kibitz.engine.view.card_face import DASHES
from kibitz.util.text import counted, listed, quoted, squash, suggestion

_NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d*)?|[.,]\d+)(E[-+]?\d\d?)?", re.ASCII | re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_map(
    file: str | os.PathLike[str],
    worksheet: str | None = None,
    /,
    *,
    name: str | None = None,
    neighbours: str | None = None,
    region: str | None = None,
    picture: str = "",
    colours: Mapping[str, str] | None = None,
    **columns: type,
) -> Map:
    """The map in a .csv, .xlsx or .ods file that lies beside the calling module.

    `name`, `neighbours` and `region` give those columns' headings, where they are not evident.
    `picture` and `colours` are as for `Map`. Any other keyword insists on a column and gives its
    type: `int`, `bool`, `str` or an Enum.
    """
    _check_arguments([worksheet, name, neighbours, region], columns)
    caller, wanted = sys._getframe(1).f_globals, MapHeadings(name, neighbours, region)  # noqa: SLF001
    found = find_map_table(read_grid(caller, file, worksheet, wanted.is_heading, "map"), wanted)
    table, (rows, skipped) = found.table, map_rows(found)
    if not rows:
        raise RulesError(f"{table.grid.source} has no places below its headings.")
    network = (read_links if found.of_links else read_places)(found, rows)
    if len(network.links) > limits.CELLS:
        raise RulesError(f"{table.grid.source} has more than {limits.CELLS:,} places.")
    uses = {} if found.of_links else _place_columns(found, region)
    if found.of_links and region:
        raise RulesError(f"{table.grid.source} has a row for each link, so it can't give regions.")
    rows = [*(network.link_rows if found.of_links else network.rows).values()]
    others = _attribute_columns(found, uses, columns)
    values = {
        key: read_values(table, rows, at, key, columns.get(key)) for key, at in others.items()
    }
    owners = () if found.of_links else network.rows
    board = Map(
        network.links,
        positions=_positions(table, network, uses),
        picture=picture,
        colours=colours or {},
        regions=_regions(network, uses.get("region")),
        attributes={k: dict(zip(owners, own, strict=True)) for k, own in values.items() if owners},
    )
    for key, own in values.items() if network.link_rows else ():
        links = (board[one].link(board[other]) for one, other in network.link_rows)
        board.links.give(key, dict(zip(links, own, strict=True)))
    if LOADER in caller:
        details = _details(found, uses, others, values) + left_out(table, skipped)
        notes = [f"{table.grid.source}, {note}" for note in network.notes]
        notes += near_values(table, others, values)
        size = counted(sum(len(cell.neighbours) for cell in board) // 2, "link")
        headline = f"{table.grid.source}: {counted(len(board), 'place')} and {size}."
        caller[LOADER].sheets.append(MapSummary(headline, details, notes))
    return board


def _check_arguments(names: list[object], columns: Mapping[str, object]) -> None:
    for one in names:
        if not isinstance(one, str | None):
            raise RulesError(f"read_map() takes a worksheet's name or a heading, not {quoted(one)}")
    for column, kind in columns.items():
        if kind not in (int, bool, str) and not (isinstance(kind, type) and issubclass(kind, Enum)):
            hint = suggestion(column, ("name", "neighbours", "region", "picture", "colours"))
            raise RulesError(f"read_map() takes int, bool, str or an Enum for `{column}`.{hint}")


def _place_columns(found: MapTable, region: str | None) -> dict[str, int]:
    """The columns that give each place's region and position, by what they are for."""
    table = found.table
    uses = {"region": column_called(table, region) if region else found.column("region")}
    across, down = found.column("x"), found.column("y")
    if across is None and down is None:
        across, down = found.column("longitude", "lon", "lng"), found.column("latitude", "lat")
        uses |= {"x": across, "north": down}
    else:
        uses |= {"x": across, "y": down}
    if (across is None) != (down is None):
        why = "a position needs two columns: X and Y, or Longitude and Latitude"
        raise table.fault(table.headings, down if across is None else across, why)
    return {use: column for use, column in uses.items() if column is not None}


def _attribute_columns(
    found: MapTable, uses: Mapping[str, int], declared: Mapping[str, type]
) -> dict[str, int]:
    """A name that every cell already has, such as `distance`, gets an underscore."""
    table, used = found.table, (found.names, *found.neighbours, *uses.values())
    named = attributes(table, (column for column in table.columns if column not in used))
    columns = {}
    for name, column in named.items():
        if not name.isidentifier():
            raise table.fault(table.headings, column, "a heading must begin with a letter")
        columns[name if is_free_attribute(name) else f"{name}_"] = column
    for name in declared:
        if name not in columns:
            hint = suggestion(name, columns)
            raise RulesError(f"{table.grid.source} has no column for `{name}`.{hint}")
    return columns


def _regions(network: Network, column: int | None) -> dict[str, list[str]]:
    """A region is spelt as it is where it is first named."""
    regions, spellings = dict[str, list[str]](), dict[str, str]()
    for place, row in network.rows.items():
        name = "" if column is None else " ".join(row.cells[column].split())
        if name and name not in DASHES:
            regions.setdefault(spellings.setdefault(squash(name) or name, name), []).append(place)
    return regions


def _positions(table: HeadedGrid, network: Network, uses: Mapping[str, int]) -> dict[str, Point]:
    if "x" not in uses:
        return {}
    across, (down, sign) = uses["x"], (uses["y"], 1) if "y" in uses else (uses["north"], -1)
    if not any(row.cells[across] or row.cells[down] for row in network.rows.values()):
        return {}
    return {
        place: (_coordinate(table, row, across), sign * _coordinate(table, row, down))
        for place, row in network.rows.items()
    }


def _coordinate(table: HeadedGrid, row: SheetRow, column: int) -> float:
    text = row.cells[column].replace("\N{MINUS SIGN}", "-")
    if not text:
        raise table.fault(row, column, "it is blank; give every place a position, or none")
    if not _NUMBER.fullmatch(text):
        raise table.fault(row, column, f"{quoted(text)} is not a number in plain digits")
    if _THOUSANDS.fullmatch(text):
        either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise table.fault(row, column, f"{quoted(text)} could be {either}; write one of those")
    return float(text.replace(",", "."))


def _details(
    found: MapTable,
    uses: Mapping[str, int],
    others: Mapping[str, int],
    values: Mapping[str, list[Any]],
) -> list[str]:
    heading = found.table.heading
    names, neighbours = heading(found.names), listed(map(heading, found.neighbours))
    lines = [f"Places: {names}.", f"Neighbours: {neighbours}."]
    if found.of_links:
        lines = [f"Links: {names} and {neighbours}."]
    if "region" in uses:
        lines.append(f"Regions: {heading(uses['region'])}.")
    if "x" in uses:
        lines.append(f"Positions: {listed(heading(uses[k]) for k in uses if k != 'region')}.")
    each = (described(heading(at), key, values[key]) for key, at in others.items() if values[key])
    return [*lines, f"Attributes{' of links' * found.of_links}: {', '.join(each) or 'none'}."]
