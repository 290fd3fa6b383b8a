"""Makes lines that a server will accept: clean, short enough in bytes, and not too frequent."""

import asyncio
import re
import time
import unicodedata
from collections.abc import Callable, Iterable

_FORMATTING = re.compile(r"\x03(?:\d{1,2}(?:,\d{1,2})?)?|[\x02\x0f\x11\x16\x1d\x1e\x1f\ufeff]")
_PREFIX = 83  # This many bytes hold the longest `:!user@host `, and the mark of `pack_lines`.
_LONGEST_NAME = 64
_OWN_NICK = 30  # The bot's nick may grow to this many bytes before a stored line is sent.
BURST = 8  # This many lines may be sent at once.


def strip_formatting(text: str) -> str:
    """Removes the codes for colours, bold and the like from a person's message."""
    return _FORMATTING.sub("", text).strip()


def room_for_text(own_nick: str, target: str | None) -> int:
    """Counts bytes. A target of None is a person, whose nick may grow before the line is sent."""
    target_size = _LONGEST_NAME if target is None else len(target.encode())
    own_size = max(len(own_nick.encode()), _OWN_NICK)
    return 512 - _PREFIX - own_size - len("PRIVMSG  :\r\n") - target_size


def pack_lines(sentences: Iterable[str], size: int) -> list[str]:
    """Fills as few lines as possible, breaking between sentences, else words, else characters.

    Control characters become spaces, so that no text can end the line or start a CTCP request.
    """
    lines = [""]

    def add(piece: str, gap: str) -> None:
        if lines[-1] and len(f"{lines[-1]}{gap}{piece}".encode()) > size:
            lines.append("")
        lines[-1] += f"{gap}{piece}" if lines[-1] else piece

    for sentence in sentences:
        safe = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in sentence)
        words = "".join(safe).split()
        text = " ".join(words)
        # A sentence with no closing mark would run into the next.
        gap = " " if lines[-1].endswith((".", "!", "?", ":", ")")) else " - "
        if words and len(text.encode()) <= size:
            add(text, gap)
            continue
        for word in words:
            for piece in [word] if len(word.encode()) <= size else word:
                add(piece, gap)
                gap = ""
            gap = " "
    # A line that starts like a command could set off another bot in the channel.
    return [line if line[0].isalnum() else f"\u200b{line}" for line in lines if line]


class Throttle:
    """Allows a burst of lines at once, and then `rate` lines a second."""

    def __init__(self, rate: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._interval, self._clock, self._busy_until = 1 / rate, clock, 0.0

    def delay(self) -> float:
        """Counts one more line, and returns how long it must wait."""
        now = self._clock()
        self._busy_until = max(self._busy_until, now) + self._interval
        return max(self._busy_until - now - BURST * self._interval, 0)

    async def wait(self) -> None:
        await asyncio.sleep(self.delay())
