"""Rate limits."""

import time
from collections.abc import Callable, Hashable

from kibitz.hosting.errors import TooMany


class RateLimit:
    """So many uses in so many seconds, for each user. They may all come at once."""

    def __init__(
        self, uses: int, seconds: float, what: str, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._uses, self._seconds, self._what, self._clock = uses, seconds, what, clock
        self._paid_until: dict[Hashable, float] = {}
        self._tidied = clock()

    def spend(self, user: Hashable) -> None:
        now = self._clock()
        if now - self._tidied > self._seconds:
            self._paid_until = {who: at for who, at in self._paid_until.items() if at > now}
            self._tidied = now
        until = max(self._paid_until.get(user, now), now)
        each = self._seconds / self._uses
        if until + each / 2 > now + self._seconds:
            raise TooMany(f"Too fast: the limit is {self._uses:,} {self._what}. Try again shortly.")
        self._paid_until[user] = until + each
