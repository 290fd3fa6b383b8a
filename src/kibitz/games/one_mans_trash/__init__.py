"""One Man's Trash, by ilta."""

from .rules import OneMansTrash
from .table import scene

__all__ = ["OneMansTrash", "scene"]
