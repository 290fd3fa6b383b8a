"""A designer's own cards: from a spreadsheet or the file, and what is printed on them."""

from enum import Enum
from pathlib import Path

import pytest

from kibitz import Card, Cards, KibitzError, new_match, read_cards
from kibitz.engine.components.cards import attributes_of
from kibitz.engine.view.card_face import face_of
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
        SHEET.replace("é", "e\N{COMBINING ACUTE ACCENT}"),
    ],
    ids=range(15),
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
        ("", "needs a row of headings above its cards"),
        ("Name,Count\n", "has no cards below its headings"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(64)), "is not text in UTF-8, UTF-16 or Windows-1252"),
        (SHEET.replace("1500", "lots"), r"row 2, column D \(Victory Points\): 'lots' is not a"),
        (SHEET.replace("1500", "1.5"), "'1.5' is not a whole number"),
        (SEMICOLONS.replace("1500", "1,500"), "'1,500' is not a whole number"),
        (SHEET.replace(",3,", ",999999999,"), "row 3, .* from 0 to 1,024 cards"),
        (SHEET.replace(",3,", ",-1,"), "row 3, .* from 0 to 1,024 cards"),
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


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_one_accented_letter_in_a_short_file_is_read_exactly(deck, encoding):
    for letter in bytes(range(0x80, 0x100)).decode("cp1252", "ignore").replace("\xa0", ""):
        (card,) = deck(f"Name\nCaf{letter}".encode(encoding))
        assert card.name == f"Caf{letter}"


def test_an_accent_at_the_end_of_a_long_file_decides_its_encoding(deck):
    rows = "".join(f"Imp {n},{'x' * 2000}\n" for n in range(200))
    assert deck(f"Name,Text\n{rows}Café,\n".encode("cp1252"))["Café"].text == ""


def names(cards):
    return [card.name for card in cards]


@pytest.mark.parametrize(
    "heading",
    ["Copies", "QTY.", "Num", "Duplication", "# of copies", "No. in deck", "Card count", "Anzahl"],
)
def test_the_usual_headings_for_copies(deck, heading):
    assert contents(deck(f"{heading},Name\n2,Imp\n,Elf\n")) == [("Imp", {})] * 2 + [("Elf", {})]


@pytest.mark.parametrize(
    ("heading", "attribute"),
    [("#", "number"), ("Number", "number"), ("No.", "no"), ("Amount", "amount")],
)
def test_the_designer_says_whether_a_doubtful_column_is_the_copies(deck, heading, attribute):
    sheet = f"Name,{heading}\nImp,3\nElf,2\n"
    with pytest.raises(KibitzError, match=f'count="{heading}" to say which .* count=None'):
        deck(sheet)
    assert names(deck(sheet, count=heading)) == ["Imp"] * 3 + ["Elf"] * 2
    single = [("Imp", {attribute: 3}), ("Elf", {attribute: 2})]
    assert contents(deck(sheet, count=None)) == contents(deck(sheet, **{attribute: int})) == single


@pytest.mark.parametrize(
    ("sheet", "first"),
    [
        ("#,Name\n1,Imp\n2,Elf\n3,Orc", {"number": 1}),
        ("No.,Name\n07,Imp\n03,Elf\n05,Orc", {"no": "07"}),
        ("Amount,Name\n500,Imp\n100,Elf\n50,Orc", {"amount": 500}),
        ("Num,Name\nIV,Imp\nII,Elf\nIX,Orc", {"num": "IV"}),
        ("Num,Count,Name\n5,1,Imp\n2,1,Elf\n7,1,Orc", {"num": 5}),
        ("Card #,Title\n9,Imp\n2,Elf\n4,Orc", {"card": 9}),
        ("Max copies,Name\n9,Imp\n2,Elf\n4,Orc", {"max_copies": 9}),
    ],
)
def test_a_column_that_is_evidently_not_the_copies_is_an_attribute(deck, sheet, first):
    cards = deck(sheet)
    assert (names(cards), attributes_of(cards["Imp"])) == (["Imp", "Elf", "Orc"], first)


def test_a_type_settles_which_of_two_columns_is_the_copies(deck):
    cards = deck("Name,Count,Quantity\nWood,2,5", quantity=int)
    assert contents(cards) == [("Wood", {"quantity": 5})] * 2


