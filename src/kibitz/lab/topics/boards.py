"""Where on the board does play happen, and what is each space, start and kind of piece worth?"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kibitz.engine.components.boards.board import Board
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.view.board_view import whole_board
from kibitz.lab.measure.boards import usage
from kibitz.lab.measure.boards.removals import LATEST
from kibitz.lab.measure.boards.spaces import REST_OF_EDGE, Area
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.formatting import describe, format_changes
from kibitz.lab.report.model import BoardTable, Column, Finding, ReportTable, Section, TableRow
from kibitz.lab.topics import board_worths as w
from kibitz.lab.topics.cards import worth_unit
from kibitz.lab.topics.judge import Judgement, judge
from kibitz.util.text import counted, listed

KIND = "start-advantage"
_SERIOUS_START = 0.4  # in units of `Results.scale`
_DOUBT = 0.1  # the chance of a false doubt
_UNSETTLED = 0.1  # If more of the starts than this are open, they are not settled as a whole.
_HARDLY = 0.02  # a share of the use that the board's mean cell gets
_ENOUGH_USE = 10  # With fewer uses of the mean cell in all, an unused one may be chance.
_NAMED, _LISTED = 3, 12  # cells in a sentence about worth, and in one about use
_PIECES_NAMED = 6


def section(results: Results, alpha: float) -> Section:
    tables, lines = list[ReportTable](), list[str]()
    for board in results.variant.spec.constants.boards:
        if use := _use_table(results, board):
            tables.append(use)
            lines += _idle_cells(results, use)
    for worths in w.board_worths(results):
        tables += w.tables(results, worths)
        lines += filter(None, [_standouts(results, worths)])
    if level := [_subject(one) for one in w.board_worths(results) if not one.standouts]:
        subjects = listed(dict.fromkeys(level), "or")
        lines.append(f"These games show no sure difference among {subjects}.")
    tables += _piece_table(results)
    lines += _pieces(results)
    return Section("board", "The board", tables, list(_start_findings(results, alpha)), lines=lines)


def headlines(results: Results) -> list[str]:
    """At most two lines: one for the spaces or else the starts, and one for the pieces."""
    ranked = sorted(w.board_worths(results), key=lambda one: (one.is_start, -len(one.standouts)))
    told = [line for one in ranked if (line := _standouts(results, one))]
    return [*told[:1], *(_pieces(results) or told[1:2])]


def _use_table(results: Results, board: Board) -> BoardTable | None:
    """If no move names a cell or brings a piece to it, any change there counts."""
    totals, noun = results.main.boards, w.place_noun(board)
    for row, does in (
        (usage.PLAYED, f"names the {noun}, or leaves a piece newly on it"),
        (usage.CHANGED, f"changes what lies on the {noun}"),
    ):
        figures = {cell: totals.use(row, cell) for cell in board}
        if any(one.value for one in figures.values()):
            cells = sorted(board, key=lambda cell: -figures[cell].value)
            return BoardTable(
                f"board-use{w.board_suffix(results, board)}",
                f"Where play happens{_which(results, board)}",
                [Column("Times a game", "number")],
                [TableRow(cell.name, [figures[cell]]) for cell in cells],
                f"The times in a game that a move {does}. From {counted(totals.watched, 'game')}.",
                board=board,
                cells=cells,
            )
    return None


def _which(results: Results, board: Board) -> str:
    """What tells a board from the game's first."""
    is_first = board is results.variant.spec.constants.boards[0]
    names = {"links": "links", "route": "track", "map": "map", "hex": "hexes", "square": "grid"}
    return "" if is_first else f", on the {names[board.shape]}"


def _idle_cells(results: Results, use: BoardTable) -> Iterator[str]:
    """It is no flaw, since a wall or a lake is meant to be idle. So is most of a growing board."""
    totals, board, figures = results.main.boards, use.board, use.figures
    mean = sum(one.value for one in figures.values()) / len(board)
    if whole_board(board).grows or mean * totals.watched < _ENOUGH_USE:
        return
    quiet = [cell for cell in board if figures[cell].value < _HARDLY * mean]
    quiet = [cell for cell in quiet if not totals.use(usage.BEGAN, cell).value]
    never = [cell for cell in quiet if not figures[cell].value]
    hardly = [cell for cell in quiet if figures[cell].value]
    noun, games = w.place_noun(board), counted(totals.watched, "game")
    if never:
        names = _names(never, _LISTED)
        yield f"In {games}, the bots' play never came to {counted(len(never), noun)}: {names}."
    if hardly:
        yield (
            f"The bots' play hardly came to {counted(len(hardly), noun)}, with less than "
            f"{_HARDLY:.0%} of the average use: {_names(hardly, _LISTED)}."
        )


