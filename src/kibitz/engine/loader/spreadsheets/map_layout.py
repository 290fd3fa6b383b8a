"""Finding the headings of a map's sheet, and what each of its columns and rows is for."""

import re
from dataclasses import dataclass

from kibitz.engine.errors import RulesError
from kibitz.engine.loader.spreadsheets.grid import NO_VALUE, Grid, HeadedGrid, SheetRow
from kibitz.engine.loader.spreadsheets.headings import gist, is_called
from kibitz.engine.loader.spreadsheets.layout import (
    refuse_control_characters,
    repeats_headings,
    spread_merged_cells,
)
from kibitz.util.text import quoted

# Headings are compared by their `gist`. The first of these that a sheet has gives the names.
_PLACES = (
    *("place", "name", "placename", "location", "territory", "city", "town", "space", "room"),
    *("station", "site", "node", "province", "area", "country", "from"),
)
_NEIGHBOURS = re.compile(
    r"(neighbou?rs?|links?|linked|connections?|connects|connected|adjacent|adjacenc(y|ies)"
    r"|borders?|exits?|nextto|leadsto)(to|with)?\d*"
)
_ENDS = (
    *(("from", "to"), ("source", "target"), ("start", "end"), ("origin", "destination")),
    *((f"{one}{a}", f"{one}{b}") for one in (*_PLACES, "end") for a, b in ("12", "ab")),
    ("a", "b"),
)


@dataclass(frozen=True)
class MapHeadings:
    """The headings that the designer gave. For any that is None, the usual ones are looked for."""

    name: str | None
    neighbours: str | None
    region: str | None

    def is_neighbours(self, cell: str) -> bool:
        if self.neighbours:
            return is_called(cell, self.neighbours)
        return bool(_NEIGHBOURS.fullmatch(gist(cell)))

    def is_heading(self, cell: str) -> bool:
        return self.is_neighbours(cell) or any(gist(cell) in pair for pair in _ENDS[:-1])


@dataclass(frozen=True)
class MapTable:
    table: HeadedGrid
    names: int  # the column of the places, or of one end of each link
    neighbours: list[int]  # the columns of their neighbours, or of the other end
    of_links: bool  # whether each row is a link, and not a place

    def column(self, *usual: str) -> int | None:
        """The column that has one of these headings, if it is not already in use."""
        table, used = self.table, (self.names, *self.neighbours)
        columns = [column for column in table.columns if column not in used]
        found = [column for column in columns if gist(table.headings.cells[column]) in usual]
        if found[1:]:
            raise table.fault(table.headings, found[1], "another column has the same heading")
        return found[0] if found else None


def find_map_table(grid: Grid, wanted: MapHeadings) -> MapTable:
    """The headings are in the first row that names both ends of the links."""
    for row in grid.rows:
        table, gists = HeadedGrid(grid, row), [*map(gist, row.cells)]
        neighbours = [column for column in table.columns if wanted.is_neighbours(row.cells[column])]
        for one, other in () if wanted.name or wanted.neighbours else _ENDS:
            if one in gists and other in gists:
                return MapTable(table, gists.index(one), [gists.index(other)], of_links=True)
        others = [column for column in table.columns if column not in neighbours]
        if wanted.name:
            names = [column for column in others if is_called(row.cells[column], wanted.name)]
        else:
            names = [column for name in _PLACES for column in others if gists[column] == name]
            names += [column for column in others[:1] if not _has_likelier(table, wanted)]
        if neighbours and names:
            return MapTable(table, names[0], neighbours, of_links=False)
    if wanted.neighbours or wanted.name:
        both = f"{quoted(wanted.name or 'Place')} and {quoted(wanted.neighbours or 'Neighbours')}"
        raise RulesError(f"{grid.source} has no row with the headings {both}.")
    raise RulesError(
        f"{grid.source} needs a row of headings: Place and Neighbours, or From and To. If it has "
        'others, name them, as in read_map(..., name="Isle", neighbours="Ferries").'
    )


def _has_likelier(table: HeadedGrid, wanted: MapHeadings) -> bool:
    """Whether a later row has both usual headings, so that this one is a title."""
    return any(
        any(map(wanted.is_neighbours, row.cells)) and any(gist(one) in _PLACES for one in row.cells)
        for row in table.grid.rows
        if row.number > table.headings.number
    )


def map_rows(found: MapTable) -> tuple[list[SheetRow], dict[int, str]]:
    """Return the rows of places or links, with a cell for every column, and those left out."""
    table, rows, skipped = found.table, list[SheetRow](), dict[int, str]()
    banners = {
        merge.rows.start
        for merge in table.grid.merges
        if all(column in merge.columns for column in table.columns)
    }
    for row in table.grid.rows:
        if row.number < table.headings.number or (row.number in banners and row.width == 1):
            skipped[row.number] = "a title"
        elif row.number > table.headings.number and repeats_headings(table, row):
            skipped[row.number] = "the headings again"
        elif row.number > table.headings.number:
            refuse_control_characters(table, row)
            rows.append(_fitted(found, row))
    spread_merged_cells(table, rows)
    for row in rows:
        for column, cell in enumerate(row.cells):
            why = table.grid.broken.get((row.number, column))
            if why or (cell == NO_VALUE and not table.grid.delimiter):
                raise table.fault(row, column, why or "the formula has no value")
    return rows, skipped


def _fitted(found: MapTable, row: SheetRow) -> SheetRow:
    """Neighbours in the last column may run on beyond it, as they do if they are not quoted."""
    table, last = found.table, found.table.columns[-1]
    cells = [row.cell(column) for column in range(last + 1)]
    may_run_on = last in found.neighbours and not found.of_links
    for column, cell in enumerate(row.cells):
        if cell and column > last and may_run_on:
            cells[last] += f", {cell}"
        elif cell and not table.headings.cell(column):
            advice = f"add one in row {table.headings.number}"
            if delimiter := table.grid.delimiter:
                advice += f", or put text that has {delimiter!r} in it in quotes"
            raise table.fault(row, column, f"{quoted(cell)} is under no heading; {advice}")
    return SheetRow(row.number, cells)
