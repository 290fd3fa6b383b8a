"""Shares out numbered games among workers, a few batches at a time, so that memory stays flat.

Each game depends on its number alone, and results come back in order. So a run gives the same
answer however it is cut up, wherever it is played, and however often it is interrupted.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple, Protocol

from kibitz.lab.run import pools
from kibitz.lab.run.checkpoint import Checkpoint, code_version
from kibitz.util.cores import core_count
from kibitz.util.errors import KibitzError

_BATCH_SECONDS = 0.15
_BATCHES_PER_WORKER = 4  # Several are queued, so that one slow game leaves no worker idle.


class Task(Protocol):
    """A task must be picklable, and its repr must include all that its results depend on."""

    @property
    def compiled(self) -> bool:
        """Whether it runs mostly in machine code, so that threads will do."""

    def __call__(self, numbers: range, /) -> Any:
        """Play these games, and return data that JSON can hold."""


class Progress(NamedTuple):
    stage: str
    done: int
    total: int
    resumed: int  # how many of those done came from an earlier run
    waiting: bool = False  # whether the cluster has no workers yet


class Scheduler:
    """Use it in a `with` block. If that ends without an error, its checkpoints are deleted."""

    def __init__(
        self,
        jobs: int | None = None,
        cluster: str | None = None,
        show: Callable[[Progress], object] = lambda _: None,
    ) -> None:
        self._jobs, self._cluster, self._show = jobs or core_count(), cluster, show
        self._pools: dict[bool, pools.Pool] = {}
        self._checkpoints: list[Checkpoint] = []
        self._stack = ExitStack()

    def __enter__(self) -> Scheduler:
        if self._cluster is not None:
            pool = self._stack.enter_context(pools.cluster_pool(self._cluster.strip()))
            self._pools = {False: pool, True: pool}
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)
        for checkpoint in self._checkpoints if error[0] is None else ():
            checkpoint.discard()

    def results(
        self, task: Task, games: int, stage: str = "", block: int = 1
    ) -> Generator[Any, None, None]:
        """Play the games numbered from 0, and yield the task's result for each batch, in order.

        Each batch begins at a multiple of `block`.
        """
        with Checkpoint(f"{games} {task!r}") as checkpoint:
            self._checkpoints.append(checkpoint)
            resumed = 0
            for end, result in checkpoint.load():
                resumed = end
                yield result
            progress = Progress(stage, resumed, games, resumed)
            for end, result in self._play(task, progress, block):
                checkpoint.add(end, result)
                yield result

    def _play(self, task: Task, progress: Progress, block: int) -> Iterator[tuple[int, Any]]:
        pool, started, size = self._pool(task), progress.done, block
        version = code_version()
        pending: deque[tuple[range, Future[Any]]] = deque()
        while progress.done < progress.total:
            workers = pool.workers()
            self._show(progress._replace(waiting=self._cluster is not None and not workers))
            while started < progress.total and len(pending) < max(_BATCHES_PER_WORKER * workers, 1):
                batch = range(started, min(started + size, progress.total))
                pending.append((batch, pool.executor.submit(_run_batch, task, batch, version)))
                started = batch.stop
            # Ctrl-C during `futures.wait` can release a lock that a worker is holding.
            with suppress(TimeoutError, CancelledError):
                pending[0][1].exception(timeout=1)
            while pending and pending[0][1].done():
                batch, future = pending.popleft()
                seconds, result = _batch_result(future)
                size = int(len(batch) * min(_BATCH_SECONDS / max(seconds, 1e-6), 8))
                size = max(size - size % block, block)
                progress = progress._replace(done=batch.stop)
                yield batch.stop, result
        self._show(progress)

    def _pool(self, task: Task) -> pools.Pool:
        if task.compiled not in self._pools:
            parallel = pools.thread_pool if task.compiled else pools.process_pool
            pool = pools.inline_pool() if self._jobs == 1 else parallel(self._jobs)
            self._pools[task.compiled] = self._stack.enter_context(pool)
        return self._pools[task.compiled]


def _run_batch(task: Task, numbers: range, version: str) -> tuple[float, Any]:
    if version != code_version():
        raise KibitzError("A worker has another version of Kibitz. Install the same on all.")
    began = time.perf_counter()
    result = task(numbers)
    return time.perf_counter() - began, result


def _batch_result(future: Future[tuple[float, Any]]) -> tuple[float, Any]:
    again = "Run the same command to go on."
    try:
        return future.result()
    except BrokenExecutor:
        raise KibitzError(f"A worker process died. {again}") from None
    except CancelledError:
        raise KibitzError(f"The cluster dropped the work. {again}") from None
    except Exception as error:
        if type(error).__name__ == "KilledWorker":  # Dask may not be installed.
            raise KibitzError(f"Several workers died on the same games. {again}") from None
        raise
