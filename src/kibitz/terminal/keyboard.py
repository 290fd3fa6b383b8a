"""Reads lines from a person, or from a pipe."""

import sys
from contextlib import suppress

from rich.console import Console

from kibitz.engine import limits
from kibitz.terminal.style import printable

_LONGEST_LINE = 5 * limits.MOVE_TEXT


class Keyboard:
    def __init__(self, console: Console) -> None:
        self._console = console
        self.interactive = bool(sys.stdin and sys.stdin.isatty())
        if self.interactive:
            with suppress(ImportError):
                import readline  # noqa: F401 (It gives `input` editing keys and a history.)

    def ask(self, prompt: str) -> str:
        """Returns the next line. Raises EOFError when there are no more."""
        if self.interactive:
            return input(prompt).strip()
        self._console.print(prompt, end="")
        line = rest = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
        if not line:
            raise EOFError
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(_LONGEST_LINE)
        line = line.lstrip("\ufeff").strip()
        self._console.print(printable(line[: limits.MOVE_TEXT]), soft_wrap=True)
        return line

    def wipe(self) -> None:
        """Clears the screen, the scrollback and the input history before the next person's turn."""
        if "readline" in sys.modules:
            sys.modules["readline"].clear_history()
        if self._console.is_terminal:
            self._console.clear()
            if not self._console.legacy_windows:  # An old Windows console would print the code.
                self._console.file.write("\x1b[3J")
                self._console.file.flush()
