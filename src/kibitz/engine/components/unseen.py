"""Moving cards while the players' eyes are shut."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kibitz.engine.components.card_events import Shown, UnseenBegan, UnseenEnded
from kibitz.engine.components.zones import UnseenBlock, Zone
from kibitz.engine.errors import RulesError


@contextmanager
def unseen(*places: Zone | list[Any], by: int | None = None) -> Iterator[None]:
    """Within `with unseen(...)`, nobody but the seat `by` sees cards move among these places.

    Everyone else knows only that the cards there may have been rearranged. So enter the block
    whatever was chosen, and name every place that could have been touched.
    """
    holders = list(dict.fromkeys(_holders(list(places))))
    if not holders:
        raise RulesError("unseen() takes the hands and piles whose cards may move")
    layout = holders[0]._layout
    layout.guard.require_writable()
    if layout.cover:
        raise RulesError("one unseen() can't be inside another")
    if not (by is None or isinstance(by, int)):
        raise RulesError("`by` is the one seat that sees the cards move")
    layout.cover = UnseenBlock(holders, by)
    layout.journal += [UnseenBegan(holder._place, by) for holder in holders]
    try:
        yield
    finally:
        layout.cover = None
        layout.journal += [UnseenEnded(holder._place, len(holder), by) for holder in holders]
        for holder in holders:  # whoever can see a place sees what it holds now
            place, cards = holder._place, holder._cards.copy()
            if place.public or place.owner is not None:
                layout.journal.append(Shown(place, cards, list(range(len(cards))), place.owner))


def _holders(given: object) -> Iterator[Zone]:
    if isinstance(given, Zone):
        yield given
    elif isinstance(given, list | tuple):
        for item in given:
            yield from _holders(item)
    else:
        raise RulesError("unseen() takes the hands and piles whose cards may move")
