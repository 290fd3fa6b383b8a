"""Challengers: models that learn to beat one finished model."""

import math
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest

import kibitz
from kibitz import KibitzError
from kibitz.bots.learn import course as courses
from kibitz.bots.learn import network, progress
from kibitz.bots.learn.course import Course
from kibitz.bots.learn.model import sharpness
from kibitz.bots.learn.play.decision import choose_move
from kibitz.bots.learn.play.simulations import ROOT
from kibitz.bots.learn.play.thinker import thinker_for
from kibitz.bots.learn.training import self_play, trainer
from kibitz.bots.learn.training.challenger import ChallengerTrainer
from kibitz.compiler.backend.vectors import new_matrix
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.guards.budget import Cancelled, meter
from kibitz.engine.loader.registry import find_game
from support import EXAMPLES

LEDUC, TINY = str(EXAMPLES / "leduc.py"), 0.004
HANDS = """
    shown: PerSeat[int] = public()
    def start(self):
        self.ask_sealed(self.seats, then=self.finish)
    @move(sign=range(3))
    def throw(self, seat: Seat, sign: int):
        self.shown[seat] = sign
    def finish(self):
        self.end("a throw")
    def score(self, seat: Seat):
        return [0, 1, -1][(self.shown[seat] - self.shown[1 - seat]) % 3]
"""
SUM = """
    total: int = public()
    turn: int = public()
    @move(number=range(10))
    def add(self, seat: Seat, number: int):
        self.total += number
        self.turn += 1
        if self.turn == 16:
            self.end("over", winners=self.seats if self.total >= 135 else [])
        else:
            self.ask(self.left_of(seat))
    def score(self, seat: Seat):
        return self.total
"""


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(courses, "cache_folder", lambda: tmp_path / "cache")
    courses._slot.cache_clear()
    yield
    courses._slot.cache_clear()


def course_of(game=LEDUC, players=2, effort=TINY):
    spec = find_game(game).spec
    return Course.of(spec, players, spec.checked_options({}), effort)


def trainer_against(course, frozen, effort):
    return ChallengerTrainer(course.spec, course.players, course.options, effort, frozen)


def with_habit(game, players, logit):
    """A model that has learnt next to nothing, but adds this to the logit of the first move."""
    model = course_of(game, players, 0.00001).learn()
    seen = kibitz.new_match(game, players).observe(0)
    thinker = thinker_for(model, seen)
    thinker.observe(seen, FastRandom(0), 0)
    net, weights = thinker.net, new_matrix(len(model.weights))
    first, second = np.split(net.move_rows[: net.move_ends[1]], net.move_ends[:1])
    policy = net.layers[ROOT + network.POLICY]
    weights[:] = model.weights
    weights[min(set(first) - set(second))] += policy * logit / (policy @ policy)
    return replace(model, weights=weights)


def result_of(game, models, seed):
    match, chance = kibitz.new_match(game, len(models), seed), FastRandom(seed)
    while match.to_act:
        seat = match.to_act[0]
        match.play(seat, str(choose_move(models[seat], match.observe(seat), 0, chance).move))
    return match.result


@pytest.mark.parametrize("effort", [0, -1, math.nan, math.inf])
def test_a_wrong_effort_is_refused(effort):
    with pytest.raises(KibitzError, match="A challenger's effort is a number above 0"):
        course_of().challenger(effort)


@pytest.mark.exhaustive
def test_a_challenger_is_the_same_on_any_number_of_cores(monkeypatch):
    course, learnt = course_of("nuke-nations", 3), set()
    frozen = course.learn()
    before = frozen.weights.tobytes()
    for cores in (1, 2, 5):
        monkeypatch.setattr(trainer, "core_count", lambda cores=cores: cores)
        learnt.add(trainer_against(course, frozen, TINY).run(lambda share: None).weights.tobytes())
    assert len(learnt) == 1
    assert frozen.weights.tobytes() == before not in learnt


@pytest.mark.exhaustive
def test_a_challenger_is_cached_apart_from_every_course(monkeypatch):
    first = course_of().challenger(2 * TINY)
    assert course_of().challenger(2 * TINY) is first
    others = course_of().challenger(TINY), course_of(effort=TINY / 2).challenger(2 * TINY)
    assert len({model.weights.tobytes() for model in (first, *others, course_of().learn())}) == 4
    courses._slot.cache_clear()
    monkeypatch.delattr(trainer.Trainer, "run")
    assert course_of().challenger(2 * TINY).weights.tobytes() == first.weights.tobytes()
    assert course_of().longest().effort == TINY


@pytest.mark.exhaustive
def test_a_challenger_shows_progress_and_can_be_cancelled(monkeypatch, tmp_path):
    course_of().learn()

    def cancel_half_way(share):
        monkeypatch.setattr(meter.cancel_token, "cancelled", share > 0.5)

    with progress.showing(lambda title: nullcontext(cancel_half_way)), pytest.raises(Cancelled):
        course_of().challenger(TINY)
    assert len(list(tmp_path.rglob("*.model"))) == 1


@pytest.mark.exhaustive
def test_a_challenger_starts_as_a_copy():
    frozen = course_of().learn()
    learner = trainer_against(course_of(), frozen, TINY)
    learner._update(learner._optimiser, 0.0, 1.0, True)
    assert learner._optimiser.weights == pytest.approx(frozen.weights, rel=1e-5)


@pytest.mark.exhaustive
def test_the_opponent_follows_the_history_with_its_own_weights():
    frozen = course_of().learn()
    learner = trainer_against(course_of(), frozen, TINY)
    learner._optimiser.weights[:] = 2 * frozen.weights
    shard, schedule = learner._shards[0], learner._schedule
    shard.play(learner._play, schedule.lesson, schedule.scales, 100_000)
    theirs = shard.opponent.net.history.impressions
    assert theirs.any()
    assert (2 * theirs == shard.net.history.impressions).all()
    assert shard.totals[self_play.OPPONENTS] == shard.totals[self_play.GAMES] > 0


@pytest.mark.statistical
def test_a_bot_that_does_not_search_samples_with_its_sharpness(game_file):
    game = game_file(HANDS, head="players=2")
    model, seen = with_habit(game, 2, 0.5), kibitz.new_match(game).observe(0)
    _, logits = thinker_for(model, seen).observe(seen, FastRandom(0), 0)
    odds = np.exp(logits * sharpness(model, is_sealed=True))
    chance = FastRandom(1)
    counts = Counter(str(choose_move(model, seen, 0, chance).move) for _ in range(2000))
    shares = [counts[f"throw {sign}"] / 2000 for sign in range(3)]
    assert shares == pytest.approx(odds / odds.sum(), abs=0.04)


@pytest.mark.statistical
def test_a_habit_is_exploited_from_either_seat(game_file):
    game = game_file(HANDS, head="players=2")
    frozen = with_habit(game, 2, 3)
    challenger = trainer_against(course_of(game), frozen, 0.03).run(lambda share: None)
    for seat, models in enumerate([(challenger, frozen), (frozen, challenger)]):
        assert sum(result_of(game, models, seed).scores[seat] for seed in range(100)) > 60


@pytest.mark.statistical
def test_in_a_cooperative_game_the_challenger_holds_every_seat(game_file):
    game = game_file(SUM, head="players=3, cooperative=True")
    frozen = with_habit(game, 3, 3)
    challenger = trainer_against(course_of(game, 3), frozen, 0.05).run(lambda share: None)
    assert not any(result_of(game, [frozen] * 3, seed).winners for seed in range(10))
    assert all(result_of(game, [challenger] * 3, seed).winners for seed in range(10))
