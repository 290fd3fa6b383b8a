"""Turning positions, moves and history into the network's inputs, by the game's declarations."""