@pytest.mark.parametrize(
    "sheet",
    [
        "Label,Level\nImp,1\nElf,2",
        "Type,Level\nImp,1\nElf,2",
        "id,type\nImp,folk\nElf,folk",
        "ID,Type,Label\n1,a,Imp\n2,b,Elf",
        "ID,Image Name,Spell Name\n1,a.png,Imp\n2,b.png,Elf",
        "Creature,Cost\nImp,1\nElf,2",
        "Title,Name\nSir,Imp\nLady,Elf",
        "Name,2,3\nImp,1,1\nElf,2,2",
        "Title,Reward\nImp,Name\nElf,Card",
        "Creature,Cost,Reward\nImp,1,Card\nElf,2,Card",
        "Creature,Count,Reward\nImp,,Card\nElf,,Card",
        "Card\nName,Cost\nImp,1\nElf,2",
        "Title,My deck\nVersion,3\nName,Cost,Mood\nImp,1,sly\nElf,2,shy",
        "Type,Monsters\nMood,Title,Cost\nsly,Imp,1\nshy,Elf,2",
        "Version,3\nName,Mood\nImp,sly\nElf,shy",
        "Title,My deck\nName,Count\nImp,1\nElf,1",
        "My deck, v3\nName,Cost\nImp,1\nElf,2",
        "My deck, v3\n\nName,Mood\nImp,sly\nElf,shy",
        "Title;Reward\nImp;Gold, Card, Name\nElf;Wood",
        'Name, Text\n Imp , "a, b" \nNAME,TEXT\nElf,c',
    ],
)
def test_the_names_are_found(deck, sheet):
    assert names(deck(sheet)) == ["Imp", "Elf"]


def test_the_designer_names_the_column_of_names(deck):
    sheet = "Name,Suit,Rank\nPip,Cups,2\nPip,Coins,2\n"
    assert contents(deck(sheet, name="suit"))[0] == ("Cups", {"name_": "Pip", "rank": 2})
    assert deck(sheet, name="Suit", suit=str)["Cups"].suit == "Cups"
    assert deck(sheet, name=("Rank", "Suit"))["2 Coins"].rank == 2
    assert names(deck(sheet + "Pip,Cups,2\n", name=None)) == ["Card 1", "Card 1", "Card 2"]


def test_a_column_may_be_called_what_an_argument_is(deck):
    cards = deck("Name,File,Worksheet\nImp,1,2", file=str, worksheet=str)
    assert contents(cards) == [("Imp", {"file": "1", "worksheet": "2"})]


def test_a_column_headed_by_a_symbol_is_kept(deck):
    (card,) = deck("Name,$,⚔️,+VP,-VP,Cost ($)\nImp,1,2,3,4,5")
    expected = {"dollar": 1, "crossed_swords": 2, "plus_vp": 3, "minus_vp": 4, "cost": 5}
    assert attributes_of(card) == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["red", "Red", "red"],
        ["two  spaces", "a\ttab", "one\n\nthree"],
        ["+", "-", "\N{EN DASH}"],
        ["007", "7", "12"],
        ["X", "Y", "X"],
        ["X", "X", "1"],
        ['"Big" Jim', 'say "hi" , then go', "a;b|c"],
    ],
)
def test_text_is_kept_as_it_was_typed(deck, cells):
    quoted = (cell.replace('"', '""') for cell in cells)
    sheet = "Name,Mark\n" + "".join(f'Imp {n},"{cell}"\n' for n, cell in enumerate(quoted))
    assert [card.mark for card in deck(sheet.replace("\n", "\r\n"))] == cells


def test_a_mark_tells_members_of_an_enum_apart(deck):
    grades = Enum("Grade", {"A": "A", "A_PLUS": "A+"})
    cards = deck("Name,Grade\nImp,a+\nElf,a\nOrc,A plus", grade=grades)
    assert [card.grade for card in cards] == [grades.A_PLUS, grades.A, grades.A_PLUS]
    with pytest.raises(KibitzError, match="'A-' is not"):
        deck("Name,Grade\nImp,A-", grade=grades)


