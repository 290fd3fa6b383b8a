"""Draws boards in the terminal: a grid with its key, or a list of places."""

from collections.abc import Iterable, Iterator, Sequence

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from kibitz.engine.view.board_symbols import Span
from kibitz.engine.view.board_text import BoardText, is_a_grid
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.board_words import (
    PlaceText,
    last_sentence,
    links_sentence,
    places_of,
    title_of,
    unlisted_sentence,
)
from kibitz.terminal.style import FAINT, Style, printable, wrap

_GAP = 4  # between boards that lie side by side
_NARROWEST = 24  # A board's key needs this many columns.
_INK = "#101010"  # It is for letters on a coloured ground.


def draw_boards(views: Sequence[BoardView], style: Style, *, full: bool) -> list[RenderableType]:
    """Grids lie side by side while they fit."""
    blocks: list[RenderableType] = []
    beside, used = Table.grid(padding=(0, _GAP)), style.width
    rows: list[tuple[Table, list[RenderableType]]] = []
    for view in views:
        title = [style.sentence(title_of(view), "bold")] * (len(views) > 1)
        if not is_a_grid(view):
            blocks += [Group(*title, *_places(view, style, full)), Text()]
            used = style.width
            continue
        text = BoardText(view)
        lines = [_line(line, style) for line in text.lines(style.width)]
        width = max(_NARROWEST, *(line.cell_len for line in lines))
        width = min(width, style.width) if len(views) > 1 else style.width
        if used + _GAP + width > style.width:
            beside, used = Table.grid(padding=(0, _GAP)), -_GAP
            rows.append((beside, []))
            blocks += [beside, Text()]
        used += _GAP + width
        beside.add_column(width=width)
        rows[-1][1].append(Group(*title, *lines, *_key(text, style, width)))
    for table, cells in rows:
        table.add_row(*cells)
    return blocks


def _key(text: BoardText, style: Style, width: int) -> Iterator[Text]:
    if text.key:
        entries = (_line([span], style) + " " + style.sentence(words) for span, words in text.key)
        yield wrap(entries, width, gap=3)
    yield from map(style.sentence, text.notes)


def _line(spans: Iterable[Span], style: Style) -> Text:
    line = Text()
    for span in spans:
        if span.owner is not None:
            piece = style.name(span.owner, span.text)
        else:
            ink = f"{_INK} on {span.colour}" if span.colour else FAINT if span.is_faint else ""
            piece = Text.assemble((span.text, ink))
        piece.stylize("reverse" if span.is_last else "")
        line.append(piece)
    return line


def _places(view: BoardView, style: Style, full: bool) -> Iterator[RenderableType]:
    places = places_of(view, full=full)
    if view.board.shape == "route":
        spaces = [_name(p, view, style) + _contents(p, style) for p in places]
        yield Columns(spaces, padding=(0, 2), column_first=True)
    else:
        yield from _map_lines(places, view, style)
    yield from map(
        style.sentence,
        [*unlisted_sentence(view, places), *links_sentence(view), *last_sentence(view)],
    )


def _map_lines(
    places: Sequence[PlaceText], view: BoardView, style: Style
) -> Iterator[RenderableType]:
    """They are in columns if those fit. Otherwise a place's links go below it."""
    rows = [
        (
            _name(place, view, style),
            style.sentence(place.contents),
            Text(printable(f"to {place.links}" * bool(place.links)), FAINT),
        )
        for place in places
    ]
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    if rows and widths[0] + widths[1] + min(widths[2], _NARROWEST) + 4 <= style.width:
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True)
        table.add_column(no_wrap=True)
        for row in rows:
            table.add_row(*row)
        yield table
        return
    for place, (name, _, links) in zip(places, rows, strict=True):
        yield name + _contents(place, style)
        yield from [Padding(links, (0, 0, 0, 3), expand=False)] * bool(links)


def _name(place: PlaceText, view: BoardView, style: Style) -> Text:
    is_last = place.cell in view.last
    name = Text.assemble(">" if is_last else " ", (printable(place.cell.name), "reverse" * is_last))
    return name.append(printable(f" ({place.ground})") if place.ground else "", FAINT)


def _contents(place: PlaceText, style: Style) -> Text:
    return style.sentence(f": {place.contents}" if place.contents else "")
