"""Nuke Nations. Its name comes from a designer's blog, and its rules are our own."""

from .rules import NukeNations
from .table import scene

__all__ = ["NukeNations", "scene"]
