"""Courses: that learning repeats exactly, and that the cache only saves time."""

import threading

import pytest

import kibitz
from kibitz import KibitzError
from kibitz.bots.learn import course as courses
from kibitz.bots.learn.course import Course
from kibitz.bots.learn.play.decision import choose_move
from kibitz.bots.learn.training import trainer
from kibitz.bots.registry import built_in_bot
from kibitz.compiler.backend import cache
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import find_game
from support import EXAMPLES

LEDUC, TINY = str(EXAMPLES / "leduc.py"), 0.004
COIN = """
    total: int = public()
    @move
    def call(self, seat: Seat, heads: bool):
        self.total = 1 // (self.roll_die({sides}) - 1)
        self.end("the toss", winners=[seat] if heads else [])
"""


def course_of(game=LEDUC, players=2, effort=TINY, **options):
    spec = find_game(game).spec
    return Course.of(spec, players, spec.checked_options(options), effort)


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Gives an empty cache of models, and a function that forgets those in memory."""
    monkeypatch.setattr(courses, "cache_folder", lambda: tmp_path / "cache")
    courses._slot.cache_clear()
    yield courses._slot.cache_clear
    courses._slot.cache_clear()


@pytest.mark.parametrize("setting", ["lots", "-1", "nan", "1001"])
def test_a_wrong_effort_is_refused(monkeypatch, setting):
    monkeypatch.setenv("KIBITZ_EFFORT", setting)
    with pytest.raises(KibitzError, match="KIBITZ_EFFORT is a number from 0 to 1,000"):
        kibitz.new_bot("easy").choose(kibitz.new_match(LEDUC).observe(0))


@pytest.mark.parametrize("name", ["random", "search:100"])
def test_only_the_levels_learn(monkeypatch, name):
    monkeypatch.setenv("KIBITZ_EFFORT", "1")
    course = course_of()
    assert built_in_bot(name).course(course.spec, 2, course.options) is None


@pytest.mark.exhaustive
def test_the_model_is_the_same_on_any_number_of_cores(monkeypatch):
    course, learnt = course_of("nuke-nations", 3), []
    for cores in (1, 2, 5):
        monkeypatch.setattr(trainer, "core_count", lambda cores=cores: cores)
        model = trainer.Trainer(course.spec, 3, course.options, TINY).run(lambda share: None)
        learnt.append((model.weights.tobytes(), model.scales, model.games))
    assert learnt[0] == learnt[1] == learnt[2]


@pytest.mark.exhaustive
def test_a_model_from_the_cache_makes_the_same_moves(restart, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", str(TINY))
    seen = kibitz.new_match(LEDUC, seed=1).observe(0)
    fresh = [kibitz.new_bot("medium", seed).choose(seen) for seed in range(40)]
    restart()
    assert course_of().learnt() is not None
    assert [kibitz.new_bot("medium", seed).choose(seen) for seed in range(40)] == fresh
    assert len(set(fresh)) > 1


@pytest.mark.exhaustive
@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-1] + b"?"])
def test_a_damaged_model_is_learnt_again(restart, tmp_path, damage):
    first = course_of().learn().weights.tobytes()
    (file,) = tmp_path.rglob("*.model")
    file.write_bytes(damage(file.read_bytes()))
    restart()
    assert course_of().learnt() is None
    assert course_of().learn().weights.tobytes() == first
    restart()
    assert course_of().learnt() is not None


@pytest.mark.exhaustive
def test_a_cache_that_cannot_be_written_costs_only_the_learning(restart, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert course_of().learn() is course_of().learn()


@pytest.mark.exhaustive
def test_each_player_count_and_set_of_options_has_its_own_model(restart):
    course_of("nuke-nations").learn()
    restart()
    assert course_of("nuke-nations", turns=8).learnt()
    assert not course_of("nuke-nations", turns=7).learnt()
    assert not course_of("nuke-nations", 3).learnt()


@pytest.mark.exhaustive
def test_a_comment_keeps_the_model_and_a_change_of_rule_does_not(restart, game_file):
    course_of(game_file(COIN.format(sides=1000))).learn()
    assert course_of(game_file(COIN.format(sides=1000), top="# Later.", name="a.py")).learnt()
    assert not course_of(game_file(COIN.format(sides=999), name="b.py")).learnt()


@pytest.mark.exhaustive
def test_medium_and_strong_use_the_longest_course_that_was_learnt(restart, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", str(TINY))
    longer = course_of(effort=2 * TINY)
    longer.learn()
    restart()
    efforts = [
        built_in_bot(name).course(longer.spec, 2, longer.options).effort
        for name in ("easy", "medium", "strong")
    ]
    assert efforts == [TINY / 16, 2 * TINY, 2 * TINY]


@pytest.mark.exhaustive
def test_a_rare_fault_in_the_rules_is_passed_over_and_a_common_one_is_named(restart, game_file):
    assert course_of(game_file(COIN.format(sides=100))).learn().games > 300
    with pytest.raises(RulesError, match=r"often\.py.*7.*divided by zero"):
        course_of(game_file(COIN.format(sides=3), name="often.py")).learn()


@pytest.mark.exhaustive
def test_preparing_loads_the_very_kernel_that_moves_need_on_another_thread(restart, monkeypatch):
    loads, load = [], cache.load

    def noting(title, module):
        if title == "the bots":
            loads.append((threading.current_thread(), module.cache_key()))
        return load(title, module)

    monkeypatch.setattr(cache, "load", noting)
    monkeypatch.setattr(courses, "core_count", lambda: 2)
    model = course_of().prepare()
    assert model is course_of().learn() is course_of().prepare()
    choose_move(model, kibitz.new_match(LEDUC).observe(0), 0, FastRandom(0))
    (early_thread, early_key), (late_thread, late_key) = loads
    assert early_key == late_key
    assert early_thread is not late_thread
