"""`kibitz playtest`, and the files that it writes."""

import csv
import gc
import json
import re
import shutil
import sqlite3
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest

import kibitz
from kibitz.engine.loader.registry import built_in_names, find_game
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.running import run_experiment
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from serving import Server
from support import MARKET, quick_sample

QUICK = "--bots search:4 --jobs 1"


def read(folder):
    return json.loads(Path(folder, "report.json").read_text())


@pytest.mark.multiprocess
def test_the_same_seed_gives_the_same_files_for_any_jobs(kibitz_):
    line = f"playtest {MARKET} --set flaw=stalls --games 80 --bots search:4"
    printed = kibitz_(f"{line} --seed 5 --jobs 1 --out one").out
    kibitz_(f"{line} --seed 5 --jobs 2 --out two")
    kibitz_(f"{line} --seed 6 --jobs 1 --out other")
    for name in ("report.html", "report.json", "games.csv"):
        one, two, other = (Path(folder, name).read_bytes() for folder in ("one", "two", "other"))
        assert one == two != other

    (finding,) = read("one")["findings"]
    assert (finding["kind"], finding["players"]) == ("stalls", 2)
    assert finding["text"] in " ".join(printed.split())
    example = json.loads(Path("one", finding["example"]).read_text())
    assert kibitz.replay(example, game=MARKET).result.reason == "the turn limit"


def test_the_figures_are_those_of_the_exported_games(kibitz_):
    kibitz_(f"playtest {MARKET} --players 2-3 --set flaw=stalls --games 40 {QUICK}")
    with Path("market-playtest/games.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    studies = read("market-playtest")["studies"]
    assert [(study["players"], study["games"]) for study in studies] == [(2, 40), (3, 40)]
    for study in studies:
        games = [row for row in rows if row["players"] == str(study["players"])]
        won = [float(row["win_1"]) for row in games if row["capped"] == "0"]
        wins = study["tables"]["seat"]["rows"][0]["figures"]["Wins"]
        assert wins["games"] == len(won) < len(games) == 40
        assert wins["low"] < wins["value"] == pytest.approx(sum(won) / len(won), abs=1e-4)


@pytest.mark.parametrize("game", quick_sample(built_in_names(), quick=["christmas-shop-assistant"]))
def test_every_game_gets_a_page_whose_links_lead_somewhere(kibitz_, game):
    assert kibitz_(f"playtest {game} --players 3 --games 3 --out out {QUICK}").code == 0
    page = Path("out/report.html").read_text(encoding="utf-8")
    links = set(re.findall(r'href="#([^"]+)"', page))
    assert links
    assert links <= set(re.findall(r'id="([^"]+)"', page))
    assert not re.search(r'(src|href)="(?!#|data:)', page)
    assert read("out")["inconclusive"]


def test_a_designers_words_stay_text(kibitz_, game_file):
    body = """
        @move(n=range(2))
        def stop(self, seat, n: int):
            self.say("</script><img src=x>")
            self.end("=1+1 <b>", winners=[0])
    """
    kibitz_(f"playtest {game_file(body, head='players=2')} --games 9 --out out {QUICK}")
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "=1+1 &lt;b&gt;" in page
    assert "<img" not in page
    assert ",'=1+1 <b>," in Path("out/games.csv").read_text()


@pytest.mark.multiprocess
def test_peoples_games_are_reported_apart(kibitz_, tmp_path):
    shutil.copy(MARKET, tmp_path)
    with Server(tmp_path, tmp_path / "market.py") as own:
        for options, stars in (({}, 4), ({"days": 1}, 1)):
            table = own.table("market.py", 2, options=options)
            table.play_on()
            table.client("PUT", "/rating", 0, stars=2, comment="withdrawn").raise_for_status()
            table.client(
                "PUT", "/rating", 0, stars=stars, comment=f"<i>{stars}</i> from me"
            ).raise_for_status()
        own.table("market.py", 2)  # never finished
        line = f"playtest market.py --games 9 {QUICK}"
        assert "People finished 2 games" in kibitz_(f"{line} --out a --database {own.database}").out
    kibitz_(f"{line} --out b")
    report = read("a")
    people = report.pop("people")
    assert report == read("b")
    assert [(c["stars"], c["same_rules"]) for c in people["comments"]] == [(1, False), (4, True)]
    assert people["tables"]["games"]["rows"][0]["figures"]["Moves"]["value"] == 12
    assert "&lt;i&gt;4&lt;/i&gt; from me" in Path("a/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--players many", "--players is like 4, or 2,6"),
        ("--players 2-9", "is for 2 to 4 players"),
        ("--games 0", "--games must be from 1 to"),
        ("--bots clever", "There is no bot"),
        ("--bots random", "Findings need bots that think"),
        ("--out taken", "Can't write in the folder taken"),
        ("--database nowhere.db", "There is no database at nowhere.db"),
    ],
)
def test_a_bad_flag_is_refused_before_any_play(kibitz_, flags, why):
    Path("taken").touch()
    outcome = kibitz_(f"playtest {MARKET} {flags}")
    assert (outcome.code, why in outcome.err) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["taken"]


@pytest.mark.statistical
def test_memory_does_not_grow_with_the_games(monkeypatch):
    monkeypatch.setattr("kibitz.lab.run.scheduler._BATCH_SECONDS", 0)
    variant = Variant.create(find_game(MARKET), 2, {"days": 1})
    series = Experiment(variant, 1, RANDOM_PLAYER, block=20)

    def kept(games):
        tracemalloc.start()
        with Scheduler(1) as scheduler:
            totals = run_experiment(series, games, scheduler, "")
        assert totals.games == games
        gc.collect()
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return size

    kept(2)
    assert kept(600) < kept(60) + 50_000


@pytest.mark.multiprocess
def test_moves_made_for_the_absent_are_listed_and_win_nothing_for_people(kibitz_, tmp_path):
    shutil.copy(MARKET, tmp_path)
    with Server(tmp_path, tmp_path / "market.py") as own:
        table = own.table("market.py", 2, options={"days": 1}, pace=0)
        table.client("PUT", "/stand-in", 1).raise_for_status()
        del table.tokens[1]
        table.play_on()
        moves = table.record()["moves"]
    with closing(sqlite3.connect(own.database)) as database, database:  # as Kibitz 0.1 stored it
        database.execute("""UPDATE kibitz_tables SET record = replace(record, '"by"', '"x"')""")
    line = f"playtest market.py --set days=1 --games 9 {QUICK} --out a --database {own.database}"
    assert "In 1, a stand-in or the clock moved" in " ".join(kibitz_(line).out.split())
    people = read("a")["people"]
    (game,) = people["stand_in_moves"]
    theirs = [number for number, made in enumerate(moves, start=1) if made["seat"] == 1]
    assert [(made["number"], made["by"]) for made in game["moves"]] == [
        (number, "stand-in") for number in theirs
    ]
    figures = people["tables"]["games"]["rows"][0]["figures"]
    assert figures["People's moves that a stand-in made"]["value"] == len(theirs) / len(moves)
    assert "seats-2" not in people["tables"]
    assert "by a stand-in for seat 2" in Path("a/report.html").read_text(encoding="utf-8")
