"""Saves a terminal game to a file. It never overwrites any other file."""

import itertools
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kibitz.engine.play.match import Match
from kibitz.terminal.seating import Participant
from kibitz.util.errors import KibitzError
from kibitz.util.paths import data_folder
from kibitz.util.shell import command_line


class SaveFile:
    """Once a game has a file, it is written there after every move."""

    def __init__(self, match: Match, players: Sequence[Participant]) -> None:
        self.path: Path | None = None
        self._match, self._players = match, players
        self._game = match.config.loaded.file

    def save_as(self, path: Path | None = None) -> None:
        """With no path, this uses the last one, or else makes one up."""
        path = path or self.path or self._new_name()
        with suppress(OSError, ValueError):  # Writing the file will report the cause.
            if path.exists() and not (self.path and path.samefile(self.path)):
                raise KibitzError(f"{path} already exists. Choose another name.")
        self._write(path)
        self.path = path

    def update(self) -> None:
        if self.path:
            self._write(self.path)

    @property
    def next_command(self) -> str:
        """The command that resumes or replays the saved game."""
        if self._match.result:
            rules = ["--game", self._game] if self._game else []
            return command_line("kibitz", "replay", self.path, *rules)
        return command_line("kibitz", "play", *filter(None, [self._game]), "--resume", self.path)

    def _write(self, path: Path) -> None:
        from kibitz.engine.play.record import save_record  # Pydantic is slow to import.

        seats = [player._asdict() for player in self._players]
        save_record(path, self._match.record() | {"seats": seats})

    def _new_name(self) -> Path:
        folder = data_folder() / "saves"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        stem = f"{Path(self._match.config.loaded.name).stem}-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (folder / f"{stem}{f'-{n}' if n else ''}.json" for n in itertools.count())
        return next(name for name in names if not name.exists())
