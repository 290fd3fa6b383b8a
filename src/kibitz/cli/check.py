"""`kibitz check`."""

import contextlib
import io
import sys
import traceback
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from kibitz.check.faults import Fault
from kibitz.check.watchdog import watchdog
from kibitz.cli.arguments import Game, Players, Settings, parse_settings
from kibitz.compiler.notice import announcing
from kibitz.engine.analysis.source import LOADER
from kibitz.engine.loader.registry import LoadedGame, find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.engine.model.spelling import spelling
from kibitz.terminal.style import compiling, new_console, printable
from kibitz.util.errors import KibitzError
from kibitz.util.shell import command_line
from kibitz.util.text import counted


def check(
    game: Game,
    players: Players = None,
    set_: Settings = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save the record of a fault.")
    ] = Path(),
) -> None:
    """Test a game for crashes, leaks and dead ends. Exits with 0 if it is sound, or else 1."""
    console = new_console()
    loaded = _load(game, console)
    printed: set[str] = set()

    def print_news(label: str, style: str, lines: list[str]) -> None:
        for line in (line for line in lines if line not in printed):
            _print(console, f"{label:<5}", style, line)
        printed.update(lines)

    console.file = sys.stdout  # Otherwise it would follow the redirection below.
    # Whatever the rules print is dropped, since it would be repeated thousands of times.
    with watchdog(), announcing(compiling), contextlib.redirect_stdout(_NullWriter()):
        from kibitz.check.checker import check as run_checks  # Numba is slow to import.

        loaded, options = with_settings(loaded, parse_settings(set_))
        report = run_checks(
            loaded, players, options, lambda so_far: print_news("ok", "green", so_far.passed)
        )
    print_news("ok", "green", report.passed)
    print_news("note", "yellow", report.notes)
    for fault in report.faults:
        _print(console, f"{fault.kind.value}{_circumstances(fault, loaded)}:", "bold red")
        _print(console, " ", "", str(fault))
        if fault.record:
            _print(console, " ", "", _save_fault(fault, loaded, game, out))
    if report.faults:
        raise typer.Exit(1)
    _print(console, f"{loaded.spec.title} is sound.", "bold green")


def _load(game: str, console: Console) -> LoadedGame:
    """Print what was read from each sheet, even if the game then fails to load."""
    try:
        with watchdog(), contextlib.redirect_stdout(_NullWriter()):
            loaded = find_game(game)
    except KibitzError as error:
        frames = traceback.walk_tb((error.__cause__ or error).__traceback__)
        scopes = (frame.f_globals for frame, _ in frames if LOADER in frame.f_globals)
        _print_sheets(console, next(scopes, {}))
        raise
    _print_sheets(console, vars(loaded.module))
    return loaded


def _print_sheets(console: Console, scope: dict[str, Any]) -> None:
    """The scope is the globals of any of the game's modules."""
    for sheet in scope[LOADER].sheets if LOADER in scope else ():
        _print(console, "read ", "cyan", sheet.headline)
        for line in sheet.details:
            _print(console, "     ", "", line)
        for line in sheet.notes:
            _print(console, "note ", "yellow", line)


class _NullWriter(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _print(console: Console, label: str, style: str, text: str = "") -> None:
    line = Text.assemble((printable(label), style), printable(f" {text}".rstrip()))
    console.print(line, soft_wrap=True)


def _circumstances(fault: Fault, loaded: LoadedGame) -> str:
    if not (record := fault.record):
        return ""
    unusual = loaded.spec.non_default_options(record["options"])
    changed = [
        f"{name}={spelling(unusual[name])}" for name in loaded.spec.options if name in unusual
    ]
    changed += map(str, loaded.card_changes)
    when = f"after {counted(len(record['moves']), 'move')}" if record["moves"] else "at the start"
    return f" ({', '.join([counted(record['players'], 'player'), *changed, when])})"


def _save_fault(fault: Fault, loaded: LoadedGame, game: str, folder: Path) -> str:
    from kibitz.engine.play.record import save_record  # Pydantic is slow to import.

    path = folder / f"{Path(loaded.name).stem}-fault.kibitz.json"
    try:
        with contextlib.suppress(OSError):  # Writing the file will report the cause.
            folder.mkdir(parents=True, exist_ok=True)
        save_record(path, fault.record or {})
    except KibitzError as error:
        return f"{error} Name another folder with --out."
    rules = ["--game", game] if loaded.file else []
    return f"To see it: {command_line('kibitz', 'replay', path, *rules)}"
