"""Measure board games that use plain lists beside OpenSpiel's C++. It prints Markdown.

The games in `plain_lists` use no board: only list fields, constant tables and ordinary loops. They
are timed as `speed.py` times its playouts. Run `.venv/bin/python benchmarks/plain_speed.py` on an
idle machine, where it takes about two minutes. Name games to run only those.
"""

import os
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from printing import table
from speed import ROUNDS, Example, peer_rollouts, simulate

FOLDER = Path(__file__).parent / "plain_lists"
NO_EDIT = "", ""
GAMES = [
    Example("tic_tac_toe", "tic_tac_toe", 24_000_000, 1_000_000, NO_EDIT),
    Example("connect_four", "connect_four", 5_000_000, 150_000, NO_EDIT),
    Example("reversi", "othello", 100_000, 4_000, NO_EDIT),
    Example("breakthrough", "breakthrough", 500_000, 25_000, NO_EDIT),
    Example("hex", "hex", 250_000, 25_000, NO_EDIT),
]


def speeds(games: Sequence[Example]) -> Iterator[Sequence[str]]:
    ratios = []
    for game in games:
        file = str(FOLDER / f"{game.name}.py")
        simulate(file, 1)
        pairs = [(simulate(file, game.games), peer_rollouts(game)) for _ in range(ROUNDS)]
        ours = game.games / statistics.median(run.cpu for run, _ in pairs)
        theirs = statistics.median(rate for _, rate in pairs)
        ratios.append(ours / theirs)
        yield game.name, f"{game.games:,}", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratios[-1]:.1f}"
    yield "geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.1f}"


def main() -> None:
    games = {game.name: game for game in GAMES}
    if unknown := set(sys.argv[1:]) - set(games):
        sys.exit(f"There is no game {unknown.pop()}: choose from {', '.join(games)}.")
    title = "Random games per CPU second. Kibitz's time is all of `kibitz simulate --jobs 1`, with "
    title += "its start-up. OpenSpiel's is its rollout loop alone."
    with tempfile.TemporaryDirectory() as cache:
        os.environ["KIBITZ_CACHE_DIR"] = cache  # No earlier run's code must be found.
        chosen = [games[name] for name in sys.argv[1:] or games]
        table(title, ["games a run", "Kibitz", "OpenSpiel", "times"], speeds(chosen))


if __name__ == "__main__":
    main()
