"""The limits on rules while they run: how much work they do, and when they may change a game."""
