"""Stands in for the cache and the child process, so that a test says when each course ends."""

import queue
from types import SimpleNamespace

from kibitz.bots.background import child, models
from kibitz.bots.registry import BuiltInBot
from kibitz.engine.guards.budget import Cancelled, meter

PATIENCE = 60  # seconds, after which a test has failed


class Courses:
    def __init__(self, monkeypatch):
        self.cache, self.used = {}, []  # The cache is by effort. `used` has each move's model.
        self._begun, self._endings = queue.Queue(), queue.Queue()
        monkeypatch.setenv("KIBITZ_EFFORT", "1")
        monkeypatch.setattr(BuiltInBot, "course", _course)
        monkeypatch.setattr(BuiltInBot, "choose_with", self._choose)
        monkeypatch.setattr(models, "load", lambda course: self.cache.get(course.effort))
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


def _course(bot, spec, players, options):
    return SimpleNamespace(players=players, effort=bot.level.effort)
