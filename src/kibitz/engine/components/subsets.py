"""The subsets of some cards, which can be counted and tested without being listed."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.chance import RandomSource


class Subsets:
    """Each different set of the `pool`'s cards, from the smallest to the largest.

    `sizes` are in rising order. Sets of one size are in the order of their cards.
    """

    def __init__(self, pool: Iterable[Card], sizes: Iterable[int] | None = None) -> None:
        self.pool = Cards(pool)
        possible = range(len(self.pool) + 1)
        wanted = possible if sizes is None else sizes if isinstance(sizes, range) else set(sizes)
        self.sizes = [size for size in possible if size in wanted]

    def __contains__(self, cards: object) -> bool:
        return isinstance(cards, Cards) and len(cards) in self.sizes and cards <= self.pool

    def __bool__(self) -> bool:
        return bool(self.sizes)

    def __iter__(self) -> Iterator[Cards]:
        return itertools.chain.from_iterable(map(self.of_size, self.sizes))

    def count(self) -> int:
        ways = [1]  # For each size, this is how many different sets the cards so far can make.
        for copies in Counter(self.pool).values():
            sizes = range(min(len(ways) + copies, max(self.sizes, default=0) + 1))
            ways = [sum(ways[max(size - copies, 0) : size + 1]) for size in sizes]
        return sum(ways[size] for size in self.sizes)

    def draw(self, chance: RandomSource) -> Cards:
        """Each size is as likely as any other."""
        left, drawn = list(self.pool), []
        for _ in range(self.sizes[chance.below(len(self.sizes))]):
            at = chance.below(len(left))
            drawn.append(left[at])
            left[at] = left[-1]
            left.pop()
        return Cards(drawn)

    def of_size(self, size: int) -> Iterator[Cards]:
        cards = list(self.pool)
        places = list(range(size))
        while size <= len(cards):
            yield Cards([cards[place] for place in places])
            # The last card that can give way to a later one does, and the rest follow it.
            for moving in reversed(range(size)):
                later = places[moving] + 1
                while later < len(cards) and cards[later] is cards[later - 1]:
                    later += 1
                if later + size - moving <= len(cards):
                    places[moving:] = range(later, later + size - moving)
                    break
            else:
                return
