"""Plays a block of games in machine code, and replays a few of them as matches.

A replay shows which events came up, and checks that the compiled rules played the same game.
"""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from kibitz.bots.learn import network as n
from kibitz.bots.learn.model import Model, sharpness
from kibitz.compiler import cells as c
from kibitz.compiler.backend.intrinsics import to_int64
from kibitz.compiler.consistency import Disagreement, compare_all
from kibitz.compiler.machine import Cells, Machine, compile_kernel
from kibitz.engine.components.seats import SEATS
from kibitz.engine.play import referee
from kibitz.engine.play.match import Match
from kibitz.engine.play.state import State
from kibitz.lab.measure.boards.usage import BoardWatcher
from kibitz.lab.measure.events import event_at, is_cap
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.filters import filter_cells
from kibitz.lab.measure.recording.played import Ending, Played, cut_short, results_of, team_names
from kibitz.lab.measure.recording.policy_games import Policy, Table, play_games
from kibitz.lab.run.answers import Answer, answers_in, has_items, is_answer, with_labels
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import game_seeds

# A unit of work takes this long. Trying each move is cheaper here than it is in training.
_WORK_SECONDS, _PEEKING_WORK_SECONDS = 1e-9, 0.6e-9
_FIRST_ENDING = 2**40  # Games that go on from a position have numbers of their own.
_loaded: list[Callable[..., int]] = []


class _Replay(NamedTuple):
    match: Match
    answers: list[Answer]
    board_use: list[Cells]  # It has one item if the boards were watched.


