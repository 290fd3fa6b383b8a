"""Learning a model: batches of self-play on every core, each followed by one step of RMSProp.

A batch is played in a fixed number of shards, each with its own dice and its own gradient. So the
model is the same, to the last bit, on any number of cores.
"""

import functools
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.builder import build_features
from kibitz.bots.learn.features.survey import Survey
from kibitz.bots.learn.model import Checkpoint, Model
from kibitz.bots.learn.outcomes import Scales
from kibitz.bots.learn.training import self_play as s
from kibitz.bots.learn.training.duel import play_duels
from kibitz.bots.learn.training.gradients import POSITIONS, Lesson, new_tape
from kibitz.bots.learn.training.opponent import Opponent
from kibitz.bots.learn.training.optimiser import Optimiser, new_optimiser, update
from kibitz.bots.learn.training.schedule import Schedule
from kibitz.compiler import cells as c
from kibitz.compiler.backend.vectors import Matrix
from kibitz.compiler.machine import Machine, compile_kernel
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Cancelled, meter
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.util.cores import core_count

_SHARDS = 8
_SOFTNESS = 0.03
# Self-play goes in circles about a balanced strategy, so the model is the mean of its late stages.
_AVERAGED_FROM, _AVERAGED_EVERY = 0.55, 16
_STAGES = 0.1, 0.4, 0.7  # how far through learning the policy is kept, to be compared with the last
_LEAST_EFFORT_COMPARED = 0.5
_DUELS = 0.04  # at each stage, for each game of self-play
_FAULTS = 0.05  # A game in which the rules fail is dropped, unless more than this share do.
_FAULT_WORK = 100_000


class _Stage(NamedTuple):
    games: int
    weights: Matrix
    temperature: float


class _Shard:
    def __init__(self, machine: Machine, net: n.Network, optimiser: Optimiser, number: int) -> None:
        rows = slice(number * len(net.weights), (number + 1) * len(net.weights))
        self.machine, self.net, self.opponent = machine, net, Opponent(net)
        self.tape = new_tape(net, optimiser.gradients[rows], optimiser.touched[rows])
        self.totals = np.zeros(s.TOTALS)
        self.games, self.faults = number, 0  # Each shard's count begins at a different seat.
        self.first_fault: RulesError | None = None
        machine.seed(c.CHANCE, number << 40)
        machine.seed(c.MOVE_RNG, number + 1)

    def play(self, kernel: Callable[..., int], lesson: Lesson, scales: Scales, work: int) -> None:
        self.totals[:] = 0
        while self.net.counts[n.WORK] < work:
            try:
                memory = self.machine.address, self.net, self.opponent, self.tape
                self.machine.call(kernel, *memory, lesson, scales, self.totals, self.games, work)
            except RulesError as fault:
                self.faults, self.first_fault = self.faults + 1, self.first_fault or fault
                self.net.counts[n.WORK] += _FAULT_WORK
                self.machine.memory[c.ESTIMATING] = 0
        self.games += int(self.totals[s.GAMES])


