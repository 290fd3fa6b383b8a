"""Where batches of games are played: here, on threads, in processes, or on a Dask cluster."""

from __future__ import annotations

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
_MOST_ON_WINDOWS = 61  # processes that Python can wait for there


class Pool(NamedTuple):
    executor: Executor
    width: Callable[[], int]  # how many batches it can play at once


def core_count() -> int:
    available = getattr(os, "sched_getaffinity", None)
    return len(available(0)) if available else os.cpu_count() or 1


@contextmanager
def inline_pool() -> Iterator[Pool]:
    yield Pool(_AtOnce(), lambda: 0)


@contextmanager
def thread_pool(jobs: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(jobs)
    try:
        yield Pool(executor, lambda: jobs)
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def process_pool(jobs: int) -> Iterator[Pool]:
    """They die when their lifeline is closed, as it is however this process ends."""
    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    context = multiprocessing.get_context("spawn")
    theirs, lifeline = context.Pipe(duplex=False)
    executor = _Processes(jobs, context, _start_worker, (theirs,))
    try:
        yield Pool(executor, lambda: jobs)
    except BaseException:
        lifeline.close()
        raise
    finally:
        executor.shutdown(cancel_futures=True)
        lifeline.close()
        theirs.close()


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    """Dask plays a batch again if its worker dies."""
    import asyncio

    import distributed

    async def greet() -> None:
        """A client would wait for ever on a port where something else listens in silence."""
        (await asyncio.wait_for(dask.comm.connect(address), _CONNECT_SECONDS)).abort()

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    dask: Any = distributed
    try:
        asyncio.run(greet())
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception:  # each way of being the wrong address has an error of its own
        why = f"There is no Dask scheduler at {quoted(address)}."
        raise KibitzError(f"{why} An address is like tcp://127.0.0.1:8786.") from None

    def width() -> int:
        try:
            if client.status == "running":
                return int(sum(client.nthreads().values()))
        except OSError:
            pass
        raise KibitzError("The Dask scheduler has gone. Run the same command to go on.")

    with client:
        yield Pool(client.get_executor(pure=False), width)


class _AtOnce(Executor):
    def submit(self, work: Any, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(work(*arguments, **keywords))
        return future


class _Processes(ProcessPoolExecutor):
    """Its workers are born ignoring Ctrl-C, which is the parent's to handle."""

    def submit(self, *arguments: Any, **keywords: Any) -> Future[Any]:
        if sys.platform == "win32":
            return super().submit(*arguments, **keywords)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*arguments, **keywords)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(lifeline: Any) -> None:
    def die_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_when_cut, daemon=True).start()
