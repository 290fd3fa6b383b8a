"""Measure the time and memory that printing takes for cards with art. It prints Markdown.

Each card has its own text and its own picture, of 1,200 by 900 pixels, which is as hard to
compress as a painting. A game has at most 1,024 cards, so 2,000 are two games' cards, handed to
the printer as one deck. Each figure is for a new process, from its start to its end.

Run `.venv/bin/python benchmarks/print_speed.py` on an idle machine, where it takes a few minutes.
With `--quick`, it prints only 200 cards. It needs Linux or macOS.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops
from printing import table

ART = (1200, 900)
WORDS = "draw discard a card from the market gain two coins each rival loses one life then".split()  # noqa: SIM905
GAME = '''\
"""A deck to print."""
from kibitz import *

class Gallery(Game, players=2, cards=read_cards("{sheet}")):
    def start(self): self.ask(self.seats[0])
    @move
    def stop(self, seat: Seat): self.end()
    def score(self, seat): return 0
'''


def paint(folder: Path, count: int, ending: str) -> None:
    """Broad patches of colour, with detail at two finer scales."""
    rng = np.random.default_rng(0)

    def noise(coarseness: int, depth: int) -> Image.Image:
        shape = (ART[1] // coarseness, ART[0] // coarseness, 3)
        small = Image.fromarray(rng.integers(0, depth, shape, dtype=np.uint8))
        return small.resize(ART, Image.Resampling.BILINEAR)

    detail = ImageChops.add(noise(8, 48), noise(1, 12))
    for number in range(count):
        picture = ImageChops.add(noise(150, 196), ImageChops.offset(detail, number))
        picture.save(folder / f"{number}.{ending}", quality=90, compress_level=1)


def write_game(folder: Path, numbers: range, ending: str) -> Path:
    rng, rows = random.Random(numbers.start), ["name,cost,type,power,art,text"]
    for n in numbers:
        text = " ".join(rng.choices(WORDS, k=rng.randint(6, 45))).capitalize()
        rows.append(f"Relic {n},{n % 9},kind {n % 5},{n % 7 + 1},{n}.{ending},{text}.")
    stem = f"{ending}_{numbers.start}_{numbers.stop}"
    (folder / f"{stem}.csv").write_text("\n".join(rows))
    (folder / f"{stem}.py").write_text(GAME.format(sheet=f"{stem}.csv"))
    return folder / f"{stem}.py"


def print_as_one_deck(out: str, *files: str) -> None:
    from kibitz.engine.loader.registry import find_game
    from kibitz.printing.cards_pdf import cards_pdf
    from kibitz.printing.deck import deck_of
    from kibitz.printing.settings import PrintJob, PrintSettings
    from kibitz.printing.typesetter import open_typesetter

    folder = Path(files[0]).parent
    jobs = [
        PrintJob(game, 2, game.spec.checked_options({}), folder, PrintSettings())
        for game in map(find_game, files)
    ]
    deck = [card for job in jobs for card in deck_of(job)]
    Path(out).mkdir()
    with open_typesetter(folder) as typesetter:
        Path(out, "cards.pdf").write_bytes(cards_pdf(jobs[0], typesetter, deck))


def measure(folder: Path, cards: int, ending: str, kind: str) -> list[str]:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        out = Path(scratch, "out")
        games = [
            str(write_game(folder, range(start, min(start + 1000, cards)), ending))
            for start in range(0, cards, 1000)
        ]
        command = ["-m", "kibitz", "print", games[0], f"--out={out}", f"--format={kind}"]
        if len(games) > 1:
            command = [__file__, "--as-one-deck", str(out), *games]
        started = time.perf_counter()
        with subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("Printing failed.")
        return [
            f"{cards:,} cards, {ending.upper()} art, as {kind}",
            f"{time.perf_counter() - started:.1f}",
            f"{usage.ru_utime + usage.ru_stime:.1f}",
            f"{usage.ru_maxrss * (1 if sys.platform == 'darwin' else 1024) / 1e6:,.0f}",
            f"{sum(path.stat().st_size for path in out.iterdir()) / 1e6:,.0f}",
        ]


def rows(folder: Path, quick: bool) -> Iterator[Sequence[str]]:
    paint(folder, 200 if quick else 2000, "jpeg")
    for cards in (200,) if quick else (200, 1000, 2000):
        yield measure(folder, cards, "jpeg", "pdf")
    paint(folder, 200, "png")
    yield measure(folder, 200, "png", "pdf")
    yield measure(folder, 200, "jpeg", "png")
    yield measure(folder, 200, "jpeg", "tts")


def main() -> None:
    if sys.argv[1:2] == ["--as-one-deck"]:
        print_as_one_deck(*sys.argv[2:])
        return
    columns = ["seconds", "CPU seconds", "peak memory, MB", "files, MB"]
    with tempfile.TemporaryDirectory() as folder:
        table("Printing", columns, rows(Path(folder), "--quick" in sys.argv))


if __name__ == "__main__":
    main()
