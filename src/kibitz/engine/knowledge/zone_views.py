"""Read-only copies of a game's zones, as each viewer knows them."""

from kibitz.engine.components.cards import contents
from kibitz.engine.components.zones import Zone, ZoneSet, clues_of, info_of, read_only_copy
from kibitz.engine.knowledge.card_tracker import CardTracker


class ZoneViews:
    """A copy is kept until its zone changes, and is shared by viewers who see the same cards."""

    def __init__(self, zones: ZoneSet) -> None:
        self._zones = zones
        self._copies: dict[int | None, list[Zone]] = {}

    def seen_by(self, viewer: int | None, tracker: CardTracker) -> ZoneSet:
        if viewer not in self._copies:
            self._copies[viewer] = [self._copy(zone, tracker) for zone in self._zones]
        else:
            for number in tracker.changed:
                self._copies[viewer][number] = self._copy(self._zones[number], tracker)
        tracker.changed.clear()
        view = ZoneSet.read_only(self._copies[viewer].copy())
        view.tucked = self._zones.tucked
        return view

    def unmasked(self) -> ZoneSet:
        return ZoneSet.read_only([read_only_copy(zone, [*contents(zone)]) for zone in self._zones])

    def _copy(self, zone: Zone, tracker: CardTracker) -> Zone:
        info = info_of(zone)
        cards = tracker.known(info)
        for copies in self._copies.values():
            kept = copies[info.number]
            if contents(kept) == cards and clues_of(kept) == clues_of(zone):
                return kept
        return read_only_copy(zone, cards)
