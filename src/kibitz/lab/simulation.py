"""Running a simulation on every core, a few batches at a time, so that memory stays flat."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from typing import Any

from kibitz.bots.roster import built_in_bot
from kibitz.bots.search import prepare
from kibitz.compiler.machine import obstacle
from kibitz.engine.catalogue import find_game
from kibitz.engine.chance import checked_seed
from kibitz.engine.errors import KibitzError
from kibitz.engine.kinds import to_json
from kibitz.engine.words import counted
from kibitz.lab.batches import Plan, Runner, Tally

_BATCH_SECONDS = 0.1
_LARGEST_BATCH = 1_000_000
_runner: Runner  # in a worker process


def plan_for(
    game: str,
    players: int | None,
    options: Mapping[str, object],
    bots: Sequence[str],
    seed: int | None,
) -> Plan:
    """Check a request. `bots` has one name for every seat, or one each."""
    listing = find_game(game)
    count = listing.rules.checked_players(players)
    if len(bots) not in (1, count):
        raise KibitzError(
            f"Name one bot for all seats, or one for each of the {count}; "
            f"that is {counted(len(bots), 'name')}."
        )
    names = tuple(built_in_bot(name).name for name in bots) * (count // len(bots))
    values = to_json(vars(listing.rules.checked_options(options)))
    return Plan(
        game, listing.rules.title, listing.version, count, values, names, checked_seed(seed)
    )


def cores() -> int:
    available = getattr(os, "sched_getaffinity", None)
    return len(available(0)) if available else os.cpu_count() or 1


def compile_for(plan: Plan) -> None:
    """Compile here and now, so that workers find the machine code waiting."""
    (obstacle if plan.all_random else prepare)(find_game(plan.game).rules)


def simulate(plan: Plan, games: int, jobs: int) -> Generator[Tally, None, None]:
    """The running totals, until every game is in. Closing the iterator stops the work."""
    compile_for(plan)
    total, started, size = Tally.empty(plan.players), 0, 1
    pending: dict[Future[Tally], float] = {}
    with _workers(plan, min(jobs, games)) as (pool, play):
        while total.games < games:
            while started < games and len(pending) < 2 * jobs:
                batch = range(started, min(started + size, games))
                pending[pool.submit(play, batch)] = time.monotonic()
                started = batch.stop
            for future in wait(pending, _BATCH_SECONDS, FIRST_COMPLETED).done:
                try:
                    total += future.result()
                except BrokenExecutor:
                    raise KibitzError("A worker process died, so the simulation stopped.") from None
                if time.monotonic() - pending.pop(future) < _BATCH_SECONDS:
                    size = min(2 * future.result().games, _LARGEST_BATCH)
            yield total


def summary(plan: Plan, total: Tally) -> dict[str, Any]:
    """The result as plain data. It has no timings, so the same seed gives the same text."""
    return {
        "game": plan.game,
        "players": plan.players,
        "options": dict(plan.options),
        "bots": list(plan.bots),
        "seed": plan.seed,
        "games": total.games,
        "decisions": total.decisions,
        "games_unwon": total.unwon,
        "win_share": total.win_share,
        "mean_score": total.mean_score,
    }


@contextmanager
def _workers(plan: Plan, jobs: int) -> Iterator[tuple[Executor, Callable[[range], Tally]]]:
    """Random games run wholly compiled, so threads do. Searching bots also need CPython."""
    stop: Any
    pool: Executor
    if plan.all_random or jobs == 1:
        stop = threading.Event()
        pool, play = ThreadPoolExecutor(jobs), Runner(plan, stop.is_set).tally
    else:
        context = multiprocessing.get_context("spawn")
        stop = context.Event()
        pool, play = _Processes(jobs, context, _start_worker, (plan, stop)), _tally
    try:
        yield pool, play
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


class _Processes(ProcessPoolExecutor):
    """Its workers are born ignoring Ctrl-C, which is the parent's to handle."""

    def submit(self, *arguments: Any, **keywords: Any) -> Future[Any]:
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(*arguments, **keywords)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*arguments, **keywords)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(plan: Plan, stop: Any) -> None:
    global _runner
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    _runner = Runner(plan, stop.is_set)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _tally(games: range) -> Tally:
    return _runner.tally(games)
