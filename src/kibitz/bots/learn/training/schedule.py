"""How the settings of self-play change as learning goes on, and when it is done.

Every choice here follows from the games so far, and none from the clock.
"""

import math

import numpy as np

from kibitz.bots.learn.features.survey import Survey
from kibitz.bots.learn.network import Floats
from kibitz.bots.learn.outcomes import Scales
from kibitz.bots.learn.training import self_play as s
from kibitz.bots.learn.training.gradients import Lesson
from kibitz.engine.model.spec import GameSpec

# At an effort of 1, learning ends when one of these runs out. Small games meet the last two.
_WORK, _GAMES, _CHOICES_A_FEATURE = 41e9, 1_000_000, 25_000
_BATCH_WORK, _SMALLEST_BATCH_WORK, _FEWEST_BATCHES = 3_500_000, 1_000_000, 1_000

_RATE, _LAST_RATE, _WARM_UP = 0.003, 0.02, 20  # The last rate is a share of the first.
# These pairs are the first value and the last.
_TEMPERATURE = 0.3, 0.07  # Each choice matters less where there are many, so this is then lowered.
_ENTROPY = 0.5, 0.0  # The temperature is raised while entropy is below this share of the most.
_BARRIER = 1.5, 0.05
_MARGIN_WEIGHT = 1.5, 0.4
_MASTERED_MARGIN_CUT = 0.85  # With games enough, results need little help from the scores.
_LEAST_WARMTH, _LEAST_ROOM = 0.4, 0.3
_MOST_BOOST = 15.0
# How many rounds each trace reaches. An estimate shows at once what a move has done.
_VALUE_ROUNDS, _POLICY_ROUNDS, _ESTIMATED_ROUNDS = 4.0, 2.5, 0.75
_VALUE_WEIGHT, _BELIEF_WEIGHT, _EXPLORATION = 0.25, 0.1, 0.1
_REVIVAL = 2e-5
_OPENING = 0.5  # of the length of a game
_MEMORY = 0.99  # of the running totals, from one batch to the next


