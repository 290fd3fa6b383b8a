"""Any file is a deck whose cards can be named and drawn, or is refused."""

import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from kibitz import read_cards
from kibitz.engine import limits
from kibitz.engine.faces import face_of
from kibitz.engine.reading import card_names
from kibitz.engine.words import words
from support import FIXTURES

from .fuzzing import cases, damaged, done_or_refused, texts

HEADINGS = ["Name", "Count", "Cost", "Text", "Colour", "Rank", "Suit", "Self", "Class", "2", ""]
CELLS = ["Imp", "Ogre", "7H", "Total", "yes", "x2", "$3", "1.0", "1 000", "-", "3", "1", "red", ""]


@st.composite
def sheets(draw):
    headings = ["Name", *draw(st.lists(st.sampled_from(HEADINGS) | texts, max_size=4))]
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
    columns=st.sampled_from([{}, {}, {}, {"cost": int}, {"cost": bool}, {"text": str}]),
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
