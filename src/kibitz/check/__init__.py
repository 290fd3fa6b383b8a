"""The designer's kit: a game to start from, and the checks that any game must pass."""
