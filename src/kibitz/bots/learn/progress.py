"""Lets a command show its user how learning is going. Importing this does not load the compiler."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Report = Callable[[float], None]  # It is given the share that is done.
Display = Callable[[str], AbstractContextManager[Report]]  # It is given the game's title.


@contextmanager
def _silent(title: str) -> Iterator[Report]:
    yield lambda share: None


current: ContextVar[Display] = ContextVar("display", default=_silent)


@contextmanager
def showing(display: Display) -> Iterator[None]:
    """Run any learning that is not in the cache inside `display(title)`."""
    token = current.set(display)
    try:
        yield
    finally:
        current.reset(token)
