"""Translates a game's rules into the source of kernels. `program` is the way in."""
