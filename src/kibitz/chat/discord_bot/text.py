"""Plain lines as Discord messages: short enough, and with nothing that is markup or a ping."""

from __future__ import annotations

import re
from collections.abc import Iterable

from discord.utils import escape_mentions

_MESSAGE = 2_000  # Discord's limit
# discord.py's own escaping passes over all that lies between two links, or inside an address.
_MARKUP = re.compile(
    r"""
    # A plain address stays whole, since a backslash would become part of it.
    (?P<address> (?<![^\s(]) https?://[a-z0-9]+(?:[.-][a-z0-9]+)* (?::[0-9]+)?
        (?:[/?\#][\w./?\#=&%+~-]*)? (?=[.,:;!?)"']*(?:\s|$)) )
    | [\\*_~|`<\[] | (?<=\])\(  # emphasis, code, spoilers, mentions and masked links
    | :(?=/|[\w+-]+:)  # any other address, which could swallow a backslash, and emoji names
    | ^[-+\#>]  # lists, headings and quotes
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_NUMBERED = re.compile(r"^([0-9]+)\.(?=\s)")


def split_messages(lines: Iterable[str]) -> list[str]:
    found = [""]
    for line in lines:
        # Escaping can double a piece's length, and Discord counts an emoji as two.
        for piece in _pieces(" ".join(line.split()), _MESSAGE // 3):
            text = _escaped(piece)
            if len(f"{found[-1]}\n{text}".encode("utf-16-le")) > 2 * _MESSAGE:
                found.append("")
            found[-1] += f"\n{text}" if found[-1] else text
    return [text for text in found if text]


def _escaped(text: str) -> str:
    text = _MARKUP.sub(lambda found: found["address"] or f"\\{found[0]}", text.strip())
    return escape_mentions(_NUMBERED.sub(r"\1\\.", text))


def _pieces(text: str, size: int) -> Iterable[str]:
    while len(text) > size:
        cut = text.rfind(" ", size // 2, size) + 1 or size
        yield text[:cut]
        text = text[cut:]
    yield text
