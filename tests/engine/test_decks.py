"""A designer's own cards: from a spreadsheet or the file, and what is printed on them."""

from enum import Enum

import pytest

from kibitz import Card, Cards, KibitzError, new_match, read_cards
from kibitz.engine.cards import attributes_of
from kibitz.engine.faces import face_of
from support import FIXTURES, assert_paths_agree

SHEET = """\
Name,Count,Kind,Victory Points,Flying,Text
Dragon,2,beast,1500,yes,"Burns a hut, then sleeps"
Café Owner,3,folk,-2,no,
Knight,1,folk,0,no,Guards the gate
"""
SEMICOLONS = SHEET.replace(",", ";").replace(
    '"Burns a hut; then sleeps"', "Burns a hut, then sleeps"
)
DRAGON = {"kind": "beast", "victory_points": 1500, "flying": True}


@pytest.fixture
def deck(tmp_path):
    def read(content, **columns):
        path = tmp_path / "cards.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_cards(path, **columns)

    return read


def contents(cards):
    return [(card.name, attributes_of(card)) for card in cards]


def test_a_row_is_a_card_and_a_column_is_an_attribute(deck):
    cards = deck(SHEET)
    assert [card.name for card in cards] == ["Dragon"] * 2 + ["Café Owner"] * 3 + ["Knight"]
    assert attributes_of(cards["Dragon"]) == DRAGON | {"text": "Burns a hut, then sleeps"}
    assert cards.count(cards["Café Owner"]) == 3
    assert cards["Café Owner"].victory_points == -2


@pytest.mark.parametrize(
    "saved",
    [
        SEMICOLONS,
        f"\ufeffMy deck, v3;;;;;\n;;;;;\n{SEMICOLONS};;;;;\n".replace("\n", "\r\n"),
        f"sep=;\n{SEMICOLONS}",
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        SHEET.encode("cp1252"),
        SHEET.replace("\n", "\r"),
        SHEET.replace("\nKnight", "\n\n,,,,,\nKnight"),
        SHEET.replace("Count", "Qty").replace("Name", " CARD NAME "),
        SHEET.replace("1500", '"1,500"').replace(",3,", ",3.0,").replace("-2", "−2"),
        SHEET.replace("1500", "$1500").replace(",2,", ",x2,").replace(",0,", ",-,"),
        SHEET.replace(",yes,", ",TRUE,").replace(",no,", ",,"),
        SHEET.replace("Knight,1", "Knight,") + "Ghost,0,folk,1,no,\n",
        SHEET.replace("Owner,3", "Owner,2") + "Café Owner,1,folk,-2,no,\n",
        SHEET + "Total,6,,,,\n",
    ],
    ids=range(14),
)
def test_it_reads_the_same_however_it_was_saved(deck, saved):
    assert contents(deck(saved)) == contents(deck(SHEET))


def test_a_column_can_be_given_a_type(deck):
    kinds = Enum("Kind", "BEAST FOLK")
    dragon = deck(SHEET, kind=kinds, victory_points=str)["Dragon"]
    assert (dragon.kind, dragon.victory_points) == (kinds.BEAST, "1500")
    with pytest.raises(KibitzError, match=r"no column for `flyng`\. Did you mean flying"):
        deck(SHEET, flyng=bool)


@pytest.mark.parametrize(
    ("saved", "why"),
    [
        ("", "needs a row of headings, one of which is Name"),
        ("Name,Count\n", "has no cards below its headings"),
        (b"PK\x03\x04", "is a workbook"),
        (SHEET.replace("1500", "lots"), r"row 2, column D \(Victory Points\): 'lots' is not a"),
        (SHEET.replace("1500", "1.5"), "'1.5' is not a whole number"),
        (SEMICOLONS.replace("1500", "1,500"), "'1,500' is not a whole number"),
        (SHEET.replace(",3,", ",999999999,"), "row 3, .* from 0 to 256 cards"),
        (SHEET.replace(",3,", ",-1,"), "row 3, .* from 0 to 256 cards"),
        (SHEET.replace("Knight", "dragon"), "row 2 has a different card named Dragon"),
        (SHEET.replace("Knight", ""), "row 4, .* a card needs a name"),
        (SHEET.replace('"', ""), "'then sleeps' is under no heading"),
        (SHEET.replace('sleeps"', "sleeps"), "row 2: a quotation mark is opened and never closed"),
        (SHEET.replace("Flying", "kind"), "another column has the same heading"),
    ],
    ids=range(13),
)
def test_a_slip_in_the_sheet_is_named(deck, saved, why):
    with pytest.raises(KibitzError, match=why):
        deck(saved)


def test_copies_can_be_counted_in_the_file():
    imp, ogre = Card("Imp"), Card("Ogre")
    assert list(Cards({ogre: 1, imp: 2})) == [imp, imp, ogre]
    with pytest.raises(KibitzError, match="from 0 to 256 copies"):
        Cards({imp: 10**9})


def test_a_face_leaves_off_what_is_blank(deck):
    cards = deck(SHEET)
    dragon = "beast, victory points 1500, flying. Burns a hut, then sleeps."
    assert str(face_of(cards["Dragon"])) == dragon
    assert str(face_of(cards["Knight"])) == "folk. Guards the gate."
    assert face_of(Card("Sky", colour="#0000ff")) == ([], "", "Sky", "#0000ff")


def test_a_deck_from_a_sheet_plays_compiled():
    assert assert_paths_agree(FIXTURES / "allotment.py", 3, {}, seed=1).moves_made == 42


def test_a_name_is_typed_without_its_accents_or_marks(game_file, tmp_path):
    (tmp_path / "cards.csv").write_text(SHEET.replace("Knight", "King's Man"), encoding="utf-8")
    body = """
        @move(card=DECK)
        def pick(self, seat, card: Card):
            self.ask(0)
    """
    path = game_file(body, top="DECK = read_cards('cards.csv')", head="players=1, cards=DECK")
    match = new_match(path)
    for typed in ("pick cafe owner", "pick kings man"):
        match.play(0, typed)
    assert [m["move"] for m in match.record()["moves"]] == ["pick Café Owner", "pick King's Man"]
