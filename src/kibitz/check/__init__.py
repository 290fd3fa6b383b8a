"""`kibitz check`: looks for mistakes in the rules of a game. `checker` runs all the checks."""
