"""A course of learning, and its model: from memory, from the cache on disk, or by learning it.

A course always gives the same model, so the cache changes only how long a bot takes to be ready.
"""

from __future__ import annotations

import functools
import json
import math
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

import numpy as np

from kibitz.bots.learn import progress
from kibitz.bots.learn.features.builder import build_features
from kibitz.bots.learn.features.survey import Survey
from kibitz.bots.learn.model import Checkpoint, Model
from kibitz.bots.learn.network import FIXED_ROWS
from kibitz.bots.learn.outcomes import Scales
from kibitz.bots.learn.play.thinker import Thinker
from kibitz.bots.learn.training.challenger import ChallengerTrainer
from kibitz.bots.learn.training.trainer import Trainer
from kibitz.bots.search.searcher import Searcher
from kibitz.compiler.backend.vectors import WIDTH, new_matrix
from kibitz.compiler.machine import Machine
from kibitz.engine.components.cards import attributes_of
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec
from kibitz.util.cache_entries import locked, read_checked, short_hash, write_checked
from kibitz.util.cores import core_count
from kibitz.util.errors import KibitzError
from kibitz.util.paths import cache_folder
from kibitz.util.source_hash import source_hash

_COURSES_KEPT = 16  # in memory
_SUFFIX = ".model"


@dataclass(frozen=True)
class Course:
    """The rules must compile. An effort of 1 is the usual amount of self-play."""

    spec: GameSpec
    players: int
    settings: tuple[object, ...]  # the options' values
    effort: float
    options: Options = field(compare=False)

    @classmethod
    def of(cls, spec: GameSpec, players: int, options: Options, effort: float) -> Course:
        return cls(spec, players, tuple(vars(options).values()), float(effort), options)

    @property
    def file(self) -> Path:
        """Where its model is kept. The folder holds every course that differs only in effort."""
        return _slot(self).file

    def longest(self) -> Course:
        """This course, or the longest that was in the cache when this process first looked."""
        return replace(self, effort=_slot(self).longest_effort)

    def learnt(self) -> Model | None:
        """The model, if that needs no learning and no waiting for another's."""
        return self._load(_slot(self))

    def learn(self) -> Model:
        """The model, which is learnt first if need be."""
        rules = self.spec, self.players, self.options
        return self._learn(_slot(self), self.spec.title, lambda: Trainer(*rules, self.effort))

    def prepare(self, compile_more: Callable[[Model], object] = lambda _: None) -> Model:
        """Like `learn`, but another core meanwhile compiles the kernel that chooses moves.

        That takes a process of its own, so this is for a command that somebody is waiting on.
        `compile_more` is given a blank model there, for any other kernels that will be needed.
        """
        if self.learnt() or core_count() == 1:
            return self.learn()
        compiling = threading.Thread(
            None, self._compile_play, "kibitz-compile", [compile_more], daemon=True
        )
        compiling.start()
        model = self.learn()
        compiling.join()
        return model

    def _compile_play(self, compile_more: Callable[[Model], object]) -> None:
        """A kernel depends only on the types of its arguments, so a blank model will do."""
        with suppress(KibitzError):  # Learning meets the same fault in the rules, and reports it.
            searcher = Searcher(self.spec, self.players, self.options)
            tables, blocks = build_features(searcher.machine, Survey(searcher.machine), FIXED_ROWS)
            scales = Scales(0.0, 1.0, 0.0, 1.0, for_points=False, has_rivals=False, sharers=1)
            blank = Model(tables, new_matrix(blocks.rows), scales, 1.0, 0.0, 0.0, 0, ())
            compile_more(blank)
            Thinker(blank, searcher)

    def challenger(self, effort: float) -> Model:
        """A model that has learnt to beat this course's, from one seat and its allies' seats.

        Both are learnt first if need be. `effort` is in the same units as a course's.
        """
        if not 0 < effort < math.inf:
            raise KibitzError(f"A challenger's effort is a number above 0, not {effort}.")
        rules, frozen = (self.spec, self.players, self.options), self.learn()
        slot = _slot(self).challenger(float(effort))
        title = f"to beat themselves at {self.spec.title}"
        return self._learn(slot, title, lambda: ChallengerTrainer(*rules, effort, frozen))

    def _learn(self, slot: _Slot, title: str, new_trainer: Callable[[], Trainer]) -> Model:
        if slot.model:
            return slot.model
        with slot.lock, locked(slot.file.parent):
            if model := self._load(slot):
                return model
            trainer = new_trainer()
            with progress.current.get()(title) as report:
                model = trainer.run(report)
            write_checked(slot.file, _as_bytes(model))
            slot.model = model
            return model

    def _load(self, slot: _Slot) -> Model | None:
        if slot.model is None and (saved := read_checked(slot.file)):
            slot.model = self._restore(saved)
            with suppress(OSError):
                os.utime(slot.file.parent)  # An entry that is in use stays in the cache.
        return slot.model

    def _restore(self, saved: bytes) -> Model:
        """The tables are not stored, since they follow from the rules."""
        machine = Machine(self.spec, self.players, self.options)
        tables, _ = build_features(machine, Survey(machine), FIXED_ROWS)
        head, _, body = saved.partition(b"\n")
        scales, temperature, margin_weight, mastery, games, curve = json.loads(head)
        stored = np.frombuffer(body, "<f4").reshape(-1, WIDTH)
        weights = new_matrix(len(stored))
        weights[:] = stored
        checkpoints = tuple(Checkpoint(*each) for each in curve)
        return Model(
            tables,
            weights,
            Scales(*scales),
            temperature,
            margin_weight,
            mastery,
            games,
            checkpoints,
        )


