"""Measure how well the bots play. It prints Markdown.

Run `.venv/bin/python benchmarks/strength.py`, which takes 45 minutes on two fast cores. Name
sections to run only those: scripts, levels, bids, peer. It needs the `dev` extra.
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence

import against_peer
from duels import relative_wins
from printing import table

from kibitz.engine.loader.registry import find_game
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import Player, prepare_players
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.lab.simulation import Simulation

BLACKJACK = "bidwar-blackjack"
# The number of games in a duel, without and with `strong`. Each duel takes a few CPU minutes.
GAMES = {
    "bailout": (160, 80),
    BLACKJACK: (200, 120),
    "christmas-shop-assistant": (400, 200),
    "nuke-nations": (400, 100),
    "one-mans-trash": (400, 120),
}


def duel(
    scheduler: Scheduler, game: str, subject: str, others: str, games: int, players: int = 4
) -> str:
    value, low, high = relative_wins(scheduler, game, subject, others, games, players=players)
    return f"{value:.2f} ({low:.2f} to {high:.2f}), {games:,}"


def duels(scheduler: Scheduler, pairs: Sequence[tuple[str, str, float]]) -> Iterator[list[str]]:
    for game, games in GAMES.items():
        yield [
            game,
            *(duel(scheduler, game, a, b, int(games[a == "strong"] * k)) for a, b, k in pairs),
        ]


def scripts(scheduler: Scheduler) -> None:
    pairs = [
        ("best", "plain", 1),
        ("search:2000", "plain", 0.5),
        ("search:2000", "best", 1),
        ("strong", "best", 1),
    ]
    title = "Against scripts: wins over a fair share, the 95% interval, and the games played."
    table(title, [f"{a} v {b}" for a, b, _ in pairs], duels(scheduler, pairs))


def levels(scheduler: Scheduler) -> None:
    pairs = [("easy", "random", 1), ("medium", "easy", 2), ("strong", "medium", 1)]
    table("The levels, likewise.", [f"{a} v {b}" for a, b, _ in pairs], duels(scheduler, pairs))
    rows = (
        [game, *(f"{slowest_move(game, most):.2f}" for most in (False, True))] for game in GAMES
    )
    table("`strong`'s slowest move of 30, in CPU seconds.", ["4 players", "the most players"], rows)


def slowest_move(game: str, max_players: bool) -> float:
    loaded = find_game(game)
    variant = Variant.create(loaded, loaded.spec.seats[-1] if max_players else 4, {})
    strong = Player.named("strong", variant)
    prepare_players(variant, [strong])
    slowest = 0.0
    for turn in BotGame(variant, 1, 0, searched=strong.uses_plain_search).turns(30):
        began = time.process_time()
        turn.play(turn.choose(strong))
        slowest = max(slowest, time.process_time() - began)
    return slowest


def bids(scheduler: Scheduler) -> None:
    def wars() -> Iterator[list[str]]:
        for bot, games in (("easy", 100), ("medium", 20), ("search:2000", 5)):
            simulation, lengths = Simulation.create(BLACKJACK, 2, {}, [bot], 1), Counter[int]()
            simulation.prepare()
            for number in range(games):
                story = " ".join(line["text"] for line in simulation.match(number).record()["log"])
                lengths.update(hand.count("Bid war") for hand in re.split(r"Hand \d+", story)[1:])
            mean = sum(n * count for n, count in lengths.items()) / lengths.total()
            yield [bot, f"{lengths.total():,}", f"{mean:.1f}", str(max(lengths))]

    table("Bid wars between two bots.", ["hands", "wars a hand", "the most"], wars())
    rows = (
        [f"always {2 + n}", duel(scheduler, BLACKJACK, f"bid {n}", "medium", 160, 2)]
        for n in (0, 1, 2, 8)
    )
    table("A fixed bid, with exact drawing, against one `medium`.", ["wins over fair"], rows)


def peer(_: Scheduler) -> None:
    columns = ["simulations", "CPU seconds", "our lead in points", "our wins"]
    title = "Hearts against `ISMCTSBot`, by its exploration constant. Ours is first in each pair."
    table(title, columns, against_peer.hearts(300))
    table("Leduc, in chips a hand.", ["exploitability"], against_peer.leduc(30))


if __name__ == "__main__":
    sections = {section.__name__: section for section in (scripts, levels, bids, peer)}
    with Scheduler() as scheduler:
        for name in sys.argv[1:] or sections:
            sections[name](scheduler)
