"""Turns one of the designer's functions into a kernel. `functions` is the way in."""
