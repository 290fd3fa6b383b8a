"""Puts boards into chat: a grid of text where there are code blocks, and elsewhere a short list."""

from collections.abc import Iterator
from typing import NamedTuple

from kibitz.chat.service import CodeBlock
from kibitz.engine.view.board_text import BoardText, is_a_grid, plain
from kibitz.engine.view.board_view import BoardView
from kibitz.engine.view.board_words import (
    BRIEF,
    cut_short,
    last_sentence,
    links_sentence,
    listing,
    places_of,
    title_of,
    unlisted_sentence,
)
from kibitz.engine.view.scene import Scene

_WIDTH = 66  # A line of a code block wraps at about this length, in a small window.
_SHORT_LIST, _FULL_LIST = 2 * BRIEF, 3_000  # characters for each sentence about a board


class BoardStyle(NamedTuple):
    """How a chat service shows boards."""

    has_code_blocks: bool = False
    site: str = ""  # Tables can be watched in a browser there.

    def lines(self, scene: Scene, table_id: str, *, full: bool) -> Iterator[str]:
        views = boards_in(scene)
        for view in views:
            if not self.has_code_blocks:
                room = _FULL_LIST if full else _SHORT_LIST
                yield from (cut_short(line, room, end=".") for line in listing(view, full=full))
            elif is_a_grid(view):
                yield from _grid(view, has_title=len(views) > 1)
            else:
                yield from [f"{title_of(view)}:"] * (len(views) > 1)
                places = places_of(view, full=full)
                yield from (*map(str, places), *unlisted_sentence(view, places))
                yield from (*links_sentence(view), *last_sentence(view))
        if views and self.site and not self.has_code_blocks:
            yield f"See it drawn: {self.site}/t/{table_id}"

    def for_channel(self, scene: Scene | None) -> Iterator[str]:
        """What is posted for everyone between moves. Lists would crowd out the story."""
        views = boards_in(scene) if scene else []
        for view in filter(is_a_grid, views):
            yield from _grid(view, has_title=len(views) > 1)


def boards_in(scene: Scene) -> list[BoardView]:
    return [part for part in scene.parts if isinstance(part, BoardView)]


def _grid(view: BoardView, *, has_title: bool) -> Iterator[str]:
    text = BoardText(view)
    yield from [f"{title_of(view)}:"] * has_title
    yield CodeBlock(plain(text.lines(_WIDTH)))
    if text.key:
        yield f"Key: {'; '.join(f'{span.text} {words}' for span, words in text.key)}."
    yield from text.notes
