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
    """A sound record of rules that are not at hand. Its log can still be read."""


class RulesVersionMismatch(RulesUnavailable):
    """A sound record of another version of the game."""


class ReplayMismatch(RulesUnavailable):
    """A sound record from an earlier Kibitz, in which the same rules played another game."""
