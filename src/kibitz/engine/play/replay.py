"""Turning a record back into a match."""

import os
from collections.abc import Mapping
from typing import Any

from kibitz.engine.play.match import Match


def replay(record: Mapping[str, Any], game: str | os.PathLike[str] | None = None) -> Match:
    """The match that a record holds. For a designer's game, give the path of its file."""
    from kibitz.engine.play.record import open_record  # Pydantic is slow to import.

    return open_record(record, game)
