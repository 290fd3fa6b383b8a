"""The parts with which a game's `scene` function describes its table."""

from kibitz.engine.view.board_view import BoardView, Token
from kibitz.engine.view.default_board import default_board
from kibitz.engine.view.scene import (
    Arrow,
    Chart,
    Chips,
    Counter,
    Dice,
    Panel,
    Paper,
    Ring,
    Row,
    Scene,
    Space,
    Stack,
    Track,
    World,
)

__all__ = [
    "Arrow",
    "BoardView",
    "Chart",
    "Chips",
    "Counter",
    "Dice",
    "Panel",
    "Paper",
    "Ring",
    "Row",
    "Scene",
    "Space",
    "Stack",
    "Token",
    "Track",
    "World",
    "default_board",
]
