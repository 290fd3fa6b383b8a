"""What has been learnt about one game, at one player count and with one set of options."""

from dataclasses import dataclass
from typing import NamedTuple

from kibitz.bots.learn.features.tables import FeatureTables
from kibitz.bots.learn.network import Floats
from kibitz.bots.learn.outcomes import Scales
from kibitz.compiler.backend.vectors import Matrix

# Play is this many times colder than self-play, unless the policy has mastered a game of secrets.
_SHARPNESS, _SEALED_SHARPNESS = 4.0, 2.0


class Checkpoint(NamedTuple):
    """How the policy did at one stage of learning, against a table of the finished policy."""

    games: int  # how many it had played
    reward: float  # its mean reward
    shortfall: float  # how far that is below the finished policy's own, in the same deals
    error: float  # the standard error of the shortfall


@dataclass(frozen=True, eq=False)
class Model:
    tables: FeatureTables
    weights: Matrix
    scales: Scales
    temperature: float  # A move's logit is about its value divided by this.
    margin_weight: float  # what a unit of margin is worth, beside a unit of result
    mastery: float  # up to 1, for a game so small that it has had all the play it could use
    games: int  # how many it was learnt from
    curve: tuple[Checkpoint, ...]  # It is empty if the effort was small.

    @property
    def outlook_scale(self) -> float:
        """Undeclared allies split a win, so their reward is less than their chance of it."""
        scales = self.scales
        return scales.result_spread * (1 if scales.for_points else scales.sharers)

    def outlook(self, values: Floats) -> Floats:
        """Turn values into chances of winning, or into scores in a game for points."""
        outlooks = (
            values + self.scales.result_mean / self.scales.result_spread
        ) * self.outlook_scale
        return outlooks if self.scales.for_points else outlooks.clip(0, 1)


def sharpness(model: Model, *, is_sealed: bool) -> float:
    """The factor on the logits with which a bot samples its move, when it does not search.

    A decision is sealed if it is put to more than one seat.
    """
    most = _SEALED_SHARPNESS if is_sealed else _SHARPNESS
    return most - (most - 1) * balance(model, has_tree=model.tables.is_open and not is_sealed)


def balance(model: Model, *, has_tree: bool) -> float:
    """How far the policy is a balanced mix, which a rival could exploit if it were disturbed."""
    return model.mastery if model.scales.has_rivals and not has_tree else 0