def _as_bytes(model: Model) -> bytes:
    head = [
        model.scales,
        model.temperature,
        model.margin_weight,
        model.mastery,
        model.games,
        model.curve,
    ]
    return json.dumps(head).encode() + b"\n" + model.weights.astype("<f4").tobytes()


class _Slot:
    """Where one model is kept."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.lock = threading.Lock()
        self.model: Model | None = None


class _CourseSlot(_Slot):
    """Where one course's model is kept, and its challengers beside it."""

    def __init__(self, course: Course) -> None:
        super().__init__(cache_folder() / "learnt" / _key(course) / f"{course.effort!r}{_SUFFIX}")
        self._effort = course.effort
        self._challengers: dict[float, _Slot] = {}

    def challenger(self, effort: float) -> _Slot:
        code = source_hash(ChallengerTrainer.__module__)[:8]
        file = self.file.with_name(f"{effort!r}-against-{self._effort!r}-{code}{_SUFFIX}")
        return self._challengers.setdefault(effort, _Slot(file))

    @functools.cached_property
    def longest_effort(self) -> float:
        """A longer course that is damaged is passed over, since nobody has asked to wait for it."""
        longer = (
            file for file in self.file.parent.glob(f"*{_SUFFIX}") if effort_of(file) > self._effort
        )
        return max((effort_of(file) for file in longer if read_checked(file)), default=self._effort)


_slot = functools.lru_cache(_COURSES_KEPT)(_CourseSlot)


def effort_of(file: Path) -> float:
    """The effort of the model in a file, or 0 if it is some other file."""
    try:
        return float(file.stem)
    except ValueError:
        return 0


def _key(course: Course) -> str:
    """A hash of what learning depends on. A game's comments are not part of that."""
    spec = course.spec
    declarations = (
        spec.aim,
        spec.cooperative,
        [(one.name, one.visibility.value) for one in spec.fields.values()],
        [clause.announced for clause in spec.clauses],
        [
            [
                (name, str(value))
                for name, value in attributes_of(card).items()
                if isinstance(value, int | float | str | Enum)
                or (isinstance(value, tuple | list) and all(type(n) is int for n in value))
            ]
            for card in spec.cards
        ],
    )
    rules = Machine(spec, course.players, course.options).description()
    return short_hash(f"{source_hash(Trainer.__module__)} {declarations} {rules}")
