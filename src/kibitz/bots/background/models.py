"""Looking after learnt models: readying them for play, and keeping their cache within a size."""

import shutil
from contextlib import suppress
from pathlib import Path

from kibitz.bots.background import limits
from kibitz.bots.learn.course import Course, effort_of
from kibitz.bots.learn.model import Model
from kibitz.bots.learn.play.thinker import Thinker
from kibitz.bots.registry import effort_setting
from kibitz.bots.search.searcher import Searcher
from kibitz.util.cache_entries import read_checked


def is_stored(course: Course) -> bool:
    return read_checked(course.file) is not None


def warm_up(course: Course, model: Model) -> None:
    """Compile or load what a move needs, so that the first one is as quick as the rest."""
    Thinker(model, Searcher(course.spec, course.players, course.options))


def make_room(course: Course) -> None:
    trim(course.file.parent.parent, limits.CACHE_BYTES)


def trim(cache: Path, limit: int) -> None:
    """Delete the entries that were used longest ago, but none that was trained for longer."""
    entries, usual = [], effort_setting()
    for entry in cache.glob("*"):
        with suppress(OSError):  # Another process may be deleting it.
            files = list(entry.iterdir())
            if all(effort_of(file) <= usual for file in files):
                size = sum(file.stat().st_size for file in files)
                entries.append((entry.stat().st_mtime, size, entry))
    total = 0
    for _, size, entry in sorted(entries, reverse=True):
        total += size
        if total > limit:
            shutil.rmtree(entry, ignore_errors=True)
