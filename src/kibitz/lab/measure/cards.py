"""A row for each card and named choice: how it comes to a player, and what it is then worth.

A card may be in several groups, as when it is dealt, drafted and then played. Its worth is measured
in the one that best shows what it is to have that card.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from kibitz.engine.components.cards import Card, attributes_of
from kibitz.engine.model.spelling import spelling
from kibitz.lab.measure.item_totals import ItemTotals
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.catalogue import Group
from kibitz.lab.measure.recording.decisions import UNWANTED_LOTS
from kibitz.lab.measure.statistics import Estimate, Sums
from kibitz.lab.measure.totals import Totals

Way = Literal["taken", "dealt", "turned up", "played"]

_LOTS_A_SEAT, _MOST_LOTS = 2.0, 0.35  # in a game; and as a share of one group's choices
_MINOR = 0.25  # Taking is a minor way to get cards if it gives less than this share of the dealing.
_PASSING = (
    0.25  # If more of the cards that are turned up move on singly, they are there for anyone.
)
COSTS = "cost", "price"


@dataclass(frozen=True)
class CardRow:
    name: str
    card: Card | None  # None for a named choice
    group: Group | None = None  # where its worth is measured; None if it never came up
    way: Way | None = None  # how players get the items of that group
    item: int = -1
    worth: Estimate | None = None
    offered: Estimate | None = None  # times a game
    taken: Estimate | None = None  # a share of the offers
    dealt: Estimate | None = None  # times a game
    played: Estimate | None = None  # times a game
    when: Estimate | None = None  # how far through the game it is taken, or else played or dealt
    keenness: float | None = None  # how often it is chosen, over what even choice would give

    @property
    def cost(self) -> float | None:
        return cost_of(self.card)


def cost_of(value: Any) -> float | None:
    """A card's attribute `cost` or `price`, if that is a number."""
    attributes = attributes_of(value) if isinstance(value, Card) else {}
    costs = (attributes.get(name) for name in COSTS)
    return next((c for c in costs if type(c) in (int, float) and math.isfinite(c or 0)), None)


def ways_of(items: ItemTotals) -> dict[Group, Way]:
    """Say how players get the items of each group that came up, with the most telling first."""
    ways: dict[Group, Way] = {}
    for group in items.catalogue.groups:
        choices, lost = items.count(group, r.CHOICES), items.count(group, r.GIVEN_UP)
        if group.kind in ("one", "set") and any(items.sums(i, r.TAKEN).x for i in group.items):
            # In a draft the cards are the chooser's own, but those passed over are then lost.
            kept = items.count(group, r.FROM_OWN_CARDS) - lost
            is_forced = group.has_cards and not items.count(group, r.OCCASIONS)
            ways[group] = "played" if kept > choices / 2 or is_forced else "taken"
        elif group.kind == "dealt" and choices:
            ways[group] = "dealt"
        elif group.kind == "turned up" and lost < _PASSING * choices:
            ways[group] = "turned up"
    shared = [g for g, way in ways.items() if way == "dealt" and not g.is_per_seat]
    dealing = sum(items.count(group, r.CHOICES) for group in shared)

    def rank(group: Group) -> tuple[int, float]:
        way, choices = ways[group], items.count(group, r.CHOICES)
        is_major = way == "taken" and group.kind == "one" and choices >= _MINOR * dealing
        order = [is_major, group in shared, way == "taken", way != "played", True]
        return order.index(True), -choices

    return {group: ways[group] for group in sorted(ways, key=rank)}


def pick_rates(totals: Totals) -> tuple[tuple[int, float], ...]:
    """Return the share of each group's choices to make by lot, if a worth is measured there."""
    items = totals.items
    homes = dict.fromkeys(group for group, _ in _homes(items).values())
    groups = [g for g in homes if g.kind == "one" and items.count(g, r.OCCASIONS)]
    lots = _LOTS_A_SEAT * totals.variant.players * totals.games / max(len(groups), 1)
    rates = []
    for group in groups:
        choices, occasions = items.count(group, r.CHOICES), items.count(group, r.OCCASIONS)
        chances = choices + UNWANTED_LOTS * (occasions - choices)
        rates.append((group.number, min(lots, _MOST_LOTS * max(choices, occasions / 4)) / chances))
    return tuple(rates)