class Trainer:
    def __init__(self, spec: GameSpec, players: int, options: Options, effort: float) -> None:
        """This compiles what learning needs, if that is not in the cache."""
        new_machine = functools.partial(Machine, spec, players, options)
        self._survey = survey = Survey(machine := new_machine())
        self._tables, blocks = build_features(machine, survey, n.FIXED_ROWS)
        self._compared = _STAGES if effort >= _LEAST_EFFORT_COMPARED else ()
        self._schedule = schedule = Schedule(spec, survey, effort, is_open=self._tables.is_open)
        self._optimiser = optimiser = new_optimiser(blocks, _SHARDS)
        self._shards = [
            _Shard(
                new_machine(),
                n.new_network(self._tables, optimiser.weights, POSITIONS),
                optimiser,
                number,
            )
            for number in range(_SHARDS)
        ]
        shard, settings = self._shards[0], (schedule.lesson, schedule.scales)
        arguments = 0, shard.net, shard.opponent, shard.tape, *settings, shard.totals, 0, 0
        self._play = compile_kernel("the learner", s.play_batch, *arguments)
        self._update = compile_kernel("the learner", update, optimiser, 0.0, 0.0, True)

    def run(self, report: Callable[[float], None]) -> Model:
        """`report` is given the share that is done, after each batch."""
        schedule, wanted, stages = self._schedule, self._compared, list[_Stage]()
        self._update(self._optimiser, 0.0, _SOFTNESS, True)
        total, count = np.zeros_like(self._optimiser.parameters), 0
        threads = min(core_count(), _SHARDS)
        with ThreadPoolExecutor(threads, "kibitz-learn") as pool:
            while schedule.progress < 1:
                self._run_batch(pool, threads)
                if len(stages) < len(wanted) and schedule.progress >= wanted[len(stages)]:
                    stages.append(self._stage())
                if schedule.progress >= _AVERAGED_FROM and schedule.batches % _AVERAGED_EVERY == 0:
                    total, count = total + self._optimiser.parameters, count + 1
                report(schedule.progress)
            self._optimiser.parameters[:] = (total + self._optimiser.parameters) / (count + 1)
            self._update(self._optimiser, 0.0, _SOFTNESS, True)
            curve = self._curve(pool, stages) if stages else ()
        lesson, weights = schedule.lesson, self._optimiser.weights
        settings = schedule.scales, lesson.temperature, lesson.margin_weight, schedule.mastery
        return Model(self._tables, weights, *settings, schedule.games, curve)

    def _run_batch(self, pool: ThreadPoolExecutor, threads: int) -> None:
        if meter.cancel_token.cancelled:
            raise Cancelled
        schedule, shards, optimiser = self._schedule, self._shards, self._optimiser
        lesson, before = schedule.lesson, [int(shard.net.counts[n.WORK]) for shard in shards]
        waiting = iter(zip(shards, before, strict=True))

        def play() -> None:
            for shard, done in waiting:
                shard.play(
                    self._play, lesson, schedule.scales, done + schedule.batch_work // _SHARDS
                )

        helpers = [pool.submit(play) for _ in range(threads - 1)]
        play()
        for helper in helpers:
            helper.result()
        if sum(shard.faults for shard in shards) > _FAULTS * schedule.games + 20:
            raise next(shard.first_fault for shard in shards if shard.first_fault)
        work = sum(int(shard.net.counts[n.WORK]) for shard in shards) - sum(before)
        work += self._update(optimiser, schedule.rate, _SOFTNESS, False)
        features = np.count_nonzero(optimiser.in_use[n.FIXED_ROWS :])
        schedule.advance(
            sum((shard.totals for shard in shards), np.zeros(s.TOTALS)), work, int(features)
        )

    def _stage(self) -> _Stage:
        schedule = self._schedule
        return _Stage(schedule.games, self._optimiser.weights.copy(), schedule.lesson.temperature)

    def _curve(self, pool: ThreadPoolExecutor, stages: list[_Stage]) -> tuple[Checkpoint, ...]:
        finished, scales = self._stage(), self._schedule.scales
        stages = [*stages, finished]
        games = max(int(_DUELS * self._schedule.games), 8)
        example = self._shards[0].net
        kernel = compile_kernel(
            "the learner", play_duels, 0, example, example, scales, 1.0, np.zeros(1)
        )

        def rewards(shard: _Shard, stage: _Stage) -> n.Floats:
            nets = (
                n.new_network(self._tables, weights)
                for weights in (stage.weights, finished.weights)
            )
            results, sharpness = np.full(games, np.nan), stage.temperature / finished.temperature
            with suppress(RulesError):  # The games up to a rare fault will do.
                shard.machine.call(kernel, shard.machine.address, *nets, scales, sharpness, results)
            return results

        results = np.array(list(pool.map(rewards, self._shards, stages)))
        results = results[:, ~np.isnan(results).any(axis=0)]
        if not results.size:
            return ()
        return tuple(
            Checkpoint(
                played, float(own.mean()), float(gaps.mean()), math.sqrt(gaps.var() / len(gaps))
            )
            for (played, *_), own, gaps in zip(stages, results, results[-1] - results, strict=True)
        )
