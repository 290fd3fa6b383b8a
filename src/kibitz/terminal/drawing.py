"""Drawing any scene."""

from __future__ import annotations

import string
from collections.abc import Iterable, Iterator, Sequence

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.engine.components.cards import Card
from kibitz.engine.components.seats import SEATS
from kibitz.engine.play.state import Result
from kibitz.engine.view.card_face import glossary
from kibitz.engine.view.scene import (
    Chips,
    Counter,
    Dice,
    Panel,
    Paper,
    Ring,
    Row,
    Scene,
    Space,
    Stack,
    Track,
)
from kibitz.terminal.style import FAINT, YOU, Style, printable, shortened
from kibitz.util.text import listed

_Small = Counter | Chips | Dice | Stack | Track
_GAUGE = 10  # marks
_MOST_BACKS = 8
_MOST_FACES = 8
_WIDE = 120  # columns, from which a ring has room for its notes
_GAP = "   "


def draw_scene(scene: Scene, style: Style, to_act: Sequence[int]) -> RenderableType:
    parts = scene.parts
    blocks: list[RenderableType] = [_ring(part, style) for part in parts if isinstance(part, Ring)]
    small = [_small(part, style) for part in parts if isinstance(part, _Small)]
    if small:
        blocks.append(Text(_GAP).join(small))
    rows = Table.grid(padding=(0, 1))
    for row in (part for part in parts if isinstance(part, Row)):
        rows.add_row(Text(printable(row.label), FAINT), _cards(row, style))
    if rows.rows:
        blocks.append(rows)
    # A world is left out: it is a picture of what the story and the panels say.
    for paper in (part for part in parts if isinstance(part, Paper)):
        blocks.append(Text(printable(paper.label), FAINT))
        blocks += [Text("  ") + style.sentence(line) for line in paper.lines]
    if panels := [part for part in parts if isinstance(part, Panel)]:
        blocks += (
            [Text(), _panels(panels, style, to_act)] if blocks else [_panels(panels, style, to_act)]
        )
    return Group(*blocks)


def draw_glossary(cards: Iterable[Card], style: Style, *, whole: bool) -> RenderableType | None:
    """What is printed on the designer's cards, for the first few of them unless `whole`."""
    faces = list(glossary(cards).items())
    shown = faces if whole else faces[:_MOST_FACES]
    table = Table.grid(padding=(0, 1))
    for card, face in shown:
        table.add_row(style.card(card), Text(printable(face), FAINT))
    rest = [Text(f"`look` shows {len(faces) - len(shown)} more.", FAINT)] * (shown != faces)
    return Group(table, *rest, Text()) if faces else None


def draw_result(result: Result, style: Style) -> RenderableType:
    winners = [SEATS[seat] for seat in result.winners]
    verdict = f"{listed(winners)} {'won' if len(winners) == 1 else 'shared the win'}."
    table = Table.grid(padding=(0, 2))
    table.add_column()
    table.add_column(justify="right")
    for seat in sorted(range(len(result.scores)), key=lambda seat: -result.scores[seat]):
        table.add_row(Text("  ") + style.name(seat), f"{result.scores[seat]:,}")
    lines: list[RenderableType] = [
        style.sentence(f"Game over: {result.reason}."),
        style.sentence(verdict if winners else "Nobody won.", "bold"),
    ]
    scored = any(score != (seat in result.winners) for seat, score in enumerate(result.scores))
    return Group(*lines, *[table] * scored)


