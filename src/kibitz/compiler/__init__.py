"""Translates a game's rules into integer code over one flat memory, and compiles that.

`machine` is the way in. docs/internals/compiler.md explains the layers.
"""
