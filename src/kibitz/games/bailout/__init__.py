"""Bailout!, by Comfect."""

from .rules import Bailout
from .table import scene

__all__ = ["Bailout", "scene"]
