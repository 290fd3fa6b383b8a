"""What happens to cards, in full. Piles write these entries; `memory` reads them for one seat."""

from typing import NamedTuple

from kibitz.engine.cards import Card, Cards

BOX = 0  # the place of the cards that are not in play


class Place(NamedTuple):
    """A pile or a hand, as far as seeing goes."""

    number: int
    ordered: bool
    public: bool
    owner: int | None

    def open_to(self, viewer: int | None) -> bool:
        return self.public or (viewer is not None and viewer == self.owner)


class Dealt(NamedTuple):
    """Cards went one by one from the top of a pile."""

    source: Place
    target: Place
    cards: list[Card]
    face_up: bool


class Picked(NamedTuple):
    """Chosen cards went, from wherever they lay in their place."""

    source: Place
    target: Place
    cards: list[Card]
    face_up: bool


class Emptied(NamedTuple):
    """Every card of a place went, together."""

    source: Place
    target: Place
    cards: list[Card]
    face_up: bool


class Shuffled(NamedTuple):
    place: Place
    cards: list[Card]


class Shown(NamedTuple):
    """Cards were shown where they lie, to one seat or to all. `at` gives their positions."""

    place: Place
    cards: list[Card]
    at: list[int]
    to: int | None


class Lacked(NamedTuple):
    """Everyone learned that a place holds none of these cards."""

    place: Place
    cards: Cards


class Laid(NamedTuple):
    """A stated position put these cards here. Whoever can't see them knows only `could_be`."""

    place: Place
    cards: list[Card]
    could_be: Cards


Entry = Dealt | Picked | Emptied | Shuffled | Shown | Lacked | Laid
