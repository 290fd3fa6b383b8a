"""Stops rules that run for too long without using up their budget of steps, as in a sleep."""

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
from kibitz.engine.guards.budget import overtime_message

_POLL_SECONDS = 0.1


class _CallTimeout(RulesError):
    def __str__(self) -> str:
        return overtime_message()


@contextmanager
def watchdog() -> Iterator[None]:
    """Inside this block, a call of a designer's code that goes on too long raises a RulesError."""
    watched, done = threading.get_ident(), threading.Event()

    def watch() -> None:
        call, since = None, 0.0
        while not done.wait(_POLL_SECONDS):
            latest = _outermost_call(sys._current_frames()[watched])  # noqa: SLF001
            if latest is None or latest is not call:
                call, since = latest, time.monotonic()
            elif time.monotonic() - since > limits.CALL_SECONDS:
                # Unlike a signal, this works on every system and on any thread.
                interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                interrupt(ctypes.c_ulong(watched), ctypes.py_object(_CallTimeout))

    thread = threading.Thread(target=watch, name="kibitz-watchdog", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _outermost_call(innermost: FrameType) -> FrameType | None:
    frames = [frame for frame, _ in traceback.walk_stack(innermost) if LOADER in frame.f_globals]
    return frames[-1] if frames else None
