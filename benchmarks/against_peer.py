"""Compares our bots with OpenSpiel's `ISMCTSBot`, at Hearts in equal time, and at Leduc."""

import itertools
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import pyspiel
from open_spiel.python.algorithms.exploitability import exploitability
from open_spiel.python.policy import TabularPolicy
from peer_match import LEDUC_CARDS, PeerMatch

import kibitz
from kibitz.lab.measure.statistics import Sums
from kibitz.lab.report.formatting import describe

Player = Callable[[PeerMatch], str]

THEIR_SIMULATIONS = 300


def ours(name: str, seed: int) -> Player:
    bot = kibitz.new_bot(name, seed)
    return lambda pair: bot.choose(pair.seen)


def theirs(simulations: int, seed: int, exploration: float) -> Player:
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    final = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    bot = pyspiel.ISMCTSBot(seed, evaluator, exploration, simulations, -1, final)
    return lambda pair: pair.move(bot.step(pair.state))


def hearts(deals: int) -> Iterator[list[str]]:
    """Each side has two seats, and plays every deal both ways round. Observing is timed too."""
    opened = PeerMatch("hearts", seed=0)
    while len(opened.seen.legal_moves) == 1:
        opened.play(opened.seen.legal_moves[0])
    for exploration in (2.0, 12.0):  # its usual constant, and one to suit scores of up to 26
        lead, wins, seconds, budgets = Sums(), Sums(), [0.0, 0.0], [300]
        ours("learnt:1", 0)(opened)  # Learning comes first, and is not timed.
        for deal in range(deals):
            points, share = _deal(deal, budgets[-1], exploration, seconds)
            lead.add(points)
            wins.add(share)
            # Our budget follows the clock, so that in all we take a little less time than it does.
            ratio = 0.97 * seconds[1] / seconds[0]
            budgets.append(int(statistics.mean(budgets) * min(max(ratio**3, 0.5), 1.5)))
        yield [
            f"{exploration:g}",
            f"{statistics.mean(budgets[:-1]):,.0f} and {THEIR_SIMULATIONS}",
            f"{seconds[0]:.0f} and {seconds[1]:.0f}",
            describe(lead.ratio(), unit="number"),
            describe(wins.share()),
        ]


def _deal(deal: int, budget: int, exploration: float, seconds: list[float]) -> tuple[float, float]:
    """Return our lead and our share of the wins, and add each side's time to `seconds`."""
    points = share = 0.0
    for side in (0, 1):
        pair = PeerMatch("hearts", seed=deal)
        players = ours(f"learnt:{budget}", deal), theirs(THEIR_SIMULATIONS, deal, exploration)
        while not (result := pair.match.result):
            who, began = (pair.match.to_act[0] + side) % 2, time.process_time()
            move = players[who](pair)
            seconds[who] += time.process_time() - began
            pair.play(move)
        points += (sum(result.scores[side::2]) - sum(result.scores[1 - side :: 2])) / 4
        share += sum(seat % 2 == side for seat in result.winners) / len(result.winners) / 2
    return points, share


def leduc(samples: int) -> Iterator[list[str]]:
    players: dict[str, Callable[[int], Player]] = {
        "`strong`": lambda seed: ours("strong", seed),
        "`search:2000`": lambda seed: ours("search:2000", seed),
        "`ISMCTSBot`, 2,000 simulations": lambda seed: theirs(2_000, seed, 2.0),
    }
    game = pyspiel.load_game("leduc_poker")
    yield ["random play", f"{exploitability(game, TabularPolicy(game)):.2f}"]
    for name, player in players.items():
        yield [name, f"{exploitability(game, _policy(game, player, samples)):.2f}"]


def _policy(game: Any, player: Callable[[int], Player], samples: int) -> Any:
    """Count how often it makes each move. Suits do not matter, so they share their samples."""
    policy, known = TabularPolicy(game), dict[object, Counter[int]]()
    for first, second, board in itertools.permutations(LEDUC_CARDS, 3):
        lines: list[list[str]] = [[]]
        for line in lines:
            pair = PeerMatch("leduc", position={"hands": [first, second], "deck": f"... {board}"})
            for move in line:
                pair.play(move)
            if pair.match.result:
                continue
            lines += [[*line, move] for move in pair.seen.legal_moves]
            shown = board[0] if pair.match.position()["board"] else ""
            key = (first, second)[pair.match.to_act[0]][0], shown, *line
            if key not in known:
                known[key] = Counter(pair.action(player(n)(pair)) for n in range(samples))
            row = policy.policy_for_key(pair.state.information_state_string())
            row[:] = [known[key][action] / samples for action in range(len(row))]
    return policy
