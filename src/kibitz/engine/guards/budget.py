"""The work that one call of the rules may do, so that a runaway loop stops with its line.

A designer's code takes a step from the thread's `meter.fuel` at each lap and each call; see
`instrument`. Steps are handed out in rations, and the limits are tested between rations.
"""

from __future__ import annotations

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

OVERSPENT = f"one call of the rules took {limits.STEPS:,} steps without ending, and was here"
_RATION = 500
_UNLIMITED = itertools.repeat(True)


class BudgetExceeded(RulesError):
    """One call of the rules has done all the work that it may."""


class TimeSliceExceeded(BaseException):
    """The caller can't wait so long on this thread. The rules did nothing wrong."""


class Cancelled(BaseException):
    """The thread's brake was pulled."""


class CancelToken:
    """Stops whatever rules one thread is running, or goes on to run. Any thread may pull it."""

    def __init__(self) -> None:
        self.pulled = False
        self.on_pull: Callable[[], None] | None = None  # set while compiled rules are running

    def pull(self) -> None:
        self.pulled = True
        if on_pull := self.on_pull:
            on_pull()


brakes: weakref.WeakSet[CancelToken] = (
    weakref.WeakSet()
)  # one for each thread that has run any rules


class _Meter(threading.local):
    def __init__(self) -> None:
        self.fuel: Iterator[bool] = _UNLIMITED
        self.patience = math.inf  # the thread's CPU time at which its caller gives up
        self.brake = CancelToken()
        brakes.add(self.brake)


meter = _Meter()


class Budget:
    """Use it in a `with` around a call of the rules. A call within another shares its budget."""

    __slots__ = ("_began", "_left", "_outermost")

    def __enter__(self) -> None:
        self._outermost = meter.fuel is _UNLIMITED
        if self._outermost:
            self._left, self._began = limits.STEPS, math.inf
            meter.fuel = itertools.chain.from_iterable(iter(self._ration, None))

    def __exit__(self, *_: object) -> None:
        if self._outermost:
            meter.fuel = _UNLIMITED

    def _ration(self) -> Iterator[bool]:
        now = time.thread_time()
        self._began = min(self._began, now)
        if meter.brake.pulled:
            return _failing(Cancelled)
        if now > meter.patience:
            return _failing(TimeSliceExceeded)
        if self._left <= 0:
            return _failing(BudgetExceeded, OVERSPENT)
        if now - self._began > limits.CALL_SECONDS:  # each step may itself be long
            return _failing(BudgetExceeded, overtime())
        self._left -= _RATION
        return itertools.repeat(True, _RATION)


def overtime() -> str:
    seconds = limits.CALL_SECONDS
    return f"one call of the rules ran for {seconds} seconds without ending, and was here"


def _failing(error: type[BaseException], *arguments: str) -> Iterator[bool]:
    """It fails at every step from now on, so that rules which catch the error still stop."""

    def fail() -> NoReturn:
        raise error(*arguments)

    return iter(fail, None)


@contextmanager
def time_slice(seconds: float) -> Iterator[None]:
    """Within this, a designer's code raises TooSlow once the thread has worked for so long."""
    before, meter.patience = meter.patience, time.thread_time() + seconds
    try:
        yield
    finally:
        meter.patience = before
