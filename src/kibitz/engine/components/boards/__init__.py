"""Boards: their shapes, their cells, and sets of cells."""
