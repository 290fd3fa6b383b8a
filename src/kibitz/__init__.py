"""Write a tabletop game's rules once, in plain Python. Play it, and simulate it compiled."""

from kibitz import scene
from kibitz.adapters import new_env
from kibitz.bots import Bot, new_bot
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.boards.directions import DIAGONAL, ORTHOGONAL, Direction
from kibitz.engine.components.boards.shapes import Grid, HexGrid, Map, Route
from kibitz.engine.components.cards import STANDARD_DECK, Card, Cards, Suit
from kibitz.engine.components.dice import Die
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.components.seats import PerSeat, Seat
from kibitz.engine.components.unseen import unseen
from kibitz.engine.components.zones import Hand, Pile
from kibitz.engine.errors import IllegalMove
from kibitz.engine.loader.decks import read_cards
from kibitz.engine.loader.maps import read_map
from kibitz.engine.model.card_layout import CardBox, CardLayout
from kibitz.engine.model.fields import hidden, private, public
from kibitz.engine.model.game import Game
from kibitz.engine.model.moves import move
from kibitz.engine.model.on_board import On
from kibitz.engine.model.options import Options, option
from kibitz.engine.play.match import Match, new_match
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.replay import replay
from kibitz.engine.play.state import Result
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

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
    "CardBox",
    "CardLayout",
    "Cards",
    "Die",
    "Game",
    "Hand",
    "InPlay",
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
    # Boards
    "DIAGONAL",
    "ORTHOGONAL",
    "Cell",
    "Cells",
    "Direction",
    "Grid",
    "HexGrid",
    "Map",
    "On",
    "Route",
    "read_map",
]
