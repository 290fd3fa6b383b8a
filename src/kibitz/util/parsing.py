"""Parsing Python from several threads."""

import ast
import threading

_lock = threading.Lock()


def parsed(text: str | bytes, file: str = "<text>") -> ast.Module:
    """As `ast.parse`, which in Python 3.11 fails if another thread is in it too."""
    with _lock:
        return ast.parse(text, file)
