"""The game master on IRC."""
