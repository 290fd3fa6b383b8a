"""The limit on the work in one call of the rules, so that a runaway loop stops with its line.

A designer's code takes a step from the thread's `meter.fuel` at each loop iteration and each call;
see `instrumentation`. Steps are handed out in batches, and the limits are tested between batches.
"""

import itertools
import math
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from kibitz.engine import limits
from kibitz.engine.errors import RulesError

OUT_OF_STEPS = f"one call of the rules took {limits.STEPS:,} steps without ending, and was here"
_BATCH = 500
_CLOCK_TICK = 0.005  # seconds
_UNLIMITED = itertools.repeat(True)


class BudgetExceeded(RulesError):
    """One call of the rules has done all the work that it may."""


class TimeSliceExceeded(BaseException):
    """The caller can't wait so long on this thread. The rules did nothing wrong."""


class Cancelled(BaseException):
    """The thread's `CancelToken` was cancelled."""


class CancelToken:
    """Stops the rules that one thread is running, or runs later. Any thread may cancel it."""

    def __init__(self) -> None:
        self.cancelled = False
        self.on_cancel: Callable[[], None] | None = None  # set while compiled rules are running

    def cancel(self) -> None:
        self.cancelled = True
        if on_cancel := self.on_cancel:
            on_cancel()


# There is one for each thread that has run any rules.
cancel_tokens: weakref.WeakSet[CancelToken] = weakref.WeakSet()


class _Meter(threading.local):
    def __init__(self) -> None:
        self.fuel: Iterator[bool] = _UNLIMITED
        self.slice_end = math.inf  # the thread's CPU time at which its caller gives up
        self.cancel_token = CancelToken()
        cancel_tokens.add(self.cancel_token)
        self._cpu_time, self._read_at = 0.0, -math.inf

    def cpu_time(self) -> float:
        """The thread's CPU time, roughly. Reading it exactly is a system call, so that is rare."""
        if (now := time.monotonic()) - self._read_at > _CLOCK_TICK:
            self._cpu_time, self._read_at = time.thread_time(), now
        return self._cpu_time


meter = _Meter()


class Budget:
    """Put `with Budget():` around a call of the rules. A nested call shares the outer budget."""

    __slots__ = ("_began", "_left", "_outermost")

    def __enter__(self) -> None:
        self._outermost = meter.fuel is _UNLIMITED
        if self._outermost:
            self._left, self._began = limits.STEPS, math.inf
            meter.fuel = itertools.chain.from_iterable(iter(self._next_batch, None))

    def __exit__(self, *_: object) -> None:
        if self._outermost:
            meter.fuel = _UNLIMITED

    def _next_batch(self) -> Iterator[bool]:
        # Most calls need only one batch, and the rough clock is enough for that.
        now = meter.cpu_time() if self._began == math.inf else time.thread_time()
        self._began = min(self._began, now)
        if meter.cancel_token.cancelled:
            return _failing(Cancelled)
        if now > meter.slice_end:
            return _failing(TimeSliceExceeded)
        if self._left <= 0:
            return _failing(BudgetExceeded, OUT_OF_STEPS)
        if now - self._began > limits.CALL_SECONDS:  # A single step may take long.
            return _failing(BudgetExceeded, overtime_message())
        self._left -= _BATCH
        return itertools.repeat(True, _BATCH)


def overtime_message() -> str:
    seconds = limits.CALL_SECONDS
    return f"one call of the rules ran for {seconds} seconds without ending, and was here"


def _failing(error: type[BaseException], *arguments: str) -> Iterator[bool]:
    """Make fuel that raises at every step, so that rules which catch the error still stop."""

    def fail() -> NoReturn:
        raise error(*arguments)

    return iter(fail, None)


@contextmanager
def time_slice(seconds: float) -> Iterator[None]:
    """Within this, the rules raise TimeSliceExceeded once the thread has worked for so long."""
    before, meter.slice_end = meter.slice_end, meter.cpu_time() + seconds
    try:
        yield
    finally:
        meter.slice_end = before
