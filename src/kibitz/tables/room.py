"""One live table, and the one path by which it changes: check, apply, store, then announce."""

from __future__ import annotations

import asyncio
import contextvars
import functools
import logging
import re
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from kibitz.engine.errors import IllegalMove, KibitzError, RulesError
from kibitz.tables import limits
from kibitz.tables.errors import NotNow, TooMany, Unavailable, WrongToken
from kibitz.tables.journal import Halted
from kibitz.tables.playing import carry_out
from kibitz.tables.review import Review
from kibitz.tables.store import Overtaken, Store
from kibitz.tables.table import Duty, Table
from kibitz.tables.thinking import Thinkers

HORIZON = 60  # seconds ahead that a room waits for a duty; the host wakes it for later ones
_RETRY = 2  # seconds
_LINE_OF_RULES = re.compile(r"[^:]*\.py, line \d+")
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class Room:
    def __init__(
        self, load: Callable[[], Awaitable[Table]], store: Store, thinkers: Thinkers
    ) -> None:
        self.review: Review | None = None
        self.watchers: dict[asyncio.Event, str | None] = {}  # each with its seat's key
        self.visited_at = time.time()
        self._load, self._store, self._thinkers = load, store, thinkers
        self._table: Table | None = None
        self._lock = asyncio.Lock()
        self._changed = asyncio.Event()
        self._steward: asyncio.Task[None] | None = None

    @property
    def idle(self) -> bool:
        return not (self.watchers or self._lock.locked() or self._steward)

    async def visit(self, act: Callable[[Table], _T]) -> _T:
        """Read or change the table. Nobody sees a change, or gets an answer, until it is stored."""
        async with self._lock:
            try:
                return await self._attempt(act)
            except Overtaken:
                return await self._attempt(act)
            except (IllegalMove, NotNow, WrongToken):  # perhaps only because we are behind
                table = self._table
                if not table or await self._store.length(table.heading.id) == table.length:
                    raise
                self._table = None
                self.announce()
                return await self._attempt(act)
            except RulesError as error:
                await self._attempt(functools.partial(_halt, error=error))
            try:
                return await self._attempt(act)
            except RulesError as error:
                raise NotNow(_public_words(error)) from None

    async def _attempt(self, act: Callable[[Table], _T]) -> _T:
        if self._table is None:
            self._table = await self._load()
            self.wake()
        table = self._table
        table.now = self.visited_at = time.time()
        try:
            answer = act(table)
        except BaseException as error:
            if table.unsaved or not isinstance(error, KibitzError):
                self._table = None  # it may be half changed
            raise
        if table.unsaved:
            self._table = None  # if the write fails, only the database knows whether it took
            try:
                await self._store.save(table)
                self._table = table
            finally:
                self.announce()
                self.wake()
        return answer

    @contextmanager
    def watching(self, key: str | None) -> Iterator[asyncio.Event]:
        """An event that is set at each change. A slow watcher skips states, and queues nothing."""
        alike = sum(other == key for other in self.watchers.values())
        if alike >= limits.WATCHERS:  # counted apart, so that spectators can't lock a player out
            raise TooMany(f"A table takes {limits.WATCHERS} spectators, and as many tabs a seat.")
        changed = asyncio.Event()
        self.watchers[changed] = key
        self.announce()
        try:
            yield changed
        finally:
            del self.watchers[changed]
            self.announce()

    async def catch_up(self, length: int) -> None:
        """The stored journal is this long. If another process made it so, read it again."""
        async with self._lock:
            if self._table and self._table.length < length:
                self._table = None
                self.announce()
                self.wake()

    def announce(self) -> None:
        for changed in self.watchers:
            changed.set()

    def wake(self) -> None:
        """See that any move which is due from a bot or a clock gets made."""
        self._changed.set()
        if self._steward is None and (self._table is None or _is_near(self._table.duty())):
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
        except Exception:  # the duty is stored, so the host's next round tries it again
            _log.exception("A bot's move failed.")
        finally:
            self._steward = None

    async def _do_next_duty(self) -> bool:
        """False if there is none to wait for."""

        def look(table: Table) -> tuple[Duty | None, Callable[[], str] | None]:
            self._changed.clear()
            duty = table.duty()
            if duty is None or duty.due > table.now:
                return duty, None
            fixed = duty.move
            return duty, (lambda: fixed) if fixed else table.contest.deputy(duty.seat, duty.bot)

        duty, deputy = await self.visit(look)
        if duty is None or not _is_near(duty):
            return False
        if deputy is None:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), duty.due - time.time())
            return True
        try:
            move = await self._thinkers.think(deputy)
        except RulesError as error:
            await self.visit(functools.partial(_halt, error=error))
        else:
            await self.visit(lambda table: carry_out(table, duty, move))
        return True


def in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """It outlives the request that began it, and so takes none of that request's context."""
    return contextvars.Context().run(asyncio.create_task, work)


def _is_near(duty: Duty | None) -> bool:
    return duty is not None and duty.due <= time.time() + HORIZON


def _halt(table: Table, error: RulesError) -> None:
    if not table.fault:
        _log.error("Table %s has stopped. %s", table.heading.id, error)
        table.note(Halted(_public_words(error)))


def _public_words(error: RulesError) -> str:
    """Where the rules failed, but not the error's own words, which may name a hidden card."""
    line = _LINE_OF_RULES.match(str(error))
    return (
        f"This table has stopped: the game's rules failed{f' at {line[0]}' if line else ''}. "
        "The server's log has the details."
    )
