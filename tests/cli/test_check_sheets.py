"""`kibitz check` says what it read from each sheet."""

from pathlib import Path

import pytest

from workbooks import xlsx

SHEET = """\
My deck
Label,Num,$,Mood
Imp,3,1,sly
Elf,2,2,Sly
Ghost,0,1,shy
Spells,,,
Total,6,,
"""
GAME = """\
from kibitz import Game, move, read_cards

DECK = read_cards("cards.csv") + read_cards("more.xlsx")


class Mine(Game, players=1, cards=DECK):
    def start(self):
        self.ask(0)

    @move
    def stop(self, seat):
        self.end("Stopped.")

    def score(self, seat):
        return 0
"""
READ = """\
read  cards.csv: 6 cards of 3 kinds.
      Names: Label.
      Copies: Num.
      Attributes: $ as dollar (number), Mood (text).
      Left out: row 1 (a title), row 5 (0 copies), row 7 (totals).
note  cards.csv, row 6: a name alone counts as a card. Delete any that is not.
note  cards.csv: Mood has both 'sly' and 'Sly', which the rules take as different.
read  more.xlsx, worksheet Deck: 1 card of 1 kind.
      Names: Name.
      Copies: no column, so one a row.
      Attributes: none.
      Left out: worksheet Notes.
"""


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("", "", 0), ("self.end", "self.edn", 1), ("cards=DECK", "cards=DEKC", 2)],
    ids=["sound", "a fault", "does not load"],
)
def test_check_says_what_it_read(kibitz_, old, new, code):
    Path("cards.csv").write_text(SHEET)
    Path("more.xlsx").write_bytes(xlsx({"Notes": [["To do"]], "Deck": [["Name"], ["Orc"]]}))
    Path("mine.py").write_text(GAME.replace(old, new))
    outcome = kibitz_("check mine.py")
    assert (outcome.code, outcome.out[: len(READ)]) == (code, READ)
