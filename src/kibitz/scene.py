"""The parts with which a game's `scene` function describes its table."""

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
    "Track",
    "World",
]
