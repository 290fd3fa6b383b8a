"""Passes over a function's syntax tree that come before any code is emitted."""
