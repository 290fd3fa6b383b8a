"""Plays a bot against OpenSpiel's `MCTSBot` at four board games, with equal CPU time a move."""

import argparse
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import pyspiel
from peer_match import BOARD_PEERS, PeerMatch
from printing import table

import kibitz
from kibitz.lab.measure.statistics import Sums
from kibitz.lab.report.formatting import describe

EXPLORATION, ROLLOUTS, MEMORY_MB = 2.0, 1, 4_000  # as in OpenSpiel's own example, with more memory
FIRST_SIMULATIONS = 200
HEADROOM = 1.1  # The peer is aimed at this many times our time, so that it never has less.
WARM_UP_GAMES = 2  # These only find the peer's budget.


@dataclass
class Clock:
    """One side's CPU time, over the decisions at which it had a choice."""

    seconds: float = 0.0
    moves: int = 0

    @property
    def per_move(self) -> float:
        return self.seconds / self.moves


@dataclass
class Series:
    ours: Clock = field(default_factory=Clock)
    theirs: Clock = field(default_factory=Clock)
    budgets: list[int] = field(default_factory=list)  # the peer's simulations, in each game
    leads: list[int] = field(default_factory=list)  # 1 for our win, 0 for a draw and -1 for a loss

    def play(self, name: str, bot: str, seed: int, simulations: int) -> None:
        """We take each side in turn. Observing is part of our time."""
        pair, ours = PeerMatch(name, seed=seed), kibitz.new_bot(bot, seed)
        evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, seed)
        game, side = pair.state.get_game(), seed % 2
        theirs = pyspiel.MCTSBot(
            game, evaluator, EXPLORATION, simulations, MEMORY_MB, True, seed, False
        )
        while not pair.match.result:
            seat = pair.match.to_act[0]
            move, *others = pair.match.legal_moves(seat)
            if others:
                clock, began = self.ours if seat == side else self.theirs, time.process_time()
                choice = ours.choose(pair.seen) if seat == side else theirs.step(pair.state)
                clock.seconds += time.process_time() - began
                clock.moves += 1
                move = choice if seat == side else pair.move(int(choice))
            pair.play(move)
        self.budgets.append(simulations)
        self.leads.append(round(pair.state.returns()[side]))

    def fair_budget(self) -> int:
        """The peer's simulations for the next game. It makes up any time that it is behind."""
        ratio = HEADROOM * self.ours.per_move / self.theirs.per_move
        catching_up = min(max(ratio, 1), 1.5) ** 2 if len(self.budgets) > WARM_UP_GAMES else 1
        return math.ceil(sum(self.budgets) / len(self.budgets) * ratio * catching_up)


def duel(name: str, bot: str, games: int, first_seed: int) -> list[str]:
    began = time.process_time()
    kibitz.new_bot(bot, 0).choose(PeerMatch(name).seen)  # Learning comes first, and is timed apart.
    learning, simulations = time.process_time() - began, FIRST_SIMULATIONS
    for seed in range(WARM_UP_GAMES):
        (trial := Series()).play(name, bot, seed, simulations)
        simulations = trial.fair_budget()
    series, wins = Series(), Sums()
    for seed in range(first_seed, first_seed + games):
        series.play(name, bot, seed, simulations)
        simulations = series.fair_budget()
        wins.add_share(series.leads[-1] > 0, True)
    return [
        name.replace("_", " "),
        describe(wins.share()),
        ", ".join(str(series.leads.count(lead)) for lead in (1, 0, -1)),
        f"{1000 * series.ours.per_move:.0f} and {1000 * series.theirs.per_move:.0f}",
        f"{sum(series.budgets) // games:,}",
        f"{learning:.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", help=", ".join(BOARD_PEERS))
    parser.add_argument("--games", type=int, default=30, help="of each; an even number is fairest")
    parser.add_argument("--bot", default="strong")
    parser.add_argument("--seed", type=int, default=100, help="that of the first game")
    given = parser.parse_args()
    if given.games < 1 or not set(given.names) <= set(BOARD_PEERS):
        parser.error(f"play at least one game, of any of {', '.join(BOARD_PEERS)}")

    def rows() -> Iterator[list[str]]:
        for name in given.names or BOARD_PEERS:
            yield duel(name, given.bot, given.games, given.seed)

    columns = [
        "our wins",
        "won, drawn, lost",
        "CPU ms a move, ours and theirs",
        "their simulations",
        "CPU s to get ready",
    ]
    table(f"`{given.bot}` against `MCTSBot`. A draw is no win.", columns, rows())


if __name__ == "__main__":
    main()
