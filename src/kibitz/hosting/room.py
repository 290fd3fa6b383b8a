"""Holds one table in memory. Every change is checked, applied, stored and then announced here."""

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
from kibitz.hosting.table.learning import keep_learning
from kibitz.hosting.table.state import ScheduledMove, Table
from kibitz.util.errors import KibitzError

TAKEOVER_SECONDS = 2  # A due move is left this long to the process that made the last one.
_WAIT_SECONDS = 60  # A room waits this long for a scheduled move. The host wakes it for later ones.
_RETRY_SECONDS = 1
_MAX_CONFLICTS = 20  # A room gives up after losing this many writes in a row to other processes.
_LINE_OF_RULES = re.compile(r"[^:]*\.py, line \d+")
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class Room:
    def __init__(
        self, table_id: str, store: TableStore, game_store: GameStore, bot_pool: BotPool
    ) -> None:
        self.review: Review | None = None
        self.watchers: dict[asyncio.Event, str | None] = {}  # The values are their seats' keys.
        self.learning: list[int] = []  # These seats' bots are still learning the game.
        self.used_at = time.time()
        self._id, self._store, self._games, self._bot_pool = (
            table_id,
            store,
            game_store,
            bot_pool,
        )
        self._table: Table | None = None
        self._game_name = ""  # It is set when a scheduled move is first looked for.
        self._stale = False  # The database may have entries that the table lacks.
        self._shared = False  # Another process is known to have written to this table.
        self._other_wrote_at: float | None = None  # It is set while the last write is another's.
        self._slow = False  # The rules have lately been too slow for the event loop.
        self._lock = asyncio.Lock()
        self._changed = asyncio.Event()
        self._scheduler: asyncio.Task[None] | None = None

    @property
    def is_active(self) -> bool:
        """It is true if a watcher or a scheduled move is waiting for a change."""
        return bool(self.watchers or self._scheduler)

    @property
    def idle(self) -> bool:
        return not (self.is_active or self._lock.locked())

    @property
    def finished(self) -> bool:
        return bool(self._table and self._table.status == "finished")

    async def with_table(self, act: Callable[[Table], _T]) -> _T:
        """Read or change the table. Nobody sees a change, or gets an answer, until it is stored."""
        async with self._lock:
            self._stale = True
            return await self._halt_on_error(act)

    async def with_table_optimistic(self, act: Callable[[Table], _T]) -> _T:
        """Assumes that no other process has written. If one has, the write fails and is retried.

        `act` must touch nothing but the table, since it is run again if it changes nothing.
        """
        async with self._lock:
            if (table := self._table) and not (self._stale or self._shared):
                length = table.length
                try:
                    result = await self._attempt(act)
                    if table.length > length:
                        return result
                except WriteConflict:
                    self._shared = True
                except Unavailable:
                    raise
                except KibitzError:
                    pass
            self._stale = True
            return await self._halt_on_error(act)

    async def with_cached_table(self, act: Callable[[Table], _T]) -> _T:
        """Does not ask the database first. It is for watchers, who are told of any change."""
        async with self._lock:
            return await self._halt_on_error(act)

    def on_stored_length(self, length: int) -> None:
        """Takes note that the stored journal had this length a moment ago."""
        if not self._table or self._table.length != length:
            self._stale = True
            if self._table:  # Otherwise, whoever is reading or writing it will notify everyone.
                self._notify_all()

    async def _halt_on_error(self, act: Callable[[Table], _T]) -> _T:
        try:
            return await self._retry_on_conflict(act)
        except RulesError as error:
            await self._retry_on_conflict(functools.partial(_halt, error=error))
        try:
            return await self._retry_on_conflict(act)
        except RulesError as error:
            raise NotNow(_public_message(error)) from None

    async def _retry_on_conflict(self, act: Callable[[Table], _T]) -> _T:
        for _ in range(_MAX_CONFLICTS):
            try:
                return await self._attempt(act)
            except WriteConflict:
                self._other_wrote_at = time.time()
        raise Unavailable("This table is too busy just now. Try again.")

    async def _attempt(self, act: Callable[[Table], _T]) -> _T:
        try:
            return await self._act_and_store(act)
        except TimeSliceExceeded:  # The table was dropped, so the second attempt reads it again.
            self._slow = True
            return await self._act_and_store(act)

    async def _run_rules(self, game: str, work: Callable[[], _T]) -> _T:
        """Rules run on the event loop while they are quick, and on a thread once they are not."""
        if not self._slow:
            with time_slice(TIME_SLICE):
                return work()
        table, self._table = self._table, None  # Nothing may read the table while it changes.
        try:
            result, seconds = await self._bot_pool.run_slow_rules(game, work)
        finally:
            self._table = table
        self._slow = table is None or seconds > TIME_SLICE / 10
        return result

    async def _act_and_store(self, act: Callable[[Table], _T]) -> _T:
        table = self._table if self._table and not self._stale else await self._refresh()
        self.used_at = self._update_time(table).now
        self.learning = keep_learning(table, self._bot_pool.learner)
        try:
            result = await self._run_rules(table.header.game, lambda: act(table))
        except BaseException as error:
            if table.unsaved or not isinstance(error, KibitzError):
                self._table = None  # The table may be half changed.
            elif table.game.needs_reload:
                self._table = None
                self._notify_all()  # Reading the table again may pause it.
            raise
        if table.unsaved:
            self._table = None  # If the write fails, only the database knows whether it was stored.
            try:
                await self._store.save(table)
                self._table, self._other_wrote_at = table, None
            finally:
                self._notify_all()
        return result

    def _update_time(self, table: Table) -> Table:
        table.now = time.time()
        table.downtime = self._store.uptimes.downtime(self._id, table.header.game, table.now)
        return table

    async def _refresh(self) -> Table:
        self._stale, table = False, self._table
        try:
            if table:
                length = (await self._store.backend.lengths([self._id])).get(self._id, -1)
                if length == table.length:
                    return table
                table = await self._read_new_entries(table) if length > table.length else None
            self._table = None
            self._table = table or await self._load()
        except Unavailable:
            self._stale = True
            raise
        self._notify_all()
        return self._table

    async def _read_new_entries(self, table: Table) -> Table | None:
        added = await self._store.entries(self._id, table.length)
        self._table, self._other_wrote_at, self._shared = None, time.time(), True
        try:
            await self._run_rules(table.header.game, lambda: table.extend(added))
        except KibitzError:  # Its rules are missing, and a full load allows for that.
            return None
        return table

    async def _load(self) -> Table:
        header, entries, record, bundle = await self._store.load(self._id)
        restore = functools.partial(self._games.restore_game, header, record=record, bundle=bundle)
        now = time.time()
        return await self._run_rules(header.game, lambda: Table(header, entries, restore, now))

    @contextmanager
    def subscribe(self, key: str | None) -> Iterator[asyncio.Event]:
        """Yields an event that is set at each change. A slow watcher sees only the newest state."""
        count = sum(other == key for other in self.watchers.values())
        if count >= limits.WATCHERS:  # Each seat is counted apart, so spectators can't lock it out.
            raise TooMany(f"A table takes {limits.WATCHERS} spectators, and as many tabs a seat.")
        changed = asyncio.Event()
        self.watchers[changed] = key
        self._notify_watchers()
        try:
            yield changed
        finally:
            del self.watchers[changed]
            self._notify_watchers()

    def clock_changed(self, names: Container[str]) -> None:
        """The games and tables with these names have begun or ended an outage."""
        table = self._table
        if table and (self._id in names or table.header.game in names):
            self._notify_all()

    def learning_changed(self) -> None:
        """Some course has begun or ended. If it is this table's, its watchers are told."""
        table = self._table if self.watchers else None
        if table and keep_learning(table, self._bot_pool.learner) != self.learning:
            self._notify_watchers()

    def table_at_length(self, length: int) -> Table | None:
        """Returns the table, if it is in memory and its journal has this length."""
        table = self._table
        return self._update_time(table) if table and table.length == length else None

    def _notify_watchers(self) -> None:
        for changed in self.watchers:
            changed.set()

    def _notify_all(self) -> None:
        self._notify_watchers()
        self.wake()

    def wake(self) -> None:
        """Makes sure that any move which is due from a bot or a clock gets made."""
        self._changed.set()
        table = self._table and self._update_time(self._table)
        if self._scheduler:
            return
        if self._stale or not table or _is_due_soon(table.scheduled_move()):
            self._scheduler = in_background(self._run_scheduler())

    async def close(self) -> None:
        if scheduler := self._scheduler:
            scheduler.cancel()
            await asyncio.wait([scheduler])

    async def _run_scheduler(self) -> None:
        try:
            while True:
                try:
                    if not await self._next_scheduled_move():
                        return
                except Unavailable:
                    await asyncio.sleep(_RETRY_SECONDS)
        except NoSuchTable:  # The table has been removed.
            self._notify_watchers()
        except Exception:  # The due time is stored, so the host will wake the room again.
            _log.exception("A bot's move failed.")
            await asyncio.sleep(_WAIT_SECONDS)
        finally:
            self._scheduler = None

    async def _next_scheduled_move(self) -> bool:
        """Waits for the next scheduled move, or makes it. Returns False if there is none soon."""

        def prepare(table: Table) -> tuple[ScheduledMove | None, Callable[[], str] | None]:
            self._game_name, scheduled = table.header.game, table.scheduled_move()
            if scheduled is None or scheduled.stopped or self._start_time(scheduled) > table.now:
                return scheduled, None
            return scheduled, prepare_scheduled_move(table, scheduled, self._bot_pool.learner)

        async with self._lock:
            self._changed.clear()
            scheduled, choose = await self._halt_on_error(prepare)
        if scheduled is None or not _is_due_soon(scheduled):
            return False
        if choose is None:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._start_time(scheduled) - time.time()):
                    await self._changed.wait()
            return True
        try:
            move = await self._choose(scheduled, choose)
        except RulesError as error:
            await self.with_table(functools.partial(_halt, error=error))
        else:
            if move is not None:
                await self.with_table(lambda table: play_scheduled_move(table, scheduled, move))
        return True

    async def _choose(self, scheduled: ScheduledMove, choose: Callable[[], str]) -> str | None:
        """No bot may hold up a window, or what follows it: that would show that it had a choice."""
        if scheduled.by == "window":
            return choose()
        if scheduled.until is None:
            return await self._bot_pool.run_bot(self._game_name, choose)
        thinking = asyncio.ensure_future(self._bot_pool.run_bot(self._game_name, choose))
        thinking.add_done_callback(lambda _: self._changed.set())
        try:
            while not thinking.done():
                with suppress(TimeoutError):
                    async with asyncio.timeout(scheduled.until - time.time()):
                        await self._changed.wait()
                self._changed.clear()
                if await self.with_cached_table(Table.scheduled_move) != scheduled:
                    return None
            return thinking.result()
        finally:
            thinking.cancel()

    def _start_time(self, scheduled: ScheduledMove) -> float:
        """The process that wrote last goes first, so that several do not search for one move."""
        return (
            max(scheduled.due, self._other_wrote_at) + TAKEOVER_SECONDS
            if self._other_wrote_at
            else scheduled.due
        )


def in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """The task outlives the request that began it, so it takes none of that request's context."""
    return contextvars.Context().run(asyncio.create_task, work)


def _is_due_soon(scheduled: ScheduledMove | None) -> bool:
    return (
        scheduled is not None
        and not scheduled.stopped
        and scheduled.due <= time.time() + _WAIT_SECONDS
    )


def _halt(table: Table, error: RulesError) -> None:
    if not table.rules_error:
        _log.error("Table %s has stopped. %s", table.header.id, error)
        table.append(Halted(_public_message(error)))


def _public_message(error: RulesError) -> str:
    """Says where the rules failed, but omits the error's message, which may name a hidden card."""
    line = _LINE_OF_RULES.match(str(error))
    return (
        f"This table has stopped: the game's rules failed{f' at {line[0]}' if line else ''}. "
        "The server's log has the details."
    )
