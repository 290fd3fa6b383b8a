"""Measure board games beside OpenSpiel's C++, and how their cost grows. It prints Markdown.

Run `.venv/bin/python benchmarks/board_speed.py` on an idle machine, where it takes about four
minutes. Name sections to run only those: boards, lists, growth. The games in `plain_lists` use no
board: only list fields, constant tables and ordinary loops. All are timed as in `speed.py`.
"""

import random
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from printing import table
from speed import ROUNDS, Example, cpu_seconds, peer_rollouts, run_sections, simulate

import kibitz

PLAIN = "../benchmarks/plain_lists/plain_"
BOARDS = [
    Example("connect_four", "connect_four", 10_000_000, 150_000),
    Example("reversi", "othello", 400_000, 4_000),
    Example("breakthrough", "breakthrough", 1_000_000, 25_000),
    Example("hex", "hex", 1_200_000, 25_000),
]
LISTS = [
    Example(f"{PLAIN}tic_tac_toe", "tic_tac_toe", 24_000_000, 1_000_000),
    Example(f"{PLAIN}connect_four", "connect_four", 5_000_000, 150_000),
    Example(f"{PLAIN}every_line", "connect_four", 5_000_000, 150_000),
    Example(f"{PLAIN}reversi", "othello", 100_000, 4_000),
    Example(f"{PLAIN}breakthrough", "breakthrough", 500_000, 25_000),
    Example(f"{PLAIN}hex", "hex", 250_000, 25_000),
]
TURNS = 40
QUEENS = f"""
from kibitz import Cell, Game, Grid, On, Seat, move, public

BOARD = Grid(SIDE, SIDE, diagonals=True)

class Queens(Game, players=2):
    queens: On[BOARD, Seat | None] = public({{BOARD.bottom: 0, BOARD.top: 1}})
    turns: int = public()

    def mine(self, seat):
        return self.queens.where(seat)

    def slides(self, seat, source):
        return source.rays(through=self.queens.empty)

    @move(source=mine, target=slides)
    def slide(self, seat: Seat, source: Cell, target: Cell):
        self.queens.move(source, target)
        self.turns += 1
        self.ask(1 - seat) if self.turns < {TURNS} else self.end("time", winners=[])
"""


def beside_open_spiel(what: str, games: Sequence[Example]) -> None:
    def speeds() -> Iterator[Sequence[str]]:
        ratios = []
        for game in games:
            simulate(game.file, 1)
            pairs = [(simulate(game.file, game.games), peer_rollouts(game)) for _ in range(ROUNDS)]
            ours = game.games / statistics.median(run.cpu for run, _ in pairs)
            theirs = statistics.median(rate for _, rate in pairs)
            ratios.append(ours / theirs)
            yield Path(game.name).name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratios[-1]:.1f}"
        yield "geometric mean", "", "", f"{statistics.geometric_mean(ratios):.1f}"

    title = f"Random games per CPU second, {what}. Kibitz's time is all of `kibitz simulate "
    title += "--jobs 1`, with its start-up. OpenSpiel's is its rollout loop alone."
    table(title, ["Kibitz", "OpenSpiel", "times"], speeds())


def boards() -> None:
    beside_open_spiel("written with boards", BOARDS)


def lists() -> None:
    beside_open_spiel("written with plain lists", LISTS)


def costs_of(file: Path) -> Sequence[str]:
    match, picker, counts = kibitz.new_match(file, seed=1), random.Random(1), list[int]()

    def play() -> None:
        while match.to_act:
            counts.append(len(moves := match.legal_moves(match.to_act[0])))
            match.play(match.to_act[0], picker.choice(moves))

    in_match, simulated = cpu_seconds(play), 20_000_000 // sum(counts) * 20
    simulate(str(file), 1)
    compiled = (simulate(str(file), simulated).cpu - simulate(str(file), 1).cpu) / simulated
    each = f"{compiled / sum(counts) * 1e9:.1f}", f"{in_match / sum(counts) * 1e6:.1f}"
    return f"{statistics.mean(counts):.0f}", *each


def growth() -> None:
    def costs() -> Iterator[Sequence[str]]:
        with tempfile.TemporaryDirectory() as folder:
            for side in (7, 13, 19):
                file = Path(folder, f"queens_{side}.py")
                file.write_text(QUEENS.replace("SIDE", str(side)))
                yield f"{side}×{side}", *costs_of(file)

    title = "A row of queens for each player. The cost of a turn is divided by its legal moves."
    table(title, ["legal moves", "compiled, ns", "in a match, µs"], costs())


if __name__ == "__main__":
    run_sections(boards, lists, growth)
