"""The moves that a game's class line names for a seat that has run out of time."""

from collections.abc import Sequence
from contextlib import suppress

from kibitz.engine.errors import IllegalMove
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.notation.parser import move_parser


def absent_moves(spec: GameSpec, players: int, legal: Sequence[Move]) -> list[Move]:
    """List the named moves that are legal now. One that is named twice is listed twice."""
    named = []
    for text in spec.absent:
        with suppress(IllegalMove):
            named.append(move_parser(spec, players).knowing(legal).complete(text, legal))
    return [move for move in named if move in legal]


def keep_chosen_clauses(chosen: Sequence[str], move: Move, legal: Sequence[Move]) -> Move:
    """Replace clauses of a move by those that the seat had already chosen, if that is legal."""
    own = {clause.type.step: clause for clause in move.clauses}
    kept = {one.type.step: one for each in legal for one in each.clauses if str(one) in chosen}
    wanted = set((own | kept).values())
    return next((each for each in legal if set(each.clauses) == wanted), move)
