"""Rewrites a game's rules as integer code over one flat memory, and compiles that with Numba.

`program` drives the rewriting, `machine` runs the result, and docs/internals.md has the map.
"""
