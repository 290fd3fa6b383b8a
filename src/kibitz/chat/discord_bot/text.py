"""Turns plain lines into Discord messages that are short enough, with no markup or mentions."""

import re
from collections.abc import Iterable, Iterator

from discord.utils import escape_mentions

from kibitz.chat.service import CodeBlock

_LONGEST_MESSAGE = 2_000
_LONGEST_BLOCK = _LONGEST_MESSAGE - len("```\n\n```")
# discord.py's own escaping skips everything between two links, and everything inside an address.
_MARKUP = re.compile(
    r"""
    # A plain address stays whole, since a backslash would become part of it.
    (?P<address> (?<![^\s(]) https?://[a-z0-9]+(?:[.-][a-z0-9]+)* (?::[0-9]+)?
        (?:[/?\#][\w./?\#=&%+~-]*)? (?=[.,:;!?)"']*(?:\s|$)) )
    | [\\*_~|`<\[] | (?<=\])\(  # These make emphasis, code, spoilers, mentions and links.
    | :(?=/|[\w+-]+:)  # A colon starts an emoji, or an address that could swallow a backslash.
    | ^[-+\#>]  # These start lists, headings and quotes.
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_NUMBERED = re.compile(r"^([0-9]+)\.(?=\s)")


def split_messages(lines: Iterable[str]) -> list[str]:
    messages = [""]
    for line in lines:
        # Escaping can double a piece's length, and Discord counts an emoji as two.
        pieces = _pieces(" ".join(line.split()), _LONGEST_MESSAGE // 3)
        for text in _fenced(line) if isinstance(line, CodeBlock) else map(_escape, pieces):
            if len(f"{messages[-1]}\n{text}".encode("utf-16-le")) > 2 * _LONGEST_MESSAGE:
                messages.append("")
            messages[-1] += f"\n{text}" if messages[-1] else text
    return [text for text in messages if text]


def _fenced(block: str) -> Iterator[str]:
    """A block that is too long for a message is cut between lines, at a blank one if it can be."""
    rest = escape_mentions(block.replace("`", "'"))
    while rest:
        end = len(rest)
        if end > _LONGEST_BLOCK:
            ends = (rest.rfind(gap, 1, _LONGEST_BLOCK) for gap in ("\n\n", "\n"))
            end = next((at for at in ends if at > 0), _LONGEST_BLOCK)
        yield f"```\n{rest[:end]}\n```"
        rest = rest[end:].lstrip("\n")


def _escape(text: str) -> str:
    text = _MARKUP.sub(lambda found: found["address"] or f"\\{found[0]}", text.strip())
    return escape_mentions(_NUMBERED.sub(r"\1\\.", text))


def _pieces(text: str, size: int) -> Iterable[str]:
    while len(text) > size:
        cut = text.rfind(" ", size // 2, size) + 1 or size
        yield text[:cut]
        text = text[cut:]
    yield text
