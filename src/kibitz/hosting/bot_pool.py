"""Where bots think, and where slow rules run: off the event loop, on threads of each game's own."""

import asyncio
import os
import time
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from kibitz.engine.guards.budget import CancelToken, TimeSliceExceeded, meter, time_slice
from kibitz.engine.model.spec import GameSpec

TIME_SLICE = 0.1  # CPU seconds for which a designer's rules may hold up the event loop
_THREADS = min(max(os.cpu_count() or 0, 2), 4)  # for one game's bots
_SLOW_THREADS = 8  # for one game's slow rules, so that a few runaways leave room for the rest
_T = TypeVar("_T")


class BotPool:
    """However long one game's bots take, or its first compile, another game's do not wait."""

    def __init__(self) -> None:
        self._pools: dict[tuple[str, bool], ThreadPoolExecutor] = {}
        self._brakes: list[CancelToken] = []
        self._warmed: weakref.WeakSet[GameSpec] = weakref.WeakSet()

    async def think(self, game: str, work: Callable[[], _T]) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._pool(game), work)

    async def timed(self, game: str, work: Callable[[], _T]) -> tuple[_T, float]:
        """Run slow rules, apart from the bots. It gives the CPU seconds that they took, too."""

        def run() -> tuple[_T, float]:
            began = time.thread_time()
            return work(), time.thread_time() - began

        return await asyncio.get_running_loop().run_in_executor(self._pool(game, slow=True), run)

    async def run_rules(self, game: str, work: Callable[[], _T]) -> _T:
        """Here and now or, if the rules prove slow, again from the start on a thread."""
        try:
            with time_slice(TIME_SLICE):
                return work()
        except TimeSliceExceeded:
            return (await self.timed(game, work))[0]

    def warm_up(self, game: str, rules: GameSpec) -> None:
        """Compile while people are still sitting down. A failure recurs at the first bot move."""

        def compile_game() -> None:
            from kibitz.bots.search.choose import prepare  # Numba is slow to import

            prepare(rules)

        if rules not in self._warmed:
            self._warmed.add(rules)
            self._pool(game).submit(compile_game)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)
        for brake in self._brakes:
            brake.pull()

    def _pool(self, game: str, *, slow: bool = False) -> ThreadPoolExecutor:
        if (game, slow) not in self._pools:
            threads, name = (_SLOW_THREADS, "kibitz-rules") if slow else (_THREADS, "kibitz-bot")
            self._pools[game, slow] = ThreadPoolExecutor(
                threads, name, lambda: self._brakes.append(meter.brake)
            )
        return self._pools[game, slow]
