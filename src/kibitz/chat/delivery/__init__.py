"""Sending a game's news to its channel and its players, without losing any."""
