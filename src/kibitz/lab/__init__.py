"""Plays many games between bots, for `kibitz simulate`, `playtest`, `compare` and `tune`."""
