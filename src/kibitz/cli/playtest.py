"""`kibitz playtest`."""

from __future__ import annotations

import json
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from kibitz.cli import arguments as args
from kibitz.cli import lab_support as lab
from kibitz.engine.components.chance import checked_seed
from kibitz.engine.loader.registry import find_game
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play.record import record_text
from kibitz.lab.report.files import check_overwrites, write_all
from kibitz.terminal.style import new_console
from kibitz.util.errors import KibitzError
from kibitz.util.files import make_folder
from kibitz.util.text import quoted, span, squash, whole_number

if TYPE_CHECKING:
    from kibitz.lab.findings import Report
    from kibitz.lab.report.human_games import HumanGames


def playtest(
    game: args.Game,
    players: Annotated[
        list[str] | None,
        typer.Option(metavar="N", help="Such as 4, or 2,6, or 3-5, or all. By default, the usual."),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Where the report goes. By default, GAME-playtest."),
    ] = None,
    games: lab.Games = None,
    seed: lab.FixedSeed = 1,
    set_: args.Settings = None,
    bots: lab.Bots = None,
    challenger: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="A script or a bot that tries to beat the usual bots."),
    ] = None,
    database: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Also report on people's games, from `kibitz serve`."),
    ] = None,
    jobs: lab.Jobs = None,
    cluster: lab.Cluster = None,
) -> None:
    """Have bots learn the game and play it, and report what is wrong with the game."""
    loaded, games, bots = find_game(game), lab.validate_games(games), lab.validate_bots(bots)
    counts, options = _player_counts(loaded.spec, players or []), args.parse_settings(set_)
    from kibitz.lab.playtest import playtest as run_playtest
    from kibitz.lab.report.games_csv import GamesCsv
    from kibitz.lab.report.human_games import summarise_human_games
    from kibitz.lab.run.player import Player
    from kibitz.lab.run.variant import Variant
    from kibitz.terminal.findings import report_summary

    variants, people = [Variant.create(loaded, count, options) for count in counts], None
    challengers = [Player.named(name, variants[0]) for name in dict.fromkeys(challenger or ())]
    checked_seed(seed)
    if database is not None:
        from kibitz.hosting.export.finished_games import finished_games

        people = summarise_human_games(finished_games(database, loaded.name), variants[0])
    folder = Path(out.strip() if out else f"{loaded.name.removesuffix('.py')}-playtest")
    make_folder(folder := folder.expanduser())
    check_overwrites(folder)
    with (
        lab.open_scheduler(variants, jobs, cluster) as scheduler,
        tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=folder) as rows,
    ):
        report = run_playtest(
            variants,
            seed,
            scheduler,
            games=games,
            bots=bots,
            challengers=challengers,
            at_every_count=not players,
            listener=GamesCsv(rows, max(counts)).add,
        )
        report = replace(report, game=game.strip())
        _write_report(folder, report, people, rows)
    new_console().print(report_summary(report, people, folder / "report.html"), crop=False)


def _player_counts(spec: GameSpec, given: list[str]) -> list[int]:
    counts: set[int] = set()
    for text in (text for several in given for text in args.split_names(several)):
        ends = [whole_number(end) for end in span(text) or [text]]
        if squash(text) == "all":
            counts.update(spec.seats)
        elif None in ends:
            raise KibitzError(f"--players is like 4, or 2,6, or 3-5, or all; not {quoted(text)}.")
        else:
            checked = [spec.checked_players(end) for end in ends]
            counts.update(range(min(checked), max(checked) + 1))
    return sorted(counts) or [spec.typical]


def _write_report(folder: Path, report: Report, people: HumanGames | None, rows: IO[str]) -> None:
    from kibitz.lab.digest.cards_csv import cards_csv
    from kibitz.web.report.page import report_page

    examples = {example: example.replay() for example in report.examples}
    page = report_page(report, examples, people)
    data = report.to_json() | ({"people": people.to_json()} if people else {})
    rows.seek(0)
    files: dict[str, str | IO[str]] = {
        f"examples/{example.name}.json": record_text(match.record())
        for example, match in examples.items()
    }
    files |= {"games.csv": rows, "cards.csv": cards_csv(report)}
    files["report.json"] = json.dumps(data, indent=1) + "\n"
    write_all(folder, files | {"report.html": page})
