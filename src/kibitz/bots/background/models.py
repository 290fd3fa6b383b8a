"""Looking after learnt models: loading them for play, and keeping their cache within a size."""

import shutil
from contextlib import suppress
from pathlib import Path

from kibitz.bots.background import limits
from kibitz.bots.learn.course import Course, _effort, _slot
from kibitz.bots.learn.model import Model
from kibitz.bots.learn.play.thinker import Thinker
from kibitz.bots.registry import effort_setting
from kibitz.bots.search.searcher import Searcher
from kibitz.util.cache_entries import read_checked


def load(course: Course) -> Model | None:
    """The model, if it is in the cache, where it is then marked as used."""
    if model := course.learnt():
        with suppress(OSError):
            if (folder := _slot(course).file.parent).is_dir():
                folder.touch()
    return model


def is_stored(course: Course) -> bool:
    return read_checked(_slot(course).file) is not None


def warm_up(course: Course, model: Model) -> None:
    """Compile or load what a move needs, so that the first one is as quick as the rest."""
    Thinker(model, Searcher(course.spec, course.players, course.options))


def make_room(course: Course) -> None:
    trim(_slot(course).file.parent.parent, limits.CACHE_BYTES)


def trim(cache: Path, limit: int) -> None:
    """Delete the entries that were used longest ago, but none that was trained for longer."""
    entries, usual = [], effort_setting()
    for entry in cache.glob("*"):
        with suppress(OSError):  # Another process may be deleting it.
            files = list(entry.iterdir())
            if all(_effort(file) <= usual for file in files):
                size = sum(file.stat().st_size for file in files)
                entries.append((entry.stat().st_mtime, size, entry))
    total = 0
    for _, size, entry in sorted(entries, reverse=True):
        total += size
        if total > limit:
            shutil.rmtree(entry, ignore_errors=True)
