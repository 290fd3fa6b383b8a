"""A deck from an .xlsx or .ods file."""

import datetime

import pytest

from kibitz import KibitzError, read_cards
from kibitz.engine.components.cards import attributes_of
from kibitz.engine.loader.bundle import Bundle
from kibitz.engine.loader.registry import find_game, load_portable
from workbooks import ods, ods_cell, xlsx, zipped

ROWS = [
    ["Name", "Count", "Cost", "Flying", "Code", "Text"],
    ["Dragon", 2.0, 1500.0, True, "007", "Burns a hut.\nSleeps."],
    [7, None, -2, False, 12, None],
]
DRAGON = ("Dragon", {"cost": 1500, "flying": True, "code": "007", "text": "Burns a hut.\nSleeps."})
CARDS = [DRAGON, DRAGON, ("7", {"cost": -2, "flying": False, "code": "12", "text": ""})]
PAIR = [["Name", "Kind"], ["Imp", None], ["Elf", None]]
TEXT = 'office:value-type="string"'
both_formats = pytest.mark.parametrize("write", [xlsx, ods])


@pytest.fixture
def deck(tmp_path):
    def read(content, *worksheet, **columns):
        path = tmp_path / "cards.book"  # the content tells the format
        path.write_bytes(content)
        cards = read_cards(path, *worksheet, **columns)
        return [(card.name, attributes_of(card)) for card in cards]

    return read


@both_formats
def test_numbers_flags_and_text_are_read_as_they_are_shown(deck, write):
    assert deck(write({"Deck": ROWS})) == CARDS


@both_formats
def test_the_table_may_start_anywhere_and_a_slip_has_its_true_place(deck, write):
    rows = [[], [None, "My deck"], [], *([None, None, *row] for row in ROWS)]
    assert deck(write({"Deck": rows})) == CARDS
    rows[4][4] = 1.5
    with pytest.raises(KibitzError, match=r"worksheet Deck, row 5, column E \(Cost\): '1.5' is"):
        deck(write({"Deck": rows}))


@both_formats
def test_the_only_worksheet_with_headings_is_taken(deck, write):
    assert deck(write({"Notes": [["To do"], ["More dragons"]], "Deck": ROWS, "Empty": []})) == CARDS


@both_formats
def test_the_designer_chooses_among_worksheets(deck, write):
    book = write({"Events": [["Event", "Text"], ["Flood", "Wet"]], "Deck": ROWS})
    with pytest.raises(KibitzError, match=r'worksheets Events and Deck\. .*, "Events"\)'):
        deck(book)
    assert deck(book, "deck") == CARDS
    assert deck(book, "Events") == [("Flood", {"text": "Wet"})]
    with pytest.raises(KibitzError, match=r"no worksheet 'Dek'\. It has Events and Deck"):
        deck(book, "Dek")


def test_a_hidden_worksheet_is_read_only_by_name(deck):
    book = xlsx({"Deck": ROWS, "Old": PAIR}, lambda book, _: book.worksheets()[1].hide())
    assert (deck(book), len(deck(book, "Old"))) == (CARDS, 2)


def test_formulas_dates_and_formats_in_xlsx(deck):
    def edit(book, sheet):
        sheet.write_formula("B2", "=1+2", None, 3)
        sheet.write("C2", 7, book.add_format({"num_format": "000"}))
        sheet.write("D2", 0.07, book.add_format({"num_format": "0%"}))
        sheet.write("E2", datetime.date(2024, 1, 2), book.add_format({"num_format": "d-mmm"}))

    book = xlsx({"Deck": [["Name", "Cost", "Code", "Odds", "Day"], ["Imp"]]}, edit)
    assert deck(book) == [("Imp", {"cost": 3, "code": "007", "odds": "7%", "day": "2024-01-02"})]


def test_formulas_dates_and_formats_in_ods(deck):
    row = [
        "Imp",
        ods_cell('table:formula="of:=1+2" office:value-type="float" office:value="3"', "3"),
        ods_cell('office:value-type="float" office:value="7"', "007"),
        ods_cell('office:value-type="percentage" office:value="0.07"', "7%"),
        ods_cell('office:value-type="date" office:date-value="2024-01-02"', "2 Jan"),
    ]
    book = ods({"Deck": [["Name", "Cost", "Code", "Odds", "Day"], row]})
    assert deck(book) == [("Imp", {"cost": 3, "code": "007", "odds": "7%", "day": "2024-01-02"})]


