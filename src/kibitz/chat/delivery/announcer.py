"""Watches one channel's table, and tells the channel and its players what happens there."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from kibitz.bots.background.learner import STILL_LEARNING
from kibitz.chat.boards import BoardStyle
from kibitz.chat.channel import Channel, Member
from kibitz.chat.delivery.outbox import Outbox
from kibitz.chat.delivery.private_feed import PrivateNews, private_news
from kibitz.chat.seat_view import seat_view
from kibitz.chat.service import retry_delays
from kibitz.chat.table_text import ending, name_seats, time_left, waiting_for
from kibitz.hosting.errors import Unavailable
from kibitz.hosting.table import seating
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.text import PrivateMessage

_BATCH_SECONDS = 0.25  # Changes that come this close together are announced together.
_RETRY_SECONDS = 2
_REMINDER_SHARE = 0.25  # A reminder is sent when this share of the time is left.
_Wait = tuple[int, bool]  # This is a decision, and whether it waits for a desk's game master.
_DESERTED: _Wait = (0, False)  # The game is waiting for any player to return.


@dataclass
class _Batch:
    """Everything to send after one look at the table, and what to record once it is sent."""

    story_read: int
    talk_read: int
    reminded_of: float | None
    public: list[str] = field(default_factory=list)
    private: dict[int, tuple[PrivateNews, list[str]]] = field(default_factory=dict)
    prompted: dict[int, int] = field(default_factory=dict)  # Each seat is asked this decision.
    codes: dict[int, str] = field(default_factory=dict)  # Each seat is sent this recovery code.
    wait: _Wait | None = None  # The channel is told that the game is waiting for this.
    window: int = 0  # The channel is told that this decision is open to reactions.
    to_act: list[int] | None = None  # These people owe a move. It is None at a paused table.
    ending: list[str] = field(default_factory=list)
    remind_at: float | None = None
    problem: str | None = None  # This is why the channel refuses messages.


class Announcer:
    """It saves its progress only after sending, so a crash may repeat a line but not skip one."""

    def __init__(
        self,
        outbox: Outbox,
        channel: Channel,
        save: Callable[[], Awaitable[None]],
        boards: BoardStyle,
    ) -> None:
        self._host, self._service, self._reachability = (
            outbox.host,
            outbox.service,
            outbox.reachability,
        )
        self._outbox, self._channel, self._save = outbox, channel, save
        self._boards = boards
        self._posted_boards: list[str] = []
        self.prompted: dict[int, int] = {}  # Each seat was last asked for this decision.
        self.ending_sent = asyncio.Event()
        self._announced_wait: _Wait | None = None
        self._announced_window = 0
        self._announced_pause: str | None = None
        self._announced_learning = False
        self._notified: dict[int, PrivateNews] = {}  # On Discord, each seat knows of this news.
        self._stale: set[int] = set()  # These seats need a new prompt, whatever is being sent.
        self._unsent_codes: dict[int, str] = {}
        self._unsent_reminders: set[int] = set()
        self._warned_of: dict[int, str | None] = {}  # Each seat knows of this channel problem.
        self._changed = asyncio.Event()
        self._last_reachability: object = None
        self._to_act: list[int] | None = []

    def prompt_again(self, seat: int) -> None:
        self.prompted.pop(seat, None)
        self._unsent_codes.pop(seat, None)
        self._stale.add(seat)
        self._changed.set()

    async def run(self) -> None:
        """Runs until the game is over, and everyone who is present has had their news."""
        table, retries = self._channel.table or "", retry_delays()
        room, on_change = self._host.room(table), self._check_reachability
        with room.subscribe("chat") as self._changed, self._reachability.subscribe(on_change):
            self._set_clock()
            while True:
                await asyncio.sleep(_BATCH_SECONDS)
                self._check_reachability()
                self._changed.clear()
                self._stale.clear()
                try:
                    batch, now = await self._host.with_table(
                        table, lambda t: (self._collect(t), t.now)
                    )
                except Unavailable:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                self._to_act = batch.to_act
                self._set_clock()
                delays = [batch.remind_at - now] if batch.remind_at else []
                if not await self._send(batch):
                    delays.append(next(retries))
                elif self._channel.over and not self._changed.is_set():
                    return
                else:
                    retries = retry_delays()
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(delays, default=None)):
                        await self._changed.wait()

    def _set_clock(self) -> None:
        """Runs the clock only while those who owe a move can be asked for it.

        It does run for someone who has quit while others stay, or they could hold the game up.
        """
        channel, service, reachability = self._channel, self._service, self._reachability
        present = list(filter(service.is_present, channel.people))
        asked = [p for p in present if channel.seat_of(p) in (self._to_act or ())]
        can_ask = not service.pushes_secrets or all(map(reachability.can_message, asked))
        runs = bool(present) and reachability.can_post(channel.id) and can_ask
        if not channel.over:
            self._host.set_reachable(channel.table or "", runs and self._to_act is not None)

    def _check_reachability(self) -> None:
        self._set_clock()
        reachability, name = self._reachability, self._channel.id
        people = list(map(reachability.can_message, self._channel.people))
        latest = reachability.can_post(name), reachability.problem_in(name), people
        if latest != self._last_reachability:
            self._last_reachability = latest
            self._changed.set()

    def _collect(self, table: Table) -> _Batch:
        channel, story, talk = self._channel, table.game.story(None), table.talk_for(None)
        if table.status == "halted" and not table.rules_error:  # Its rules are unavailable.
            batch = _Batch(channel.story_read, channel.talk_read, channel.reminded_of)
            batch.public += [table.halt_reason or ""] * (table.halt_reason != self._announced_pause)
            self._announced_pause = table.halt_reason
            return batch
        batch = _Batch(len(story), len(talk), channel.reminded_of)
        batch.problem, prefix = self._reachability.problem_in(channel.id), self._service.prefix
        batch.public += name_seats(table, story[channel.story_read :])
        batch.public += [
            line.text if line.seat is None else f"From the browser, {line.name}: {line.text}"
            for line in talk[channel.talk_read :]
        ]
        if self._host.room(table.header.id).learning and not self._announced_learning:
            self._announced_learning = True
            batch.public.append(STILL_LEARNING)
        present = [seat for seat, one in table.occupants.items() if not (one.bot or one.away)]
        to_act = batch.to_act = [seat for seat in table.to_act if seat in present]
        remind = self._schedule_reminder(table, batch) and bool(to_act)
        self._unsent_reminders = {s for s in to_act if remind or s in self._unsent_reminders}
        wait = (table.decision, table.header.master in to_act)
        # This line is never queued for a blocked channel, where it would arrive out of date.
        can_post = self._reachability.can_post(channel.id)
        if to_act and (remind or wait != self._announced_wait) and can_post:
            self._add_boards(table, batch)
            batch.public += name_seats(table, [waiting_for(table, to_act)])
            batch.wait = wait
        window = table.window
        # People are given time in this window. Any shorter one is over before it could be read.
        is_open = window and window.seconds and set(window.offer.uncertain) & set(present)
        if is_open and len(table.people) > 1 and not to_act and can_post:
            batch.public += [waiting_for(table)] * (table.decision != self._announced_window)
            batch.window = table.decision
        if table.status == "playing" and table.deserted and self._announced_wait != _DESERTED:
            batch.public.append(f"Every player is away, so the game waits for a {prefix}join.")
            batch.wait = _DESERTED
        for seat, member in enumerate(channel.members):
            if member.person:
                self._collect_private(table, seat, member, batch)
        if channel.over:
            batch.public = []
        elif table.status != "playing":
            if table.game.result:
                self._add_boards(table, batch)
            batch.ending = ending(table)
        return batch

    def _add_boards(self, table: Table, batch: _Batch) -> None:
        """The channel sees a board as a spectator does, whenever it has changed."""
        if self._boards.has_code_blocks:
            lines = name_seats(table, self._boards.for_channel(table.view(None).scene))
            batch.public += lines * (lines != self._posted_boards)
            self._posted_boards = lines

    def _schedule_reminder(self, table: Table, batch: _Batch) -> bool:
        """Returns whether a reminder is due. If one is due later, it sets `batch.remind_at`."""
        deadline, allowed = table.deadline, table.time_allowed
        if not (deadline and allowed and table.to_act) or table.header.master in table.to_act:
            return False
        if deadline == batch.reminded_of:
            return False
        due = deadline - _REMINDER_SHARE * allowed.seconds
        if table.now < due:
            batch.remind_at = due
            return False
        batch.reminded_of = deadline
        return True

    def _collect_private(self, table: Table, seat: int, member: Member, batch: _Batch) -> None:
        # An undo shortens the story.
        member.story_read = min(member.story_read, len(table.game.story(seat)))
        prefix, person = self._service.prefix, member.person or ""
        remind = seat in self._unsent_reminders
        owes_move = table.is_asked(seat) and not table.occupants[seat].away
        lines = [batch.problem] if batch.problem and not self._warned_of.get(seat) else []
        if not self._service.pushes_secrets:
            lines += ["Time is running out for your move."] * remind
            last = self._notified.get(seat, member)
            story_read = max(last.story_read, member.story_read)
            news = private_news(table, seat, story_read, max(last.talk_read, member.talk_read))
            if any(isinstance(line, PrivateMessage) for line in news.lines):
                lines.append(f"You have a private message. Read it with {prefix}hand.")
            in_secret = owes_move and seat not in table.to_act
            if in_secret and self.prompted.get(seat) != table.decision:
                lines.append(f"You can answer{time_left(table)}. See how with {prefix}hand.")
            batch.private[seat], batch.prompted[seat] = (news, lines), table.decision * in_secret
            return
        if member.left or not self._service.is_present(person):
            return  # Their news waits until they return.
        news = private_news(table, seat, member.story_read, member.talk_read)
        lines += [*news.lines, *["Reminder."] * remind]
        # The only way to learn that someone accepts messages again is to send them one.
        playing, refusing = table.status == "playing", not self._reachability.can_message(person)
        first = playing and (seat not in self.prompted or refusing)
        if first or (owes_move and (remind or self.prompted[seat] != table.decision)):
            lines += seat_view(table, seat, self._boards, first=first).private
        batch.prompted[seat] = table.decision if owes_move else 0
        if playing and not member.has_code:
            code = self._unsent_codes.get(seat) or seating.new_key(table, seat, "recovery")
            batch.codes[seat] = code
            lines.append(f"If you ever lose your seat, send me: {prefix}back {code}")
        batch.private[seat] = news, lines

    async def _send(self, batch: _Batch) -> bool:
        """Returns False if someone's private news has to be sent again."""
        channel = self._channel
        if batch.public:
            await self._outbox.announce(channel.id, batch.public, "" if batch.ending else "playing")
        channel.story_read, channel.talk_read = batch.story_read, batch.talk_read
        channel.reminded_of = batch.reminded_of
        self._announced_window = batch.window or self._announced_window
        self._announced_wait = batch.wait or self._announced_wait
        if not self._reachability.can_post(channel.id):
            await self._save()  # The outbox has stored the lines, so a restart must not add them.
        accepted = [await self._send_private(seat, batch) for seat in batch.private]
        if batch.ending:
            await self._outbox.announce(channel.id, batch.ending)
            channel.over, channel.active_at = True, time.time()
            self.ending_sent.set()
        await self._save()
        return all(accepted)

    async def _send_private(self, seat: int, batch: _Batch) -> bool:
        member, (news, lines) = self._channel.members[seat], batch.private[seat]
        person = member.person or ""
        if lines and not await self._service.send_private(person, self._channel.id, lines):
            if seat in batch.codes and seat not in self._stale:
                self._unsent_codes[seat] = batch.codes[seat]  # The next try uses the same code.
            return False
        if self._service.pushes_secrets:
            news.mark_read(member)
        else:
            self._notified[seat] = news
        self._warned_of[seat] = batch.problem
        self._unsent_reminders.discard(seat)
        self._unsent_codes.pop(seat, None)
        if seat not in self._stale:
            member.has_code |= seat in batch.codes
            self.prompted[seat] = batch.prompted[seat]
        return True
