"""How often a playtest finds a flaw in a game that has none. It prints Markdown.

Run `.venv/bin/python benchmarks/false_alarms.py`, which takes about five minutes on two cores.
The game is the one in which the tests plant flaws, with none planted.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from printing import table

from kibitz.engine.loader.registry import find_game
from kibitz.lab.playtest import playtest
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

MARKET = Path(__file__).parents[1] / "tests" / "lab" / "market.py"
SEEDS, SIMULATIONS = 100, 16


def rows(scheduler: Scheduler) -> Iterator[list[str]]:
    for players, games in ((2, 600), (4, 300)):
        variant, alarms, kinds = Variant.create(find_game(MARKET), players, {}), 0, Counter[str]()
        for seed in range(SEEDS):
            report = playtest([variant], seed, scheduler, games=games, bots=f"search:{SIMULATIONS}")
            flaws = report.findings("flaw")
            alarms += bool(flaws)
            kinds.update(item.finding.kind for item in flaws)
        found = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
        yield [f"{players} players", str(games), str(alarms), found]


if __name__ == "__main__":
    with Scheduler() as scheduler:
        columns = ["games a report", "reports with a finding", "findings"]
        table(f"False alarms in {SEEDS} reports.", columns, rows(scheduler))