def _name(cell: Cell) -> str:
    """A bare number would be lost among a sentence's figures."""
    return f"no. {cell.name}" if cell.name.isdigit() else cell.name


def _names(cells: Sequence[Cell], most: int) -> str:
    more = [f"{len(cells) - most} more"] * (len(cells) > most)
    return listed([*(cell.name for cell in cells[:most]), *more])


def _standouts(results: Results, worths: w.Worths) -> str:
    ends = [end for sign in (1, -1) if (end := _extreme(worths, sign))]
    if not ends:
        return ""
    estimates = {name: one for end in ends for name, one in end.named.items()}
    changes = format_changes(list(estimates.values()), worth_unit(results))
    figures = dict(zip(estimates, changes, strict=True))
    noun, told = "start" if worths.is_start else w.place_noun(worths.board), list[str]()
    for word, named, is_plural in ends:
        subject = word if told else f"{word} {noun}{'s' * is_plural}"
        places = listed(f"{name} ({figures[name]})" for name in named)
        told.append(f"the {subject} {'are' if is_plural else 'is'} {places}")
    unit = "changes in score" if results.main.for_points else "points of wins"
    if not worths.verb:
        return f"By the luck of the set-up, {', and '.join(told)}. These are {unit}."
    return (
        f"For {'a first ' * worths.is_start}“{worths.verb}”, {', and '.join(told)}. "
        f"These are {unit}, for a player who is sent there by lot."
    )


class _Extreme(NamedTuple):
    """The best places, or the worst."""

    word: str
    named: dict[str, Estimate]
    is_plural: bool


def _extreme(worths: w.Worths, sign: int) -> _Extreme | None:
    """An area is named in place of its cells, unless some cell goes well beyond it."""
    cells = _surest(worths.cells, worths, sign)[:_NAMED]
    areas = _surest(worths.areas, worths, sign)[:1]
    sizes = [sign * worths.cells[cell].value for cell in cells]
    beyond = [size - 2 * worths.cells[c].error for c, size in zip(cells, sizes, strict=True)]
    if areas and sign * worths.areas[areas[0]].value >= max(beyond, default=0):
        word = _superlative(worths.areas, areas, sign)
        return _Extreme(
            word, {_cells_of(areas[0]): worths.areas[areas[0]]}, len(areas[0].cells) > 1
        )
    cells = [c for c, size in zip(cells, sizes, strict=True) if size >= sizes[0] / 2]
    if not cells:
        return None
    named = {_name(cell): worths.cells[cell] for cell in cells}
    return _Extreme(_superlative(worths.cells, cells, sign), named, len(cells) > 1)


def _cells_of(area: Area) -> str:
    """Words that follow "the best spaces are"."""
    if len(area.cells) == 1:
        return _name(*area.cells)
    if area.name in area.board.regions:
        return f"those in “{area.name}”"
    name = area.name.lower()
    if area.cells == area.board.corners:
        return name
    return f"those on {name}" if area.name == REST_OF_EDGE else f"those {name}"


def _superlative(figures: Mapping[w.Place, Estimate], named: list[w.Place], sign: int) -> str:
    """Another may have a larger figure, from too few games to be sure of."""
    if max(figures, key=lambda one: sign * figures[one].value) in named:
        return "best" if sign > 0 else "worst"
    return f"most clearly {'good' if sign > 0 else 'bad'}"


def _surest(figures: Mapping[w.Place, Estimate], worths: w.Worths, sign: int) -> list[w.Place]:
    """They are ranked by the end of their interval that is nearer zero, so luck counts less."""
    sure = [one for one in figures if one in worths.standouts and sign * figures[one].value > 0]
    return sorted(sure, key=lambda one: 2 * figures[one].error - abs(figures[one].value))