def card_rows(main: Totals, picks: Totals | None) -> list[CardRow]:
    """`picks` are the games in which some choices were made by lot."""
    items, ways = main.items, ways_of(main.items)
    homes, worths = _homes(items), dict[int, Estimate]()
    for group in dict.fromkeys(group for group, _ in homes.values()):
        # Where players take cards for their own decks, drawing one says little of its worth.
        is_built = group.is_per_seat and any(g.has_cards for g in ways if ways[g] == "taken")
        if not is_built and (lots := lots_of(group, main, picks)):
            worths |= lots.items.worths(group)
    rows = []
    for key, (group, item) in homes.items():
        value = items.catalogue.value_of(item)
        places = _places(items, ways, value) if group.has_cards else {"taken": item}
        sums = {way: items.sums(place, r.TAKEN) for way, place in places.items()}
        taken, dealt = sums.get("taken"), sums.get("dealt") or sums.get("turned up")
        timed = next((places[w] for w in ("taken", "played") if w in sums and sums[w].y), item)
        played, even = sums.get("played"), items.sums(item, r.EVEN).y
        rows.append(
            CardRow(
                name=spelling(value),
                card=key if isinstance(key, Card) else None,
                group=group,
                way=ways[group],
                item=item,
                worth=worths.get(item),
                offered=_a_game(taken.x, taken.xx, main.games) if taken else None,
                taken=taken.share() if taken else None,
                dealt=_a_game(dealt.y, dealt.yy, main.games) if dealt else None,
                played=_a_game(played.y, played.yy, main.games) if played else None,
                when=items.sums(timed, r.WHEN).share(),
                keenness=items.sums(item, r.TAKEN).y / even if even else None,
            )
        )
    return rows + [CardRow(card.name, card) for card in items.catalogue.cards if card not in homes]


def lots_of(group: Group, main: Totals, picks: Totals | None) -> Totals | None:
    """Return the games in which a group's items went by lot. In a deal, they always do."""
    if group.kind != "one":
        return main
    return picks if picks and group.number in dict(picks.experiment.pick_rates) else None


def _homes(items: ItemTotals) -> dict[Card | int, tuple[Group, int]]:
    """Find the group and the item by which each card is judged. A named choice is keyed by item."""
    homes: dict[Card | int, tuple[Group, int]] = {}
    for group, item in _items_seen(items, ways_of(items)):
        key = items.catalogue.value_of(item) if group.has_cards else item
        homes.setdefault(key, (group, item))
    return homes


def _items_seen(items: ItemTotals, ways: dict[Group, Way]) -> Iterator[tuple[Group, int]]:
    for group in ways:
        yield from ((group, item) for item in group.items if items.sums(item, r.TAKEN).n)


def _places(items: ItemTotals, ways: dict[Group, Way], card: Card) -> dict[str, int]:
    """Find the card's item in the first group of each way in which it came up."""
    places: dict[str, int] = {}
    has_plays = any(way == "played" and not group.line for group, way in ways.items())
    for group, way in ways.items():
        if group.line and way == "played" and has_plays:  # It is trashed or discarded, say.
            continue
        item = group.first + items.catalogue.cards.index(card) if group.has_cards else -1
        if item >= 0 and items.sums(item, r.TAKEN).n:
            places.setdefault(way, item)
    return places


def _a_game(total: float, squares: float, games: int) -> Estimate:
    mean = Sums(games, games, total, games, squares, total).ratio()
    return Estimate(mean.value, games, mean.error, bounds=(0, math.inf))
