"""Lets a command show its user how learning is going. Importing this does not load the compiler."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Report = Callable[[float], None]  # It is given the share that is done.
Display = Callable[[str], AbstractContextManager[Report]]  # It is given the game's title.


def notice(title: str) -> str:
    return f"The bots are learning {title} (the first time only)."


@contextmanager
def _notice_on_terminal(title: str) -> Iterator[Report]:
    """Explains the wait to a person who is watching a program, and writes nothing to a log."""
    if sys.stderr is not None and sys.stderr.isatty():
        printable = "".join(c if c.isprintable() else " " for c in title)
        print(notice(printable), file=sys.stderr, flush=True)
    yield lambda share: None


current: ContextVar[Display] = ContextVar("display", default=_notice_on_terminal)


@contextmanager
def showing(display: Display) -> Iterator[None]:
    """Run any learning that is not in the cache inside `display(title)`."""
    token = current.set(display)
    try:
        yield
    finally:
        current.reset(token)
