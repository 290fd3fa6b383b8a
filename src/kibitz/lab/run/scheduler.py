"""Sharing out numbered games, a few batches at a time, so that memory stays flat.

Each game depends on its number alone, and results come back in order. So a run gives the same
answer however it is cut up, wherever it is played, and however often it is interrupted.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import ExitStack
from typing import Any, NamedTuple, Protocol

from kibitz.lab.run import pools
from kibitz.lab.run.checkpoint import Checkpoint, code_version
from kibitz.util.errors import KibitzError

_BATCH_SECONDS = 0.15
_AHEAD = 4  # batches given out for each worker, so that one slow game holds up nobody


class Task(Protocol):
    """Something that can be pickled, and whose repr says all that its results depend on."""

    @property
    def compiled(self) -> bool:
        """Whether it runs wholly in machine code, so that threads will do."""

    def __call__(self, numbers: range, /) -> Any:
        """Play these games, and give JSON."""


class Progress(NamedTuple):
    stage: str
    done: int
    total: int
    resumed: int  # of those done, by an earlier run
    waiting: bool = False  # for a cluster to have any workers


class Scheduler:
    """Use it in a `with`. If that ends well, what was kept for resuming is dropped."""

    def __init__(
        self,
        jobs: int | None = None,
        cluster: str | None = None,
        show: Callable[[Progress], object] = lambda _: None,
    ) -> None:
        self._jobs, self._cluster, self._show = jobs or pools.core_count(), cluster, show
        self._pools: dict[bool, pools.Pool] = {}
        self._ledgers: list[Checkpoint] = []
        self._stack = ExitStack()

    def __enter__(self) -> Scheduler:
        if self._cluster is not None:
            pool = self._stack.enter_context(pools.cluster_pool(self._cluster.strip()))
            self._pools = {False: pool, True: pool}
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)
        for ledger in self._ledgers if error[0] is None else ():
            ledger.discard()

    def results(self, task: Task, games: int, stage: str = "") -> Generator[Any, None, None]:
        """The task's result for each batch of the games from 0, in order."""
        with Checkpoint(f"{games} {task!r}") as ledger:
            self._ledgers.append(ledger)
            resumed = 0
            for reached, result in ledger.earlier():
                resumed = reached
                yield result
            progress = Progress(stage, resumed, games, resumed)
            for reached, result in self._play(task, progress):
                ledger.add(reached, result)
                yield result

    def _play(self, task: Task, progress: Progress) -> Iterator[tuple[int, Any]]:
        pool, started, size = self._pool(task), progress.done, 1
        pending: deque[tuple[range, Future[Any]]] = deque()
        while progress.done < progress.total:
            width = pool.width()
            self._show(progress._replace(waiting=self._cluster is not None and not width))
            while started < progress.total and len(pending) < max(_AHEAD * width, 1):
                batch = range(started, min(started + size, progress.total))
                pending.append((batch, pool.executor.submit(_timed, task, batch, code_version())))
                started = batch.stop
            wait([pending[0][1]], timeout=1)
            while pending and pending[0][1].done():
                batch, future = pending.popleft()
                seconds, result = _outcome(future)
                size = max(int(len(batch) * min(_BATCH_SECONDS / max(seconds, 1e-6), 8)), 1)
                progress = progress._replace(done=batch.stop)
                yield batch.stop, result
        self._show(progress)

    def _pool(self, task: Task) -> pools.Pool:
        if task.compiled not in self._pools:
            several = pools.thread_pool if task.compiled else pools.process_pool
            pool = pools.inline_pool() if self._jobs == 1 else several(self._jobs)
            self._pools[task.compiled] = self._stack.enter_context(pool)
        return self._pools[task.compiled]


def _timed(task: Task, numbers: range, version: str) -> tuple[float, Any]:
    if version != code_version():
        raise KibitzError("A worker has another version of Kibitz. Install the same on all.")
    began = time.perf_counter()
    result = task(numbers)
    return time.perf_counter() - began, result


def _outcome(future: Future[tuple[float, Any]]) -> tuple[float, Any]:
    again = "Run the same command to go on."
    try:
        return future.result()
    except BrokenExecutor:
        raise KibitzError(f"A worker process died. {again}") from None
    except CancelledError:
        raise KibitzError(f"The cluster dropped the work. {again}") from None
    except Exception as error:
        if type(error).__name__ == "KilledWorker":  # Dask is not imported unless it is used
            raise KibitzError(f"Several workers died on the same games. {again}") from None
        raise
