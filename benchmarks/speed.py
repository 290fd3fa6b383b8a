"""Measure Kibitz beside OpenSpiel's C++, on the four example games. It prints Markdown.

Run `.venv/bin/python benchmarks/speed.py` on an idle machine with two cores, where it takes about
four minutes. Name sections to run only those: playouts, search, cores, starting. It needs Linux or
macOS, and the `dev` extra.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import hearts_by_hand
import pyspiel
from peer_match import PeerMatch
from printing import table

import kibitz
from kibitz.engine.loader.registry import built_in_names, find_game

EXAMPLES = Path(__file__).parents[1] / "examples"
ROUNDS = 3  # The two sides take turns this many times, and each figure is the median.
SIMULATIONS = 2_000  # for each decision

# A child's peak memory counts its parent's, so each is started by a small process of its own.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
"""


class Example(NamedTuple):
    name: str
    peer: str
    games: int  # for Kibitz in one round: a few seconds' worth
    rollouts: int  # for OpenSpiel in one round
    edit: tuple[str, str] = "", ""  # a change to a rule

    @property
    def file(self) -> str:
        return str(EXAMPLES / f"{self.name}.py")


PIG = Example("pig", "pig", 4_000_000, 100_000, ("GOAL = 100", "GOAL = 90"))
LEDUC = Example("leduc", "leduc_poker", 50_000_000, 2_000_000, ("RAISES = 2", "RAISES = 3"))
GOOFSPIEL = Example("goofspiel", "goofspiel", 12_000_000, 80_000, ("lead == 0", "abs(lead) < 2"))
HEARTS = Example("hearts", "hearts(pass_cards=false)", 4_000_000, 70_000, ("13 * (", "12 * ("))
GAMES = [PIG, LEDUC, GOOFSPIEL, HEARTS]


class Run(NamedTuple):
    """The cost of a whole process, from its start to its exit."""

    cpu: float
    wall: float
    megabytes: float
    result: dict[str, Any]


def simulate(game: str, games: int, jobs: int = 1, bots: str = "random") -> Run:
    command = [sys.executable, "-m", "kibitz", "simulate", game, "--json", "--seed", "1"]
    command += ["--games", str(games), "--jobs", str(jobs), "--bots", bots]
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-S", "-c", METER, *command], capture_output=True)
    wall = time.perf_counter() - began
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    cpu, peak = map(float, done.stderr.split()[-2:])
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(cpu, wall, megabytes, json.loads(done.stdout))


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


# Random playouts


def peer_rollouts(example: Example) -> float:
    """Return OpenSpiel's rollouts a second, in its C++ loop, with the cards already dealt."""
    game = pyspiel.load_game(example.peer)
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS:
        game = pyspiel.convert_to_turn_based(game)
    state, picker = game.new_initial_state(), random.Random(1)
    while state.is_chance_node():
        state.apply_action(picker.choice(state.legal_actions()))
    evaluator = pyspiel.RandomRolloutEvaluator(example.rollouts, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False)
    return example.rollouts / cpu_seconds(partial(bot.mcts_search, state))


