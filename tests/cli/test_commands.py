"""`games`, `rules` and `replay`, and how any command fails."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from kibitz.engine.loader.registry import built_in_names, find_game
from support import quick_sample

RECORD = (Path(__file__).parents[1] / "playthroughs" / "one-mans-trash.json").read_text()
CREDITS = {
    "bailout": "Comfect",
    "bidwar-blackjack": "2012",
    "christmas-shop-assistant": "awakener76",
    "nuke-nations": "2012",
    "one-mans-trash": "ilta",
}


def test_games_lists_every_game(kibitz_):
    assert all(name in kibitz_("games").out for name in CREDITS)


@pytest.mark.parametrize("game", built_in_names())
def test_a_rulebook_has_its_credit_rulings_and_options(kibitz_, game):
    out = kibitz_(f"rules {game}").out
    marks = "house rule" if game == "nuke-nations" else "Ruling"
    for wanted in (CREDITS[game], marks, *find_game(game).spec.options):
        assert wanted in out


@pytest.mark.parametrize("line", ["--help", "games", "rules bailout"])
def test_reading_does_not_load_the_compiler(line):
    code = f"from kibitz.cli.app import run; import sys; run({line.split()}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "kibitz.cli.app" in loaded
    assert not {"numba", "numpy"} & set(loaded)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("dance", "No such command"),
        ("play", "Name a game"),
        ("play chess", "There is no game 'chess'"),
        ("play bailout --players 9", "2 to 8 players"),
        ("play bailout --players many", "not a whole number"),
        ("play bailout --set cost", "NAME=VALUE"),
        ("play bailout --set cost=free", "cumulative, flat or rent"),
        ("play bailout --players 3 --bots human,easy", "2 names for 3 players"),
        ("play bailout --bots human:Al,human:al", "the same name"),
        ("simulate one-mans-trash --bots easy,easy", "--bots names 2 seats"),
        ("play bailout --bots clever", "There is no bot"),
        (f"play bailout --bots easy,human:{'x' * 41}", "at most 40 characters"),
        ("play --resume lost.json", "no such file"),
        ("play bailout --save no/folder.json", "Can't write"),
        ("rules bailout --set speed=1", "no option 'speed'"),
        ("replay .", "Can't read the record"),
        ("simulate bailout --games 0", "--games must be from 1"),
        ("simulate bailout --jobs 999", "--jobs must be from 1 to 256"),
        ("simulate bailout --players 3 --bots easy,easy", "one for each of the 3"),
    ],
)
def test_a_mistake_is_one_line_on_standard_error_and_exit_code_2(kibitz_, line, why):
    code, out, err = kibitz_(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert why in err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_replay_tells_a_record_however_it_was_saved(kibitz_, encoding):
    Path("game.json").write_text(RECORD, encoding=encoding, newline="\r\n")
    code, out, _ = kibitz_("replay game.json")
    assert code == 0
    assert "Game over" in out
    assert "▒" not in out


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (RECORD[:300].encode(), "not JSON at line"),
        (b"\x80\x81\x82\x83", "not JSON text"),
        (b"[" * 100_000, "not JSON"),
        (RECORD.replace('"format": 1', '"format": 2').encode(), "newer Kibitz"),
    ],
    ids=["cut", "binary", "deep", "newer"],
)
def test_replay_refuses_a_damaged_or_newer_record(kibitz_, content, why):
    Path("game.json").write_bytes(content)
    code, _, err = kibitz_("replay game.json")
    assert code == 2
    assert why in err


def test_under_other_rules_a_record_is_read_as_text_and_not_played(kibitz_):
    record = json.loads(RECORD) | {"rules": "0"}
    record["log"][0]["text"] = "[bold]odd\x1b[2J"
    Path("game.json").write_text(json.dumps(record))
    code, out, err = kibitz_("replay game.json")
    assert code == 0
    assert "different rules" in err
    assert "[bold]odd" in out
    assert "\x1b" not in out
    assert kibitz_("play --resume game.json").code == 2


@pytest.mark.parametrize("end", quick_sample(["\n", "\r\n", "\r"], quick=["\r"]))
def test_piped_moves_may_have_any_line_end(end):
    command = [sys.executable, "-m", "kibitz", "play", "one-mans-trash", "--bots", "random"]
    out = subprocess.check_output(command, input=f"buy{end}quit{end}".encode())
    assert b"You bought a card" in out


def test_a_pipe_in_the_encoding_of_windows_keeps_minus_signs(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    out = subprocess.check_output([sys.executable, "-m", "kibitz", "rules", "bailout"])
    assert b"-$1,000" in out
