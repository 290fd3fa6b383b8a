"""The base class of an open database. One thread does all its work, off the event loop."""

import asyncio
import logging
import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

import sqlalchemy as sa

from kibitz.hosting.errors import Unavailable
from kibitz.util.text import sentence

JournalLengths = Mapping[str, int]  # The keys are tables' ids.
Row = dict[str, Any]  # A row holds the parameters for one execution of a statement.
Batches = dict[sa.Insert | sa.Update, list[Row]]
_T = TypeVar("_T")
_log = logging.getLogger(__name__)
_LOG_AGAIN_SECONDS = 30  # The same failure is not logged again for this long.


class WriteConflict(Unavailable):
    """Another process wrote the same row first."""


class Backend(ABC):
    poll_seconds: float  # A host asks this often whether other processes have written.

    def __init__(self, engine: sa.Engine) -> None:
        self.engine, self.reader = engine, engine.execution_options(reading=True)
        self.up_since = time.time()
        self._thread = ThreadPoolExecutor(1, "kibitz-store")
        self._last_logged = "", 0.0

    @abstractmethod
    async def lengths(self, ids: Collection[str]) -> JournalLengths:
        """Returns the journal's length for each of these tables that exists."""

    @abstractmethod
    def commit(self, batches: Batches, lengths: JournalLengths) -> None:
        """Writes all or nothing, and announces the new lengths. It runs on the store's thread."""

    @abstractmethod
    def listening(self, on_length: Callable[[str, int], None]) -> AbstractContextManager[None]:
        """Pass on what other processes publish, on the event loop. Some may be missed."""

    @abstractmethod
    def lock_schema(self, connection: sa.Connection) -> None:
        """Make processes that start together take turns at migrating."""

    def close(self) -> None:
        self._thread.shutdown()
        self.engine.dispose()

    async def read(self, work: Callable[[sa.Connection], _T]) -> _T:
        return await self.queue(lambda: self._transact(work, self.reader))

    async def write(self, work: Callable[[sa.Connection], object]) -> None:
        def write() -> None:
            self._transact(work, self.engine)
            self.after_write()

        await self.queue(write)

    def after_write(self) -> None:  # noqa: B027
        """Does any housekeeping that the database needs. It runs on the store's thread."""

    async def queue(self, job: Callable[[], _T]) -> _T:
        up_since = self.up_since

        def run() -> _T:
            if self.up_since != up_since:  # Otherwise each queued job would wait to time out.
                raise Unavailable
            return job()

        return await asyncio.get_running_loop().run_in_executor(self._thread, run)

    def _transact(self, work: Callable[[sa.Connection], _T], engine: sa.Engine) -> _T:
        with self.translate_errors(sa.exc.SQLAlchemyError), engine.begin() as connection:
            return work(connection)

    @contextmanager
    def translate_errors(self, error_type: type[Exception]) -> Iterator[None]:
        try:
            yield
        except (sa.exc.IntegrityError, sqlite3.IntegrityError):
            raise WriteConflict from None
        except error_type as error:
            self.up_since, cause = time.time(), cause_of(error)
            if (
                cause != self._last_logged[0]
                or self.up_since > self._last_logged[1] + _LOG_AGAIN_SECONDS
            ):
                _log.warning("The database refused: %s", cause)
                self._last_logged = cause, self.up_since
            raise Unavailable from None


def cause_of(error: Exception) -> str:
    """Returns the driver's own message. SQLAlchemy's would add the statement."""
    return sentence(str(getattr(error, "orig", None) or error).strip().partition("\n")[0])