@pytest.mark.parametrize(
    ("foot", "more"),
    [
        ("Total,3,,", []),
        ("TOTAL:,,,7", []),
        (",3,,", []),
        (",3,Total,5", []),
        ("Subtotal,3,,\nOrc,1,folk,1", ["Orc"]),
        ("Total,1,spell,4", ["Total"]),
        ("Total,1,,\nOrc,1,folk,1", ["Total", "Orc"]),
    ],
)
def test_a_row_of_totals_is_told_from_a_card_named_total(deck, foot, more):
    cards = deck(f"Name,Count,Kind,Cost\nImp,2,folk,2\nElf,1,folk,3\n{foot}")
    assert names(cards) == ["Imp", "Imp", "Elf", *more]


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ("ID,Type\na1,Imp\na2,Elf", 'names could be in ID or Type.* name="ID"'),
        ("Suit,Rank\nCups,1\nCups,2\nCoins,1", r'name=\("Suit", "Rank"\).* name=None'),
        ("Imp,3,Gold\nElf,2,Card\nOrc,1,Iron", "needs a row of headings"),
        ("Elf,2,Card\nOrc,1,Iron", "needs a row of headings"),
        ("Imp,sly\nElf,shy\nOrc,shy", "no column headed Name in row 1"),
        ("Animal,Gift\nCat,Gold\nOwl,Card\nDog,Bone", "row 3: either this row or row 1"),
        ("Name,Count\nImp,1\n\nName,Count,Cost\nElf,1,2", "row 4: .* and so does row 1"),
        ("Name,Mood\nImp,sly\nName,Count\nElf,2", "row 3: .* and so does row 1"),
        ("Type,Monsters\nName,Mood\nImp,sly", "row 1: either this row or row 2"),
        ("Name\nImp\nCard, the great\nElf", "'the great' is under no heading"),
        ("Title,Reward\nImp,Card,new\nElf,Gold,old", "'new' is under no heading"),
        ("Name,Count,Qty\nImp,1,2", "Count or Qty could be the number of copies"),
        ("Num,Name\n1,Imp\n2,Elf\n3,Orc", "Num could be the number of copies"),
        ("Name,Count\nImp,-", "'-' is not a number of copies"),
        ("Name,Count\nImp,x", "'x' is not a number of copies"),
        ("Name,Count\nImp,0", "0 copies of every card"),
        ("Name,Cost\nStrike,1\nStrike+,1", "can't tell the two names apart"),
        ("Name,Mood\nImp,sly\nImp,Sly", r'different card named Imp.*name=\("Name", "Mood"\)'),
        ("Name,$\nImp,1\nImp,2", "different card named Imp"),
        ("Name,Name\nImp,Elf", "another column has the same heading"),
        ("Name,Count\nImp,2\nElf,1\nTotal,4", "row 4, .* does not add up"),
        ("Name,Count\nImp,2\nElf,1\nTotal,3\nBy Ann,", "row 4, .* is not the last row"),
        ("Name,Count,Text\nImp,2,\nElf,1,\nTotal,3,cards", "row 4, .* has other text in it"),
        ('Name\n"Big" Jim', "row 2: a cell goes on after its closing quotation mark"),
        (f"Name,Text\nImp,{'x' * 200}\x07", r"row 2, column B .* control character '\\x07'"),
    ],
)
def test_what_could_be_misread_is_refused(deck, sheet, why):
    with pytest.raises(KibitzError, match=why):
        deck(sheet)


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"name": "Lable"}, "no column 'Lable'. It has Name, Count, Kind"),
        ({"count": "Num"}, "no column 'Num'"),
        ({"name": str}, "takes headings or None for `name`"),
        ({"count": 3}, "takes a heading or None for `count`"),
        ({"sheet": "Deck"}, r'as in read_cards\("cards.xlsx", "Deck"'),
    ],
)
def test_a_wrong_argument_is_named(deck, arguments, why):
    with pytest.raises(KibitzError, match=why):
        deck(SHEET, **arguments)


@pytest.mark.parametrize(
    "sheet",
    [
        "Item,Use,Effect\nSword,Hand,Hit\nKey,Door,Attack\nHelm,Head,Save",
        "Item,Use,Does\n\nKey,Door,Attack\nSword,Hand,Hit\nHelm,Head,Save",
        "Item,Slot,Bonus\nKey,Belt,-\nSword,Hand,2\nHelm,Head,3",
        "Item,Outcome\nStorm,Lose gold\nTitle,Card\nFeast,Gain food",
        "Item,Gift\nDuke,Gold\nCount,Card\nKing,Land",
        "Item,2,3\nSword,a,b\nKey,c,d\nHelm,e,f",
    ],
)
def test_a_cards_row_is_not_taken_for_the_headings(deck, sheet):
    with pytest.raises(KibitzError, match="either this row or row 1 could be the headings"):
        deck(sheet)
    assert len(deck(sheet, name="Item")) == 3


@pytest.mark.parametrize("row", ["Key,Sea,big", "Eel,Sea,Attack"])
def test_a_stray_cell_does_not_make_a_row_the_headings(deck, row):
    with pytest.raises(KibitzError, match="row 3: either this row or row 1"):
        deck(f"Animal,Habitat,\nFox,Wood,\n{row}\nOwl,Sky,")


@pytest.mark.parametrize(
    "heading",
    [
        *("Copies (base game)", "Copies needed", "Copy Count", "Counts", "Quantities"),
        *("Qty to print", "Qty.in Set"),
    ],
)
def test_a_longer_heading_for_copies(deck, heading):
    assert contents(deck(f"Name,{heading}\nImp,2\nElf,1")) == [("Imp", {})] * 2 + [("Elf", {})]


