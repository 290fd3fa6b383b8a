"""How long a default playtest takes, learning included. It prints Markdown.

Run `.venv/bin/python benchmarks/playtests.py [GAME ...]`. Each game starts with no learnt models.
The first also starts with no compiled code, so it is run twice.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from printing import table

from kibitz.engine.loader.registry import built_in_names

MARKET = str(Path(__file__).parent / "night_market" / "market.py")


def playtest(game: str, cache: Path, out: Path) -> Sequence[str]:
    shutil.rmtree(cache / "learnt", ignore_errors=True)
    command, began = (
        [sys.executable, "-m", "kibitz", "playtest", game, "--out", str(out)],
        time.time(),
    )
    environment = os.environ | {"KIBITZ_CACHE_DIR": str(cache)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
        run.returncode = os.waitstatus_to_exitcode(status)
    if run.returncode:
        sys.exit(f"The playtest of {game} failed.")
    seconds, cpu = time.time() - began, usage.ru_utime + usage.ru_stime
    (study,) = json.loads((out / "report.json").read_text(encoding="utf-8"))["studies"]
    return f"{study['games']:,}", f"{seconds:.0f}", f"{cpu:.0f}", f"{usage.ru_maxrss / 1024:.0f}"


def rows(games: Sequence[str], folder: Path) -> Iterator[Sequence[str]]:
    names = [Path(game).stem for game in games]
    first = playtest(games[0], folder / "cache", folder / names[0])
    yield f"{names[0]}, with nothing compiled", *first
    for game, name in zip(games, names, strict=True):
        yield name, *playtest(game, folder / "cache", folder / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=[MARKET, *built_in_names()])
    parser.add_argument("--keep", type=Path, help="a new folder for the reports and the cache")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        columns = "main games", "seconds", "CPU seconds", "peak MB"
        table("Default playtests.", columns, rows(given.games, given.keep or Path(folder)))


if __name__ == "__main__":
    main()
