"""Says in words what lies on a board. A seat is written as `Player 1`, as in all of a scene."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.seats import SEATS
from kibitz.engine.model.cell_spelling import cell_ranges
from kibitz.engine.view.board_attributes import (
    attribute_words,
    attributes_at,
    links_with_attributes,
)
from kibitz.engine.view.board_layout import drawn_cells
from kibitz.engine.view.board_view import BoardView, Token

_SMALL_MAP = 20  # A map with more places lists its empty ones and its links only when asked.
BRIEF = 350  # A short list of what is on a board has about this many characters.
_SHORTEST_PHRASE = 60


class PlaceText(NamedTuple):
    """A place of a map, or a space that has a name."""

    cell: Cell
    ground: str  # with its attributes
    contents: str
    links: str

    def __str__(self) -> str:
        start = f"{self.cell} ({self.ground})" if self.ground else self.cell.name
        said = f"{start}: {self.contents}." if self.contents else f"{start}."
        return f"{said} To {self.links}." if self.links else said


def token_words(token: Token, *, is_run: bool = False) -> str:
    """As in `Player 1 x3`, or `knight (Player 1, tired)`. A run's count is of like tokens.

    A note begins by saying what a piece's own number counts, as in `knight (Player 1, 2 health)`.
    """
    if not is_run and token.count is not None and token.note and (token.kind or token.card):
        token = replace(token, count=None, note=f"{token.count:,} {token.note}")
    owner = "" if token.owner is None else str(SEATS[token.owner])
    tile = "face-down tile" if token.face_down else token.card.name if token.card else ""
    thing = " ".join(filter(None, [token.kind, tile]))
    name, aside = thing or owner, ", ".join(filter(None, [thing and owner, token.note]))
    count = "" if token.count is None else f"x{token.count:,}" if name else f"{token.count:,}"
    words = " ".join(filter(None, [name, count])) or ("mark" if token.mark else "piece")
    return f"{words} ({aside})" if aside else words


def contents_words(tokens: Iterable[Token]) -> str:
    """From the bottom up. Like things that lie together are counted."""
    return ", ".join(words for _, words in _in_words(tokens))


def _in_words(tokens: Iterable[Token]) -> list[tuple[Token, str]]:
    lying = list(tokens)
    return [(one, token_words(one, is_run=one not in lying)) for one in counted(lying)]


def counted(tokens: Iterable[Token]) -> Iterator[Token]:
    for token, run in itertools.groupby(tokens):
        copies = len(list(run))
        is_run = copies > 1 and token.count is None
        yield from [replace(token, count=copies)] if is_run else [token] * copies


def cells_text(cells: Sequence[Cell]) -> str:
    """As in `a1..h1, c3`."""
    runs = cell_ranges(cells)
    return ", ".join(first.name if n == 1 else f"{first}..{last}" for first, last, n in runs)


def cut_short(text: str, room: int, end: str = "") -> str:
    """A list that is too long is cut between its items."""
    if len(text) <= room:
        return text
    cut = max(text.rfind(", ", 0, room), text.rfind("; ", 0, room))
    return f"{text[: cut if cut > 0 else room]}, and more{end}"


def title_of(view: BoardView) -> str:
    label = view.label or "Board"
    return label if view.seat is None else f"{label} ({SEATS[view.seat]})"


def ground_of(view: BoardView, cell: Cell) -> str:
    return view.terrain.get(cell) or cell.region or ""


def is_a_large_map(view: BoardView) -> bool:
    return view.board.shape == "map" and len(view.board) > _SMALL_MAP


def places_of(view: BoardView, *, full: bool) -> list[PlaceText]:
    """The places in order. Unless `full` is set, a large map has only those in use."""
    is_brief = is_a_large_map(view) and not full
    has_links = view.board.shape == "map" and not is_brief
    return [
        PlaceText(
            cell,
            ", ".join(filter(None, [ground_of(view, cell), attribute_words(cell)])),
            contents_words(view.tokens.get(cell, ())),
            str(cell.neighbours) if has_links else "",
        )
        for cell in drawn_cells(view)
        if not is_brief or cell in view.tokens or cell in view.last
    ]


def by_thing(view: BoardView, cells: Iterable[Cell]) -> list[str]:
    """What lies on these cells, with a phrase for all that are alike, as in `Player 1: a1, c3`."""
    alike: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        alike[contents_words(view.tokens[cell])].append(cell)
    return [f"{words}: {cells_text(own)}" for words, own in alike.items()]


def links_sentence(view: BoardView) -> list[str]:
    phrases = by_thing(view, (cell for cell in view.tokens if cell.board is not view.board))
    lying = [f"On links: {'; '.join(phrases)}."] if phrases else []
    return [*lying, *attribute_sentences(links_with_attributes(view.board))]


def attribute_sentences(cells: Iterable[Cell]) -> list[str]:
    """One for each attribute, as in `Price: 1 at a1..c1; 2 at b2.`"""
    found: dict[str, dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        for label, value in attributes_at(cell).items():
            found[label][value].append(cell)
    phrases = {
        label: "; ".join(f"{value} at {cells_text(own)}" for value, own in values.items())
        for label, values in found.items()
    }
    return [f"{label.capitalize()}: {said}." for label, said in phrases.items()]


def unlisted_sentence(view: BoardView, places: Sequence[PlaceText]) -> list[str]:
    count = len(drawn_cells(view)) - len(places)
    return [f"Empty places that are not listed: {count}."] if count else []


def last_sentence(view: BoardView) -> list[str]:
    return [f"Last move: {', '.join(cell.name for cell in view.last)}."] if view.last else []


def listing(view: BoardView, *, full: bool) -> list[str]:
    """A board with no drawing. Only `full` gives the order of stacks, the ground and links."""
    lying = "; ".join(by_thing(view, view.tokens) if full else _in_brief(view)) or "empty"
    lines = [f"{title_of(view)}: {lying}.", *last_sentence(view)]
    if view.board.attributes or links_with_attributes(view.board):
        lines += attribute_sentences([*drawn_cells(view), *links_with_attributes(view.board)])
    grounds: dict[str, list[Cell]] = defaultdict(list)
    for cell in drawn_cells(view) if full else ():
        grounds[ground_of(view, cell)].append(cell)
    if named := [f"{name}: {cells_text(own)}" for name, own in grounds.items() if name]:
        lines.append(f"Ground: {'; '.join(named)}.")
    if full and view.board.shape == "map":
        onward = ((cell, [one for one in cell.neighbours if one > cell]) for cell in view.board)
        ways = [f"{cell} to {cells_text(ends)}" for cell, ends in onward if ends]
        lines += [f"Links: {'; '.join(ways)}."] * bool(ways)
    return lines


def _in_brief(view: BoardView) -> list[str]:
    """Where each sort of token is. The players' own come first, and share the room evenly."""
    alike: dict[tuple[int | None, str], list[Cell]] = defaultdict(list)
    for cell, tokens in view.tokens.items():
        for token, words in _in_words(tokens):
            alike[token.owner, words].append(cell)
    room = max(BRIEF // max(len(alike), 1), _SHORTEST_PHRASE)
    in_order = sorted(alike, key=lambda sort: (sort[0] is None, sort[0] or 0))
    return [f"{one[1]}: {cut_short(cells_text(alike[one]), room)}" for one in in_order]