def with_cell(cell):
    return ods({"Deck": [PAIR[0], ["Imp", cell], PAIR[2]]})


def with_formula(*value):
    return xlsx({"Deck": PAIR}, lambda _, sheet: sheet.write_formula("B2", "=C9", None, *value))


def merged(cells, value, rows=PAIR):
    return xlsx({"Deck": rows}, lambda _, sheet: sheet.merge_range(cells, value))


def test_a_formula_may_give_a_blank(deck):
    assert deck(with_cell(ods_cell('table:formula="of:=C9"')), kind=str)[0] == ("Imp", {"kind": ""})


def test_a_column_declared_as_text_keeps_a_failed_formula(deck):
    assert deck(with_formula("#VALUE!"), kind=str)[0] == ("Imp", {"kind": "#VALUE!"})


@pytest.mark.parametrize(
    "book",
    [merged("B2:B3", "folk"), with_cell(ods_cell(f'{TEXT} table:number-rows-spanned="2"', "folk"))],
    ids=["xlsx", "ods"],
)
def test_a_cell_merged_down_a_column_belongs_to_each_card(deck, book):
    assert deck(book) == [("Imp", {"kind": "folk"}), ("Elf", {"kind": "folk"})]


def test_a_cell_merged_across_the_table_is_a_title(deck):
    assert deck(merged("A3:F3", "Numbers", [*ROWS[:2], [], ROWS[2]])) == CARDS


def far(cell):
    return xlsx({"Deck": ROWS}, lambda _, sheet: sheet.write(cell, "x"))


REFUSED = {
    "row 2, column B .* gives #REF!": with_formula("#REF!"),
    "row 2, column B .* gives #DIV/0!": with_cell(
        ods_cell(f'table:formula="of:=1/0" {TEXT} office:string-value=""', "#DIV/0!")
    ),
    "row 2, column B .* no saved value": with_formula(""),
    "column B .* no saved value": with_formula(),
    "no saved value": with_cell(b'<table:table-cell table:formula="of:=1+1"/>'),
    "row 2, column B .* several rows share": merged("B2:B3", 6, [["Name", "Count"], *PAIR[1:]]),
    "row 2, column C .* merged across columns": merged("C2:D2", 1, ROWS),
    "at most 10,000 rows, and this has something in row 1,000,000": far("CV1000000"),
    "at most 200 columns": far("XFD2"),
    "at most 200 columns, and row 2": with_cell(
        ods_cell(f'{TEXT} table:number-columns-repeated="999999999"', "x")
    ),
    "at most 10,000,000 characters": xlsx({"Deck": [["x" * 30_000] * 20] * 20}),
    "unpacks to at most 20 MB": zipped({"xl/workbook.xml": bytes(21_000_000)}),
    "is damaged": xlsx({"Deck": ROWS})[:-40],
    "is not a workbook that can be read": zipped({"word/document.xml": "<a/>"}),
    r"is an \.xls workbook, or has a password": b"\xd0\xcf\x11\xe0",
    "no worksheet with anything in it": xlsx({"Deck": []}),
    "no cards below its headings": xlsx({"Deck": ROWS[:1]}),
}


@pytest.mark.parametrize("why", REFUSED)
def test_a_workbook_that_could_be_misread_is_refused(deck, why):
    with pytest.raises(KibitzError, match=why):
        deck(REFUSED[why])


def test_a_csv_file_has_no_worksheets(deck):
    with pytest.raises(KibitzError, match="is not a workbook, so it has no worksheet 'Deck'"):
        deck(b"Name\nImp", "Deck")


def test_a_stored_game_keeps_its_workbook(game_file, tmp_path):
    (tmp_path / "cards.xlsx").write_bytes(xlsx({"Deck": ROWS}))
    body = """
        @move(card=DECK)
        def pick(self, seat, card: Card):
            self.ask(0)
    """
    path = game_file(body, top="DECK = read_cards('cards.xlsx')", head="players=1, cards=DECK")
    sources = find_game(path).bundle
    (tmp_path / "cards.xlsx").unlink()
    assert load_portable(sources).spec.cards["Dragon"].cost == 1500


def test_line_ends_make_a_new_version_of_a_workbook_but_not_of_text():
    def versions(start):
        files = ((("a.py", b""), ("cards", start + end)) for end in (b"\n", b"\r", b"\r\n"))
        return len({Bundle(one).version for one in files})

    assert (versions(b"PK\x03\x04"), versions(b"Name")) == (3, 1)
