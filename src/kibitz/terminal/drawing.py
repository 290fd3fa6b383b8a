"""Lays out a scene's words for the width of the terminal, and styles them."""

import string
from collections.abc import Iterable, Iterator, Sequence

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.engine.components.cards import Card
from kibitz.engine.model.card_styles import CardStyles
from kibitz.engine.play.state import Result
from kibitz.engine.view.card_face import glossary
from kibitz.engine.view.scene import Panel, Space
from kibitz.engine.view.scene_text import (
    PartText,
    SceneText,
    pawns_text,
    ranked_scores,
    space_text,
    verdict_text,
)
from kibitz.terminal.boards import draw_boards
from kibitz.terminal.style import FAINT, YOU, Style, printable, shorten, wrap

_GAUGE_WIDTH = 10
_MOST_CARD_TEXTS = 8
_MOST_SHARED_COLUMNS = 3
_LEAST_ROOM = 28  # With fewer columns than this beside a seat's numbers, its cards go below them.
_WIDE = 120  # From this many columns, a board has room for its spaces' notes.


def draw_scene(scene: SceneText, style: Style, to_act: Sequence[int]) -> RenderableType:
    blocks = draw_boards(scene.boards, style, full=scene.spread)
    blocks += [_board(ring.spaces, style) for ring in scene.rings]
    if values := [_part(part, style, style.width) for part in scene.middle if not part.is_long]:
        blocks.append(wrap(values, style.width, gap=3))
    blocks += [_part(part, style, style.width) for part in scene.middle if part.is_long]
    for paper in scene.papers:
        blocks.append(Text(printable(paper.label), FAINT))
        indent = Text("  " * all(len(line) + 2 <= style.width for line in paper.lines))
        blocks += [indent + style.sentence(line) for line in paper.lines]
    if blocks and scene.panels and blocks[-1] != Text():
        blocks.append(Text())
    return Group(*blocks, *_panels(scene.panels, style, to_act))


def draw_glossary(
    cards: Iterable[Card], card_styles: CardStyles, style: Style, *, full: bool
) -> RenderableType | None:
    """Shows what is printed on the designer's cards: the first few, unless `full` is set."""
    faces = list(glossary(cards, card_styles).items())
    shown = faces if full else faces[:_MOST_CARD_TEXTS]
    table = Table.grid(padding=(0, 1))
    for card, face in shown:
        table.add_row(style.card(card), Text(printable(face), FAINT))
    rest = [Text(f"`look` shows {len(faces) - len(shown)} more.", FAINT)] * (shown != faces)
    return Group(table, *rest, Text()) if faces else None


def draw_result(result: Result, style: Style, winning_team: str = "") -> RenderableType:
    table = Table.grid(padding=(0, 2))
    for seat, score in ranked_scores(result.scores, result.winners):
        table.add_row(Text("  ") + style.name(seat), Text(score, justify="right"))
    verdict = style.sentence(verdict_text(result.winners, winning_team), "bold")
    reason = style.sentence(f"Game over: {result.reason}.")
    return Group(reason, verdict, table) if table.rows else Group(reason, verdict)


def _part(part: PartText, style: Style, width: int) -> Text:
    pieces = [Text(printable(part.label), FAINT)]
    if part.danger is not None:
        filled = style.mark("swatch") * int(_GAUGE_WIDTH * part.danger)
        pieces.append(Text(f"[{filled:<{_GAUGE_WIDTH}}]", "red"))
    value = style.sentence(part.value, "bold" if part.cards is None else FAINT)
    pieces += value.split(" ")
    for run in part.cards or ():
        pieces.append(style.card(run.card, run.copies) + style.sentence(run.state, "italic"))
    for key, text in part.entries:
        pieces.append(style.sentence(f"{key}: ") + style.sentence(text, "bold"))
    if part.note:
        note = style.sentence(f"({part.note})", FAINT)
        pieces += [note] if note.cell_len < width * 2 // 3 else note.split(" ")
    return wrap(pieces, width, gap=3 if part.entries else 1, indent=2)


