"""The time for which a reaction or an optional choice stays open.

Answers are kept here, and the game gets them all at once when the window closes. Its length depends
only on public facts. So nobody can tell a seat that had nothing from one that declined.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from kibitz.engine.play.offers import Offer
from kibitz.hosting.table import journal as j

BROWSER_SECONDS = 6
_CHOICE_FACTOR = 3  # A choice has options to read, so it gets this many times as long.
_SLOW_CLOCK = 3600  # With this long for a move, people are not expected to stay at the table.
_SLOW_SHARE = 8  # They then get one part in this many of the clock.
_BOT_SECONDS, _SPARE_SECONDS = 1.0, 0.5


def reaction_seconds(clock: int | None, when_present: int = BROWSER_SECONDS) -> int:
    """The time to react at a table that has not been given one."""
    return clock // _SLOW_SHARE if clock and clock >= _SLOW_CLOCK else when_present


def bot_seconds(bots: int) -> float:
    """How long this many bots get. They think one after another."""
    return _SPARE_SECONDS + _BOT_SECONDS * bots if bots else 0.0


@dataclass(frozen=True)
class Window:
    offer: Offer
    settings: j.Settings
    people: Collection[int]  # It includes those who are away.
    automatic: Collection[int]  # A bot answers for these seats.
    answers: Mapping[int, j.Answered]
    extended: Collection[int]  # These seats have asked for more time.

    @property
    def seconds(self) -> float:
        """It stays open at least this long, unless it is settled."""
        hidden = [seat for seat in self.offer.uncertain if self._has_audience(seat)]
        for_bots = bot_seconds(sum(seat in self.automatic for seat in hidden))
        if all(seat in self.automatic for seat in hidden):
            return for_bots
        clock = self.settings.clock
        seconds = self.settings.reaction_time or reaction_seconds(clock)
        is_brief = not self.offer.is_reaction and seconds < _SLOW_CLOCK / _SLOW_SHARE
        return max(seconds * (_CHOICE_FACTOR if is_brief else 1), for_bots)

    @property
    def unanswered(self) -> list[int]:
        """The seats that could still answer. This is a secret."""
        able = self.offer.able
        return [seat for seat in self.offer.seats if seat in able and seat not in self.answers]

    @property
    def awaited(self) -> list[int]:
        """The seats that are openly waited for, since they have nothing to hide or don't mind."""
        return [
            seat
            for seat in self.unanswered
            if seat in self.extended
            or seat not in self.offer.uncertain
            or not self._has_audience(seat)
        ]

    @property
    def hides_anyone(self) -> bool:
        """Whether closing early could give a seat away. One that asked for time has been seen."""
        return any(self._has_audience(s) and s not in self.extended for s in self.offer.uncertain)

    @property
    def settled_by(self) -> int | None:
        """The seat that has taken up the offer, if no other answer could matter."""
        offer = self.offer
        if not offer.candidates or not (offer.is_reaction or len(offer.seats) == 1):
            return None
        first = offer.candidates[0]
        return None if self.move_of(first) == offer.decline else first

    def move_of(self, seat: int) -> str:
        return self.answers[seat].move if seat in self.answers else self.offer.decline

    def _has_audience(self, seat: int) -> bool:
        return any(other != seat for other in self.people)
