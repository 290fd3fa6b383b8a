"""The built-in bots. A bot is given an observation and nothing else."""

from kibitz.bots.registry import Bot, new_bot

__all__ = ["Bot", "new_bot"]
