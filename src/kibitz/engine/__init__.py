"""The classes that a game is written with, and the code that plays it in CPython."""
