"""What a row says about each card of a pile: its position, and the clues that were given."""

from kibitz.engine.components.clues import clue_words
from kibitz.engine.components.zones import Pile, clues_of, info_of


def pile_badges(pile: Pile) -> list[list[str]]:
    """A pile that faces outwards is numbered from 1. A card that is face up shows what was told."""
    clues, is_numbered = clues_of(pile), info_of(pile).faces_outwards
    if not (clues or is_numbered):
        return []
    badges = [[f"#{position}"] * is_numbered for position in range(1, len(pile) + 1)]
    for own, card, clue in zip(badges, pile, clues, strict=False):
        own += [f"told {words}" if card else words for words in clue_words(clue)]
    return badges
