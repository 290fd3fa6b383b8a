"""Learning in a real child process."""

import os
import subprocess
import sys

import psutil
import pytest
from courses import use_empty_cache

from kibitz import new_match
from kibitz.bots.background import models
from kibitz.bots.background.learner import BackgroundLearner
from kibitz.bots.learn.course import _slot
from kibitz.bots.registry import built_in_bot
from kibitz.hosting.game.hints import give_hint
from serving import eventually
from support import EXAMPLES

pytestmark = pytest.mark.multiprocess
STRONG, LEDUC = built_in_bot("strong", 0), EXAMPLES / "leduc.py"
LONG = 300  # seconds: the child has a low priority


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def cache(tmp_path, monkeypatch):
    yield from use_empty_cache(tmp_path, monkeypatch)


@pytest.fixture
def learner(cache, warnings):
    made = BackgroundLearner(warnings.append)
    yield made
    made.close()


def course_of(config):
    return STRONG.course(config.spec, config.players, config.options)


def learnt(learner, config):
    learner.want(config, [STRONG])
    eventually(lambda: not learner.is_pending(config, STRONG), LONG)
    return learner.model(config, STRONG)


def test_a_damaged_model_is_learnt_again_though_the_file_was_edited(learner, warnings, tmp_path):
    file = tmp_path / "leduc.py"
    file.write_text(f"{LEDUC.read_text()}\nprint('Rules may print.')\n")
    match = new_match(file, seed=1)
    file.write_text("This is no game.")
    course = course_of(match.config)
    stored = _slot(course).file
    stored.parent.mkdir(parents=True, exist_ok=True)
    stored.write_bytes(b"damaged")
    model = learnt(learner, match.config)
    assert warnings == []
    assert models.is_stored(course)
    seen = match.observe(0)
    assert model.weights.tobytes() == course.learnt().weights.tobytes()
    assert learner.choose(match.config, STRONG, seen) == STRONG.choose(seen)
    hint = give_hint(match.config, seen, learner, 1)
    assert hint.measure == "Your expected score"
    assert {one.move for one in hint.rated} == set(seen.legal_moves)


def test_a_model_arrives_when_the_cache_cannot_be_written(learner, warnings, cache):
    (cache / "learnt").touch()  # Even root can't make a folder inside a file.
    config = new_match(LEDUC).config
    model = learnt(learner, config)
    assert warnings == []
    assert model.games > 0
    assert not models.is_stored(course_of(config))
    assert learner.model(config, STRONG) is model


def test_a_fault_in_the_rules_is_reported_with_its_line(learner, warnings, game_file):
    path = game_file("""
        turn: int = public()
        @move
        def step(self, seat):
            self.turn += 1
            self.ask(self.left_of(seat))
        @move
        def trip(self, seat):
            self.turn = 1 // (self.turn % 2)
            self.end("the end", winners=[seat])
    """)
    assert learnt(learner, new_match(path).config) is None
    (warning,) = warnings
    assert "mine.py, line 11" in warning


@pytest.mark.usefixtures("cache")
@pytest.mark.parametrize("ending", ["killed", "closed"])
def test_the_child_has_the_lowest_priority_and_ends_with_its_parent(ending):
    program = f"""if True:
        import kibitz
        from kibitz.bots.background.learner import BackgroundLearner
        learner = BackgroundLearner(print)
        learner.want(kibitz.new_match({str(LEDUC)!r}).config, [kibitz.new_bot("strong")])
        input()
        learner.close()
        input()
    """
    env = os.environ | {"KIBITZ_EFFORT": "1000"}
    with subprocess.Popen(
        [sys.executable, "-c", program], env=env, stdin=subprocess.PIPE
    ) as parent:

        def learning_child():
            for one in psutil.Process(parent.pid).children():
                if "serve_parent" in " ".join(one.cmdline()) and one.cpu_times().user > 2:
                    return one
            return None

        def has_ended():
            try:
                return child.status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        try:
            child = eventually(learning_child, LONG)
            assert child.nice() == getattr(psutil, "IDLE_PRIORITY_CLASS", 10)
            if ending == "killed":
                parent.kill()
            else:
                parent.stdin.write(b"\n")
                parent.stdin.flush()
            eventually(has_ended)
        finally:
            parent.kill()
