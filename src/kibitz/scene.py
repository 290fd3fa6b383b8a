"""The parts with which a game's `scene` function describes its table."""

from kibitz.engine.scene import Chips, Counter, Dice, Panel, Ring, Row, Scene, Space, Stack, Track

__all__ = ["Chips", "Counter", "Dice", "Panel", "Ring", "Row", "Scene", "Space", "Stack", "Track"]
