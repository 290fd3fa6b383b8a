"""Lets a command or a server tell its user that a compile is under way."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Notice = Callable[[str], AbstractContextManager[object]]

current: ContextVar[Notice] = ContextVar("notice", default=nullcontext)


@contextmanager
def announcing(notice: Notice) -> Iterator[None]:
    """Run each compile that is not in the cache inside `notice(what)`."""
    token = current.set(notice)
    try:
        yield
    finally:
        current.reset(token)
