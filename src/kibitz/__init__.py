"""Write a tabletop game's rules once, in plain Python. Play it, and simulate it compiled."""

from kibitz import scene
from kibitz.adapters import new_env
from kibitz.bots import Bot, new_bot
from kibitz.engine.cards import STANDARD_DECK, Card, Cards, Suit
from kibitz.engine.decks import read_cards
from kibitz.engine.errors import IllegalMove, KibitzError
from kibitz.engine.fields import hidden, private, public
from kibitz.engine.game import Game
from kibitz.engine.match import Match, new_match, replay
from kibitz.engine.moves import move
from kibitz.engine.observation import Observation
from kibitz.engine.options import Options, option
from kibitz.engine.piles import Hand, Pile
from kibitz.engine.referee import Result
from kibitz.engine.seats import PerSeat, Seat
from kibitz.engine.unseen import unseen
from kibitz.engine.words import listed

__all__ = [  # noqa: RUF022 (grouped by use)
    # Playing
    "Bot",
    "IllegalMove",
    "KibitzError",
    "Match",
    "Observation",
    "Result",
    "new_bot",
    "new_env",
    "new_match",
    "replay",
    # Writing a game
    "STANDARD_DECK",
    "Card",
    "Cards",
    "Game",
    "Hand",
    "Options",
    "PerSeat",
    "Pile",
    "Seat",
    "Suit",
    "hidden",
    "listed",
    "move",
    "option",
    "private",
    "public",
    "read_cards",
    "scene",
    "unseen",
]
