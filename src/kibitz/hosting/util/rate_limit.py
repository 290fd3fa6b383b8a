"""Limits how often each user may do something."""

import time
from collections.abc import Callable, Hashable

from kibitz.hosting.errors import TooMany


class RateLimit:
    """Allows each user so many uses in so many seconds. The uses may all come at once."""

    def __init__(
        self, uses: int, seconds: float, what: str, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._uses, self._seconds, self._what, self._clock = uses, seconds, what, clock
        self._used_until: dict[Hashable, float] = {}
        self._pruned_at = clock()

    def spend(self, user: Hashable) -> None:
        now = self._clock()
        if now - self._pruned_at > self._seconds:
            self._used_until = {who: at for who, at in self._used_until.items() if at > now}
            self._pruned_at = now
        until = max(self._used_until.get(user, now), now)
        each = self._seconds / self._uses
        if until + each / 2 > now + self._seconds:
            raise TooMany(f"Too fast: the limit is {self._uses:,} {self._what}. Try again shortly.")
        self._used_until[user] = until + each
