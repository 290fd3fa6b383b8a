"""The record of a block of games, in a form that a worker can send."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.bots.learn.network import Floats
from kibitz.compiler.machine import Cells
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.teams import team_of
from kibitz.engine.play.state import State
from kibitz.lab.measure.boards.spaces import lot_sums
from kibitz.lab.measure.boards.starts import starts_in
from kibitz.lab.measure.events import declared_events, events_reached
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording import recorder as r
from kibitz.lab.measure.recording.catalogue import catalogue_of
from kibitz.lab.run.answers import Answer


class Ending(NamedTuple):
    reason: str
    is_cap: bool


@dataclass(frozen=True)
class Played:
    """The arrays that share a name with one of `Recorder` are laid out as it describes."""

    numbers: Cells
    games: Cells
    seats: Cells  # by game, seat and column
    results: Floats  # by game and seat
    reasons: NDArray[np.str_]
    capped: NDArray[np.bool_]
    teams: NDArray[np.str_]  # by game and seat; it is empty for a seat with no declared team
    seconds: Floats  # the modelled time of all the games: apart from search, and then in search
    # The rest are empty unless the games were recorded in detail.
    kinds: Floats  # by game, kind and column
    progress: Floats
    items: Floats  # by item, measure and sum
    examples: Cells
    group_counts: Floats
    rivals: Floats
    pairs: Floats
    cell_lots: Floats  # as `lot_sums` gives them
    starts: Cells  # as `starts_in` gives them
    # These are of the games that were played or replayed as matches.
    replayed: Cells  # their numbers
    events: NDArray[np.bool_]  # by match and event
    moves: Cells  # the row of each clause that was played, if the experiment counts moves
    move_texts: NDArray[np.str_]
    answered: Cells  # for each choice that was answered, its game and its index in `asking_lines`
    answers: NDArray[np.str_]
    board_use: Cells  # the counts of each `BoardWatcher`

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        rec: r.Recorder,
        endings: Sequence[Ending],
        teams: Sequence[Sequence[str]],
        seconds: tuple[float, float],
        matches: dict[int, State],
        answers: Mapping[int, Sequence[Answer]],
        board_use: Sequence[Cells],
    ) -> Played:
        count, players = len(rec.numbers), experiment.variant.players
        events = np.zeros((len(matches), len(declared_events(experiment.variant.spec))), np.bool_)
        for row, state in zip(events, matches.values(), strict=True):
            row[events_reached(state)] = True
        counted = matches.values() if experiment.counts_moves else ()
        clauses = [one for state in counted for _, move in state.moves for one in move.clauses]
        layout = catalogue_of(experiment.variant).layout
        given = [(number, *answer) for number, each in answers.items() for answer in each]
        variant, results, every = experiment.variant, results_of(rec), experiment.starts_every
        has_lots = len(rec.cell_lots.log) > 0
        sampled = (
            rec.numbers[rec.numbers % every == 0].tolist() if every and rec.is_detailed else []
        )
        return cls(
            numbers=rec.numbers,
            games=rec.games,
            seats=rec.seats.reshape(count, players, -1),
            results=results,
            reasons=np.array([ending.reason for ending in endings], np.str_),
            capped=np.array([ending.is_cap for ending in endings], np.bool_),
            teams=np.array(teams or [[""] * players] * count, np.str_),
            seconds=np.array(seconds),
            kinds=rec.kinds.reshape(count, len(rec.kinds) // count, 5),
            progress=rec.progress,
            items=rec.items.reshape(len(rec.items) // r.MEASURES, r.MEASURES, 6),
            examples=rec.examples,
            group_counts=rec.group_counts,
            rivals=rec.rivals,
            pairs=rec.pairs,
            cell_lots=(
                lot_sums(variant.spec, rec.cell_lots, results - rec.baselines)
                if has_lots
                else np.zeros(0)
            ),
            starts=starts_in(variant, experiment.seed, sampled),
            replayed=np.array(list(matches), np.int64),
            events=events,
            moves=np.array(list(map(layout.row, clauses)), np.int64),
            move_texts=np.array(list(map(str, clauses)), np.str_),
            answered=np.array([one[:2] for one in given], np.int64).reshape(-1, 2),
            answers=np.array([one[2] for one in given], np.str_),
            board_use=np.array(board_use, np.int64),
        )

    def pack(self) -> str:
        file = io.BytesIO()
        np.savez_compressed(file, **vars(self))
        return base64.b64encode(file.getvalue()).decode()

    @classmethod
    def unpack(cls, text: str) -> Played:
        with np.load(io.BytesIO(base64.b64decode(text))) as arrays:
            return cls(**arrays)

    @property
    def scores(self) -> Cells:
        return self.seats[:, :, r.SCORE]

    @property
    def won(self) -> NDArray[np.bool_]:
        """By game and seat."""
        bits: Cells = self.games[:, [r.WINNERS]] >> np.arange(self.seats.shape[1]) & 1
        return bits.astype(np.bool_)

    @property
    def win_shares(self) -> Floats:
        shares: Floats = self.won / np.maximum(self.won.sum(axis=1, keepdims=True), 1)
        return shares


def results_of(rec: r.Recorder) -> Floats:
    """By game and seat, its score in a game for points, or else its team's share of the win."""
    seats, winners = rec.seats.reshape(len(rec.numbers), -1, 4), rec.games[:, [r.WINNERS]]
    if rec.for_points:
        return seats[:, :, r.SCORE].astype(np.float64)
    won = winners >> np.arange(seats.shape[1]) & 1
    shares: Floats = won * np.bitwise_count(seats[:, :, r.ALLIES])
    return shares / np.maximum(np.bitwise_count(winners), 1)


def cut_short(experiment: Experiment) -> Ending:
    return Ending(f"the lab's limit of {experiment.max_moves:,} moves", True)


def team_names(state: State) -> list[str]:
    """Name each seat's real team, whoever may know it."""
    source, game = state.spec.teams, state.game
    teams = [team_of(source, game, seat) if source else None for seat in game.seats]
    return ["" if team is None else spelling(team) for team in teams]