def _panels(
    panels: Sequence[tuple[Panel, list[PartText]]], style: Style, to_act: Sequence[int]
) -> Iterator[RenderableType]:
    """Gives each seat a line. If there is room, the values that every seat has form columns."""
    labels = [[part.label for part in parts if not part.is_long] for _, parts in panels]
    shared = [name for own in labels[:1] for name in own if all(o.count(name) == 1 for o in labels)]
    shared = shared if len(shared) <= _MOST_SHARED_COLUMNS else []
    starts = []
    for panel, parts in panels:
        marker = style.mark("turn") if panel.seat in to_act else " "
        values = {p.label: _part(p, style, style.width) for p in parts if not p.is_long}
        name = Text(f"{marker} ") + style.name(panel.seat)
        name.append(printable(f" ({panel.team})") if panel.team else "", FAINT)
        starts.append([name, *(values[s] for s in shared)])
    widths = [max(cell.cell_len for cell in column) + 2 for column in zip(*starts, strict=True)]
    narrow = style.width - sum(widths) < _LEAST_ROOM
    indent = 4 if narrow else sum(widths)
    room = style.width - indent
    for (panel, parts), cells in zip(panels, starts, strict=True):
        for cell, width in zip(cells, widths, strict=True):
            cell.align("left", width - 2)
        rows = [_part(part, style, room) for part in parts if part.is_long]
        extras = [_part(p, style, room) for p in parts if not p.is_long and p.label not in shared]
        extras.append(style.sentence(panel.status, "italic"))
        lines = [line for row in rows for line in row.split()]
        beside = [lines.pop(0)] if lines and not narrow else []
        yield wrap([*cells, *beside, *extras], style.width, gap=2, indent=indent)
        yield from (Text(" " * indent) + line for line in lines)


def _board(spaces: Sequence[Space], style: Style) -> RenderableType:
    """Lists the spaces in order, in two columns if they fit. Links are given as space numbers."""
    if not any(map(_is_property, spaces)):
        return _race_track(spaces, style)
    columns = 2 if style.width >= 80 else 1
    room = (style.width - 2 * (columns - 1)) // columns
    groups = list(dict.fromkeys(space.group for space in spaces if space.group))
    letters = {group: string.ascii_lowercase[n % 26] for n, group in enumerate(groups)}
    longest = max(len(space.name) for space in spaces)
    notes = max(len(space.note) + 1 for space in spaces) if style.width >= _WIDE else 0
    width = max(min(room - 25 - notes, longest), 6)
    used = {
        "Own": any(space.owner is not None for space in spaces),
        "Chip": any(space.chips for space in spaces),
        "Value": any(space.value for space in spaces),
        "Links": any(space.links for space in spaces),
    }
    titles = " ".join(title if shown else " " * len(title) for title, shown in used.items())
    lines = [_space(number, spaces, letters, width, style) for number in range(len(spaces))]
    height = -(-len(lines) // columns)
    table = Table.grid(padding=(0, 2))
    for _ in range(columns):
        table.add_column(no_wrap=True, overflow="crop")
    table.add_row(*[Text(" " * (width + 5) + titles, FAINT)] * columns)
    for row in range(height):
        table.add_row(*lines[row::height])
    key = [Text(printable(f"{letter} {group}"), FAINT) for group, letter in letters.items()]
    legend = [wrap(key, style.width, gap=2)] if key and not style.coloured else []
    return Group(table, *legend, Text())


def _race_track(spaces: Sequence[Space], style: Style) -> RenderableType:
    """A board on which nothing is owned needs no table."""
    cells = []
    for number, space in enumerate(spaces):
        words = printable(f" {space_text(number, space)}".rstrip())
        cell = Text.assemble((f"{number:>2}", FAINT), (words, space.colour))
        cells.append(cell.append(_pawns(space, style)))
    return Group(Columns(cells, padding=(0, 2), column_first=True), Text())


def _is_property(space: Space) -> bool:
    return bool(space.card or space.owner is not None or space.chips)


def _pawns(space: Space, style: Style) -> Text:
    return style.sentence(f" ({pawns_text(space)})") if space.pawns else Text()


def _space(
    number: int, spaces: Sequence[Space], letters: dict[str, str], width: int, style: Style
) -> Text:
    space, line = spaces[number], Text.assemble((f"{number:>2} ", FAINT))
    if not (_is_property(space) or space.value):
        return line.append(printable(f"  {space.name}"), FAINT).append(_pawns(space, style))
    name = printable(shorten(space.name, (other.name for other in spaces), width))
    has_swatch = style.coloured and space.colour
    line.append(style.mark("swatch") if has_swatch else letters.get(space.group, " "), space.colour)
    line.append(f" {name:<{width}} ")
    if space.owner is None:
        line.append("   ")
    else:
        mine = style.names[space.owner] == YOU
        line.append(style.name(space.owner, YOU if mine else f"{space.owner + 1:>3}"))
    chips = f"{space.chips:+}" if space.chips else ""
    line.append(f"{chips:>4}", "bold bright_blue" if space.chips > 0 else "bold red")
    line.append(f"{printable(space.value):>6} ")
    line.append(" ".join(f"{link:>2}" for link in space.links).ljust(5), FAINT)
    line.append(_pawns(space, style))
    return line.append(f" {printable(space.note)}" * (style.width >= _WIDE), FAINT)
