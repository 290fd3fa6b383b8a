"""`kibitz replay`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.engine.errors import RulesUnavailable
from kibitz.engine.play.match import Match
from kibitz.terminal.style import new_console, printable
from kibitz.util.errors import KibitzError

if TYPE_CHECKING:
    from kibitz.engine.play.record import Record


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A record, or a saved game.")],
    game: Annotated[
        str | None, typer.Option(metavar="FILE.py", help="The rules, if they are not built in.")
    ] = None,
) -> None:
    """Step through a record. When piped, print the whole story."""
    from kibitz.engine.play.record import load_record, resume_record
    from kibitz.terminal.replay import Replay, print_log

    record = load_record(file)
    try:
        match = _replay_until_fault(record, game) if record.fault else resume_record(record, game)
    except RulesUnavailable as error:
        new_console(stderr=True).print(printable(f"{error} Its story follows."), soft_wrap=True)
        print_log(new_console(), record)
        return
    if match:
        Replay(new_console(), record, match).run()
    else:
        print_log(new_console(), record)


def _replay_until_fault(record: "Record", game: str | None) -> Match | None:
    """Play as far as the game can be played. Return None if the fault is in its setup."""
    from kibitz.engine.play.record import config_of

    config, match = config_of(record, game), None
    with suppress(KibitzError):
        match = Match(config)
        for entry in record.moves:
            match.play(entry.seat, entry.move)
    return match
