"""What a row says about each card of a pile: its position, and the clues that were given."""

from kibitz.engine.components.clues import clue_words
from kibitz.engine.components.zones import Pile, clues_of, info_of


def pile_badges(pile: Pile) -> list[list[str]]:
    """A pile that faces outwards is numbered from 1. Everyone is shown the same clues."""
    clues, is_numbered = clues_of(pile), info_of(pile).faces_outwards
    if not (clues or is_numbered):
        return []
    badges = [[f"#{position}"] * is_numbered for position in range(1, len(pile) + 1)]
    for own, clue in zip(badges, clues, strict=False):
        own += clue_words(clue)
    return badges
