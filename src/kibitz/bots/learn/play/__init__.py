"""Choosing a move with a learnt model."""