class CompiledGames:
    """The control games of an experiment, or those of one of its treatments."""

    def __init__(
        self, experiment: Experiment, treatment: Treatment | None, model: Model | None = None
    ) -> None:
        """A `model` takes the place of the bots' own, so that the kernel can be compiled early."""
        self._experiment, self._treatment, variant = experiment, treatment, experiment.variant
        self._machine = variant.thread_local(Machine)
        bots = experiment.bots(treatment)
        learnt = next(bot for bot in (*bots, experiment.player) if bot.effort)
        models = [model or (bot if bot.effort else learnt).model(variant) for bot in bots]
        nets = {one: n.new_network(one.tables, one.weights) for one in models}
        self._has_rivals = models[0].scales.has_rivals or variant.spec.teams is not None
        self._work_seconds = (
            _PEEKING_WORK_SECONDS if models[0].tables.outcome_block >= 0 else _WORK_SECONDS
        )
        self._header = np.zeros(0, np.int64)  # the state before the fields, at the last `position`
        self._counts = [net.counts for net in nets.values()]
        self._table = Table(
            subject=_policy(bots[0], models[0], nets[models[0]]),
            others=_policy(bots[1], models[1], nets[models[1]]),
            shares_network=len(nets) == 1,
            subjects=np.zeros(0, np.int64),
            rule=filter_cells(variant.spec, treatment),
            draws_lots=experiment.draws_lots and not treatment,
            seed=to_int64(experiment.seed),
            max_moves=experiment.max_moves,
            opening=experiment.opening,
            start=np.zeros(0, np.int64),
            moves=np.zeros((experiment.max_moves, 1 + self._machine.layout.move_width), np.int64),
        )

    def play(self, numbers: Sequence[int]) -> Played:
        experiment, every = self._experiment, self._experiment.replay_every
        rec = self._run(numbers, is_detailed=not self._treatment)
        seconds = sum(int(counts[n.WORK]) for counts in self._counts) * self._work_seconds
        sampled = (number for number in numbers if every and number % every == 0)
        replays = {} if self._treatment else {one: self._replay(one) for one in sampled}
        matches = {number: replay.match.state for number, replay in replays.items()}
        answers = {number: replay.answers for number, replay in replays.items()}
        use = [counts for replay in replays.values() for counts in replay.board_use]
        endings, teams = self._endings(rec), self._teams(rec)
        return Played.of(experiment, rec, endings, teams, (seconds, 0), matches, answers, use)

    def replay(self, number: int) -> Match:
        """Play one of the games again, and then make its moves in a match."""
        return self._replay(number).match

    def position(self, number: int, moves: int) -> State:
        """Return one of the games as it stands after so many moves, or at its end."""
        state = self._replay(number, self._table._replace(max_moves=moves)).match.state
        self._header = self._machine.memory[c.STATE : self._machine.layout.box].copy()
        return state

    def play_on(
        self, number: int, state: State, change: Callable[[State], None], times: int
    ) -> n.Floats:
        """Change a copy of the latest `position`, and return each seat's mean result from there.

        The same number gives the same luck, whatever the change.
        """
        machine, state = self._machine, state.clone(story=False)
        change(state)
        machine.reset()
        size = machine.memory[c.STATE_SIZE]
        machine.restore(self._header)
        machine.memory[c.STATE_SIZE] = size
        for name in state.spec.fields:
            machine.write(name, getattr(state.game, name))
        machine.write_box(state.zones.box)
        machine.write_stack(state.stack.frames)
        table = self._table._replace(start=machine.state.copy())
        numbers = range(_FIRST_ENDING + number * times, _FIRST_ENDING + (number + 1) * times)
        means: n.Floats = results_of(self._run(numbers, table, is_detailed=False)).mean(axis=0)
        return means

    def _replay(self, number: int, table: Table | None = None) -> _Replay:
        experiment, machine, answers = self._experiment, self._machine, list[Answer]()
        rec = self._run([number], table, is_detailed=self._table.draws_lots)
        machine.memory[c.SCORES :][: len(rec.seats)] = rec.seats[:, r.SCORE]
        chance_seed, bot_seed = game_seeds(experiment.seed, number)
        match = experiment.variant.new_match(chance_seed)
        watchers = (
            [BoardWatcher(match.state, experiment.opening, bot_seed)]
            if experiment.watches_boards
            else []
        )
        for seat, *row in self._table.moves[: rec.games[0, r.MOVES]].tolist():
            if seat not in match.state.to_act:
                raise Disagreement.over("whose move it is, is", match.state)
            try:
                if has_items(move := machine.move(row)) or is_answer(match.state):
                    legal = referee.legal_moves(match.state, SEATS[seat])
                    move = with_labels(move, legal)
                    answers += answers_in(match.state, move, len(legal))
                referee.submit(match.state, SEATS[seat], move)
            except Exception as error:
                raise referee.explain_fault(error, match.state.spec) from error
            for watcher in watchers:
                watcher.note_move()
        compare_all(machine, match.state)
        return _Replay(match, answers, [watcher.counts for watcher in watchers])

    def prepare(self) -> None:
        """Compile the kernel, if it is not in the cache."""
        self._run([], is_detailed=False)

    def _run(
        self, numbers: Sequence[int], table: Table | None = None, *, is_detailed: bool
    ) -> r.Recorder:
        experiment, machine = self._experiment, self._machine
        rec = r.new_recorder(experiment, numbers, is_detailed=is_detailed)
        subjects = [experiment.subjects(number, self._treatment) for number in numbers]
        table = (table or self._table)._replace(subjects=np.array(subjects, np.int64))
        if not _loaded:
            _loaded.append(compile_kernel("the lab", play_games, 0, rec, table))
        try:
            machine.call(_loaded[0], machine.address, rec, table)
        finally:
            machine.memory[c.EVENT_LOG] = machine.memory[c.ESTIMATING] = 0
        return rec

    def _endings(self, rec: r.Recorder) -> list[Ending]:
        """If a reason is worked out during play, the first game that ended there supplies it."""
        spec, machine, games = self._experiment.variant.spec, self._machine, rec.games
        symbols = {cell: value for value, cell in list(machine.layout.symbols.items())}

        @functools.cache
        def reason_at(site: int, cell: int) -> str:
            if cell in symbols:
                return str(symbols[cell])
            there = (games[:, r.END_SITE] == site) & (games[:, r.END_REASON] == cell)
            first = (there & (games[:, r.IS_OVER] == 1)).argmax()
            result = self.replay(int(rec.numbers[first])).result
            return result.reason if result else ""

        @functools.cache
        def ending(is_over: int, site: int, cell: int, cap: int, won: int, ahead: int) -> Ending:
            if not is_over:
                return cut_short(self._experiment)
            reason = reason_at(site, cell)
            capped = is_cap(
                spec,
                reason=reason,
                declared=None if cap == c.NONE else bool(cap),
                event=event_at(spec, *machine.line_of(site)),
                has_winners=bool(won),
                rivals=self._has_rivals or (bool(ahead) and not spec.cooperative),
            )
            return Ending(reason, capped)

        columns = r.IS_OVER, r.END_SITE, r.END_REASON, r.END_CAP, r.WINNERS, r.HAS_RIVALS
        return [ending(*row) for row in games[:, columns].tolist()]

    def _teams(self, rec: r.Recorder) -> list[list[str]]:
        """A team's cell is named from the first game that had that team."""
        variant = self._experiment.variant
        if not variant.spec.teams:
            return []
        cells = rec.seats[:, r.TEAM].reshape(-1, variant.players).tolist()
        names: dict[int, str] = {}
        for number, row in zip(rec.numbers.tolist(), cells, strict=True):
            if not names.keys() >= set(row):
                names.update(zip(row, team_names(self.replay(number).state), strict=True))
        return [[names[cell] for cell in row] for row in cells]


def _policy(player: Player, model: Model, net: n.Network) -> Policy:
    """It samples moves just as `choose_move` does with no simulations."""
    if player.is_random:
        return Policy(net, 0.0, 0.0)
    factors = (sharpness(model, is_sealed=is_sealed) for is_sealed in (False, True))
    return Policy(net, *(1 / (1 / factor + player.looseness - 1) for factor in factors))
