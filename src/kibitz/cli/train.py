"""`kibitz train`."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.bots.learn import progress
from kibitz.bots.registry import EFFORT_VARIABLE, LEVELS, effort_setting
from kibitz.cli import arguments as args
from kibitz.cli.lab_support import AsJson
from kibitz.compiler.notice import announcing
from kibitz.engine import limits
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Cancelled
from kibitz.engine.loader.registry import find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.terminal.style import compiling, new_console
from kibitz.terminal.training import Training, training_page
from kibitz.util.errors import KibitzError
from kibitz.util.files import display_path, make_folder
from kibitz.util.paths import cache_folder
from kibitz.util.shell import command_line
from kibitz.util.text import quoted

if TYPE_CHECKING:
    from kibitz.bots.learn.course import Course
    from kibitz.bots.learn.model import Model

_LONGER = 4  # The next effort to suggest is this many times the last.
_OTHER_CACHE = "Set KIBITZ_CACHE_DIR to another folder."


def _parse_effort(text: str | float) -> float:
    try:
        effort = float(text)
    except ValueError:
        effort = math.nan
    if not 1 <= effort <= limits.EFFORT:
        raise typer.BadParameter(f"{quoted(text)} is not a number from 1 to {limits.EFFORT:,}.")
    return effort


def train(
    game: args.Game,
    players: args.Players = None,
    set_: args.Settings = None,
    effort: Annotated[
        float,
        typer.Option(
            parser=_parse_effort, metavar="X", help="Learn for this many times as long as usual."
        ),
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Have the bots learn a game ahead of time, or for longer."""
    loaded, given = with_settings(find_game(game), args.parse_settings(set_))
    spec = loaded.spec
    count, options = spec.checked_players(players), spec.checked_options(given)
    if not (usual := effort_setting()):
        raise KibitzError(
            f"Bots learn nothing while {EFFORT_VARIABLE} is 0. Unset it to train them."
        )
    try:
        make_folder(cache_folder())
    except KibitzError as error:
        raise KibitzError(f"{error} Nothing that is learnt could be kept. {_OTHER_CACHE}") from None
    from kibitz.terminal.progress import notify

    try:
        with announcing(compiling):
            course, model, was_learnt = _learn(spec, count, options, effort * usual)
    except (KeyboardInterrupt, Cancelled):
        notify("Stopped. The same command starts the unfinished course again from its beginning.")
        raise typer.Exit(130) from None
    reached = round(course.effort / usual, 6)
    training = Training(loaded, count, options, reached, model, was_learnt)
    if as_json:
        print(json.dumps(training.to_json(), indent=2))
        return
    flags = [] if players is None else ["--players", players]
    flags += [word for setting in set_ or () for word in ("--set", setting)]
    longer = min(reached * _LONGER, limits.EFFORT)
    command = command_line("kibitz", "train", game, *flags, "--effort", f"{longer:g}")
    console = new_console()
    console.print(training_page(training))
    if training.is_improving and longer > reached:
        console.print(f"To learn for longer:\n  {command}", soft_wrap=True)


def _learn(
    spec: GameSpec, players: int, options: Options, effort: float
) -> tuple[Course, Model, bool]:
    """Returns the longest course, its model, and whether that was already in the cache."""
    from kibitz.bots.background import models  # Numba is slow to import.
    from kibitz.bots.learn.course import Course
    from kibitz.bots.search.choose import can_learn, prepare
    from kibitz.compiler.machine import why_not_compiled
    from kibitz.terminal.progress import learning

    prepare(spec)
    if not can_learn(spec):
        why = why_not_compiled(spec) or "Kernels are being run in Python."
        raise KibitzError(f"The bots can't learn {spec.title}, since it can't be compiled. {why}")
    short = Course.of(spec, players, options, LEVELS["easy"].effort * effort_setting())
    full = Course.of(spec, players, options, effort).longest()
    was_learnt = full.learnt() is not None
    for course, display in ((short, lambda title: learning(f"{title} for easy")), (full, learning)):
        try:
            with progress.showing(display):
                model = course.learn()
        except RulesError as error:
            raise KibitzError(
                f"The bots can't learn {spec.title}, since its rules failed. {error}\n"
                "`kibitz check` looks for a short game that shows it."
            ) from None
        if not models.is_stored(course):
            folder = display_path(cache_folder())
            raise KibitzError(f"What the bots learnt can't be written in {folder}. {_OTHER_CACHE}")
    models.warm_up(full, model)
    return full, model, was_learnt
