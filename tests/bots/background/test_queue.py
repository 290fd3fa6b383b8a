"""Which courses are learnt in the background, and in what order."""

import os
import threading

import pytest
from courses import Courses

from kibitz import new_match
from kibitz.bots.background import limits
from kibitz.bots.background.learner import BackgroundLearner
from kibitz.bots.background.models import trim
from kibitz.bots.registry import built_in_bot
from kibitz.engine.errors import RulesError
from serving import eventually

EASY, MEDIUM, STRONG = (built_in_bot(name, 0) for name in ("easy", "medium", "strong"))
SHORT = EASY.level.effort
TWO, THREE, FOUR = (new_match("bidwar-blackjack", count).config for count in (2, 3, 4))


@pytest.fixture
def courses(monkeypatch):
    return Courses(monkeypatch)


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def learner(courses, warnings):
    made = BackgroundLearner(warnings.append)
    yield made
    made.close()
    eventually(lambda: all(thread.name != "kibitz-course" for thread in threading.enumerate()))


def test_one_course_is_learnt_at_a_time_and_the_shortest_first(learner, courses):
    learner.want(TWO, [STRONG, EASY, MEDIUM, built_in_bot("search:5")])
    assert courses.begun() == (2, SHORT)
    courses.end("short")
    assert courses.begun() == (2, 1)
    learner.want(THREE, [STRONG])
    learner.want(FOUR, [EASY])
    eventually(lambda: learner.is_learning(THREE, STRONG) and learner.is_learning(FOUR, EASY))
    assert courses.none_has_begun()
    assert [learner.model(TWO, bot, wait=None) for bot in (EASY, STRONG)] == ["short", None]
    courses.end("long")
    assert courses.begun() == (4, SHORT)
    assert learner.model(TWO, MEDIUM) == learner.model(TWO, STRONG) == "long"
    courses.end()
    assert courses.begun() == (3, 1)


def test_a_model_in_the_cache_does_not_wait_for_another_course(learner, courses):
    courses.cache[SHORT] = "kept"
    learner.want(TWO, [STRONG])
    courses.begun()
    assert learner.model(THREE, EASY, wait=None) == "kept"
    assert not learner.is_learning(THREE, EASY)


def test_a_failure_is_told_once_and_the_next_course_goes_ahead(learner, courses, warnings):
    learner.want(TWO, [EASY, STRONG])
    learner.want(THREE, [STRONG])
    for _ in range(2):
        courses.begun()
        courses.end(RulesError("mine.py, line 4: no luck"))
    assert courses.begun() == (3, 1)
    assert learner.model(TWO, STRONG, wait=None) is None
    assert not learner.is_pending(TWO, STRONG)
    (warning,) = warnings
    assert warning.endswith("2 players, so they use plain search. mine.py, line 4: no luck.")


def test_a_course_that_no_table_still_wants_is_dropped(learner, courses, monkeypatch):
    learner.want(TWO, [STRONG])
    courses.begun()
    learner.want(THREE, [STRONG])
    eventually(lambda: learner.is_learning(THREE, STRONG))
    monkeypatch.setattr(limits, "IDLE_SECONDS", -1)
    courses.end()
    eventually(lambda: not learner.is_pending(THREE, STRONG))
    assert courses.none_has_begun()
    monkeypatch.setattr(limits, "IDLE_SECONDS", 1000)
    learner.want(THREE, [STRONG])
    assert courses.begun() == (3, 1)


def test_only_idle_models_make_way_when_memory_is_full(learner, courses, monkeypatch):
    monkeypatch.setattr(limits, "COURSES", 2)
    courses.cache[1] = "first"
    found = [learner.model(config, STRONG, wait=None) for config in (TWO, THREE, FOUR, TWO)]
    assert found == ["first", "first", None, "first"]
    monkeypatch.setattr(limits, "IDLE_SECONDS", -1)
    courses.cache[1] = "second"
    found = [learner.model(config, STRONG, wait=None) for config in (FOUR, TWO, THREE)]
    assert found == ["second", "first", "second"]


def test_only_so_many_courses_begin_in_an_hour(courses, monkeypatch):
    monkeypatch.setattr(limits, "COURSES_AN_HOUR", 1)
    learner = BackgroundLearner(pytest.fail)
    learner.want(TWO, [STRONG])
    courses.begun()
    learner.want(THREE, [STRONG])
    eventually(lambda: learner.is_learning(THREE, STRONG))
    courses.end()
    eventually(lambda: learner.model(TWO, STRONG))
    assert learner._next_job() is None
    learner._begun_at[0] -= 3601
    with learner._changed:
        learner._changed.notify_all()
    assert courses.begun() == (3, 1)
    learner.close()


def test_the_cache_loses_its_oldest_entries_but_not_a_longer_course(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", "1")
    for age, (name, effort) in enumerate([("new", 1), ("older", 1), ("old", 1), ("trained", 4)]):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{effort}.0.model").write_bytes(bytes(100))
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    trim(tmp_path, 250)
    assert {entry.name for entry in tmp_path.iterdir()} == {"new", "older", "trained"}
