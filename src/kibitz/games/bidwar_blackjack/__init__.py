"""Bidwar Blackjack, from a game designer's blog of 2012."""

from .rules import BidwarBlackjack
from .table import scene

__all__ = ["BidwarBlackjack", "scene"]
