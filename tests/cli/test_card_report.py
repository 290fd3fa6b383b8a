"""What `kibitz playtest` shows of cards, and what comes first in its summary and on its page."""

import contextlib
import csv
import io
import json
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

from bazaar import DOLLARS, FOREIGN, FORMULA, MARKUP, STRONG, write_bazaar
from kibitz.cli.app import run
from kibitz.terminal.findings import _findings
from kibitz.terminal.style import new_console
from kibitz.web.report.card_table import rounded
from kibitz.web.report.labels import Box, Name, place

QUICK = "--bots search:4 --jobs 1 --out out"
HIGHEST_WINS = """
    picks: PerSeat[int] = public()

    def start(self):
        self.ask(self.seats[0], self.pick)

    @move(n=range(3))
    def pick(self, seat, n: int):
        self.picks[seat] = n
        if seat == self.seats[-1]:
            self.end("all picked", winners=WINNERS)
        else:
            self.ask(self.left_of(seat), self.pick)
"""


def outputs(folder):
    folder = Path(folder)
    with (folder / "cards.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    page = (folder / "report.html").read_text(encoding="utf-8")
    return SimpleNamespace(
        folder=folder,
        rows=rows,
        page=page[page.index("<main") : page.index("</main>")],
        data=json.loads((folder / "report.json").read_bytes()),
    )


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


@pytest.fixture(scope="module")
def bazaar(tmp_path_factory):
    """Its path has a space, and is too long for one line of the terminal."""
    folder = tmp_path_factory.mktemp("a folder with a long name")
    game = str(write_bazaar(folder))
    flags = ["--bots", "search:8", "--games", "500", "--jobs", "1", "--set", f"{STRONG}.value=9"]
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(io.StringIO()) as out:
        patch.setenv("COLUMNS", "60")
        assert run(["playtest", game, *flags, "--out", str(folder / "out")]) == 0
    return SimpleNamespace(**vars(outputs(folder / "out")), game=game, printed=out.getvalue())


@pytest.mark.statistical
def test_the_sheet_has_each_card_with_the_reports_figures(bazaar):
    table = bazaar.data["studies"][0]["tables"]["cards"]["rows"]
    figures = {row["label"]: row["figures"] for row in table}
    assert len(bazaar.rows) == len(figures) == 12
    for row in bazaar.rows:
        known = figures[row["name"].removeprefix("'")]
        worth = [float(row[column]) for column in ("worth_low", "worth", "worth_high")]
        assert worth == [known["Worth"][key] for key in ("low", "value", "high")]
        assert float(row["taken"]) == known["Taken"]["value"]
    lamp, columns = bazaar.rows[0], ("players", "name", "cost", "how", "source", "worth_in")
    assert [lamp[column] for column in columns] == ["2", STRONG, "2", "taken", "buy", "wins"]
    assert [row["finding"] for row in bazaar.rows] == ["strong-card", *[""] * 11]


@pytest.mark.statistical
def test_a_spreadsheet_reads_names_as_text_and_negative_numbers_as_numbers(bazaar):
    assert (bazaar.folder / "cards.csv").read_bytes().startswith(b"\xef\xbb\xbfplayers,")
    assert [row["name"] for row in bazaar.rows[1:5]] == [DOLLARS, MARKUP, f"'{FORMULA}", FOREIGN]
    assert any(row["worth_low"].startswith("-") for row in bazaar.rows)


@pytest.mark.statistical
def test_names_stay_text_in_the_table_and_the_chart(bazaar):
    chart = bazaar.page[bazaar.page.index('class="cost-chart') :].partition("</figure>")[0]
    assert f"<title>{DOLLARS}: " in chart
    assert "<title>&lt;img src=x&gt;: " in chart
    assert f">{STRONG}</text>" in chart
    assert "<img" not in bazaar.page


@pytest.mark.statistical
def test_a_cards_finding_links_to_its_marked_row(bazaar):
    finding = bazaar.page[bazaar.page.index(f"{STRONG} is too strong") :]
    anchor = re.search(r'href="#([^"]+)"', finding)[1]
    row = bazaar.page.partition(f'<tr id="{anchor}" class="flaw">')[2].partition("</tr>")[0]
    assert in_order(row, "Three wishes", f">{STRONG}<", "Too strong")


@pytest.mark.statistical
def test_the_summary_names_the_change_and_gives_the_next_command_on_one_line(bazaar):
    heading = f"Bazaar, with {STRONG}.value=9: playtested by bots"
    assert bazaar.printed.startswith(heading)
    (line,) = (line for line in bazaar.printed.splitlines() if "kibitz tune" in line)
    flags = ["--set", f"{STRONG}.value=9", "--card", STRONG]
    assert shlex.split(line) == ["kibitz", "tune", bazaar.game, *flags]
    assert in_order(bazaar.printed, "Findings", line, "How it is won")
    assert in_order(bazaar.page, 'id="findings"', "Run next", "How it is won", "<nav")
    assert bazaar.page.count("How it is won") == 1


def test_many_weak_cards_do_not_crowd_out_other_findings():
    kinds = ["weak-card"] * 30 + ["dead-move", "stalls", "rare-event"]
    items = [
        SimpleNamespace(text=f"No. {n}", command="", finding=SimpleNamespace(kind=kind))
        for n, kind in enumerate(kinds)
    ]
    with (console := new_console()).capture() as printed:
        console.print(*_findings("Findings", "red", items))
    assert re.findall(r"No\. (\d+)", printed.get()) == ["0", "1", "2", "30", "31"]
    assert "28 more (27 weak-card and 1 rare-event)" in printed.get()


def test_a_users_own_sheet_of_cards_is_never_replaced(kibitz_, tmp_path):
    Path("cards.csv").write_text("Name\nMine\n")
    outcome = kibitz_(f"playtest {write_bazaar(tmp_path)} --out .")
    assert (outcome.code, "already has cards.csv" in outcome.err) == (2, True)
    assert Path("cards.csv").read_text() == "Name\nMine\n"


def test_a_cooperative_game_leads_with_its_levels_and_has_no_empty_section(kibitz_, game_file):
    game = game_file(HIGHEST_WINS.replace("WINNERS", "self.seats if n else []"), head="players=2")
    printed = kibitz_(f"playtest {game} --games 200 {QUICK}").out
    out = outputs("out")
    assert in_order(
        printed, "How often each level of bot wins", "With 2 players random", "Findings"
    )
    assert in_order(out.page, 'id="levels"', 'id="findings"', 'href="#levels"')
    assert not re.search('-on-(cards|difficulty)"', out.page)
    assert set(re.findall(r'href="#([^"]+)"', out.page)) <= set(re.findall('id="(.+?)"', out.page))
    assert out.rows == []
    assert Path("out/cards.csv").read_text(encoding="utf-8-sig").startswith("players,name,cost,")
    assert kibitz_(f"playtest {game} --games 9 {QUICK}").code == 0  # It replaces its own sheet.


def test_bots_that_play_poorly_come_first_and_clear_nothing(kibitz_, game_file):
    winners = "[self.seats[int(self.picks[1] > self.picks[0])]]"
    game = game_file(HIGHEST_WINS.replace("WINNERS", winners), head="players=2")
    script = "class Timid:\n    def choose(self, seen):\n        return seen.legal_moves[0]\n"
    Path("timid.py").write_text(script)
    printed = kibitz_(f"playtest {game} --games 60 --bots timid.py --jobs 1 --out out").out
    page = outputs("out").page
    for text in (printed, page):
        assert "The bots play too poorly to judge" in text
        assert "found no flaw" not in text
        assert "How it is won" not in text
    assert in_order(page, 'id="weak-bots"', 'id="p2"', 'class="caution"', "<figure")
    assert "That is your own script" in page


def test_names_on_a_chart_take_turns_and_stay_inside_it():
    names = [Name(f"Card {n}", 95, 20, is_bold=False) for n in range(5)]
    labels = place(names, Box(0, 0, 100, 40), most=5)
    assert [label and (label.anchor, label.y) for label in labels] == [("end", 20), *[None] * 4]
    rises = sorted(label.y for label in place(names, Box(0, -100, 100, 100), most=5))
    assert rises == [-10, 5, 20, 35, 50]


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (0, "share", "0%"),
        (1e-5, "share", "<0.1%"),
        (0.554, "share", "55%"),
        (2.34, "number", "2.3"),
    ],
)
def test_a_rare_thing_does_not_read_as_none(value, unit, text):
    assert rounded(value, unit) == text


@pytest.mark.statistical
def test_the_summary_says_which_player_counts_had_a_shorter_course(kibitz_, game_file, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", "0.003")
    body = """
        @move(n=range(2))
        def pick(self, seat, n: int): self.end("done", winners=self.seats if n else [])
    """
    game = game_file(body, head="players=(2, 3), typical=2, cooperative=True")
    printed = " ".join(kibitz_(f"playtest {game} --games 100 --jobs 1 --out out").out.split())
    assert "With 3 players, the bots had a shorter course" in printed
