"""Gets the bots' models ready while people play. Importing this does not load the compiler.

Each course has a thread, which looks in the cache. If the model is not there, the thread waits for
its turn and has a child process learn it. Until then, the bot uses plain search.
"""

from __future__ import annotations

import enum
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from kibitz.bots.background import limits
from kibitz.bots.registry import BuiltInBot, effort_setting
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Cancelled, CancelToken, meter
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.play.config import MatchConfig
from kibitz.engine.play.observation import Observation
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, sentence

if TYPE_CHECKING:
    from kibitz.bots.learn.model import Model

STILL_LEARNING = "The bots are still learning this game, and will soon play better."
_POLL_SECONDS = 5
_CLOSING_SECONDS = 2


class _Stage(enum.Enum):
    LOOKING = enum.auto()  # in the cache
    WAITING = enum.auto()
    LEARNING = enum.auto()
    DONE = enum.auto()  # There is a model, or there will be none.


class _Key(NamedTuple):
    game: LoadedGame
    players: int
    settings: tuple[object, ...]
    effort: float


@dataclass(eq=False)
class _Job:
    key: _Key
    wanted_at: float
    stage: _Stage = _Stage.LOOKING
    model: Model | None = None
    cancel_token: CancelToken = field(default_factory=CancelToken)


class BackgroundLearner:
    """It learns one course at a time, the shortest first. Any thread may use it."""

    def __init__(
        self, warn: Callable[[str], object], on_change: Callable[[], object] = lambda: None
    ) -> None:
        """Both are called on other threads. `on_change` says that `is_learning` may differ."""
        self._warn, self._on_change = warn, on_change
        self._is_on = effort_setting() > 0
        self._jobs: dict[_Key, _Job] = {}  # They are in order of arrival.
        self._threads: set[threading.Thread] = set()
        self._begun_at: deque[float] = deque(maxlen=limits.COURSES_AN_HOUR)
        self._warnings: deque[str] = deque(maxlen=limits.COURSES)
        self._changed = threading.Condition()

    def want(self, config: MatchConfig, bots: Iterable[BuiltInBot]) -> None:
        """Start on whatever these bots lack. A table must keep asking, or lose its turn."""
        with self._changed:
            for bot in bots:
                if not (self._is_on and bot.level.effort):
                    continue
                if job := self._jobs.get(key := _key(config, bot)):
                    job.wanted_at = time.monotonic()
                elif self._make_room():
                    job = self._jobs[key] = _Job(key, time.monotonic())
                    thread = threading.Thread(
                        target=self._run, args=(job, config, bot), name="kibitz-course", daemon=True
                    )
                    self._threads.add(thread)
                    thread.start()

    def model(self, config: MatchConfig, bot: BuiltInBot, wait: float | None = 0) -> Model | None:
        """The bot's model, if it is ready. This may wait for the cache, but never for learning."""
        with self._changed:
            self.want(config, [bot])
            if job := self._jobs.get(_key(config, bot)):
                self._changed.wait_for(lambda: job.stage is not _Stage.LOOKING, wait)
            return job.model if job else None

    def choose(self, config: MatchConfig, bot: BuiltInBot, seen: Observation) -> str:
        return bot.choose_with(self.model(config, bot), seen)

    def is_learning(self, config: MatchConfig, bot: BuiltInBot) -> bool:
        """It is false while the cache is being read, since that is soon over."""
        job = self._jobs.get(_key(config, bot))
        return job is not None and job.stage in (_Stage.WAITING, _Stage.LEARNING)

    def is_pending(self, config: MatchConfig, bot: BuiltInBot) -> bool:
        """Says whether a model is on its way, from the cache or from learning."""
        job = self._jobs.get(_key(config, bot))
        return job is not None and job.stage is not _Stage.DONE

    def close(self) -> None:
        """Stop learning. A thread that is waiting for the compiler is left to end by itself."""
        with self._changed:
            self._is_on, threads = False, list(self._threads)
            for job in self._jobs.values():
                job.cancel_token.cancel()
            self._changed.notify_all()
        deadline = time.monotonic() + _CLOSING_SECONDS
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _make_room(self) -> bool:
        """Only an idle course is forgotten, so that busy tables can't make each other relearn."""
        if len(self._jobs) < limits.COURSES:
            return True
        spare = [job for job in self._jobs.values() if job.stage is _Stage.DONE and _is_idle(job)]
        if spare:
            del self._jobs[min(spare, key=lambda job: job.wanted_at).key]
        return bool(spare)

    def _run(self, job: _Job, config: MatchConfig, bot: BuiltInBot) -> None:
        meter.cancel_token = job.cancel_token
        try:
            with suppress(Cancelled):
                job.model = self._fetch(job, config, bot)
        except Exception as error:
            why = error if isinstance(error, KibitzError) else repr(error)
            game = f"{config.spec.title} for {counted(config.players, 'player')}"
            warning = f"The bots can't learn {game}, so they use plain search. {sentence(why)}"
            if warning not in self._warnings:  # Each level's course meets the same fault.
                self._warnings.append(warning)
                self._warn(warning)
        finally:
            self._set_stage(job, _Stage.DONE)
            with self._changed:
                self._threads.discard(threading.current_thread())

    def _fetch(self, job: _Job, config: MatchConfig, bot: BuiltInBot) -> Model | None:
        try:
            course = bot.course(config.spec, config.players, config.options)
        except RulesError:  # Plain search meets the same fault, and reports it.
            return None
        if course is None:
            return None
        from kibitz.bots.background import child, models  # The compiler is slow to import.

        if (model := course.learnt()) is None:
            self._set_stage(job, _Stage.WAITING)
            self._wait_for_turn(job)
            model = child.learn(config.loaded, course)
        models.warm_up(course, model)
        return model

    def _wait_for_turn(self, job: _Job) -> None:
        with self._changed:
            while self._is_on and not _is_idle(job):
                if self._next_job() is job:
                    job.stage = _Stage.LEARNING
                    self._begun_at.append(time.monotonic())
                    return
                self._changed.wait(_POLL_SECONDS)
            del self._jobs[job.key]
        raise Cancelled

    def _next_job(self) -> _Job | None:
        """One that is still looking keeps its place, so a long course can't slip ahead of it."""
        jobs, begun_at = self._jobs.values(), self._begun_at
        is_spent = len(begun_at) == begun_at.maxlen and time.monotonic() - begun_at[0] < 3600
        if is_spent or any(job.stage is _Stage.LEARNING for job in jobs):
            return None
        return min((job for job in jobs if job.stage is not _Stage.DONE), key=_effort)

    def _set_stage(self, job: _Job, stage: _Stage) -> None:
        with self._changed:
            job.stage = stage
            self._changed.notify_all()
            if self._is_on:
                self._on_change()


def _key(config: MatchConfig, bot: BuiltInBot) -> _Key:
    settings = tuple(vars(config.options).values())
    return _Key(config.loaded, config.players, settings, bot.level.effort)


def _effort(job: _Job) -> float:
    return job.key.effort


def _is_idle(job: _Job) -> bool:
    return time.monotonic() - job.wanted_at > limits.IDLE_SECONDS
