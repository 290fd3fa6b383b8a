"""The numbered list of a seat's moves."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.engine.components.cards import Card
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.view.scene import Ring, Scene
from kibitz.terminal.style import FAINT, Style, shortened

_FEW = 12  # more cards than this are listed under their verb, by short names
_MOST_SHOWN = 40  # of one verb, unless all are asked for
_LONGEST_NAME = 14


class Menu:
    """A line for each plain move, and a grid for each verb that has parts."""

    def __init__(self, moves: Sequence[Move], rules: GameSpec, scene: Scene, style: Style) -> None:
        self._numbers = {move: number for number, move in enumerate(moves, start=1)}
        self._notes, self._style = scene.notes, style
        self._names = [card.name for card in rules.cards]
        rings = (part for part in scene.parts if isinstance(part, Ring))
        self._on_board = {(space.card,) for ring in rings for space in ring.spaces}

    def draw(self, *, whole: bool, cramped: bool) -> RenderableType:
        """On a cramped screen, moves that name spaces of the board are not listed again."""
        blocks: list[RenderableType] = []
        for verb, group in itertools.groupby(self._numbers, lambda m: m.values and m.verb):
            moves = list(group)
            if not verb:
                blocks.append(self._lines(moves))
            elif whole:
                blocks.append(Columns([self._cell(m, str(m)) for m in moves], padding=(0, 2)))
            elif cramped and all(move.values in self._on_board for move in moves):
                how = "Type a name from the board, or `look` for the full list."
                blocks.append(Text.assemble(moves[0].verb.usage, "  ", (how, FAINT)))
            else:
                blocks += self._grid(moves)
        return Group(*blocks)

    def _lines(self, moves: Sequence[Move]) -> Table:
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True)
        for move in moves:
            note = self._style.sentence(self._notes[str(move)], FAINT)
            table.add_row(self._numbered(move, str(move)), note)
        return table

    def _grid(self, moves: Sequence[Move]) -> Iterator[RenderableType]:
        verb, texts = moves[0].verb, [str(move) for move in moves]
        notes = {self._notes[text] for text in texts}
        if verb.step:  # a clause is new to the reader, so say once what it does
            about = notes.pop() if len(notes) == 1 else verb.about
            yield Text.assemble(verb.usage, "  ", self._style.sentence(about, FAINT))
            texts = [text.removeprefix(f"{verb.name} ") for text in texts]
            cells = [Text("  ") + self._numbered(*pair) for pair in zip(moves, texts, strict=True)]
            yield Columns(cells, equal=True)
            return
        if len(moves) > _FEW and [type(value) for value in moves[0].values] == [Card]:
            yield Text.assemble(verb.usage, "  ", self._style.sentence(verb.about, FAINT))
            texts = [shortened(move.values[0].name, self._names, _LONGEST_NAME) for move in moves]
        cells = list(map(self._cell, moves, texts))
        if len(cells) > _MOST_SHOWN:
            cells[_MOST_SHOWN // 2 : -1] = [Text("...", FAINT)]
        yield Columns(cells, padding=(0, 2), equal=True)

    def _cell(self, move: Move, text: str) -> Text:
        cell, note = self._numbered(move, text), self._notes[str(move)]
        if note != move.verb.about:
            cell.append(" ").append(self._style.sentence(note, FAINT))
        return cell

    def _numbered(self, move: Move, text: str) -> Text:
        number = f"{self._numbers[move]:>{len(str(len(self._numbers)))}})"
        return Text.assemble((number, "bold"), " ", self._style.sentence(text))
