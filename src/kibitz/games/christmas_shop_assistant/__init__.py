"""Christmas Shop Assistant, by awakener76."""

from .rules import ChristmasShopAssistant
from .table import scene

__all__ = ["ChristmasShopAssistant", "scene"]
