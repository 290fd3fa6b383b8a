"""What a game is written with, and the interpreted path that plays it."""
