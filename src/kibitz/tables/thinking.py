"""Where bots think: a few threads, which the compiled search lets run side by side."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from kibitz.engine.rules import Rules

_T = TypeVar("_T")


class Thinkers:
    def __init__(self) -> None:
        # At least two, so that one game's first compile does not hold up another game's bots.
        self._pool = ThreadPoolExecutor(min(max(os.cpu_count() or 0, 2), 4), "kibitz-bot")
        self._warmed: set[Rules] = set()

    async def think(self, work: Callable[[], _T]) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._pool, work)

    def warm_up(self, rules: Rules) -> None:
        """Compile while people are still sitting down. A failure recurs at the first bot move."""

        def compile_game() -> None:
            from kibitz.bots.search import prepare  # Numba is slow to import

            prepare(rules)

        if rules not in self._warmed:
            self._warmed.add(rules)
            self._pool.submit(compile_game)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
