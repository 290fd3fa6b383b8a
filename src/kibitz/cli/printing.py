"""`kibitz print`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.cli.arguments import Game, Players, Settings, parse_settings
from kibitz.engine.loader.registry import find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.printing.extra import require_printing
from kibitz.printing.settings import Format, Paper, PrintJob, PrintSettings
from kibitz.terminal.style import printable
from kibitz.util.files import display_path
from kibitz.util.text import listed


def print_game(
    game: Game,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the files in.")],
    players: Players = None,
    set_: Settings = None,
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The paper.")] = Paper.A4,
    low_ink: Annotated[bool, typer.Option("--low-ink", help="Leave out decoration.")] = False,
) -> None:
    """Make a game's cards and rulebook, to print or to play in Tabletop Simulator."""
    require_printing()
    from kibitz.printing.documents import documents
    from kibitz.printing.output import write_print
    from kibitz.printing.typesetter import open_typesetter

    loaded, options = with_settings(find_game(game), parse_settings(set_))
    job = PrintJob(
        loaded,
        loaded.spec.checked_players(players),
        loaded.spec.checked_options(options),
        Path(loaded.file or loaded.spec.file).parent,
        PrintSettings(paper, low_ink),
    )
    with open_typesetter(job.folder) as typesetter:
        names = write_print(out, Format.PDF, documents(job, typesetter).items(), [])
    print(printable(f"Wrote {listed(names)} in {display_path(out)}."))
