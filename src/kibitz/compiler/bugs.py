"""A failure of the compiler itself, as distinct from rules that it refuses."""

import os
import traceback
from contextlib import suppress
from pathlib import Path

LOG = "KIBITZ_BUG_LOG"  # names a file for tracebacks; a test fails if anything is written there


class CompilerBug(Exception):
    """Raised from an unforeseen error, with the place in the rules that was being read."""


def report(error: Exception, file: str) -> str:
    """What to tell a user, whose game goes on in CPython."""
    if log := os.environ.get(LOG):
        with suppress(OSError), Path(log).open("a", encoding="utf-8") as lines:
            traceback.print_exception(error, file=lines)
    place = str(error) if isinstance(error, CompilerBug) else Path(file).name
    cause = error.__cause__ if isinstance(error, CompilerBug) else error
    return (
        f"{place}: Kibitz's compiler failed ({type(cause).__name__}). That is a bug in Kibitz, "
        f"and not in the rules. To report it, set {LOG} to a file's name and send that file."
    )
