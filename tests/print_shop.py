"""Writes small games, prints them with `kibitz print`, and measures what comes out."""

from typing import NamedTuple

import numpy as np
import pypdfium2
from PIL import Image
from scipy import ndimage

from kibitz.cli.app import run

MM = 25.4 / 72  # in a point
_PIXELS_A_MM = 5
_GAME = '''\
"""Stop at once."""
from kibitz import *
DECK = Cards({cards})
class Mine(Game, players=2, cards=DECK, {head}):
    def start(self): self.ask(self.seats[0])
    @move
    def stop(self, seat: Seat): self.end("stopped")
    def score(self, seat): return 0
'''


class Patch(NamedTuple):
    """A part of a page that is all one colour, in millimetres."""

    x: float  # of its middle
    y: float
    width: float
    height: float


class Shop:
    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def game(self, cards, head=""):
        """`cards` is the source of what `Cards` takes, and `head` is more for the class line."""
        (self.folder / "mine.py").write_text(_GAME.format(cards=cards, head=head), "utf-8")

    def picture(self, name, colour, size=(300, 420)):
        Image.new("RGB", size, colour).save(self.folder / name)

    def print(self, flags="", out="out"):
        """Returns what the command said."""
        code = run(["print", "mine.py", "--out", out, *flags.split()])
        said = self._capsys.readouterr()
        assert code == 0, said.err
        return said.out

    def refusal(self, flags="", out="out"):
        assert run(["print", "mine.py", "--out", out, *flags.split()]) == 2
        return self._capsys.readouterr().err

    def pages(self, out="out"):
        return list(pypdfium2.PdfDocument((self.folder / out / "cards.pdf").read_bytes()))

    def text(self, out="out"):
        return " ".join(" ".join(map(text_of, self.pages(out))).split())

    def files(self, out="out"):
        return {path.name: path.read_bytes() for path in (self.folder / out).iterdir()}


def text_of(page):
    return page.get_textpage().get_text_range()


def pixels_of(page):
    return page.render(scale=_PIXELS_A_MM * MM).to_pil().convert("RGB")


def patches(picture, colour):
    """Each patch of this colour in a rendered page, in reading order."""
    is_colour = (np.abs(np.asarray(picture).astype(int) - colour) < 40).all(axis=2)
    found = []
    for rows, columns in ndimage.find_objects(ndimage.label(is_colour)[0]):
        middle = (columns.start + columns.stop) / 2, (rows.start + rows.stop) / 2
        size = columns.stop - columns.start, rows.stop - rows.start
        found.append(Patch(*(length / _PIXELS_A_MM for length in (*middle, *size))))
    return [patch for patch in found if min(patch.width, patch.height) > 3]


def cut_lines(page):
    """Where the cut marks say to cut, across and down the page."""
    across, down = set(), set()
    for path in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, bottom, right, top = (side * MM for side in path.get_bounds())
        if right - left < 0.3 and 4 <= top - bottom < 4.5:
            across.add(round((left + right) / 2, 2))
        if top - bottom < 0.3 and 4 <= right - left < 4.5:
            down.add(round(page.get_height() * MM - (top + bottom) / 2, 2))
    return sorted(across), sorted(down)
