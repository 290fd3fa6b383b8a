"""An experiment: control games between equal bots, and replays of them with one seat changed."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from kibitz.lab.measure.strategies import Strategy
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import Variant

LEAST_MOVE_LIMIT = 2_000


@dataclass(frozen=True)
class Treatment:
    """A way for one seat, the subject, to play differently. Each seat takes its turn as subject."""

    subject: Player
    others: Player
    strategy: Strategy | None = None
    rate: float = field(default=1.0, compare=False)  # the share of the games that are replayed
    with_allies: bool = False  # whether those who are always its allies take the subject's bot

    def applies_to(self, numbers: NDArray[np.int64], players: int) -> NDArray[np.bool_]:
        """Games are picked in whole rotations of the seats, spread evenly from the first."""
        rotations = numbers // players
        picked: NDArray[np.bool_] = np.ceil((rotations + 1) * self.rate) > np.ceil(
            rotations * self.rate
        )
        return picked


@dataclass(frozen=True)
class Experiment:
    variant: Variant
    seed: int
    player: Player  # the usual bot
    treatments: tuple[Treatment, ...] = ()
    has_control: bool = True
    max_moves: int = LEAST_MOVE_LIMIT  # A longer game is stopped, and counts as having hit a cap.
    block: int = 1  # So many games are summed together, however the run is shared out.
    sides: tuple[int, ...] = ()  # for each seat, the seats that always win with it, as bits
    baselines: tuple[float, ...] = ()  # each seat's usual result, from which luck is measured
    opening: int = 0  # About half of so many first moves are made at random.
    # These apply to the control games.
    pick_rates: tuple[tuple[int, float], ...] = ()  # by group, the share of choices made by lot
    # By clause, the share of its cells that go by lot: at a seat's first choice of one, and later.
    cell_rates: tuple[tuple[int, float, float], ...] = ()
    probe_rate: float = 0  # the share of choices that are tested for whether they matter
    replay_every: int = 0  # One in so many compiled games is replayed as a match.
    counts_moves: bool = False  # whether the moves of the matches are kept
    watches_boards: bool = False  # whether what happens on each cell is counted, in the matches
    starts_every: int = 0  # In one in so many games, it is noted who began on which cells.

    @property
    def draws_lots(self) -> bool:
        return bool(self.pick_rates or self.cell_rates)

    def bots(self, treatment: Treatment | None = None) -> tuple[Player, Player]:
        """Return the subject's bot, and that of the other seats."""
        return (treatment.subject, treatment.others) if treatment else (self.player, self.player)

    def is_compiled(self, treatment: Treatment | None = None) -> bool:
        """Whether these games are played in machine code, and not as matches."""
        bots = self.bots(treatment)
        is_greedy = treatment and treatment.strategy == Strategy("greedy")
        has_model = any(bot.effort for bot in (*bots, self.player))
        return has_model and all(bot.is_compiled for bot in bots) and not is_greedy

    def subjects(self, number: int, treatment: Treatment | None) -> int:
        """Return the seats that have the subject's bot in one of the games, as bits."""
        seat = number % self.variant.players
        allies = self.sides[seat] if treatment and treatment.with_allies and self.sides else 0
        return allies | 1 << seat

    def lineup(self, number: int, treatment: Treatment | None = None) -> list[Player]:
        """Return each seat's bot in one of the games."""
        seats, subjects = range(self.variant.players), self.subjects(number, treatment)
        return [self.bots(treatment)[not subjects >> seat & 1] for seat in seats]
