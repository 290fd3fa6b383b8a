"""Stopping rules that run on and on without taking a step of their budget, as in a sleep."""

from __future__ import annotations

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from kibitz.engine import limits
from kibitz.engine.analysis.source import LOADER
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import overtime

_ROUND = 0.1  # seconds


class _Stuck(RulesError):
    def __str__(self) -> str:
        return overtime()


@contextmanager
def watching() -> Iterator[None]:
    """Within this, a call of a designer's code that goes on too long raises a RulesError."""
    watched, done = threading.get_ident(), threading.Event()

    def watch() -> None:
        call, since = None, 0.0
        while not done.wait(_ROUND):
            latest = _outermost_call(sys._current_frames()[watched])
            if latest is None or latest is not call:
                call, since = latest, time.monotonic()
            elif time.monotonic() - since > limits.CALL_SECONDS:
                # Unlike a signal, this works on every system and on any thread.
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(watched), ctypes.py_object(_Stuck))

    dog = threading.Thread(target=watch, name="kibitz-watchdog", daemon=True)
    dog.start()
    try:
        yield
    finally:
        done.set()
        dog.join()


def _outermost_call(innermost: FrameType) -> FrameType | None:
    frames = [frame for frame, _ in traceback.walk_stack(innermost) if LOADER in frame.f_globals]
    return frames[-1] if frames else None
