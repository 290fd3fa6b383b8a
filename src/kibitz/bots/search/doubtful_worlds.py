"""What a bot does when it has had to make up the variables of a waiting coroutine.

Those may fit no real game, so the rules can fail in an imagined world through no fault of theirs.
"""

from kibitz.engine.effects.stand_ins import OneOf, stand_ins_of
from kibitz.engine.play.observation import Observation


def has_stand_ins(observation: Observation) -> bool:
    """Whether a fault in an imagined world may be the bot's own doing."""
    return next(stand_ins_of(observation.view.frames), None) is not None


def cannot_imagine(observation: Observation) -> bool:
    """Whether a coroutine keeps a value of which nothing is known, so that every world is wrong."""
    found = stand_ins_of(observation.view.frames)
    return any(isinstance(one, OneOf) and not one.values for one in found)
