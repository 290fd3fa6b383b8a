"""Runs an experiment: workers play it in blocks, and the blocks are added up in order."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from kibitz.bots.compiled_match import prepare_compiled_matches
from kibitz.bots.learn.model import Model
from kibitz.compiler.machine import Cells
from kibitz.engine.play.match import Match
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.game_rows import GameRows
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.compiled_games import CompiledGames
from kibitz.lab.measure.recording.match_games import MatchGames
from kibitz.lab.measure.recording.played import Played
from kibitz.lab.measure.strategies import kind_number
from kibitz.lab.measure.totals import Totals
from kibitz.lab.run.player import prepare_players
from kibitz.lab.run.scheduler import Scheduler

Listener = Callable[[GameRows], object]  # It is given each block of control games, in order.


@dataclass(frozen=True)
class Blocks:
    """A task for the scheduler. A block is its control games, and then those of each treatment."""

    experiment: Experiment

    @property
    def compiled(self) -> bool:
        """A search with a model is nearly all in machine code too."""
        return bool(self.experiment.player.effort)

    def __call__(self, numbers: range) -> list[tuple[int, int, list[str | None]]]:
        size = self.experiment.block
        blocks = (numbers[first : first + size] for first in range(0, len(numbers), size))
        return [(block.start, block.stop, self._play(np.array(block))) for block in blocks]

    def _play(self, numbers: Cells) -> list[str | None]:
        experiment, players = self.experiment, self.experiment.variant.players
        control = _games(experiment).play(numbers.tolist()) if experiment.has_control else None
        played = [control]
        for treatment in experiment.treatments:
            wanted = treatment.applies_to(numbers, players) & self._may_differ(treatment, control)
            chosen = numbers[wanted].tolist()
            played.append(_games(experiment, treatment).play(chosen) if chosen else None)
        return [games.pack() if games else None for games in played]

    def _may_differ(self, treatment: Treatment, control: Played | None) -> Cells | bool:
        """A ban on a move that the subject never made would replay the control game exactly."""
        variant, ban = self.experiment.variant, treatment.strategy
        if not (control and ban and ban.banned):
            return True
        users = control.kinds[:, kind_number(variant.spec, ban), r.USERS].astype(np.int64)
        was_used: Cells = users >> control.numbers % variant.players & 1 == 1
        return was_used


def run_experiment(
    experiment: Experiment,
    games: int,
    scheduler: Scheduler,
    stage: str,
    listener: Listener | None = None,
) -> Totals:
    totals = Totals(experiment)
    if experiment.is_compiled():
        experiment.player.course(experiment.variant).prepare(partial(_compile_kernels, experiment))
    for treatment in (*[None] * experiment.has_control, *experiment.treatments) if games else ():
        if not experiment.is_compiled(treatment):
            prepare_compiled_matches(experiment.variant.spec)
            prepare_players(experiment.variant, experiment.bots(treatment))
        _games(experiment, treatment).prepare()
    for batch in scheduler.results(Blocks(experiment), games, stage, experiment.block):
        for first, end, packed in batch:
            control, *treated = (Played.unpack(one) if one else None for one in packed)
            rows = totals.add(np.arange(first, end), control, treated)
            if rows and listener:
                listener(rows)
    return totals


def replay(experiment: Experiment, number: int, treatment: Treatment | None = None) -> Match:
    """Play one of the games again, to keep it as a record."""
    return _games(experiment, treatment).replay(number)


def _compile_kernels(experiment: Experiment, model: Model) -> None:
    CompiledGames(experiment, None, model).prepare()
    MatchGames(experiment, None).prepare()
    prepare_compiled_matches(experiment.variant.spec)


def _games(
    experiment: Experiment, treatment: Treatment | None = None
) -> CompiledGames | MatchGames:
    return (CompiledGames if experiment.is_compiled(treatment) else MatchGames)(
        experiment, treatment
    )
