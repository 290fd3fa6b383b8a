"""Turns a game into files for a printer, a print shop or Tabletop Simulator.

Only `settings`, `extra` and `fonts` can be imported without the extra `print`.
"""
