"""`kibitz print`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli.arguments import Game, Players, Settings, parse_settings
from kibitz.engine.loader.pictures import folder_of
from kibitz.engine.loader.registry import find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.printing.extra import require_printing
from kibitz.printing.settings import Backs, CardSize, Format, Paper, PrintJob, PrintSettings
from kibitz.terminal.style import printable
from kibitz.util.errors import KibitzError
from kibitz.util.files import display_path
from kibitz.util.text import counted, listed, quoted

if TYPE_CHECKING:
    from kibitz.printing.printer import Printed

_FOLDER_URL = re.compile(r"https?://[^\s/?#]+[^\s?#]*", re.IGNORECASE)
_FILES_NAMED = 8


def print_game(
    game: Game,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the files in.")],
    format_: Annotated[
        Format,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="Pages to print, a picture a card, or a deck for Tabletop Simulator.",
        ),
    ] = Format.PDF,
    players: Players = None,
    set_: Settings = None,
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The paper.")] = Paper.A4,
    size: Annotated[
        CardSize | None, typer.Option(case_sensitive=False, help="Print every card at this size.")
    ] = None,
    backs: Annotated[
        Backs | None,
        typer.Option(
            case_sensitive=False,
            help="The edge that your printer flips the paper on. By default, a PDF has no backs.",
        ),
    ] = None,
    bleed: Annotated[
        bool, typer.Option("--bleed", help="Print past the cards' edges, for a cut that strays.")
    ] = False,
    low_ink: Annotated[bool, typer.Option("--low-ink", help="Leave out decoration.")] = False,
    changed_since: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Leave out the cards that are as they were in this print."
        ),
    ] = None,
    hosted_at: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where you will upload Tabletop Simulator's pictures."),
    ] = None,
) -> None:
    """Make a game's cards, rulebook and board to print, or a deck for Tabletop Simulator."""
    for flag, value, formats in (
        ("--paper", paper is not Paper.A4, [Format.PDF]),
        ("--backs", backs, [Format.PDF, Format.PNG]),
        ("--bleed", bleed, [Format.PDF, Format.PNG]),
        ("--changed-since", changed_since, [Format.PDF, Format.PNG]),
        ("--hosted-at", hosted_at, [Format.TTS]),
    ):
        if value and format_ not in formats:
            raise KibitzError(f"{flag} goes only with --format {listed(formats, 'or')}.")
    if hosted_at is not None and not _FOLDER_URL.fullmatch(hosted_at):
        raise KibitzError(
            "--hosted-at takes the address of a folder, such as https://example.com/cards, "
            f"not {quoted(hosted_at)}."
        )
    require_printing()
    from kibitz.printing.printer import print_to

    loaded, options = with_settings(find_game(game), parse_settings(set_))
    if players is None and loaded.spec.constants.boards:  # Every seat needs its pieces.
        players = loaded.spec.seats[-1]
    usual_backs = Backs.NONE if format_ is Format.PDF else Backs.LONG_EDGE
    job = PrintJob(
        loaded,
        loaded.spec.checked_players(players),
        loaded.spec.checked_options(options),
        folder_of(loaded),
        PrintSettings(paper, low_ink, size, bleed, backs or usual_backs),
    )
    printed = print_to(out, job, format_, changed_since=changed_since, hosted_at=hosted_at)
    for line in _summary(printed, out):
        print(printable(line))
    if format_ is Format.TTS and hosted_at:
        print(printable(f"Upload the pictures to {hosted_at}."))
    elif format_ is Format.TTS:
        print("Only you can see pictures that are on your computer. To share, use --hosted-at.")
    elif "cards.pdf" in printed.files:
        sides = f", on both sides, flipping on the {backs}" * (job.settings.backs is not Backs.NONE)
        print(f"Print the cards at actual size{sides.replace('-', ' ')}.")


def _summary(printed: Printed, out: Path) -> Iterator[str]:
    if changes := printed.changes:
        for heading, names in (
            ("New", changes.new),
            ("Changed, so replace every copy", changes.changed),
            ("Extra copies", [f"{name} ×{count}" for name, count in changes.extra.items()]),
            ("Removed", [f"{name} ×{count}" for name, count in changes.removed.items()]),
        ):
            if names:
                yield f"{heading}: {listed(names)}."
        if not changes.to_print:
            yield "No card needs printing again."
    if files := printed.files:
        what = listed(files) if len(files) <= _FILES_NAMED else counted(len(files), "file")
        cards = f", with {counted(printed.copies, 'card')}" if printed.copies else ""
        yield f"Wrote {what} in {display_path(out)}{cards}."
    if printed.warning:
        yield printed.warning
