"""`kibitz compare`: playtests two variants of a game on the same seeds."""
