"""Finds a seat's private news. The cost depends on how much is new, not on the game's length."""

from collections.abc import Iterable
from typing import NamedTuple

from kibitz.chat.channel import Member
from kibitz.chat.table_text import name_seats, seat_names
from kibitz.hosting.table.state import Table, TalkMessage
from kibitz.hosting.util.text import PrivateMessage

_LOOK_BACK = 200  # Old news is looked for in this many lines of story, and this many messages.
_CONFIRMATION = (
    "Your move was ",
    "Your answer was ",
)  # The seat was told this when the move was made.


class PrivateNews(NamedTuple):
    lines: list[str]  # A line that someone wrote to this seat is a PrivateMessage.
    story_read: int  # These are the member's counts once the lines have been delivered.
    talk_read: int

    def mark_read(self, member: Member) -> None:
        member.story_read = max(member.story_read, self.story_read)
        member.talk_read = max(member.talk_read, self.talk_read)


def private_news(
    table: Table, seat: int, story_read: int, talk_read: int, *, repeat: int = 0
) -> PrivateNews:
    """Gives the news after what has been read, and also `repeat` older lines."""
    talk = table.talk_for(seat)
    story_repeat = repeat if table.header.master is None else 0  # A desk's papers repeat these.
    story = _private_lines(table, seat, _search_start(story_read, story_repeat))
    start = _search_start(talk_read, repeat)
    messages = ((at, _line(table, m)) for at, m in enumerate(talk[start:], start) if m.to == seat)
    lines = name_seats(table, _since(story, story_read, story_repeat))
    lines += _since(messages, talk_read, repeat)
    return PrivateNews(lines, len(table.game.story(seat)), len(talk))


def _line(table: Table, message: TalkMessage) -> PrivateMessage:
    if message.seat is None:  # The table itself sent it.
        return PrivateMessage(name_seats(table, [message.text])[0])
    return PrivateMessage(f"Privately from {seat_names(table)[message.seat]}: {message.text}")


def _private_lines(table: Table, seat: int, start: int) -> list[tuple[int, str]]:
    """Finds the lines that a spectator's story lacks, by matching the two from their ends."""
    own, public = table.game.story(seat), table.game.story(None)
    unmatched, found = len(public), []
    for at in reversed(range(start, len(own))):
        if unmatched and public[unmatched - 1] == own[at]:
            unmatched -= 1
        elif not own[at].startswith(_CONFIRMATION):
            found.append((at, own[at]))
    return found[::-1]


def _search_start(read: int, repeat: int) -> int:
    return max(read - _LOOK_BACK, 0) if repeat else read


def _since(numbered: Iterable[tuple[int, str]], read: int, repeat: int) -> list[str]:
    lines = list(numbered)
    old = sum(at < read for at, _ in lines)
    return [line for _, line in lines[max(old - repeat, 0) :]]
