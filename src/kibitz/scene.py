"""The parts with which a game's `scene` function describes its table."""

from kibitz.engine.scene import Counter, Panel, Ring, Row, Scene, Space, Stack, Track

__all__ = ["Counter", "Panel", "Ring", "Row", "Scene", "Space", "Stack", "Track"]
