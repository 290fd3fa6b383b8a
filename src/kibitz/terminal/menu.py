"""The numbered list of a seat's moves."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from rich.columns import Columns
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.engine.cards import Card
from kibitz.engine.kinds import spelling
from kibitz.engine.moves import Move
from kibitz.engine.observation import Observation
from kibitz.engine.seats import Seat
from kibitz.terminal.style import FAINT, Style, shortened

_MOST_SHOWN = 40  # of one verb, unless all are asked for
_FEW = 12
_LONGEST_NAME = 14


def draw_menu(
    seen: Observation, notes: Mapping[str, str], style: Style, *, whole: bool = False
) -> RenderableType:
    """A line for each plain move, and a grid for each verb that has parts."""
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    digits = len(str(len(seen._moves)))

    def numbered(number: int, text: Text) -> Text:
        return Text.assemble((f"{number:>{digits}})", "bold"), " ", text)

    for verb, group in itertools.groupby(enumerate(seen._moves, start=1), lambda m: m[1].verb):
        moves = list(group)
        if not verb.parts:
            number, move = moves[0]
            about = style.sentence(notes[str(move)], FAINT)
            table.add_row(numbered(number, Text(verb.name)), about)
            continue
        cells, names = [], [card.name for card in seen._listing.rules.cards]
        for number, move in moves:
            note = notes[str(move)]
            text = _parts(move, style, [] if whole or len(moves) <= _FEW else names)
            cells.append(numbered(number, text))
            if note != verb.about:
                cells[-1].append(" ").append(style.sentence(note, FAINT))
        if len(cells) > _MOST_SHOWN and not whole:
            cells[_MOST_SHOWN // 2 : -1] = [Text("...", FAINT)]
        table.add_row(Text(" " * (digits + 2) + verb.name), Columns(cells, padding=(0, 2)))
    return table


def _parts(move: Move, style: Style, rivals: Sequence[str]) -> Text:
    """A move without its verb. In a long list, names are shortened as far as their rivals allow."""
    match move.values:
        case (Card() as card,) if rivals:
            return style.sentence(shortened(card.name, rivals, _LONGEST_NAME))
        case (Seat() as seat,):
            return style.sentence(str(seat))
    return style.sentence(" ".join(map(spelling, move.values)))
