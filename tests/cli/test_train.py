"""`kibitz train`, and `kibitz play` while its bots learn."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from courses import Courses, use_empty_cache

from kibitz.bots.learn.model import Checkpoint
from kibitz.bots.learn.training.trainer import Trainer
from kibitz.cli import train
from kibitz.engine.errors import RulesError
from support import EXAMPLES

LEDUC = EXAMPLES / "leduc.py"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    yield from use_empty_cache(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        *((f"--effort {bad}", "not a number from 1 to 1,000") for bad in (0.5, 1001, "nan", "x")),
        ("--players 99", "players"),
        ("--set colour=red", "no option 'colour'"),
        ("", "KIBITZ_EFFORT is 0"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(kibitz_, flags, cause):
    code, out, err = kibitz_(f"train bailout {flags}")
    assert (code, out) == (2, "")
    assert cause in err


def test_nothing_is_learnt_for_a_cache_that_cannot_be_written(kibitz_, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("KIBITZ_CACHE_DIR", "file/cache")
    monkeypatch.setenv("KIBITZ_EFFORT", "1")
    code, _, err = kibitz_("train bailout")
    assert code == 2
    assert "Nothing that is learnt could be kept. Set KIBITZ_CACHE_DIR" in err


@pytest.mark.parametrize(("shortfall", "is_improving"), [(0.05, True), (0.01, False)])
def test_a_longer_course_is_offered_only_after_a_clear_gain(
    kibitz_, monkeypatch, shortfall, is_improving
):
    curve = Checkpoint(600, 0.25 - shortfall, shortfall, 0.01), Checkpoint(1000, 0.25, 0, 0)
    learnt = SimpleNamespace(effort=2.0), SimpleNamespace(games=1000, curve=curve), False
    monkeypatch.setenv("KIBITZ_EFFORT", "1")
    monkeypatch.setattr(train, "_learn", lambda *_: learnt)
    command = "train bailout --players 3 --set bank=9000 --effort"
    out = kibitz_(f"{command} 2").out
    assert f"{shortfall:.1%} ± 2.0%" in out
    assert ("still improving: the last 400 games" in out) == is_improving
    assert ("levelled off" in out) != is_improving
    assert (f"kibitz {command} 8\n" in out) == is_improving
    assert json.loads(kibitz_(f"{command} 2 --json").out)["improving"] == is_improving


@pytest.mark.exhaustive
def test_training_readies_every_level_and_the_longest_course_is_used(kibitz_, empty_cache):
    first = json.loads(kibitz_(f"train {LEDUC} --effort 2 --json").out)
    assert (first["effort"], first["already_learnt"]) == (2, False)
    assert len(list(empty_cache.glob("learnt/*/*.model"))) == 2
    code, out, err = kibitz_(f"train {LEDUC}")
    assert (code, err) == (0, "")
    assert f"had already learnt it from {first['games']:,} games, at an effort of 2." in out
    games = [kibitz_(f"play {LEDUC} --seed 3 --bots easy,strong").out for _ in range(2)]
    assert games[0] == games[1]
    assert "learning" not in games[0]
    assert "Your expected score" in kibitz_(f"play {LEDUC} --seed 3 --bots strong", "hint").out


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("error", "code", "said"),
    [(KeyboardInterrupt(), 130, "Stopped."), (RulesError("Line 4."), 2, "rules failed. Line 4.")],
)
def test_a_course_that_is_cut_short_keeps_nothing(
    kibitz_, empty_cache, monkeypatch, error, code, said
):
    def fail(*_):
        raise error

    monkeypatch.setattr(Trainer, "run", fail)
    outcome = kibitz_(f"train {LEDUC}")
    assert (outcome.code, outcome.out) == (code, "")
    assert said in outcome.err
    assert not list(empty_cache.glob("learnt/*/*.model"))


@pytest.mark.exhaustive
def test_a_model_that_could_not_be_written_is_not_called_learnt(kibitz_, empty_cache):
    (empty_cache / "learnt").touch()
    code, out, err = kibitz_(f"train {LEDUC}")
    assert (code, out) == (2, "")
    assert "can't be written" in err


@pytest.mark.exhaustive
def test_a_game_that_does_not_compile_cannot_be_learnt(kibitz_, empty_cache, game_file):
    path = game_file("""
        @move
        def stop(self, seat):
            self.end("the end", winners=[eval("0")])
    """)
    code, _, err = kibitz_(f"train {path}")
    assert code == 2
    assert "can't be compiled. mine.py, line 6" in err


@pytest.mark.parametrize("is_learnt", [False, True])
def test_a_seeded_game_waits_for_the_cache_but_not_for_learning(kibitz_, monkeypatch, is_learnt):
    pretend, model = Courses(monkeypatch), "a model" if is_learnt else None
    pretend.cache[1] = model
    monkeypatch.setattr("kibitz.compiler.machine.why_not_compiled", lambda _: None)
    code, out, _ = kibitz_("play bidwar-blackjack --seed 1 --set hands=1 --bots medium,strong")
    assert code == 0
    assert set(pretend.used) == {model}
    assert out.count("still learning this game") == (not is_learnt)
