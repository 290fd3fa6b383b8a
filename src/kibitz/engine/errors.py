"""What can be wrong with a move, a game's rules or a record."""

from kibitz.util.errors import KibitzError


class IllegalMove(KibitzError):
    """A move that was not played. A game raises it, with the reason, to forbid a move."""


class UnreadableMove(IllegalMove):
    """Text that is no move of this game."""


class AmbiguousMove(IllegalMove):
    """Text that could be more than one legal move."""


class RulesError(KibitzError):
    """A fault in a game's rules, rather than in what a player did."""


class RecordError(KibitzError):
    """A record that cannot be replayed."""


class RulesUnavailable(RecordError):
    """The record is sound, but its rules can't be run. Its story can still be read."""


class RulesVersionMismatch(RulesUnavailable):
    """The record is sound, but is of another version of the game."""


class ReplayMismatch(RulesUnavailable):
    """The record is from an earlier Kibitz, in which the same moves gave a different game."""
