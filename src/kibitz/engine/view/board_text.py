"""Draws a board of squares, hexes or numbered spaces as a grid of text, with its coordinates."""

import itertools
import string
from collections.abc import Iterable, Iterator, Sequence

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.view.board_layout import drawn_cells
from kibitz.engine.view.board_symbols import Span, Symbols
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.board_words import (
    attribute_sentences,
    contents_words,
    ground_of,
    last_sentence,
    links_sentence,
)

Line = list[Span]
_LAST = ">"  # It takes the place of the space before a cell of the last move.
_FEW_COLUMNS = 12  # Up to this many, there is room to show more of what lies on a cell.
_ROOM, _MORE_ROOM, _ROUTE_ROOM = 3, 4, 6


def is_a_grid(view: BoardView) -> bool:
    """If it is not, its cells have names of their own, and are listed."""
    board = view.board
    is_numbered = all(cell.name.isascii() and cell.name.isdigit() for cell in board)
    return board.shape in ("square", "hex") or (board.shape == "route" and is_numbered)


class BoardText:
    """`key` explains the symbols, and `notes` are sentences with whatever they can't show."""

    def __init__(self, view: BoardView) -> None:
        self._view, self._cells = view, list(drawn_cells(view))
        is_roomy = len({cell.column for cell in self._cells}) <= _FEW_COLUMNS
        room = _ROUTE_ROOM if view.board.shape == "route" else _MORE_ROOM if is_roomy else _ROOM
        symbols = Symbols(view, self._cells, room)
        self._spans, self.key = symbols.spans, symbols.key
        unsaid = "; ".join(f"{cell}: {self._in_words(cell)}" for cell in symbols.unsaid)
        self.notes = [f"{unsaid}."] * bool(unsaid) + attribute_sentences(self._cells)
        self.notes += links_sentence(view) + last_sentence(view)

    def lines(self, width: int) -> list[Line]:
        """A board that is too wide is cut into bands, which are drawn one below another."""
        longest = max(_length(spans) for spans in self._spans.values())
        if self._view.board.shape == "route":
            return list(self._route(longest, width))
        pitch = 1 + max(longest, *(len(_column(cell)) for cell in self._cells))
        is_hex = self._view.board.shape == "hex"
        pitch += pitch % 2 * is_hex  # Each row of hexes is shifted by half of one.
        margin = max(len(cell.name if is_hex else _row(cell)) for cell in self._cells)
        at = {cell: round(self._view.board.positions[cell][0] * pitch) for cell in self._cells}
        left = min(at.values())
        reach = max(at.values()) - left + 1
        bands = -(-reach // max(width - margin - pitch + 1, 1))
        size = reach if bands == 1 else -(-reach // (bands * pitch)) * pitch
        size -= pitch * (pitch < size and bands > 1 and margin + size + pitch // 2 * is_hex > width)
        lines: list[Line] = []
        for band in sorted({(x - left) // size for x in at.values()}):
            own = {cell: x for cell, x in at.items() if (x - left) // size == band}
            start = min(own.values()) - margin
            lines += [[], *self._band({cell: x - start for cell, x in own.items()}, pitch, width)]
        return lines[1:]

    def _band(self, at: dict[Cell, int], pitch: int, width: int) -> Iterator[Line]:
        """A row of hexes is named by its first and last cells, since its columns slant."""
        is_hex, margin = self._view.board.shape == "hex", min(at.values())
        rows = [list(row) for _, row in itertools.groupby(at, lambda cell: cell.row)][::-1]
        right = max(at.values()) + pitch + 1
        yield _letters(rows[0] if is_hex else at, at)
        for above, row in zip([None, *rows], rows, strict=False):
            yield from [[]] * bool(above and above[0].row > row[0].row + 1)
            name = row[0].name if is_hex else _row(row[0])
            start = at[row[0]] if is_hex else margin
            pieces = [(start - len(name), [_faint(name)])]
            pieces += [(at[cell], self._cell(cell)) for cell in row]
            if is_hex and right + margin <= width:
                pieces.append((at[row[-1]] + pitch + 1, [_faint(row[-1].name)]))
            yield _placed(pieces)
        if is_hex or len(rows) > _FEW_COLUMNS:
            yield _letters(rows[-1] if is_hex else at, at)

    def _route(self, longest: int, width: int) -> Iterator[Line]:
        """Each run of spaces has a line of numbers, and below it a line of what is on them."""
        pitch = 1 + max(longest, *(len(cell.name) for cell in self._cells))
        fits = max(width // pitch, 1)
        count = fits if fits >= len(self._cells) or fits < 5 else fits // 5 * 5
        for start in range(0, len(self._cells), count):
            run = list(enumerate(self._cells[start : start + count]))
            yield _placed((n * pitch + 1, [_faint(cell.name)]) for n, cell in run)
            yield _placed((n * pitch, self._cell(cell)) for n, cell in run)

    def _cell(self, cell: Cell) -> Line:
        if cell not in self._view.last:
            return [Span(" "), *self._spans[cell]]
        return [Span(_LAST), *(span._replace(is_last=True) for span in self._spans[cell])]

    def _in_words(self, cell: Cell) -> str:
        lying = contents_words(self._view.tokens.get(cell, ()))
        return " on ".join(filter(None, [lying, ground_of(self._view, cell)]))


def plain(lines: Iterable[Line]) -> str:
    return "\n".join("".join(span.text for span in line) for line in lines)


def _letters(cells: Iterable[Cell], at: dict[Cell, int]) -> Line:
    names = {at[cell] + 1: _column(cell) for cell in cells}
    return _placed((x, [_faint(name)]) for x, name in sorted(names.items()))


def _placed(pieces: Iterable[tuple[int, Line]]) -> Line:
    """Each piece starts so many characters along the line."""
    line: Line = []
    end = 0
    for start, spans in pieces:
        line += [Span(" " * (start - end)), *spans]
        end = start + _length(spans)
    return line


def _length(spans: Sequence[Span]) -> int:
    return sum(len(span.text) for span in spans)


def _faint(text: str) -> Span:
    return Span(text, is_faint=True)


def _column(cell: Cell) -> str:
    return cell.name.rstrip(string.digits)


def _row(cell: Cell) -> str:
    return str(cell.row + 1)
