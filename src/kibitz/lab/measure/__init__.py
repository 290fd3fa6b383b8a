"""Measures games between bots, plans the experiments of a playtest, and adds up their results."""
