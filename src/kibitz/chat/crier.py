"""Following one channel's table, and telling the channel and its players what happens."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from kibitz.chat import sheets, wording
from kibitz.chat.channel import Channel, Member
from kibitz.chat.post import Post, post_for
from kibitz.chat.service import Service
from kibitz.tables import seating
from kibitz.tables.errors import Unavailable
from kibitz.tables.host import Host
from kibitz.tables.table import Table
from kibitz.tables.text import Letter

_GATHER = 0.25  # seconds, so that changes which come together are told together
_RETRY = 2  # seconds
_REMIND_WITH = 0.25  # of the time still left


@dataclass
class _News:
    told: int
    heard: int
    public: list[str] = field(default_factory=list)
    private: dict[int, tuple[Post | None, list[str]]] = field(default_factory=dict)
    asked: dict[int, int] = field(default_factory=dict)  # seats that are prompted, and for what
    coded: set[int] = field(default_factory=set)  # seats that are sent a recovery code
    called: tuple[int, bool] | None = None  # what the channel is told to wait on
    ending: list[str] = field(default_factory=list)
    reminded_of: float | None = None
    remind_at: float | None = None


class Crier:
    """How far it has told is saved only after the telling, so a crash repeats and never skips."""

    def __init__(
        self, host: Host, service: Service, channel: Channel, save: Callable[[], Awaitable[None]]
    ) -> None:
        self._host, self._service, self._channel, self._save = host, service, channel, save
        self.asked: dict[int, int] = {}  # the decision that each seat was last prompted for
        self.drafts: sheets.Drafts = {}
        self._called: tuple[int, bool] | None = None  # what the channel was last told to wait on
        self._nudged: dict[int, Post] = {}  # the last that was searched for letters
        self._again: set[int] = set()  # seats whose news went stale while it was being told
        self._changed = asyncio.Event()
        self._trouble: str | None = None

    def prompt_again(self, seat: int) -> None:
        self.asked.pop(seat, None)
        self._again.add(seat)
        self._changed.set()

    async def run(self) -> None:
        """Until the game is over."""
        table = self._channel.table or ""
        with self._host.room(table).watching("chat") as self._changed:
            while True:
                await asyncio.sleep(_GATHER)
                self._changed.clear()
                self._again.clear()
                try:
                    news, now = await self._host.visit(table, lambda t: (self._gather(t), t.now))
                except Unavailable:
                    await asyncio.sleep(_RETRY)
                    continue
                await self._tell(news)
                if news.ending:
                    return
                await self._save()
                with suppress(TimeoutError):
                    async with asyncio.timeout(news.remind_at and news.remind_at - now):
                        await self._changed.wait()

    def _gather(self, table: Table) -> _News:
        channel, story, talk = self._channel, table.contest.story(None), table.heard_by(None)
        if table.status == "halted" and not table.fault:  # paused, until its rules are back
            news = _News(channel.told, channel.heard, reminded_of=channel.reminded_of)
            news.public += [table.trouble or ""] * (table.trouble != self._trouble)
            self._trouble = table.trouble
            return news
        news = _News(len(story), len(talk), reminded_of=channel.reminded_of)
        present = [
            seat for seat, sitter in table.sitters.items() if not (sitter.bot or sitter.away)
        ]
        if present:  # bots that are left alone finish in silence
            news.public += wording.named(table, story[channel.told :])
        news.public += [
            said.text if said.seat is None else f"From the browser, {said.name}: {said.text}"
            for said in talk[channel.heard :]
        ]
        owing = [seat for seat in table.to_act if seat in present]
        reminding = self._time_reminder(table, news) and bool(owing)
        call = (table.decision, table.heading.master in owing)
        if owing and (reminding or call != self._called):
            # Bots seal their moves at once, and so are not worth naming.
            news.public += wording.named(table, [sheets.waiting_for(table, owing)])
            news.called = call
        for seat, member in enumerate(channel.members):
            if member.person:
                self._gather_for(table, seat, member, news, seat in owing, reminding)
        if table.status != "playing":
            news.ending = wording.ending(table)
        return news

    def _time_reminder(self, table: Table, news: _News) -> bool:
        """Whether one is due now. If it is due later, the news says when."""
        deadline = table.deadline
        if deadline is None or deadline == news.reminded_of or table.heading.master in table.to_act:
            return False
        due = deadline - _REMIND_WITH * (deadline - table.asked_at)
        if table.now < due:
            news.remind_at = due
            return False
        news.reminded_of = deadline
        return True

    def _gather_for(
        self, table: Table, seat: int, member: Member, news: _News, owes: bool, reminding: bool
    ) -> None:
        member.told = min(member.told, len(table.contest.story(seat)))  # an undo shortens it
        prefix = self._service.prefix
        if not self._service.whispers:
            lines = ["Time is running out for your move."] * (owes and reminding)
            if self._has_new_letter(table, seat, member):
                lines.append(f"You have a private message. Read it with {prefix}hand.")
            news.private[seat], news.asked[seat] = (None, lines), 0
            return
        if member.left or not self._service.reaches(member.person or ""):
            return  # their news waits for their return
        post = post_for(table, seat, member.told, member.heard)
        lines, playing = list(post.lines), table.status == "playing"
        first = seat not in self.asked and playing
        if owes and reminding:
            lines.append("Reminder.")
        if first or (owes and (reminding or self.asked[seat] != table.decision)):
            draft = sheets.draft_of(self.drafts, table, seat)
            lines += sheets.sheet(table, seat, draft, teach=first).aside
        news.asked[seat] = table.decision if owes else 0
        if playing and not member.has_code:
            code = seating.new_key(table, seat, "recovery")
            lines.append(f"If you ever lose your seat, send me: {prefix}back {code}")
            news.coded.add(seat)
        news.private[seat] = post, lines

    def _has_new_letter(self, table: Table, seat: int, member: Member) -> bool:
        """One that they have neither read nor been told of."""
        last = self._nudged.get(seat, member)
        told, heard = max(last.told, member.told), max(last.heard, member.heard)
        post = self._nudged[seat] = post_for(table, seat, told, heard)
        return any(isinstance(line, Letter) for line in post.lines)

    async def _tell(self, news: _News) -> None:
        channel, service = self._channel, self._service
        if news.public:
            await service.announce(channel.id, news.public, "" if news.ending else "playing")
        channel.told, channel.heard, channel.reminded_of = news.told, news.heard, news.reminded_of
        self._called = news.called or self._called
        for seat, (post, lines) in news.private.items():
            member = channel.members[seat]
            if not lines or await service.whisper(member.person or "", channel.id, lines):
                if post:
                    post.mark_read(member)
                member.has_code |= seat in news.coded and seat not in self._again
                if seat not in self._again:
                    self.asked[seat] = news.asked[seat]
        if news.ending:
            await service.announce(channel.id, news.ending, "")