def _subject(worths: w.Worths) -> str:
    if not worths.verb:
        return "the starts that are dealt"
    return f"the {w.place_noun(worths.board)}s for {'a first ' * worths.is_start}“{worths.verb}”"


def _piece_worths(results: Results) -> dict[str, Estimate]:
    kinds = results.pieces.survey.kinds if results.pieces else ()
    worths = {k: one for k in kinds if results.pieces and (one := results.pieces.worth(k))}
    return dict(sorted(worths.items(), key=lambda pair: -pair[1].value))


def _piece_table(results: Results) -> Iterator[ReportTable]:
    if not (pieces := results.pieces):
        return
    worths = _piece_worths(results)
    rows = [TableRow(kind, [worth]) for kind, worth in worths.items()]
    for kind in (kind for kind in pieces.survey.kinds if kind not in worths):
        why = "the rules fail without it" if pieces.breaks_rules(kind) else "too few games to tell"
        rows.append(TableRow(kind, [None], why))
    rows += [TableRow(kind, [None], "to lose it is to be out") for kind in pieces.survey.vital]
    result = "score" if results.main.for_points else "wins, in points"
    note = (
        f"What one piece adds to its owner's {result}. "
        f"A game is stopped at a moment in its first {LATEST:.0%}, and played on both with and "
        "without a piece of that kind, picked by lot. A kind that comes late is measured late, "
        "when many games are already decided."
    )
    column = Column("Worth", worth_unit(results), 0)
    yield ReportTable("pieces", "What each kind of piece is worth", [column], rows, note)


def _pieces(results: Results) -> list[str]:
    worths = list(_piece_worths(results).items())[:_PIECES_NAMED]
    if not any(one.interval(w.FALSE_STANDOUTS / len(worths))[0] > 0 for _, one in worths):
        return []
    figures = (f"“{kind}” {describe(one, unit=worth_unit(results))}" for kind, one in worths)
    unit = "score" if results.main.for_points else "wins, in points"
    return [f"What one piece adds to its owner's {unit}: {listed(figures)}."]


def _start_findings(results: Results, alpha: float) -> Iterator[Finding]:
    """A player can avoid a poor start that is chosen, but not one that is dealt."""
    starts, serious = results.main.boards.dealt_starts, _SERIOUS_START * results.scale
    if not starts or results.cooperative:
        return

    def judged(cell: Cell, chance: float) -> Judgement:
        estimate = starts[cell]
        return judge(estimate, 0, serious if estimate.value > 0 else -serious, chance / len(starts))

    by_size = sorted(starts, key=lambda cell: -abs(starts[cell].value))
    flaws = [cell for cell in by_size if judged(cell, alpha / 2).verdict == "flaw"]
    doubts = [cell for cell in by_size if judged(cell, _DOUBT / 2).verdict == "flaw"]
    cell, *others = flaws or doubts or by_size
    table = w.DEALT_STARTS + w.board_suffix(results, cell.board)
    if not doubts:
        unsettled = sum(judged(one, alpha / 2).verdict == "inconclusive" for one in starts)
        what = counted(len(starts), "start")
        if unsettled > _UNSETTLED * len(starts):
            text = f"too few games were played to tell whether any of the {what} is unfair"
            yield Finding(KIND, "inconclusive", text, table)
        else:
            yield Finding(KIND, "sound", f"none of the {what} is found to be unfair", table)
        return
    estimate, is_good = starts[cell], starts[cell].value > 0
    does, unit = ("scores", "") if results.main.for_points else ("wins", "percentage points")
    size = Estimate(abs(estimate.value), estimate.games, estimate.error)
    amount = describe(size, unit, worth_unit(results)).replace("+", "")
    text = (
        f"the starts {'are' if flaws else 'may be'} unfair: a player who begins on {_name(cell)} "
        f"{does} {amount} {'more' if is_good else 'less'}{' often' * bool(unit)} than one who "
        "does not"
    )
    if others:
        text += f". {_names(others, _NAMED)} {'are' if others[1:] else 'is'} out of line too"
    severity, tags = judged(cell, alpha).severity, [("start", cell, is_good)]
    yield Finding(KIND, "flaw" if flaws else "inconclusive", text, table, severity, tags)
