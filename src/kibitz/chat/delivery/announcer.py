"""Following one channel's table, and telling the channel and its players what happens."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from kibitz.chat import seat_view, table_text
from kibitz.chat.channel import Channel, Member
from kibitz.chat.delivery.outbox import Outbox
from kibitz.chat.delivery.private_feed import PrivateNews, private_news
from kibitz.chat.delivery.reachability import Reachability
from kibitz.chat.service import ChatService, retry_waits
from kibitz.hosting.errors import Unavailable
from kibitz.hosting.host import Host
from kibitz.hosting.table import seating
from kibitz.hosting.table.state import Table
from kibitz.hosting.text import PrivateMessage

_BATCH_SECONDS = 0.25  # seconds, so that changes which come together are told together
_RETRY = 2  # seconds
_REMIND_WITH = 0.25  # of the time still left
_DESERTED = (0, False)  # in place of a call, for a game that waits for anyone to return


@dataclass
class _News:
    told: int
    heard: int
    public: list[str] = field(default_factory=list)
    private: dict[int, tuple[PrivateNews, list[str]]] = field(default_factory=dict)
    asked: dict[int, int] = field(default_factory=dict)  # seats that are prompted, and for what
    codes: dict[int, str] = field(default_factory=dict)  # the recovery codes that are sent
    called: tuple[int, bool] | None = None  # what the channel is told to wait on
    owing: list[int] | None = None  # the people who owe a move; None if the table is paused
    ending: list[str] = field(default_factory=list)
    reminded_of: float | None = None
    remind_at: float | None = None
    trouble: str | None = None  # why the channel takes no messages


class Announcer:
    """How far it has told is saved only after the telling, so a crash repeats and never skips."""

    def __init__(
        self,
        host: Host,
        service: ChatService,
        outbox: Outbox,
        reach: Reachability,
        channel: Channel,
        save: Callable[[], Awaitable[None]],
    ) -> None:
        self._host, self._service, self._outbox, self._reach = host, service, outbox, reach
        self._channel, self._save = channel, save
        self.asked: dict[int, int] = {}  # the decision that each seat was last prompted for
        self.ending_told = asyncio.Event()
        self._called: tuple[int, bool] | None = None  # what the channel was last told to wait on
        self._nudged: dict[int, PrivateNews] = {}  # the last that was searched for letters
        self._again: set[int] = set()  # seats whose news went stale while it was being told
        self._codes: dict[int, str] = {}  # recovery codes that have yet to be delivered
        self._to_remind: set[int] = set()  # seats whose reminder has yet to be delivered
        self._warned: dict[int, str | None] = {}  # the channel's trouble, as each seat knows it
        self._changed = asyncio.Event()
        self._reachable: object = None
        self._owing: list[int] | None = []
        self._trouble: str | None = None

    def prompt_again(self, seat: int) -> None:
        self.asked.pop(seat, None)
        self._codes.pop(seat, None)
        self._again.add(seat)
        self._changed.set()

    async def run(self) -> None:
        """Until the game is over, and everyone who is about has had their news."""
        table, waits = self._channel.table or "", retry_waits()
        room = self._host.room(table)
        with room.watching("chat") as self._changed, self._reach.watching(self._look_at_reach):
            self._set_clock()
            while True:
                await asyncio.sleep(_BATCH_SECONDS)
                self._look_at_reach()
                self._changed.clear()
                self._again.clear()
                try:
                    news, now = await self._host.visit(table, lambda t: (self._gather(t), t.now))
                except Unavailable:
                    await asyncio.sleep(_RETRY)
                    continue
                self._owing = news.owing
                self._set_clock()
                delays = [news.remind_at - now] if news.remind_at else []
                if not await self._tell(news):
                    delays.append(next(waits))
                elif self._channel.over and not self._changed.is_set():
                    return
                else:
                    waits = retry_waits()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(delays, default=None)):
                        await self._changed.wait()

    def _set_clock(self) -> None:
        """It runs only while those who owe a move can be asked for it.

        It does run for someone who has quit while others stay, or they could hold the game up.
        """
        channel, service, reach = self._channel, self._service, self._reach
        people = {seat: m.person for seat, m in enumerate(channel.members) if m.person}
        about = {seat: person for seat, person in people.items() if service.is_present(person)}
        asked = [about[seat] for seat in self._owing or () if seat in about and service.whispers]
        heard = bool(about) and reach.can_tell(channel.id) and all(map(reach.can_reach, asked))
        if not channel.over:
            self._host.set_reachable(channel.table or "", heard and self._owing is not None)

    def _look_at_reach(self) -> None:
        self._set_clock()
        reach, name = self._reach, self._channel.id
        people = [reach.can_reach(m.person) for m in self._channel.members if m.person]
        reachable = reach.can_tell(name), reach.trouble_in(name), people
        if reachable != self._reachable:
            self._reachable = reachable
            self._changed.set()

    def _gather(self, table: Table) -> _News:
        channel, story, talk = self._channel, table.contest.story(None), table.heard_by(None)
        if table.status == "halted" and not table.fault:  # paused, until its rules are back
            news = _News(channel.told, channel.heard, reminded_of=channel.reminded_of)
            news.public += [table.trouble or ""] * (table.trouble != self._trouble)
            self._trouble = table.trouble
            return news
        news = _News(len(story), len(talk), reminded_of=channel.reminded_of)
        news.trouble, prefix = self._reach.trouble_in(channel.id), self._service.prefix
        present = [
            seat for seat, sitter in table.sitters.items() if not (sitter.bot or sitter.away)
        ]
        news.public += table_text.named(table, story[channel.told :])
        news.public += [
            said.text if said.seat is None else f"From the browser, {said.name}: {said.text}"
            for said in talk[channel.heard :]
        ]
        owing = news.owing = [seat for seat in table.to_act if seat in present]
        reminding = self._time_reminder(table, news) and bool(owing)
        call = (table.decision, table.heading.master in owing)
        self._to_remind = set(owing) if reminding else self._to_remind.intersection(owing)
        # By the time a channel takes messages again, an old call would be wrong.
        if owing and (reminding or call != self._called) and self._reach.can_tell(channel.id):
            # Bots seal their moves at once, and so are not worth naming.
            news.public += table_text.named(table, [seat_view.waiting_for(table, owing)])
            news.called = call
        if table.status == "playing" and table.deserted and self._called != _DESERTED:
            news.public.append(f"Every player is away, so the game waits for a {prefix}join.")
            news.called = _DESERTED
        for seat, member in enumerate(channel.members):
            if member.person:
                self._gather_for(table, seat, member, news, seat in owing)
        if channel.over:
            news.public = []
        elif table.status != "playing":
            news.ending = table_text.ending(table)
        return news

    def _time_reminder(self, table: Table, news: _News) -> bool:
        """Whether one is due now. If it is due later, the news says when."""
        deadline, allowed = table.deadline, table.allowance
        if not (deadline and allowed) or table.heading.master in table.to_act:
            return False
        if deadline == news.reminded_of:
            return False
        due = deadline - _REMIND_WITH * allowed.seconds
        if table.now < due:
            news.remind_at = due
            return False
        news.reminded_of = deadline
        return True

    def _gather_for(self, table: Table, seat: int, member: Member, news: _News, owes: bool) -> None:
        member.told = min(member.told, len(table.contest.story(seat)))  # an undo shortens it
        prefix, person = self._service.prefix, member.person or ""
        reminding = seat in self._to_remind
        lines = [news.trouble] if news.trouble and not self._warned.get(seat) else []
        if not self._service.whispers:
            lines += ["Time is running out for your move."] * reminding
            post = self._not_yet_nudged(table, seat, member)
            if any(isinstance(line, PrivateMessage) for line in post.lines):
                lines.append(f"You have a private message. Read it with {prefix}hand.")
            news.private[seat], news.asked[seat] = (post, lines), 0
            return
        if member.left or not self._service.is_present(person):
            return  # their news waits for their return
        post, playing = (
            private_news(table, seat, member.told, member.heard),
            table.status == "playing",
        )
        lines += [*post.lines, *["Reminder."] * reminding]
        # Only a message that is taken shows that someone who refused one can be reached again.
        first = playing and (seat not in self.asked or not self._reach.can_reach(person))
        if first or (owes and (reminding or self.asked[seat] != table.decision)):
            draft = seat_view.draft_of(table, seat)
            lines += seat_view.sheet(table, seat, draft, teach=first).aside
        news.asked[seat] = table.decision if owes else 0
        if playing and not member.has_code:
            news.codes[seat] = self._codes.get(seat) or seating.new_key(table, seat, "recovery")
            lines.append(f"If you ever lose your seat, send me: {prefix}back {news.codes[seat]}")
        news.private[seat] = post, lines

    def _not_yet_nudged(self, table: Table, seat: int, member: Member) -> PrivateNews:
        """The news that they have neither read nor been told of."""
        last = self._nudged.get(seat, member)
        return private_news(table, seat, max(last.told, member.told), max(last.heard, member.heard))

    async def _tell(self, news: _News) -> bool:
        """False if someone's private news has to be tried again."""
        channel = self._channel
        if news.public:
            await self._outbox.announce(channel.id, news.public, "" if news.ending else "playing")
        channel.told, channel.heard, channel.reminded_of = news.told, news.heard, news.reminded_of
        self._called = news.called or self._called
        if not self._reach.can_tell(channel.id):
            await self._save()  # the outbox has stored the lines, so a restart must not add them
        taken = [await self._whisper(seat, news) for seat in news.private]
        if news.ending:
            await self._outbox.announce(channel.id, news.ending)
            channel.over, channel.active_at = True, time.time()
            self.ending_told.set()
        await self._save()
        return all(taken)

    async def _whisper(self, seat: int, news: _News) -> bool:
        member, (post, lines) = self._channel.members[seat], news.private[seat]
        if lines and not await self._service.whisper(member.person or "", self._channel.id, lines):
            if seat in news.codes and seat not in self._again:
                self._codes[seat] = news.codes[seat]  # so that each try does not store another
            return False
        if self._service.whispers:
            post.mark_read(member)
        else:
            self._nudged[seat] = post
        self._warned[seat] = news.trouble
        self._to_remind.discard(seat)
        self._codes.pop(seat, None)
        if seat not in self._again:
            member.has_code |= seat in news.codes
            self.asked[seat] = news.asked[seat]
        return True
