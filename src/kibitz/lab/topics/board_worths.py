"""The tables of what spaces and starts are worth, and which of them surely differ from the rest."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import stats

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.lab.measure.boards.spaces import FEWEST_PICKS, Area
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.model import BoardTable, Column, ReportTable, TableRow
from kibitz.lab.topics.cards import worth_unit

Place = TypeVar("Place", Cell, Area)
DEALT_STARTS = "dealt-starts"
FALSE_STANDOUTS = 0.01  # the false discovery rate, over all the maps of one player count


class Worths(NamedTuple):
    """One experiment's figures, on one board."""

    key: str
    board: Board
    verb: str  # It is empty for starts that are dealt.
    is_start: bool
    cells: Mapping[Cell, Estimate]
    areas: Mapping[Area, Estimate]
    standouts: frozenset[Cell | Area] = frozenset()


@functools.lru_cache(maxsize=4)
def board_worths(results: Results) -> list[Worths]:
    """Among hundreds of cells some look odd by chance, so all are tested as one family."""
    found = list(_measured(results))
    tested: list[tuple[int, Any, Estimate]] = [
        (index, place, estimate)
        for index, one in enumerate(found)
        for place, estimate in (*one.cells.items(), *one.areas.items())
    ]
    is_sure = _surely_not_zero([estimate for *_, estimate in tested])
    sure = [(index, place) for (index, place, _), kept in zip(tested, is_sure, strict=True) if kept]
    return [
        one._replace(standouts=frozenset(place for at, place in sure if at == index))
        for index, one in enumerate(found)
    ]


def _surely_not_zero(estimates: Sequence[Estimate]) -> list[bool]:
    """This is the procedure of Benjamini and Hochberg."""
    if not estimates:
        return []
    values, errors, sizes = np.array([(one.value, one.error, one.games) for one in estimates]).T
    chances = 2 * stats.t.sf(np.abs(values) / np.maximum(errors, 1e-9), sizes - 1)
    return list(stats.false_discovery_control(chances) <= FALSE_STANDOUTS)


def _measured(results: Results) -> Iterator[Worths]:
    dealt = results.main.boards.dealt_starts
    by_lot = list(results.picks.boards.space_worths()) if results.picks else []
    for board in results.variant.spec.constants.boards:
        suffix = board_suffix(results, board)
        for clause, is_first, cells, areas in by_lot:
            key = f"{'starts' if is_first else 'spaces'}-{clause.name.replace(' ', '-')}{suffix}"
            cells = {cell: one for cell, one in cells.items() if cell in board}
            areas = {area: one for area, one in areas.items() if area.board is board}
            if cells or areas:
                yield Worths(key, board, clause.name, is_first, cells, areas)
        if cells := {cell: one for cell, one in dealt.items() if cell in board}:
            yield Worths(DEALT_STARTS + suffix, board, "", is_start=True, cells=cells, areas={})


def board_suffix(results: Results, board: Board) -> str:
    """What tells apart the keys of the tables of several boards."""
    number = results.variant.spec.constants.boards.index(board) + 1
    return f"-{number}" * (number > 1)


def place_noun(board: Board) -> str:
    return {"map": "place", "links": "link"}.get(board.shape, "space")


def tables(results: Results, worths: Worths) -> Iterator[ReportTable]:
    noun, column = place_noun(worths.board), Column("Worth", worth_unit(results), 0)
    change = (
        f"The change in a player's {'score' if results.main.for_points else 'wins, in points,'}"
    )
    if not worths.verb:
        title = "What each start is worth"
        method = f"{change} when the set-up puts them on that {noun}, against when it does not."
    else:
        title = f"What each {noun} is worth, for “{worths.verb}”"
        if worths.is_start:
            title = f"What each start is worth, for a first “{worths.verb}”"
        method = (
            f"{change} when their {'first ' * worths.is_start}“{worths.verb}” ends there, and not "
            f"on another {noun} that was open. The {noun} is picked at random. "
            "Each figure is an average over the seats"
            f"{'' if worths.is_start else ', and over the moments at which it was open'}."
        )
    if worths.cells:
        cells = sorted(worths.cells, key=lambda cell: -worths.cells[cell].value)
        note = f"{method} A {noun} that came up in fewer than {FEWEST_PICKS} games has no figure."
        yield BoardTable(
            worths.key,
            title,
            [column],
            [TableRow(cell.name, [worths.cells[cell]]) for cell in cells],
            note,
            board=worths.board,
            cells=cells,
            standouts=[cell for cell in cells if cell in worths.standouts],
        )
    if worths.areas:
        rows = [
            TableRow(area.name, [one], "stands out" * (area in worths.standouts))
            for area, one in sorted(worths.areas.items(), key=lambda pair: -pair[1].value)
        ]
        title = f"Parts of the board, for {'a first ' * worths.is_start}“{worths.verb}”"
        note = method.replace(f"another {noun}", "another part")
        yield ReportTable(f"{worths.key}-areas", title, [column], rows, note)