@pytest.mark.parametrize(
    "heading",
    ["Item Count", "ItemCount", "In Deck", "Card Amount", "# of", "Count 2p", "No. in deck (2p)"],
)
def test_a_heading_that_hints_at_copies_is_never_ignored(deck, heading):
    sheet = f"Name,{heading}\nImp,2\nElf,3"
    with pytest.raises(KibitzError, match="could be the number of copies"):
        deck(sheet)
    assert len(deck(sheet, count=heading)) == 5
    assert len(deck(f"Name,{heading},Qty\nImp,2,1\nElf,3,2")) == 3
    assert len(deck(f"Name,{heading}\nImp,yes\nElf,no")) == 2


@pytest.mark.parametrize(
    "label", ["Card total", "Total (all)", "Deck size", "All cards", "Cards in deck:"]
)
def test_a_last_row_of_totals_has_many_labels(deck, label):
    assert len(deck(f"Name,Count,Cost\nImp,2,1\nElf,3,2\n{label},5,")) == 5


@pytest.mark.parametrize("row", ["Total Recall,2,", "Total Recall,3,", "Total Recall,3,4"])
def test_a_card_may_have_total_in_its_name(deck, row):
    assert "Total Recall" in names(deck(f"Name,Count,Cost\nImp,2,1\nElf,3,2\n{row}"))


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ("Name,Count\nImp,2\nElf,3\nTotal monsters,5\nZap,4", "row 4, .* could be a card"),
        ("Name,Count,Cost\nImp,2,1\nZap,3,1\nHex,4,1\nSpell total,7,", "row 5, .* could be a"),
        ("Name,Count\nImp,2\nElf,3\nTotal: 5 cards,", "row 4, .* row of totals"),
        ("Name,Copies (base),Copies (promo)\nImp,1,2", r"\(base\) or .* number of copies"),
        ("Name,Count\nImp,2\nTotal imps,2\nZap,4\nTotal spells,4", "row 5, .* could be a card"),
        ("Name,Count\nImp,2\nElf,3\nDeck,5", "row 4, .* could be a card"),
        ("Name,Value\nCoin,$5\nCoin,€5", "row 3, .* has both .* value=str"),
        ("Name,Shift\nFate,+1\nFate,1", "different card named Fate"),
    ],
)
def test_what_would_change_the_deck_unseen_is_refused(deck, sheet, why):
    with pytest.raises(KibitzError, match=why):
        deck(sheet)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Text", ["+1", "+2", ""]),
        ("Effect", ["Yes", "No"]),
        ("Card Text", ["1", "2"]),
        ("Cost", ["X", "X"]),
        ("Mana Cost", ["X", ""]),
        ("Colour", ["Y", "Y"]),
    ],
)
def test_a_heading_can_show_that_a_column_is_text(deck, heading, cells):
    cards = deck(f"Name,{heading}\n" + "".join(f"Imp {n},{c}\n" for n, c in enumerate(cells)))
    assert [value for card in cards for value in attributes_of(card).values()] == cells


def test_a_suit_in_a_heading_is_spelt_out_like_any_symbol(deck):
    (card,) = deck("Name,❤️,♦,♠ Cost\nImp,1,2,3")
    assert attributes_of(card) == {"heavy_black_heart": 1, "black_diamond_suit": 2, "cost": 3}


def test_the_manuals_example(deck):
    page = (Path(__file__).parents[3] / "docs/decks.md").read_text(encoding="utf-8")
    cards = deck(page.split("```csv\n")[1].split("```")[0])
    assert (len(cards), cards["Dragon"].victory_points, cards["Dragon"].flying) == (8, 3, True)


def test_a_face_keeps_line_breaks_and_has_a_form_for_one_line(deck):
    face = face_of(deck('Name,Bonus,Mood\nHeir,"+1 Attack\n\n+1 Gold",-')["Heir"])
    assert (face.traits, face.text) == ([], "+1 Attack\n\n+1 Gold.")
    assert str(face) == "+1 Attack / +1 Gold."


def test_a_face_shows_a_number_that_happens_to_be_the_cards_name(deck):
    assert face_of(deck("ID,Cost\n3,3")["3"]).traits == ["cost 3"]
    assert face_of(Card("7", rank=7)).traits == []


def test_copies_can_be_counted_in_the_file():
    imp, ogre = Card("Imp"), Card("Ogre")
    assert list(Cards({ogre: 1, imp: 2})) == [imp, imp, ogre]
    with pytest.raises(KibitzError, match="from 0 to 1,024 copies"):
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
