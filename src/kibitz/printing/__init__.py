"""Turns a game into files for a printer, a print shop or Tabletop Simulator.

Only `settings` and `extra` can be imported without the extra `print`.
"""
