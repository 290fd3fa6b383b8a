"""Measure how well the bots play. It prints Markdown.

Run `.venv/bin/python benchmarks/strength.py`, which takes about an hour on two cores. Name sections
to run only those: learning, market, scripts, bare, levels, unseen, habits, peer. It needs the `dev`
extra. Models are kept in the usual cache, so `learning` times only those that are not there.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import against_peer
from duels import over_fair_share, win_share
from habits import Accusations, Disarmament
from printing import table

from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.loader.registry import find_game
from kibitz.lab.measure.statistics import Sums
from kibitz.lab.report.formatting import describe
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import Player, prepare_players
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

HERE = Path(__file__).parent
MARKET, GOOSE = (str(HERE / "night_market" / name) for name in ("market.py", "goose.py"))
HEARTS, LEDUC, WRECKERS = (
    str(HERE.parent / "examples" / f"{name}.py") for name in ("hearts", "leduc", "wreckers")
)
UNSEEN = {
    str(file).replace("_script", ""): str(file) for file in sorted(HERE.glob("unseen/*_script.py"))
}
BLACKJACK, NUKE = "bidwar-blackjack", "nuke-nations"
# The games in a duel with `strong`. Each duel takes a few CPU minutes.
GAMES = {
    "bailout": 100,
    BLACKJACK: 160,
    "christmas-shop-assistant": 300,
    NUKE: 200,
    "one-mans-trash": 160,
}
ESTIMATED = BLACKJACK, "one-mans-trash"  # The others have no `estimate`.
OVER_FAIR = "wins over a fair share, the 95% interval, and the games played"


def prepared(game: str, bot: str = "strong") -> tuple[Variant, Player]:
    variant = Variant.create(find_game(game), None, {})
    prepare_players(variant, [player := Player.named(bot, variant)])
    return variant, player


def learning(_: Scheduler) -> None:
    def row(game: str) -> list[str]:
        why_not_compiled(find_game(game).spec)
        seconds = []
        for bot in ("easy", "strong"):
            began = time.process_time()
            variant, player = prepared(game, bot)
            seconds.append(time.process_time() - began)
        slowest = 0.0
        for turn in BotGame(variant, 1, 0, searched=False).turns(30):
            began = time.process_time()
            turn.play(turn.choose(player))
            slowest = max(slowest, time.process_time() - began)
        times = (f"{each:.0f}" for each in seconds)
        return [Path(game).stem, *times, f"{player.model(variant).games:,}", f"{slowest:.2f}"]

    prepared(str(HERE.parent / "examples" / "pig.py"), "easy")  # This compiles the learner.
    columns = ["`easy` learns", "`strong` learns", "its games", "its slowest move of 30"]
    table("CPU seconds.", columns, map(row, [LEDUC, WRECKERS, HEARTS, MARKET, *GAMES]))
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB.")


def market(scheduler: Scheduler) -> None:
    rows = (
        [bot, describe(win_share(scheduler, MARKET, bot, GOOSE, 200, 2))]
        for bot in ("medium", "strong")
    )
    table("Night Market against `goose.py`, in 200 games.", ["wins"], rows)


def scripts(scheduler: Scheduler) -> None:
    rows = ([g, over_fair_share(scheduler, g, "strong", f"{g} best", n)] for g, n in GAMES.items())
    table(f"`strong` against our best scripts: {OVER_FAIR}.", ["`strong` v best"], rows)


def bare(scheduler: Scheduler) -> None:
    def row(game: str) -> list[str]:
        rules = find_game(game).spec.cls
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "bare.py")).write_text(
                f"import kibitz, {rules.__module__} as rules\n"
                f"class Bare(rules.{rules.__name__}):\n    estimate = kibitz.Game.estimate\n"
            )
            return [
                game,
                over_fair_share(scheduler, str(file), "strong", f"{game} best", GAMES[game]),
            ]

    table("The same, with `estimate` removed.", ["`strong` v best"], map(row, ESTIMATED))


def levels(scheduler: Scheduler) -> None:
    pairs = [("easy", "random", 0.2), ("medium", "easy", 0.6), ("strong", "medium", 0.5)]
    rows = (
        [game, *(over_fair_share(scheduler, game, a, b, int(count * k)) for a, b, k in pairs)]
        for game, count in GAMES.items()
    )
    table(f"The levels: {OVER_FAIR}.", [f"`{a}` v `{b}`" for a, b, _ in pairs], rows)


def unseen(scheduler: Scheduler) -> None:
    rows = (
        [
            Path(game).stem,
            *(
                over_fair_share(scheduler, game, bot, script, 120)
                for bot in ("search:2000", "strong")
            ),
        ]
        for game, script in UNSEEN.items()
    )
    table(f"New games, against their scripts: {OVER_FAIR}.", ["`search:2000`", "`strong`"], rows)


def habits(scheduler: Scheduler) -> None:
    named, gain, armed = Sums(), Sums(), Sums()
    for batch in scheduler.results(Accusations(*prepared(WRECKERS)), 300):
        for right, made in batch:
            named.add(3 * right, made)
    for batch in scheduler.results(Disarmament(*prepared(NUKE)), 60):
        for gained, times in batch:
            gain.add(100 * gained)
            armed.add(times)
    figures = {
        "Wreckers: right accusations with the role unseen, over chance": named,
        "Nuke Nations: points of wins gained when forbidden to arm": gain,
        "Nuke Nations: times that a seat arms in a game": armed,
    }
    rows = ([name, describe(sums.ratio(), unit="number")] for name, sums in figures.items())
    table("Tables of `strong`.", ["mean"], rows)


def peer(_: Scheduler) -> None:
    columns = ["simulations", "CPU seconds", "our lead in points", "our wins"]
    title = "Hearts against `ISMCTSBot`, by its exploration constant. Ours is first in each pair."
    table(title, columns, against_peer.hearts(150))
    table("Leduc, in chips a hand.", ["exploitability"], against_peer.leduc(60))


if __name__ == "__main__":
    every = learning, market, scripts, bare, levels, unseen, habits, peer
    sections = {section.__name__: section for section in every}
    with Scheduler() as scheduler:
        for name in sys.argv[1:] or sections:
            sections[name](scheduler)
