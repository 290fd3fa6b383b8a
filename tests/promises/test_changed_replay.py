"""A finished game keeps its story and its result, even where its rules now play another game."""

import copy
import io
import json
import pickle

import pytest

import kibitz
from kibitz.cli.app import run
from serving import Server, Table
from support import SAMPLES, finished, restore, sample

GAME, STORED = SAMPLES / "woodpile" / "woodpile.py", sample("woodpile/table.json")
RECORD = STORED["record"]


def test_the_sample_does_play_otherwise_now():
    assert finished(kibitz.new_match(GAME)).result.scores == (5, 1)
    assert RECORD["result"]["scores"] == [2, 5]


def test_its_record_opens_as_it_was_stored():
    match = kibitz.replay(RECORD, GAME)
    for same in (match, copy.deepcopy(match), pickle.loads(pickle.dumps(match))):
        assert (same.result.scores, same.result.winners, same.to_act) == ((2, 5), (1,), ())
        assert same.record() == RECORD
    seen = match.observe(1).to_json()
    assert seen["log"] == ["Player 1 took the Ash.", "Player 2 took the Elm.", "It is worth 5."]
    assert seen["view"] == {}
    with pytest.raises(kibitz.KibitzError, match=r"earlier Kibitz.* no position"):
        match.position()


def test_its_record_opens_even_if_its_game_is_now_refused(game_file):
    assert kibitz.replay(RECORD, game_file("count: float")).record() == RECORD


def test_a_new_record_with_a_false_result_is_still_refused():
    record = finished(kibitz.new_match(GAME)).record() | {"result": RECORD["result"]}
    with pytest.raises(kibitz.KibitzError, match="do not lead to its result"):
        kibitz.replay(record, GAME)


def test_the_terminal_tells_its_story_and_does_not_resume_another_game(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    file = tmp_path / "saved.json"
    file.write_text(json.dumps(RECORD))
    assert run(["replay", str(file), "--game", str(GAME)]) == 0
    assert "Ann took the Ash." in capsys.readouterr().out
    halfway = RECORD | {"moves": RECORD["moves"][:1], "log": RECORD["log"][:2], "result": None}
    file.write_text(json.dumps(halfway))
    assert run(["play", str(GAME), "--resume", str(file)]) != 0
    assert "played otherwise" in " ".join(capsys.readouterr().err.split())
    assert json.loads(file.read_text()) == halfway


def test_its_table_shows_what_it_did(tmp_path):
    restore("woodpile/tables.sql", tmp_path)
    with Server(tmp_path, GAME) as server:
        table = Table(server, STORED["id"])
        table.tokens = {int(seat): token for seat, token in STORED["tokens"].items()}
        table.client("PUT", "/rating", 0, stars=4, comment="").raise_for_status()
        view = table.view(0, log_from=0)
        assert (view["status"], view["log"]) == ("finished", STORED["log"])
        assert "its moves no longer replay" in view["trouble"]
        assert (view["result"], table.record()) == (STORED["result"], RECORD)
