"""Runs bots and slow rules off the event loop, on threads that belong to one game."""

import asyncio
import logging
import os
import time
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from kibitz.bots.background.learner import BackgroundLearner
from kibitz.engine.guards.budget import CancelToken, TimeSliceExceeded, meter, time_slice
from kibitz.engine.model.spec import GameSpec

TIME_SLICE = 0.1  # A designer's rules may hold up the event loop for this many CPU seconds.
_BOT_THREADS = min(max(os.cpu_count() or 0, 2), 4)
_RULES_THREADS = 8  # With this many, a few runaway rules leave room for a game's other tables.
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class BotPool:
    """However long one game's bots take, or its first compile, another game's do not wait."""

    def __init__(self, on_learning_change: Callable[[], object] = lambda: None) -> None:
        self.learner = BackgroundLearner(_log.warning, on_learning_change)
        self._pools: dict[tuple[str, bool], ThreadPoolExecutor] = {}
        self._cancel_tokens: list[CancelToken] = []
        self._warmed: weakref.WeakSet[GameSpec] = weakref.WeakSet()

    async def run_bot(self, game: str, work: Callable[[], _T]) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._pool(game), work)

    async def run_slow_rules(self, game: str, work: Callable[[], _T]) -> tuple[_T, float]:
        """Runs slow rules on threads of their own, and also returns the CPU seconds they took."""

        def run() -> tuple[_T, float]:
            began = time.thread_time()
            return work(), time.thread_time() - began

        return await asyncio.get_running_loop().run_in_executor(self._pool(game, slow=True), run)

    async def run_rules(self, game: str, work: Callable[[], _T]) -> _T:
        """Runs the work at once. If it proves slow, it is run again from the start on a thread."""
        try:
            with time_slice(TIME_SLICE):
                return work()
        except TimeSliceExceeded:
            return (await self.run_slow_rules(game, work))[0]

    def warm_up(self, game: str, spec: GameSpec) -> None:
        """Compiles while people are still joining. A failure recurs at the first bot move."""

        def compile_game() -> None:
            from kibitz.bots.search.choose import prepare  # Numba is slow to import.

            prepare(spec)

        if spec not in self._warmed:
            self._warmed.add(spec)
            self._pool(game).submit(compile_game)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)
        for token in self._cancel_tokens:
            token.cancel()
        self.learner.close()

    def _pool(self, game: str, *, slow: bool = False) -> ThreadPoolExecutor:
        if (game, slow) not in self._pools:
            threads = _RULES_THREADS if slow else _BOT_THREADS
            name = "kibitz-rules" if slow else "kibitz-bot"
            self._pools[game, slow] = ThreadPoolExecutor(
                threads, name, lambda: self._cancel_tokens.append(meter.cancel_token)
            )
        return self._pools[game, slow]
