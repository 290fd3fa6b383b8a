"""Any file is a deck whose cards can be named and drawn, or is refused."""

import csv
import io
from zipfile import ZipFile

from hypothesis import given
from hypothesis import strategies as st

from kibitz import read_cards
from kibitz.engine import limits
from kibitz.engine.notation.parser import card_names
from kibitz.engine.view.card_face import face_of
from kibitz.util.text import words
from support import FIXTURES
from workbooks import ods, xlsx, zipped

from .fuzzing import cases, damaged, done_or_refused, texts

HEADINGS = ["Name", "Count", "Cost", "Text", "Colour", "Rank", "Suit", "Self", "Class", "2", ""]
HEADINGS += ["Label", "ID", "Num", "#", "$", "Card"]
CELLS = ["Imp", "Ogre", "7H", "Total", "yes", "x2", "$3", "1.0", "1 000", "-", "3", "1", "red", ""]
CELLS += ["Card", "Name", "007", "a\nb"]


@st.composite
def sheets(draw):
    first = draw(st.sampled_from(["Name", "Name", "Type", "Animal"]))
    headings = [first, *draw(st.lists(st.sampled_from(HEADINGS) | texts, max_size=4))]
    cells = st.one_of(*[st.sampled_from(CELLS)] * 3, texts)
    rows = st.lists(cells, min_size=1, max_size=len(headings) + draw(st.integers(0, 4)) // 4)
    written = io.StringIO()
    writer = csv.writer(written, delimiter=draw(st.sampled_from(",;\t|")))
    writer.writerows([draw(st.permutations(headings)), *draw(st.lists(rows, max_size=4))])
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    return written.getvalue().replace("\0", "\1").encode(encoding, "surrogatepass")


@cases(250)
@given(
    content=sheets() | damaged((FIXTURES / "allotment.csv").read_bytes()) | st.binary(),
    columns=st.sampled_from([{}, {}, {}, {"cost": int}, {"cost": bool}, {"text": str}])
    | st.sampled_from([{"name": None}, {"count": None}, {"name": ("Name", "Cost")}]),
)
def test_any_file(tmp_path, content, columns):
    (tmp_path / "cards.csv").write_bytes(content)
    with done_or_refused():
        cards = read_cards(tmp_path / "cards.csv", **columns)
        assert 1 <= len(cards) <= limits.CARDS
        names = card_names(cards)
        for card in cards:
            assert names.longest(words(card.name), loosely=False) == (card, ())
            f"{card} {face_of(card)}".encode()


@st.composite
def workbooks(draw):
    """One part is damaged, and zipped again so that the damage gets past the checksums."""
    rows = [["Name", "Count", "Cost"], ["Imp", 2, 1.0], ["Ogre", None, 3]]
    with ZipFile(io.BytesIO(draw(st.sampled_from([xlsx, ods]))({"Deck": rows}))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}
    name = draw(st.sampled_from(sorted(parts)))
    return zipped(parts | {name: draw(damaged(parts[name]))})


@cases(100)
@given(content=workbooks())
def test_any_workbook(tmp_path, content):
    (tmp_path / "cards.xlsx").write_bytes(content)
    with done_or_refused():
        assert 1 <= len(read_cards(tmp_path / "cards.xlsx")) <= limits.CARDS
