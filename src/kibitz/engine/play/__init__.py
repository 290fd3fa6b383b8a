"""Playing a game: its state, the referee who changes it, matches and their records."""