def playouts() -> None:
    runs: dict[Example, list[Run]] = {}

    def speeds() -> Iterator[Sequence[str]]:
        ratios = []
        for example in GAMES:
            simulate(example.file, 1)
            pairs = [
                (simulate(example.file, example.games), peer_rollouts(example))
                for _ in range(ROUNDS)
            ]
            runs[example] = [run for run, _ in pairs]
            ours = example.games / statistics.median(run.cpu for run in runs[example])
            theirs = statistics.median(rate for _, rate in pairs)
            ratios.append(ours / theirs)
            figures = f"{example.games:,}", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratios[-1]:.1f}"
            yield example.name, *figures
        yield "geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.1f}"

    def memory() -> Iterator[Sequence[str]]:
        for example in GAMES:
            few = simulate(example.file, example.games // 10)
            yield example.name, f"{few.megabytes:.0f}", f"{runs[example][0].megabytes:.0f}"

    title = "Random games per CPU second. Kibitz's time is all of `kibitz simulate --jobs 1`, with "
    title += "its start-up and its deals. OpenSpiel's is its rollout loop alone, after the deal."
    table(title, ["games a run", "Kibitz", "OpenSpiel", "times"], speeds())
    table("Peak memory, MB.", ["a tenth of those games", "all of them"], memory())
    table(
        "Hearts, and its limit.", ["games per CPU second", "mean score"], hearts_limit(runs[HEARTS])
    )


def hearts_limit(runs: Sequence[Run]) -> Iterator[Sequence[str]]:
    games = HEARTS.games
    score = hearts_by_hand.play(games, 1).mean() / games
    play = partial(hearts_by_hand.play, games, 1)
    by_hand = games / statistics.median(cpu_seconds(play) for _ in range(ROUNDS))
    ours = games / statistics.median(run.cpu for run in runs)
    yield "by hand in Numba", f"{by_hand:,.0f}", f"{score:.3f}"
    yield "Kibitz", f"{ours:,.0f}", f"{statistics.mean(runs[0].result['mean_score']):.3f}"
    yield "Kibitz's share", f"{ours / by_hand:.0%}", ""


# Search


def decisions(example: Example, seed: int) -> Iterator[tuple[kibitz.Observation, Any]]:
    """Yield each unforced decision of one random game, as each engine has it."""
    both, picker = PeerMatch(example.name, seed=seed), random.Random(seed)
    while both.match.to_act:
        seen = both.seen
        if seen.legal_moves[1:]:
            yield seen, both.state.clone()
        both.play(picker.choice(seen.legal_moves))


def search() -> None:
    def speeds() -> Iterator[Sequence[str]]:
        for example, games in ((LEDUC, 60), (HEARTS, 2)):
            pairs = [pair for seed in range(games) for pair in decisions(example, seed)]
            seen, states = zip(*pairs, strict=True)
            ours = kibitz.new_bot(f"search:{SIMULATIONS}", seed=1).choose
            theirs = pyspiel.ISMCTSBot(1, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, SIMULATIONS)
            ours(seen[0])
            sides = [(ours, seen), (theirs.step, states)] * ROUNDS
            seconds = [cpu_seconds(partial(list, map(bot, asked))) for bot, asked in sides]
            a, b = (len(pairs) * SIMULATIONS / statistics.median(seconds[i::2]) for i in (0, 1))
            yield example.name, str(len(pairs)), f"{a:,.0f}", f"{b:,.0f}", f"{a / b:.1f}"

    title = (
        f"Search simulations per CPU second, at {SIMULATIONS:,} a decision, on the same positions. "
    )
    title += "Each plays to the end. Kibitz tries several moves in each world that it deals."
    table(title, ["decisions", "Kibitz", "OpenSpiel's `ISMCTSBot`", "times"], speeds())


# Two cores


def cores() -> None:
    def speeds() -> Iterator[Sequence[str]]:
        for bots, games in (("random", 12_000_000), ("search:2000", 200)):
            simulate(HEARTS.file, 1, bots=bots)
            one, two = (simulate(HEARTS.file, games, jobs, bots) for jobs in (1, 2))
            assert one.result == two.result
            figures = f"{one.wall:.1f}", f"{two.wall:.1f}", f"{one.wall / two.wall:.2f}"
            yield f"`{bots}`", f"{games:,}", *figures

    title = "Wall seconds for all of `kibitz simulate`, on Hearts."
    table(title, ["games", "one core", "two cores", "times"], speeds())


# Starting


def first_bot_move(game: str, cache: Path) -> tuple[float, bool]:
    """Time `kibitz play` until a bot moves, and say whether it announced that it was compiling."""
    match = kibitz.new_match(game, seed=2)
    seats = ["medium"] * (match.players - 1) + ["human"]
    sealed = match.legal_moves(match.players - 1)[:1]  # A person is asked for theirs first.
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "game.json")
        command = [sys.executable, "-m", "kibitz", "play", game, "--seed", "2"]
        command += ["--bots", ",".join(seats), "--save", str(saved)]
        environment, pipe = os.environ | {"KIBITZ_CACHE_DIR": str(cache)}, subprocess.PIPE
        began, shown = time.perf_counter(), b""
        with subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env=environment
        ) as play:
            assert play.stdin
            assert play.stdout
            play.stdin.write("".join(f"{move}\n" for move in sealed).encode())
            while shown.count(b"> ") <= len(sealed) and (more := play.stdout.read(4096)):
                shown += more
            seconds = time.perf_counter() - began
            play.communicate()  # It saves and exits at the end of its input.
        if len(json.loads(saved.read_bytes())["moves"]) <= len(sealed):
            raise RuntimeError(f"no bot has moved in {game}")
    return seconds, b"Compiling" in shown


def after_an_edit(example: Example, folder: Path) -> float:
    text, edited = Path(example.file).read_text(), folder / f"{example.name}.py"
    assert example.edit[0] in text
    edited.write_text(text.replace(*example.edit))
    return simulate(str(edited), 1_000).wall


def starting() -> None:
    def times() -> Iterator[Sequence[str]]:
        largest = max(built_in_names(), key=lambda name: len(find_game(name).spec.move_types))
        for example in [*GAMES, None]:
            name, game = (example.name, example.file) if example else (largest, largest)
            with tempfile.TemporaryDirectory() as folder:
                (cold, told), (warm, _) = (first_bot_move(game, Path(folder)) for _ in range(2))
                edit = f"{after_an_edit(example, Path(folder)):.1f}" if example else ""
            yield name, f"{cold:.1f}", "yes" if told else "no", f"{warm:.1f}", edit

    title = "Wall seconds from the start of the process. The last game is the largest built in."
    columns = [
        "first bot move ever",
        "with a message",
        "on later starts",
        "`simulate`, once edited",
    ]
    table(title, columns, times())


def run_sections(*functions: Callable[[], None]) -> None:
    """Run those that the command line names, or else all."""
    sections = {one.__name__: one for one in functions}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"There is no section {unknown.pop()}: choose from {', '.join(sections)}.")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["KIBITZ_CACHE_DIR"] = cache  # No earlier run's code must be found.
        for name in sys.argv[1:] or sections:
            sections[name]()


if __name__ == "__main__":
    run_sections(playouts, search, cores, starting)
