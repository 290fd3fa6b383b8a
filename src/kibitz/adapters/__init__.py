"""Adapts Kibitz's games to other libraries. Importing this loads none of those libraries."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from kibitz.util.extras import require

if TYPE_CHECKING:
    from kibitz.adapters.environment import Environment


def new_env(
    game: str | os.PathLike[str],
    players: int | None = None,
    *,
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> Environment:
    """Return a built-in game, or the game in a `.py` file, as a PettingZoo AEC environment."""
    require("rl", "pettingzoo")
    from kibitz.adapters.environment import Environment

    return Environment(game, players, options, render_mode)
