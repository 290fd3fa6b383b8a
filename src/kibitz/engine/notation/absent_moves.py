"""The moves that a game's class line names for a seat that has run out of time."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from kibitz.engine.errors import IllegalMove
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.notation.parser import move_parser


def absent_moves(rules: GameSpec, players: int, legal: Sequence[Move]) -> list[Move]:
    """Those that are legal now. One that is named twice is given twice, and so is likelier."""
    named = []
    for text in rules.absent:
        with suppress(IllegalMove):
            named.append(move_parser(rules, players).loose(text, legal))
    return [move for move in named if move in legal]


def keeping(chosen: Sequence[str], move: Move, legal: Sequence[Move]) -> Move:
    """The move with the clauses that the seat had already chosen in place of its own."""
    own = {clause.verb.step: clause for clause in move.clauses}
    kept = {one.verb.step: one for each in legal for one in each.clauses if str(one) in chosen}
    wanted = set((own | kept).values())
    return next((each for each in legal if set(each.clauses) == wanted), move)