def _small(part: _Small, style: Style) -> Text:
    line = Text.assemble((printable(part.label), FAINT), " ")
    if isinstance(part, Track) and part.danger:
        full = min(_GAUGE * part.value // max(part.limit, 1), _GAUGE)
        line.append(f"[{style.mark('swatch') * full:<{_GAUGE}}] ", "red")
    if isinstance(part, Track):
        return line + Text.assemble((f"{part.value:,}", "bold"), f" of {part.limit:,}")
    if isinstance(part, Stack):
        line.append(str(part.count), "bold")
        return line + Text(", top ") + style.card(part.top) if part.top else line
    if isinstance(part, Dice):
        return line.append(" ".join(f"[{face}]" for face in part.faces), "bold")
    value = part.count if isinstance(part, Chips) else part.value
    return line + style.sentence(value if isinstance(value, str) else f"{value:,}", "bold")


def _cards(row: Row, style: Style) -> Text:
    cards = list(row.cards)
    backs = cards.count(None)
    if backs > _MOST_BACKS and not any(cards[-backs:]):
        line = style.cards(cards[: len(cards) - backs + 1]).append(f" x{backs}")
    else:
        line = style.cards(cards) if cards else Text.assemble(("empty", FAINT))
    if row.note and cards:
        # No-break spaces keep a short note in one piece when a long row wraps.
        note = f"({row.note})".replace(" ", "\u00a0" if len(cards) > _MOST_BACKS else " ")
        line.append(" ").append(style.sentence(note, FAINT))
    return line


def _panels(panels: Sequence[Panel], style: Style, to_act: Sequence[int]) -> Table:
    """A line for each seat, with the numbers that every seat has in columns."""
    labels = [[p.label for p in panel.parts if not isinstance(p, Row)] for panel in panels]
    shared = [label for label in labels[0] if all(own.count(label) == 1 for own in labels)]
    if len(shared) > 3:
        shared = []
    table = Table.grid(padding=(0, 2, 0, 0))
    for _ in range(1 + len(shared)):
        table.add_column(no_wrap=True)
    for panel in panels:
        turn = style.mark("turn") if panel.seat in to_act else " "
        columns = {p.label: _small(p, style) for p in panel.parts if not isinstance(p, Row)}
        rest = list(_rest(panel, shared, style))
        table.add_row(
            Text(f"{turn} ") + style.name(panel.seat),
            *(columns[label] for label in shared),
            Text("\n").join(rest),
        )
    return table


def _rest(panel: Panel, shared: Sequence[str], style: Style) -> Iterator[Text]:
    """The lines of a panel's last column: a row of cards each, then all else on the first."""
    rows = [part for part in panel.parts if isinstance(part, Row)]
    lines = [Text.assemble((printable(row.label), FAINT), " ", _cards(row, style)) for row in rows]
    extras = [
        _small(p, style) for p in panel.parts if not isinstance(p, Row) and p.label not in shared
    ]
    if panel.status:
        extras.append(style.sentence(panel.status, "italic"))
    yield Text("  ").join(lines[:1] + extras)
    yield from lines[1:]


def _ring(ring: Ring, style: Style) -> RenderableType:
    """The spaces in order, in two columns if they fit. Links are given as space numbers."""
    spaces = ring.spaces
    if not any(space.card or space.owner is not None or space.chips for space in spaces):
        return _track(spaces, style)
    columns = 2 if style.width >= 80 else 1
    room = (style.width - 2 * (columns - 1)) // columns
    groups = list(dict.fromkeys(space.group for space in spaces if space.group))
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
    header = Text(" " * (width + 5) + titles, FAINT)
    lines = [_space(index, spaces, groups, width, style) for index in range(len(spaces))]
    half = -(-len(lines) // columns)
    table = Table.grid(padding=(0, 2))
    for _ in range(columns):
        table.add_column(no_wrap=True, overflow="crop")
    table.add_row(*[header] * columns)
    for index in range(half):
        table.add_row(*lines[index::half])
    if style.coloured:
        return Group(table, Text())
    key = ", ".join(
        f"{letter} {group}" for letter, group in zip(string.ascii_lowercase, groups, strict=False)
    )
    return Group(table, Text(printable(key), FAINT), Text())


def _track(spaces: Sequence[Space], style: Style) -> RenderableType:
    """A ring that is only travelled along needs no columns."""
    cells = []
    for index, space in enumerate(spaces):
        facts = [space.name, space.value, *(f"to {link}" for link in space.links), space.note]
        named = " ".join(fact for fact in facts if fact and fact != str(index))
        cell = Text.assemble(
            (f"{index:>2}", FAINT), (printable(f" {named}".rstrip()), space.colour)
        )
        cells.append(cell.append(_pawns(space, style)))
    return Group(Columns(cells, padding=(0, 2), column_first=True), Text())


def _pawns(space: Space, style: Style) -> Text:
    counts = {seat: space.pawns.count(seat) for seat in space.pawns}
    names = [style.name(seat) + Text(f" x{n}" * (n > 1)) for seat, n in counts.items()]
    return Text(" (") + Text(", ").join(names) + ")" if names else Text()


def _space(
    index: int, spaces: Sequence[Space], groups: list[str], width: int, style: Style
) -> Text:
    space = spaces[index]
    line = Text.assemble((f"{index:>2} ", FAINT))
    name = printable(shortened(space.name, (other.name for other in spaces), width)).ljust(width)
    if not (space.card or space.owner is not None or space.chips or space.value):
        return line.append(printable(f"  {space.name}"), FAINT).append(_pawns(space, style))
    letter = string.ascii_lowercase[groups.index(space.group) % 26] if space.group else " "
    line.append(style.mark("swatch") if style.coloured and space.colour else letter, space.colour)
    line.append(f" {name} ")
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
