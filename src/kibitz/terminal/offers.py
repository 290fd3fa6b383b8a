"""Reactions and optional choices at one keyboard, where who is handed it could be a giveaway."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence

from rich.console import Console

from kibitz.hosting.table.window import bot_seconds
from kibitz.terminal.keyboard import Keyboard
from kibitz.terminal.style import Style
from kibitz.util.text import listed, squash


def in_fixed_time(
    choosers: Mapping[int, Callable[[], str]], bots: int, *, may_overrun: bool
) -> dict[int, str]:
    """Takes as long as this many bots are allowed, however few of them have anything to choose.

    A bot that is too slow gives no answer, unless it `may_overrun`.
    """
    answers: dict[int, str] = {}
    faults: list[Exception] = []

    def think() -> None:
        try:
            for seat, choose in choosers.items():
                answers[seat] = choose()
        except Exception as error:
            faults.append(error)

    thread = threading.Thread(target=think, daemon=True)
    thread.start()
    time.sleep(bot_seconds(bots))
    thread.join(None if may_overrun else 0)
    if faults:
        raise faults[0]
    return dict(answers)


def who_speaks_up(
    console: Console, keyboard: Keyboard, style: Style, seats: Sequence[int], verb: str
) -> int | None:
    """Asks the whole room, so that a person is singled out only if they want to be."""
    names = {squash(style.names[seat]): seat for seat in seats}
    who = listed((style.names[seat] for seat in seats), "or")
    console.print(style.sentence(f"Does {who} want to {verb}?", "bold"))
    while text := squash(keyboard.ask("Type a name to take the keyboard, or Enter to go on. ")):
        if text in names:
            return names[text]
        if text == "quit":
            raise EOFError
        fitting = [seat for name, seat in names.items() if name.startswith(text)]
        if len(fitting) == 1 or (len(seats) == 1 and text in ("y", "yes")):
            return (fitting or seats)[0]
        if text in ("n", "no", "pass", "skip"):
            break
    return None
