"""Lines that a server will take: clean, short enough in bytes, and not too fast."""

from __future__ import annotations

import asyncio
import re
import time
import unicodedata
from collections.abc import Callable, Iterable

_FORMATTING = re.compile(r"\x03(?:\d{1,2}(?:,\d{1,2})?)?|[\x02\x0f\x11\x16\x1d\x1e\x1f\ufeff]")
_PREFIX = 83  # bytes of `:!user@host `, at their longest, and of the mark that `packed` may add
_LONGEST_NAME = 64
_OWN_NICK = 30  # bytes kept for the bot's nick, which may change before a stored line goes
BURST = 8  # lines


def strip_formatting(text: str) -> str:
    """A person's message, without its colours and bold."""
    return _FORMATTING.sub("", text).strip()


def room_for_text(own_nick: str, target: str | None) -> int:
    """Bytes. None is a person, whose nick may grow before the line goes."""
    target_size = _LONGEST_NAME if target is None else len(target.encode())
    own_size = max(len(own_nick.encode()), _OWN_NICK)
    return 512 - _PREFIX - own_size - len("PRIVMSG  :\r\n") - target_size


def pack_lines(sentences: Iterable[str], size: int) -> list[str]:
    """As few lines as hold them, broken between sentences, or else words, or else characters.

    Control characters become spaces, so that no text can end the line or start a CTCP request.
    """
    lines = [""]

    def add(piece: str, gap: str) -> None:
        if lines[-1] and len(f"{lines[-1]}{gap}{piece}".encode()) > size:
            lines.append("")
        lines[-1] += f"{gap}{piece}" if lines[-1] else piece

    for sentence in sentences:
        words = "".join(
            " " if unicodedata.category(c) in ("Cc", "Cs") else c for c in sentence
        ).split()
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
    """A burst of lines at once, and then so many a second."""

    def __init__(self, rate: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._each, self._clock, self._paid_until = 1 / rate, clock, 0.0

    def delay(self) -> float:
        """How long the next line must wait."""
        now = self._clock()
        self._paid_until = max(self._paid_until, now) + self._each
        return max(self._paid_until - now - BURST * self._each, 0)

    async def wait(self) -> None:
        await asyncio.sleep(self.delay())
