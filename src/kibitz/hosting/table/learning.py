"""Which of a table's bots need to learn its game."""

from kibitz.bots.background.learner import BackgroundLearner
from kibitz.bots.registry import LEVELS, built_in_bot
from kibitz.hosting.game.hosted_match import HostedMatch
from kibitz.hosting.table.state import STAND_IN_BOT, Table

_LEARNERS = {name: built_in_bot(name, 0) for name in LEVELS}


def keep_learning(table: Table, learner: BackgroundLearner) -> list[int]:
    """Asks for the models that the table needs. Returns the seats whose bots are still learning."""
    game = table.game
    bots = {
        seat: _LEARNERS[name]
        for seat, occupant in table.occupants.items()
        if (name := occupant.bot or (STAND_IN_BOT if occupant.away else "")) in _LEARNERS
    }
    if not (bots and isinstance(game, HostedMatch) and table.status in ("waiting", "playing")):
        return []
    learner.want(game.config, bots.values())
    return [seat for seat, bot in bots.items() if learner.is_learning(game.config, bot)]
