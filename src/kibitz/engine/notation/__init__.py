"""Moves as text: reading them whole, or one clause at a time."""
