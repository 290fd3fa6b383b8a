"""Lays out a seat's legal moves as a numbered menu."""

import itertools
from collections.abc import Iterator, Sequence

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.steps import Steps
from kibitz.engine.notation.move_list import group_by_type, summarise_moves, summarise_warnings
from kibitz.engine.notation.step_list import how_to_go_on, steps_by_type
from kibitz.engine.play.answers import amounts_text, answer_label, are_answers
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.board_words import cells_text, cut_short
from kibitz.engine.view.scene import Ring, Scene
from kibitz.terminal.style import FAINT, Style, shorten
from kibitz.util.text import listed, squash

_MANY_CARDS = 12  # More cards than this are listed under one heading, by short names.
_MOST_NUMBERED = 40  # More moves of one type than this are summarised.
_MOST_STEPS = 60
_LONGEST_NAME = 14
_LONGEST_LIST = 600  # characters


class Menu:
    """A move with no parts gets a line, and each other type of move gets a grid."""

    def __init__(self, moves: Sequence[Move], spec: GameSpec, scene: Scene, style: Style) -> None:
        self._numbers = {move: number for number, move in enumerate(moves, start=1)}
        self._warnings, self._style = summarise_warnings(moves, scene.warnings), style
        self._notes = {  # A note ends with its move's warning, which is shown below the menu.
            move: scene.notes[str(move)].removesuffix(scene.warnings.get(str(move), "")).rstrip()
            for move in moves
        }
        self._scene = scene
        self._card_names = [card.name for card in spec.cards]
        rings = (part for part in scene.parts if isinstance(part, Ring))
        self._on_board = [space.card for ring in rings for space in ring.spaces if space.card]

    def draw(self, *, full: bool, cramped: bool) -> RenderableType:
        """On a cramped screen, a move that may name most cards on the board is not listed."""
        if answers := self._answers(full=full):
            return answers
        blocks: list[RenderableType] = []
        for has_parts, run in itertools.groupby(self._numbers, lambda move: bool(move.values)):
            if not has_parts:
                blocks.append(self._lines([(self._numbered(m), self._notes[m]) for m in run]))
                continue
            for moves in group_by_type(list(run)):
                if full:
                    blocks.append(Columns([self._cell(move) for move in moves], padding=(0, 2)))
                elif cramped and (how := self._board_instead(moves)):
                    blocks.append(self._lines([(Text(moves[0].type.usage), how)]))
                else:
                    blocks += self._grid(moves)
        return Group(*blocks, *(self._style.sentence(line, "yellow") for line in self._warnings))

    def _answers(self, *, full: bool) -> RenderableType | None:
        """The answers to a choice need no verb. Numbers are typed as they are."""
        moves = list(self._numbers)
        if not are_answers(moves):
            return None
        if amounts := amounts_text(moves):
            return self._style.sentence(f"Type a number: {amounts}.")
        if len(moves) > _MOST_NUMBERED and not full:
            return None
        cells = [self._numbered(move, answer_label(move, self._scene)) for move in moves]
        return Columns(cells, padding=(0, 2))

    def draw_steps(self, steps: Steps, *, full: bool) -> RenderableType:
        """The next steps of big moves are numbered after the moves."""
        blocks: list[RenderableType] = []
        numbers = itertools.count(len(self._numbers) + 1)
        width = len(str(len(self._numbers) + len(steps.offered)))
        for begun, offered in steps_by_type(steps):
            how = how_to_go_on(begun, offered)
            if steps.begun:
                blocks.append(self._style.sentence(f"{how} `undo` goes back.", FAINT))
            else:
                about = f"{begun.type.about} Type it whole, or in steps. {how}".lstrip()
                blocks.append(self._lines([(Text(begun.type.usage), about)]))
            cells = [
                Text.assemble((f"  {next(numbers):>{width}}) ", "bold"), self._style.sentence(text))
                for text in (step.added_to(begun) for step in offered)
            ]
            if len(cells) > _MOST_STEPS and not full:
                cells[_MOST_STEPS - 1 : -1] = [Text("  `look` lists more.", FAINT)]
            blocks.append(Columns(cells, equal=True))
        return Group(*blocks)

    def _board_instead(self, moves: Sequence[Move]) -> str:
        legal, board = {move.values for move in moves}, self._on_board
        barred = [card for card in board if (card,) not in legal]
        if not legal <= {(card,) for card in board} or len(barred) >= len(legal):
            return ""
        return f"Name any on the board{f' but {listed(barred)}' * bool(barred)}. `look` lists them."

    def _cells_instead(self, moves: Sequence[Move]) -> Iterator[str]:
        """There are too many to number, so say which cells can come first."""
        cells = list(dict.fromkeys(move.values[0] for move in moves))
        where = self._which([cell for cell in cells if cell is not None])
        yield f"{moves[0].type.parts[0].label.capitalize()}: {where}."
        alone = ", or a cell alone to list its moves" * (len(cells) < len(moves))
        yield f"Type a move such as `{moves[len(moves) // 2]}`{alone}. `look` numbers them all."

    def _which(self, cells: Sequence[Cell]) -> str:
        """A list of the cells, or of the others if that is much shorter."""
        board, shortest = cells[0].board, cells_text(cells)
        views = [p for p in self._scene.parts if isinstance(p, BoardView) and p.board is board]
        pools = {"cell": set(board)}
        if len(views) == 1:
            pools["empty cell"] = set(board).difference(views[0].tokens)
        for name, pool in pools.items():
            barred = cells_text(sorted(pool.difference(cells)))
            if pool.issuperset(cells) and len(barred) < len(shortest) // 2:
                shortest = f"any {name}{f' but {barred}' * bool(barred)}"
        return cut_short(shortest, _LONGEST_LIST)

    def draw_from(self, text: str) -> RenderableType | None:
        """The moves that start with the cell that the text names, with or without their verb."""
        moves = [move for move in self._numbers if squash(text) in _starts(move)]
        seconds = [one for move in moves for one in move.values[1:2] if isinstance(one, Cell)]
        if len(seconds) == len(moves) > _MOST_STEPS:
            where = self._which(list(dict.fromkeys(seconds)))
            return self._style.sentence(f"Then {where}, as in `{moves[len(moves) // 2]}`.")
        return Columns(list(map(self._cell, moves)), padding=(0, 2)) if moves else None

    def _lines(self, rows: Sequence[tuple[Text, str]]) -> Table:
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True)
        for start, note in rows:
            table.add_row(start, self._style.sentence(note, FAINT))
        return table

    def _grid(self, moves: Sequence[Move]) -> Iterator[RenderableType]:
        move_type, texts = moves[0].type, [""] * len(moves)
        notes = {self._notes[move] for move in moves}
        about = notes.pop() if len(notes) == 1 else move_type.about
        heading = self._lines([(Text(move_type.usage), about)])
        if len(moves) > _MOST_NUMBERED and isinstance(moves[0].values[0], Cell):
            yield heading
            for line in self._cells_instead(moves):
                yield Padding(self._style.sentence(line), (0, 0, 0, 2), expand=False)
        elif len(moves) > _MOST_NUMBERED:
            summary = self._style.sentence(summarise_moves(moves, see="`look`"))
            yield from (heading, Text("  ") + summary, Text("  `look` numbers them.", FAINT))
        elif move_type.step:  # The note says once what the clause does.
            texts = [str(move).removeprefix(f"{move_type.name} ") for move in moves]
            cells = [Text("  ") + self._numbered(*pair) for pair in zip(moves, texts, strict=True)]
            yield from (heading, Columns(cells, equal=True))
        else:
            if len(moves) > _MANY_CARDS and [type(value) for value in moves[0].values] == [Card]:
                yield heading
                texts = [shorten(m.values[0].name, self._card_names, _LONGEST_NAME) for m in moves]
            yield Columns(list(map(self._cell, moves, texts)), padding=(0, 2), equal=True)

    def _cell(self, move: Move, text: str = "") -> Text:
        cell, note = self._numbered(move, text), self._notes[move]
        if note != move.type.about:
            cell.append(" ").append(self._style.sentence(note, FAINT))
        return cell

    def _numbered(self, move: Move, text: str = "") -> Text:
        number = f"{self._numbers[move]:>{len(str(len(self._numbers)))}})"
        return Text.assemble((number, "bold"), " ", self._style.sentence(text or str(move)))


def _starts(move: Move) -> list[str]:
    cells = [value for value in move.values[:1] if isinstance(value, Cell)]
    return [squash(f"{verb} {cell}") for cell in cells for verb in ("", move.type.name)]
