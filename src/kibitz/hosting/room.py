"""One live table, and the one path by which it changes: check, apply, store, then announce."""

from __future__ import annotations

import asyncio
import contextvars
import functools
import logging
import re
import time
from collections.abc import Callable, Container, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import TimeSliceExceeded, time_slice
from kibitz.hosting import limits
from kibitz.hosting.bot_pool import TIME_SLICE, BotPool
from kibitz.hosting.errors import NoSuchTable, NotNow, TooMany, Unavailable
from kibitz.hosting.game.review import Review
from kibitz.hosting.game_store import GameStore
from kibitz.hosting.storage.backend import WriteConflict
from kibitz.hosting.storage.table_store import TableStore
from kibitz.hosting.table.actions import play_scheduled_move, prepare_scheduled_move
from kibitz.hosting.table.journal import Halted
from kibitz.hosting.table.state import ScheduledMove, Table
from kibitz.util.errors import KibitzError

TAKEOVER_SECONDS = 2  # seconds for which a due move is left to the process that made the last one
_HORIZON = 60  # seconds ahead that a room waits for a duty; the host wakes it for later ones
_RETRY = 1  # seconds
_RACES = 20  # lost in a row to other processes, before giving up
_LINE_OF_RULES = re.compile(r"[^:]*\.py, line \d+")
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class Room:
    def __init__(
        self, table_id: str, store: TableStore, game_store: GameStore, thinkers: BotPool
    ) -> None:
        self.review: Review | None = None
        self.watchers: dict[asyncio.Event, str | None] = {}  # each with its seat's key
        self.visited_at = time.time()
        self._id, self._store, self._shelf, self._thinkers = table_id, store, game_store, thinkers
        self._table: Table | None = None
        self._game = ""  # its name, once a duty has been looked for
        self._behind = False  # whether the database may have more than the table
        self._shared = False  # whether another process has been known to write here
        self._followed_at: float | None = None  # set while another process has the last word
        self._slow = False  # whether its rules have lately been too slow for the event loop
        self._lock = asyncio.Lock()
        self._changed = asyncio.Event()
        self._steward: asyncio.Task[None] | None = None

    @property
    def attended(self) -> bool:
        """Whether anyone is waiting on a change."""
        return bool(self.watchers or self._steward)

    @property
    def idle(self) -> bool:
        return not (self.attended or self._lock.locked())

    @property
    def finished(self) -> bool:
        return bool(self._table and self._table.status == "finished")

    async def with_table(self, act: Callable[[Table], _T]) -> _T:
        """Read or change the table. Nobody sees a change, or gets an answer, until it is stored."""
        async with self._lock:
            self._behind = True
            return await self._with_halting(act)

    async def change(self, act: Callable[[Table], _T]) -> _T:
        """Visit, on the guess that nobody else has written, which storing the change will prove.

        `act` must touch nothing but the table, since it is run again if it changes nothing.
        """
        async with self._lock:
            if (table := self._table) and not (self._behind or self._shared):
                length = table.length
                try:
                    answer = await self._attempt(act)
                    if table.length > length:
                        return answer
                except WriteConflict:
                    self._shared = True
                except Unavailable:
                    raise
                except KibitzError:
                    pass
            self._behind = True
            return await self._with_halting(act)

    async def with_cached_table(self, act: Callable[[Table], _T]) -> _T:
        """Visit without asking the database first. For a watcher, who is told of any change."""
        async with self._lock:
            return await self._with_halting(act)

    def hear(self, length: int) -> None:
        """The stored journal was this long just now."""
        if not self._table or self._table.length != length:
            self._behind = True
            if self._table:  # if not, whoever is reading or writing it will spread the word
                self._spread_word()

    async def _with_halting(self, act: Callable[[Table], _T]) -> _T:
        try:
            return await self._race(act)
        except RulesError as error:
            await self._race(functools.partial(_halt, error=error))
        try:
            return await self._race(act)
        except RulesError as error:
            raise NotNow(_public_words(error)) from None

    async def _race(self, act: Callable[[Table], _T]) -> _T:
        for _ in range(_RACES):
            try:
                return await self._attempt(act)
            except WriteConflict:
                self._followed_at = time.time()
        raise Unavailable("This table is too busy just now. Try again.")

    async def _attempt(self, act: Callable[[Table], _T]) -> _T:
        try:
            return await self._act_and_store(act)
        except TimeSliceExceeded:  # the table was dropped, so this reads it again
            self._slow = True
            return await self._act_and_store(act)

    async def _run(self, game: str, work: Callable[[], _T]) -> _T:
        """Rules run on the event loop while they are quick, and on a thread once they are not."""
        if not self._slow:
            with time_slice(TIME_SLICE):
                return work()
        table, self._table = self._table, None  # so that nothing reads it while it changes
        try:
            answer, seconds = await self._thinkers.timed(game, work)
        finally:
            self._table = table
        self._slow = table is None or seconds > TIME_SLICE / 10
        return answer

    async def _act_and_store(self, act: Callable[[Table], _T]) -> _T:
        table = self._table if self._table and not self._behind else await self._caught_up()
        self.visited_at = self._up_to_date(table).now
        try:
            answer = await self._run(table.header.game, lambda: act(table))
        except BaseException as error:
            if table.unsaved or not isinstance(error, KibitzError):
                self._table = None  # it may be half changed
            elif table.game.needs_reload:
                self._table = None
                self._spread_word()  # reading it again may pause it
            raise
        if table.unsaved:
            self._table = None  # if the write fails, only the database knows whether it took
            try:
                await self._store.save(table)
                self._table, self._followed_at = table, None
            finally:
                self._spread_word()
        return answer

    def _up_to_date(self, table: Table) -> Table:
        table.now = time.time()
        table.downtime = self._store.uptimes.downtime(self._id, table.header.game, table.now)
        return table

    async def _caught_up(self) -> Table:
        self._behind, table = False, self._table
        try:
            if table:
                length = (await self._store.backend.lengths([self._id])).get(self._id, -1)
                if length == table.length:
                    return table
                table = await self._extended(table) if length > table.length else None
            self._table = None
            self._table = table or await self._load()
        except Unavailable:
            self._behind = True
            raise
        self._spread_word()
        return self._table

    async def _extended(self, table: Table) -> Table | None:
        added = await self._store.entries(self._id, table.length)
        self._table, self._followed_at, self._shared = None, time.time(), True
        try:
            await self._run(table.header.game, lambda: table.extend(added))
        except KibitzError:  # its rules are not at hand, and reading it afresh allows for that
            return None
        return table

    async def _load(self) -> Table:
        header, entries, record, kept = await self._store.load(self._id)
        restore_game = functools.partial(self._shelf.restore_game, header, record=record, kept=kept)
        now = time.time()
        return await self._run(header.game, lambda: Table(header, entries, restore_game, now))

    @contextmanager
    def subscribe(self, key: str | None) -> Iterator[asyncio.Event]:
        """An event that is set at each change. A slow watcher skips states, and queues nothing."""
        alike = sum(other == key for other in self.watchers.values())
        if alike >= limits.WATCHERS:  # counted apart, so that spectators can't lock a player out
            raise TooMany(f"A table takes {limits.WATCHERS} spectators, and as many tabs a seat.")
        changed = asyncio.Event()
        self.watchers[changed] = key
        self._announce()
        try:
            yield changed
        finally:
            del self.watchers[changed]
            self._announce()

    def clock_changed(self, names: Container[str]) -> None:
        """The games and tables with these names have begun or ended an outage."""
        table = self._table
        if table and (self._id in names or table.header.game in names):
            self._spread_word()

    def settled_table(self, length: int) -> Table | None:
        """The table, if it is in memory and its journal is this long."""
        table = self._table
        return self._up_to_date(table) if table and table.length == length else None

    def _announce(self) -> None:
        for changed in self.watchers:
            changed.set()

    def _spread_word(self) -> None:
        self._announce()
        self.wake()

    def wake(self) -> None:
        """See that any move which is due from a bot or a clock gets made."""
        self._changed.set()
        table = self._table and self._up_to_date(self._table)
        if not self._steward and (self._behind or not table or _is_near(table.scheduled_move())):
            self._steward = in_background(self._serve())

    async def close(self) -> None:
        if steward := self._steward:
            steward.cancel()
            await asyncio.wait([steward])

    async def _serve(self) -> None:
        try:
            while True:
                try:
                    if not await self._do_next_duty():
                        return
                except Unavailable:
                    await asyncio.sleep(_RETRY)
        except NoSuchTable:  # it has been removed
            self._announce()
        except Exception:  # the duty is stored, so a later round of the host's tries it again
            _log.exception("A bot's move failed.")
            await asyncio.sleep(_HORIZON)
        finally:
            self._steward = None

    async def _do_next_duty(self) -> bool:
        """False if there is none to wait for."""

        def look(table: Table) -> tuple[ScheduledMove | None, Callable[[], str] | None]:
            self._game, scheduled = table.header.game, table.scheduled_move()
            if scheduled is None or scheduled.stopped or self._turn_at(scheduled) > table.now:
                return scheduled, None
            return scheduled, prepare_scheduled_move(table, scheduled)

        async with self._lock:
            self._changed.clear()
            scheduled, deputy = await self._with_halting(look)
        if scheduled is None or not _is_near(scheduled):
            return False
        if deputy is None:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._turn_at(scheduled) - time.time()):
                    await self._changed.wait()
            return True
        try:
            move = await self._thinkers.think(self._game, deputy)
        except RulesError as error:
            await self.with_table(functools.partial(_halt, error=error))
        else:
            await self.with_table(lambda table: play_scheduled_move(table, scheduled, move))
        return True

    def _turn_at(self, scheduled: ScheduledMove) -> float:
        """If several processes thought at once, all but one would be wasting their time."""
        return (
            max(scheduled.due, self._followed_at) + TAKEOVER_SECONDS
            if self._followed_at
            else scheduled.due
        )


def in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """It outlives the request that began it, and so takes none of that request's context."""
    return contextvars.Context().run(asyncio.create_task, work)


def _is_near(scheduled: ScheduledMove | None) -> bool:
    return (
        scheduled is not None and not scheduled.stopped and scheduled.due <= time.time() + _HORIZON
    )


def _halt(table: Table, error: RulesError) -> None:
    if not table.rules_error:
        _log.error("Table %s has stopped. %s", table.header.id, error)
        table.append(Halted(_public_words(error)))


def _public_words(error: RulesError) -> str:
    """Where the rules failed, but not the error's own words, which may name a hidden card."""
    line = _LINE_OF_RULES.match(str(error))
    return (
        f"This table has stopped: the game's rules failed{f' at {line[0]}' if line else ''}. "
        "The server's log has the details."
    )
