"""The places where games can be played: this thread, threads, processes, or a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted

_CONNECT_SECONDS = 10
_MAX_WINDOWS_PROCESSES = 61  # Python can wait for no more than this on Windows.


class Pool(NamedTuple):
    executor: Executor
    workers: Callable[[], int]  # how many batches it can play at once


@contextmanager
def inline_pool() -> Iterator[Pool]:
    yield Pool(_InlineExecutor(), lambda: 0)


@contextmanager
def thread_pool(jobs: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Pool(executor, lambda: jobs)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def process_pool(jobs: int) -> Iterator[Pool]:
    """The workers exit when a pipe closes, which happens however this process ends."""
    jobs = min(jobs, _MAX_WINDOWS_PROCESSES) if sys.platform == "win32" else jobs
    context = multiprocessing.get_context("spawn")
    worker_end, parent_end = context.Pipe(duplex=False)
    executor = _ProcessExecutor(jobs, context, _start_worker, (worker_end,))
    try:
        yield Pool(executor, lambda: jobs)
    except BaseException:
        parent_end.close()
        raise
    finally:
        executor.shutdown(cancel_futures=True)
        parent_end.close()
        worker_end.close()


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    """Dask plays a batch again if its worker dies."""
    import asyncio

    import distributed

    async def check_address() -> None:
        """A client would wait for ever on a port where something else listens in silence."""
        (await asyncio.wait_for(dask.comm.connect(address), _CONNECT_SECONDS)).abort()

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    dask: Any = distributed
    try:
        asyncio.run(check_address())
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception:  # Each kind of wrong address raises a different error.
        why = f"There is no Dask scheduler at {quoted(address)}."
        raise KibitzError(f"{why} An address is like tcp://127.0.0.1:8786.") from None

    def workers() -> int:
        try:
            if client.status == "running":
                return int(sum(client.nthreads().values()))
        except OSError:
            pass
        raise KibitzError("The Dask scheduler has gone. Run the same command to go on.")

    with client:
        yield Pool(client.get_executor(pure=False), workers)


class _InlineExecutor(Executor):
    def submit(self, work: Any, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(work(*arguments, **keywords))
        return future


class _ProcessExecutor(ProcessPoolExecutor):
    """Its workers start with Ctrl-C blocked, since it is the parent's to handle."""

    def submit(self, *arguments: Any, **keywords: Any) -> Future[Any]:
        if sys.platform == "win32":
            return super().submit(*arguments, **keywords)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*arguments, **keywords)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(pipe: Any) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            pipe.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