class Schedule:
    def __init__(self, spec: GameSpec, survey: Survey, effort: float, *, is_open: bool) -> None:
        self._spec, self._players, self._effort = spec, survey.players, effort
        self._is_open = is_open
        self.progress = 0.0
        self.mastery = 0.0  # how near it has come to all the play that its features could use
        self.batches = self.games = 0
        even_share = int(effort * _WORK / _FEWEST_BATCHES)
        self.batch_work = min(max(even_share, _SMALLEST_BATCH_WORK), _BATCH_WORK)
        self.scales = _first_scales(spec, survey)
        self._recent = np.zeros(s.TOTALS)
        self._choices = max(sum(survey.lengths) / len(survey.lengths) / survey.players, 1)
        self._boost = self._trust = 1.0
        self._flatness = 0.0
        self._learners = float(survey.players)  # how many seats learn, in the mean game

    @property
    def rate(self) -> float:
        return _RATE * min(1 - self.progress + _LAST_RATE, (self.batches + 1) / _WARM_UP)

    @property
    def lesson(self) -> Lesson:
        players = self._players
        turns = max(players, 2) * self._learners / players  # the positions learnt from in a round
        dilution = math.sqrt(self._choices * math.sqrt(self._choices))
        # A game that will be mastered can afford to explore, and needs to if it is to be balanced.
        room = min(self.mastery / self.progress, 1) if self.progress else 0
        warmth = self._boost * (_LEAST_WARMTH + (1 - _LEAST_WARMTH) * room)
        wanted = self._annealed(*_MARGIN_WEIGHT) * (1 - _MASTERED_MARGIN_CUT * self.mastery)
        margin_weight = self._trust * max(wanted, self._flatness)
        rounds = _ESTIMATED_ROUNDS if self._spec.defines("estimate") else _POLICY_ROUNDS
        return Lesson(
            temperature=warmth * self._annealed(*_TEMPERATURE) / dilution,
            barrier=self._annealed(*_BARRIER) * max(room, _LEAST_ROOM),
            margin_weight=0.0 if self.scales.for_points else margin_weight,
            trace=1 - 1 / (_VALUE_ROUNDS * turns),
            policy_trace=max(1 - 1 / (rounds * turns), 0.0),
            value_weight=_VALUE_WEIGHT / math.sqrt(players),
            belief_weight=_BELIEF_WEIGHT,
            revival=_REVIVAL,
            exploration=_EXPLORATION,
            opening=_OPENING * self._choices * players * (self._is_open and players > 1),
        )

    def advance(self, totals: Floats, work: int, features: int) -> None:
        """Take in a batch. `features` is how many have come up in all the games so far."""
        self.batches += 1
        self.games += int(totals[s.GAMES])
        choices = float(totals[s.CHOICES]) / (_CHOICES_A_FEATURE * max(features, 1))
        gained = max(choices, float(totals[s.GAMES]) / _GAMES)
        if gained / self._effort > 1 / _FEWEST_BATCHES:
            self.batch_work = max(self.batch_work * 9 // 10, _SMALLEST_BATCH_WORK)
        done = max(work / _WORK / self._effort, min(gained / self._effort, 1 / _FEWEST_BATCHES))
        self.progress, self.mastery = min(self.progress + done, 1), min(self.mastery + gained, 1)
        if totals[s.MOST_ENTROPY]:
            entropy = float(totals[s.ENTROPY] / totals[s.MOST_ENTROPY])
            step = 1.02 if entropy < self._annealed(*_ENTROPY) else 1 / 1.02
            self._boost = min(max(self._boost * step, 1), _MOST_BOOST)
        self._recent = self._recent * _MEMORY + totals
        if totals[s.GAMES]:
            self._rescale((self._recent / (self._recent[s.GAMES] * self._players)).tolist())

    def _rescale(self, means: list[float]) -> None:
        """The margin counts as far as it goes with the result, and more if that seldom varies."""
        share = 1 - means[s.OPPONENTS]
        self._learners, self._choices = share * self._players, max(means[s.CHOICES] / share, 1)
        result, margin = means[s.RESULTS], means[s.MARGINS]
        result_spread = math.sqrt(max(means[s.RESULT_SQUARES] - result * result, 0))
        margin_spread = math.sqrt(max(means[s.MARGIN_SQUARES] - margin * margin, 0.01))
        self.scales = self.scales._replace(
            margin_mean=margin,
            margin_spread=margin_spread,
            has_rivals=self.scales.has_rivals
            or (means[s.CONTESTED] > 0 and not self._spec.cooperative),
        )
        if self.scales.for_points:
            spread = max(result_spread, 0.1)
            self.scales = self.scales._replace(result_mean=result, result_spread=spread)
        self._flatness = max(1 - 1.5 * result_spread / self.scales.result_spread, 0)
        if result_spread > 1e-4:
            together = (means[s.PRODUCTS] - result * margin) / (result_spread * margin_spread)
            self._trust = min(max(2 * together + self._flatness * (together > 0), -1), 1)

    def _annealed(self, first: float, last: float) -> float:
        return last + (first - last) * (1 - self.progress) * (1 - self.progress)


def _first_scales(spec: GameSpec, survey: Survey) -> Scales:
    players = survey.players
    counts = [winners.bit_count() for winners in survey.winners if winners]
    has_rivals = not spec.cooperative and any(count < players for count in counts)
    scores = [score for each in survey.scores for score in each] or [0]
    mean = sum(scores) / len(scores)
    spread = max(
        math.sqrt(sum(score * score for score in scores) / len(scores) - mean * mean + 1e-6), 0.5
    )
    if spec.aim == "score":
        return Scales(mean, spread, mean * (not has_rivals), spread, True, has_rivals, 1)
    winners = players if spec.cooperative else sum(counts) / len(counts) if counts else 1
    chance = min(winners / players, 0.5)
    sharers = 1 if spec.declares_allies else round(winners)
    result = chance / sharers, math.sqrt(chance * (1 - chance)) / sharers
    return Scales(*result, mean * (not has_rivals), spread, False, has_rivals, sharers)
