"""Learning to beat one finished model: an approximate best response to it.

The challenger starts as a copy of that model, and explores afresh against it.
"""

from collections.abc import Callable
from dataclasses import replace

from kibitz.bots.learn import network as n
from kibitz.bots.learn.features.survey import Survey
from kibitz.bots.learn.model import Model, sharpness
from kibitz.bots.learn.training.gradients import Lesson
from kibitz.bots.learn.training.opponent import Opponent
from kibitz.bots.learn.training.schedule import Schedule
from kibitz.bots.learn.training.trainer import Trainer
from kibitz.compiler import cells as c
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec


class ChallengerTrainer(Trainer):
    """Where nobody has a rival, the challenger holds every seat, and so only learns some more."""

    def __init__(
        self, spec: GameSpec, players: int, options: Options, effort: float, frozen: Model
    ) -> None:
        super().__init__(spec, players, options, effort)
        self._frozen, self._compared = frozen, ()
        self._schedule = _ChallengerSchedule(spec, self._survey, effort, frozen)
        for number, shard in enumerate(self._shards, len(self._shards)):
            shard.machine.seed(c.CHANCE, number << 40)  # These are deals that the model never saw.
            shard.opponent = Opponent(
                n.new_network(frozen.tables, frozen.weights),
                frozen.scales.has_rivals,
                sharpness(frozen, is_sealed=False),
                sharpness(frozen, is_sealed=True),
            )
        self._start_from(frozen)

    def run(self, report: Callable[[float], None]) -> Model:
        """A best response has no balance to keep, so it claims no mastery and is played sharply."""
        return replace(super().run(report), tables=self._frozen.tables, mastery=0.0)

    def _start_from(self, model: Model) -> None:
        """A model keeps only the sums of its parameters, so each row's own is given the whole."""
        parameters, (starts, _, factors) = self._optimiser.parameters, self._optimiser.sums
        parameters[:] = 0
        parameters[: len(model.weights)] = model.weights / factors[starts[:-1], None]


class _ChallengerSchedule(Schedule):
    def __init__(self, spec: GameSpec, survey: Survey, effort: float, frozen: Model) -> None:
        super().__init__(spec, survey, effort, is_open=frozen.tables.is_open)
        self.scales, self._has_opponent = frozen.scales, frozen.scales.has_rivals

    @property
    def lesson(self) -> Lesson:
        """Odd play prepares a model for strangers, and a challenger will meet none."""
        lesson = super().lesson
        return lesson._replace(exploration=0.0, opening=0.0) if self._has_opponent else lesson
