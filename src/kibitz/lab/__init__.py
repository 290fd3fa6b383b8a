"""Playing many games: the laboratory for designers."""
