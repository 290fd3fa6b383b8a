"""Moving cards while the players' eyes are shut."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kibitz.engine.components.card_events import Shown, UnseenBegan, UnseenEnded
from kibitz.engine.components.cards import contents
from kibitz.engine.components.zones import UnseenBlock, Zone, forget_clues, info_of, zone_set_of
from kibitz.engine.errors import RulesError


@contextmanager
def unseen(*places: Zone | list[Any] | dict[Any, Any], by: int | None = None) -> Iterator[None]:
    """Within `with unseen(...)`, nobody but the seat `by` sees cards move among these places.

    Everyone else knows only that the cards there may have been rearranged. So enter the block
    whatever was chosen, and name every place that could have been touched.
    """
    zones = list(dict.fromkeys(_zones(list(places))))
    if not zones:
        raise RulesError("unseen() takes the hands and piles whose cards may move")
    zone_set = zone_set_of(zones[0])
    zone_set.guard.require_writable()
    if zone_set.unseen_block:
        raise RulesError("one unseen() can't be inside another")
    if not (by is None or isinstance(by, int)):
        raise RulesError("`by` is the one seat that sees the cards move")
    zone_set.unseen_block = UnseenBlock(zones, by)
    for zone in zones:
        forget_clues(zone)
    zone_set.events += [UnseenBegan(info_of(zone), by) for zone in zones]
    try:
        yield
    finally:
        zone_set.unseen_block = None
        zone_set.events += [UnseenEnded(info_of(zone), len(zone), by) for zone in zones]
        for zone in zones:  # Whoever can see a zone sees what it holds now.
            info, cards = info_of(zone), contents(zone).copy()
            seats = filter(info.open_to, range(info.viewers.bit_length()))
            for to in [None] if info.public else seats:
                zone_set.events.append(Shown(info, cards, list(range(len(cards))), to))


def _zones(given: object) -> Iterator[Zone]:
    if isinstance(given, Zone):
        yield given
    elif isinstance(given, list | tuple | dict):
        for item in given.values() if isinstance(given, dict) else given:
            yield from _zones(item)
    else:
        raise RulesError("unseen() takes the hands and piles whose cards may move")
