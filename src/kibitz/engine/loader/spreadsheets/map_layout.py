"""Finding the headings of a map's sheet, and what each of its columns and rows is for."""

import re
from contextlib import suppress
from dataclasses import dataclass

from kibitz.engine.errors import RulesError
from kibitz.engine.loader.spreadsheets.grid import NO_VALUE, Grid, HeadedGrid, SheetRow
from kibitz.engine.loader.spreadsheets.headings import gist, is_called
from kibitz.engine.loader.spreadsheets.layout import (
    refuse_control_characters,
    repeats_headings,
    spread_merged_cells,
)
from kibitz.engine.loader.spreadsheets.place_lists import index_of, places_in
from kibitz.util.text import listed, quoted, squash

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
_TOP_ROWS = 10  # Headings that are not the usual ones are looked for only among so many rows.
_MOST_NAMED = 12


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
    return _by_contents(grid, wanted)


def _by_contents(grid: Grid, wanted: MapHeadings) -> MapTable:
    """With no usual heading for them, the neighbours are in the one column that lists places."""
    usual = "Place and Neighbours, or From and To"
    rows = [row for row in grid.rows[:_TOP_ROWS] if row.width > 1] or grid.rows[:1]
    if not rows:
        raise RulesError(f"{grid.source} needs a row of headings: {usual}.")
    headed = (row for row in rows if _named_columns(row, wanted))
    table = HeadedGrid(grid, next(headed, max(rows, key=lambda row: row.width)))
    named = _named_columns(table.headings, wanted)
    names = (named or table.columns)[0]
    found = listed(quoted(table.heading(column)) for column in table.columns[:_MOST_NAMED])
    has = f"Row {table.headings.number} has {found}"
    if wanted.neighbours or (wanted.name and not named):
        both = f"{quoted(wanted.name or 'Place')} and {quoted(wanted.neighbours or 'Neighbours')}"
        raise RulesError(f"{grid.source} has no row with the headings {both}. {has}.")
    lists = [one for one in table.columns if one != names and _lists_places(table, names, one)]
    is_headed = named or not _is_listed_below(table, names, lists)
    if len(lists) == 1 and is_headed:
        return MapTable(table, names, lists, of_links=False)
    if lists and is_headed:
        either = listed((quoted(table.heading(column)) for column in lists), "or")
        how = f"Say which, as in read_map(..., neighbours={quoted(table.heading(lists[0]))})."
        raise RulesError(f"{grid.source}: the neighbours could be under {either}. {how}")
    if named:
        raise RulesError(
            f"{grid.source} has no column of neighbours. {has}. Head one Neighbours, or name it, "
            'as in read_map(..., neighbours="Ferries").'
        )
    raise RulesError(
        f"{grid.source} needs a row of headings: {usual}. {has}. If those are its headings, say "
        'which is which, as in read_map(..., name="Isle", neighbours="Ferries").'
    )


def _named_columns(row: SheetRow, wanted: MapHeadings) -> list[int]:
    """The columns whose headings say that they have the places' names."""
    cells = list(enumerate(row.cells))
    if wanted.name:
        return [column for column, cell in cells if is_called(cell, wanted.name)]
    return [column for name in _PLACES for column, cell in cells if gist(cell) == name]


def _rows_below(table: HeadedGrid) -> list[SheetRow]:
    return [row for row in table.grid.rows if row.number > table.headings.number]


def _is_listed_below(table: HeadedGrid, names: int, columns: list[int]) -> bool:
    """Whether the top row is itself a place with neighbours, so that there are no headings."""
    return any(_places_listed(table, names, [table.headings], one)[0] for one in columns)


def _places_listed(
    table: HeadedGrid, names: int, rows: list[SheetRow], column: int
) -> list[list[str]]:
    """For each row, the other places that it lists here, or none if it says anything else."""
    known = index_of(row.cell(names) for row in _rows_below(table) if squash(row.cell(names)))
    found: list[list[str]] = []
    for row in rows:
        places: list[str] = []
        with suppress(LookupError):
            places = list(places_in(row.cell(column), known)) if known else []
        found.append([] if row.cell(names) in places else places)
    return found


def _lists_places(table: HeadedGrid, names: int, column: int) -> bool:
    """Most cells must, so that a misspelt name is reported later. Lone numbers may be prices."""
    rows = [row for row in _rows_below(table) if squash(row.cell(column))]
    lists = [places for places in _places_listed(table, names, rows, column) if places]
    return 2 * len(lists) > len(rows) and any(one[1:] or not one[0].isdigit() for one in lists)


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
