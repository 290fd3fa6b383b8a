"""For tests of learning: a cache with no models, courses that end on demand, and a shared game."""

import functools
import os
import queue
from pathlib import Path
from types import SimpleNamespace

from kibitz.bots.background import child, models
from kibitz.bots.learn.course import _slot
from kibitz.bots.learn.training.trainer import Trainer
from kibitz.bots.registry import BuiltInBot
from kibitz.engine.guards.budget import Cancelled, meter
from kibitz.engine.loader.registry import find_game
from support import EXAMPLES

PATIENCE = 60  # seconds, after which a test has failed


def use_empty_cache(folder, monkeypatch):
    """It has no models, but shares the compiled code of the other tests. Courses are tiny."""
    _compile_learner()
    cache, compiled = folder / "cache", Path(os.environ["KIBITZ_CACHE_DIR"], "compiled")
    compiled.mkdir(parents=True, exist_ok=True)
    cache.mkdir()
    (cache / "compiled").symlink_to(compiled)
    monkeypatch.setenv("KIBITZ_CACHE_DIR", str(cache))
    monkeypatch.setenv("KIBITZ_EFFORT", "0.003")
    _slot.cache_clear()
    yield cache
    _slot.cache_clear()


@functools.cache
def _compile_learner():
    """A child would take minutes over it, at its low priority on a busy machine."""
    spec = find_game(str(EXAMPLES / "leduc.py")).spec
    Trainer(spec, 2, spec.checked_options({}), 1)


class Courses:
    """Stands in for the cache, the child process and the bots' choices."""

    def __init__(self, monkeypatch):
        self.cache, self.used = {}, []  # The cache is by effort. `used` has each move's model.
        self._begun, self._endings = queue.Queue(), queue.Queue()
        monkeypatch.setenv("KIBITZ_EFFORT", "1")
        monkeypatch.setattr(BuiltInBot, "course", lambda *given: self._course(*given))
        monkeypatch.setattr(BuiltInBot, "choose_with", self._choose)
        monkeypatch.setattr(models, "warm_up", lambda *_: None)
        monkeypatch.setattr(child, "learn", self._learn)
        monkeypatch.setattr("kibitz.bots.search.choose.prepare", lambda _: None)

    def begun(self):
        """Waits for the next course to begin, and returns its players and its effort."""
        return self._begun.get(timeout=PATIENCE)

    def none_has_begun(self):
        return self._begun.empty()

    def end(self, outcome="a model"):
        self._endings.put(outcome)

    def _choose(self, model, seen):
        self.used.append(model)
        return seen.legal_moves[0]

    def _learn(self, game, course):
        meter.cancel_token.on_cancel = lambda: self.end(Cancelled())
        self._begun.put((course.players, course.effort))
        outcome = self._endings.get(timeout=PATIENCE)
        meter.cancel_token.on_cancel = None
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def _course(self, bot, spec, players, options):
        effort = bot.level.effort
        return SimpleNamespace(
            players=players, effort=effort, learnt=lambda: self.cache.get(effort)
        )


# The first seat gains most by boasting of its true secret, so a boast gives the secret away.
BOAST = """
    {fields}
    boast: int = public(-1)
    call: int = public(-1)
    def start(self):
        self.ask(0, self.claim)
    @move(number=range(4))
    def claim(self, seat: Seat, number: int):
        self.boast = number
        self.ask(1, self.name)
    @move(number=range(4))
    def name(self, seat: Seat, number: int):
        self.call = number
        self.end("the call")
    def score(self, seat: Seat):
        return 10 * ((self.call if seat else self.boast) == self.secret())
"""
