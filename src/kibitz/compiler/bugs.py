"""Reporting a failure of the compiler itself, as distinct from rules that it refuses."""

import os
import traceback
from contextlib import suppress
from pathlib import Path

LOG = "KIBITZ_BUG_LOG"  # It names a file for tracebacks. A test fails if any is written.


class CompilerBug(Exception):
    """Raised from an unforeseen error. Its message is the line that was being translated."""


def report(error: Exception, file: str) -> str:
    """Log the error, and return a message for the user, whose game goes on in CPython."""
    if log := os.environ.get(LOG):
        with suppress(OSError), Path(log).open("a", encoding="utf-8") as lines:
            traceback.print_exception(error, file=lines)
    place = str(error) if isinstance(error, CompilerBug) else Path(file).name
    cause = error.__cause__ if isinstance(error, CompilerBug) else error
    return (
        f"{place}: Kibitz's compiler failed ({type(cause).__name__}). That is a bug in Kibitz, "
        f"and not in the rules. To report it, set {LOG} to a file's name and send that file."
    )
