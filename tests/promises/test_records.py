"""Records, a game's files and a bot from the first release all work as they did."""

import io
import json

import pytest

import kibitz
from kibitz.cli.app import run
from kibitz.engine.loader.registry import built_in_names
from support import CARAVAN, SAMPLES, as_of, assert_paths_agree, sample

POSITIONS = sample("positions.json")
RULES = {"caravan": CARAVAN}


def test_every_built_in_game_has_a_record():
    recorded = {path.stem for path in SAMPLES.parent.glob("*/records/*.json")}
    assert set(built_in_names()) - recorded == set()


@pytest.mark.parametrize("name", POSITIONS)
def test_a_record_replays_to_the_same_end(name):
    record, position = sample(f"records/{name}.json"), POSITIONS[name]["position"]
    match = kibitz.replay(record, game=RULES.get(name))
    assert as_of(position, match.position()) == position
    if name not in RULES:  # Kibitz may reword its own games
        del record["log"], record["result"]["reason"]
    assert as_of(record, match.record()) == record


@pytest.mark.parametrize("name", [name for name in POSITIONS if name != "simulated"])
def test_the_same_seed_and_moves_show_a_seat_the_same(name):
    record, halfway = sample(f"records/{name}.json"), POSITIONS[name]["halfway"]
    stated = {key: record[key] for key in ("options", "position", "rolls") if key in record}
    match = kibitz.new_match(
        RULES.get(name, name), record["players"], int(record["seed"]), **stated
    )
    for made in record["moves"][: len(record["moves"]) // 2]:
        match.play(made["seat"], made["move"])
    assert as_of(halfway, match.observe(halfway["seat"]).to_json()) == halfway


@pytest.mark.parametrize("name", ["un-desk", "caravan"])
def test_a_record_with_no_rules_at_hand_gives_its_whole_story(name, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    monkeypatch.setenv("COLUMNS", "200")
    assert run(["replay", str(SAMPLES / "records" / f"{name}.json")]) == 0
    printed, record = capsys.readouterr().out, sample(f"records/{name}.json")
    endings = [event["text"].split()[-1] for event in record["log"]]
    lines = printed.splitlines()[: len(endings)]
    assert [line.split()[-1] for line in lines] == endings
    assert record["result"]["reason"] in printed


def test_a_user_s_game_still_compiles():
    assert assert_paths_agree(CARAVAN, 4, {"days": 6}, seed=1).result.reason == "the last day"


def test_a_user_s_bot_still_plays(capsys):
    bots = f"{SAMPLES / 'haggler.py'},random"
    flags = ["--bots", bots, "--games", "20", "--seed", "1", "--jobs", "1", "--json"]
    assert run(["simulate", str(CARAVAN), *flags]) == 0
    assert json.loads(capsys.readouterr().out)["win_share"][0] > 0.8
