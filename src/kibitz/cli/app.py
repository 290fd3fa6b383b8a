"""Registers the commands, and turns their errors into messages and exit codes."""

import codecs
import gc
import io
import sys
from importlib.metadata import version as installed_version
from typing import Annotated

import typer

from kibitz.cli.archive import archive
from kibitz.cli.chat import discord, irc
from kibitz.cli.check import check
from kibitz.cli.compare import compare
from kibitz.cli.interrupts import cancel_on_interrupt
from kibitz.cli.new import new
from kibitz.cli.play import play
from kibitz.cli.playtest import playtest
from kibitz.cli.printing import print_game
from kibitz.cli.replay import replay
from kibitz.cli.rules import games, rules
from kibitz.cli.serve import serve
from kibitz.cli.simulate import simulate
from kibitz.cli.train import train
from kibitz.cli.tune import tune
from kibitz.engine.guards.budget import Cancelled
from kibitz.terminal.style import printable
from kibitz.util.errors import KibitzError

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COLLECT_AFTER = 20_000  # new objects
_ASCII = dict(zip("−×“”♣♦♥♠", '-x""CDHS', strict=True)) | {"±": "+/-"}
_PLAYING = serve, games, rules, play, replay
_DESIGNING = new, check, train, simulate, playtest, compare, tune
for command in (*_PLAYING, *_DESIGNING, print_game, irc, discord, archive):
    app.command("print" if command is print_game else None)(command)


@app.callback(invoke_without_command=True)
def kibitz(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Play tabletop games with friends and bots, and simulate them by the million."""
    if version:
        print(f"kibitz {installed_version('kibitz')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        serve()


def main() -> None:
    codecs.register_error("kibitz", _ascii_fallback)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="kibitz")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace", newline=None)  # A lone CR ends a line too.
    cancel_on_interrupt()
    # Most objects come from imports and last until the end, so collecting them only takes time.
    gc.set_threshold(_COLLECT_AFTER)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def _ascii_fallback(error: UnicodeError) -> tuple[str, int]:
    """Replace what an encoding lacks. A pipe on Windows would show a minus sign as `?`."""
    assert isinstance(error, UnicodeEncodeError)
    return _ASCII.get(error.object[error.start], "?"), error.start + 1


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit code."""
    try:
        return int(app(arguments, prog_name="kibitz", standalone_mode=False) or 0)
    except KibitzError as error:
        message = str(error)
    except typer.TyperException as error:
        message = f"{error.format_message()} See --help."
    except (typer.Abort, Cancelled):
        return 130
    print(printable(message), file=sys.stderr)
    return 2
