"""A seat's private news. Finding it costs as much as is new, however long the game has been."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from kibitz.chat import table_text
from kibitz.chat.channel import Member
from kibitz.hosting.table.state import Table, TalkMessage
from kibitz.hosting.text import PrivateMessage

_LOOK_BACK = 200  # lines, and remarks, in which old news is sought
_CONFIRMED = "Your move was "  # a seat has been told already, as it or the clock made the move


class PrivateNews(NamedTuple):
    lines: list[str]  # each that was written to this seat is a Letter
    told: int  # how far it reaches in the seat's story
    heard: int  # and in its talk

    def mark_read(self, member: Member) -> None:
        member.told, member.heard = max(member.told, self.told), max(member.heard, self.heard)


def private_news(table: Table, seat: int, told: int, heard: int, *, again: int = 0) -> PrivateNews:
    """What follows so much story and talk. With `again`, so many older lines come too."""
    talk = table.heard_by(seat)
    retold = again if table.heading.master is None else 0  # the desk has its papers
    story = (
        (at, line)
        for at, line in _private_lines(table, seat, _start(told, retold))
        if not line.startswith(_CONFIRMED)
    )
    first = _start(heard, again)
    letters = (
        (at, _letter(table, remark))
        for at, remark in enumerate(talk[first:], first)
        if remark.to == seat
    )
    lines = [*table_text.named(table, _since(story, told, retold)), *_since(letters, heard, again)]
    return PrivateNews(lines, len(table.contest.story(seat)), len(talk))


def _letter(table: Table, remark: TalkMessage) -> PrivateMessage:
    if remark.seat is None:  # from the table itself
        return PrivateMessage(table_text.named(table, [remark.text])[0])
    return PrivateMessage(
        f"Privately from {table_text.seat_names(table)[remark.seat]}: {remark.text}"
    )


def _private_lines(table: Table, seat: int, start: int) -> list[tuple[int, str]]:
    """Those that a spectator's story lacks. The two are matched from their ends."""
    own, public = table.contest.story(seat), table.contest.story(None)
    unmatched, found = len(public), []
    for at in reversed(range(start, len(own))):
        if unmatched and public[unmatched - 1] == own[at]:
            unmatched -= 1
        else:
            found.append((at, own[at]))
    return found[::-1]


def _start(read: int, again: int) -> int:
    return max(read - _LOOK_BACK, 0) if again else read


def _since(numbered: Iterable[tuple[int, str]], read: int, again: int) -> list[str]:
    lines = list(numbered)
    old = sum(at < read for at, _ in lines)
    return [line for _, line in lines[max(old - again, 0) :]]
