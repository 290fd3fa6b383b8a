"""Loads the games that a host offers. Their files are named at start-up, never by a request."""

import functools
import gc
import logging
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from kibitz.engine import limits
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Cancelled, CancelToken, TimeSliceExceeded, meter, time_slice
from kibitz.engine.loader.bundle import Bundle
from kibitz.engine.loader.card_changes import names_card
from kibitz.engine.loader.pictures import Picture, folder_of, picture_faults, pictures_of
from kibitz.engine.loader.registry import (
    LoadedGame,
    built_in,
    built_in_names,
    find_game,
    load_portable,
)
from kibitz.engine.play.config import MatchConfig
from kibitz.hosting import desk
from kibitz.hosting.bot_pool import TIME_SLICE
from kibitz.hosting.desk.hosted_desk import HostedDesk
from kibitz.hosting.game.hosted_game import HostedGame, UnavailableGame
from kibitz.hosting.game.hosted_match import KIND, HostedMatch, config_from_json, config_to_json
from kibitz.hosting.game.outcomes import MoveHistory
from kibitz.hosting.table.journal import Settings, TableHeader
from kibitz.hosting.util.tokens import new_table_id
from kibitz.util.errors import KibitzError
from kibitz.util.text import clipped, listed, quoted, squash, suggestion

ChosenOptions = Mapping[str, object] | None
_log = logging.getLogger(__name__)


class GameStore:
    """Holds the designers' games, reloaded whenever they are edited, and then the built-in ones."""

    def __init__(self, games: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._games: dict[str, LoadedGame] = {}
        for loaded in [*map(find_game, games), *map(built_in, built_in_names())]:
            if self._games.setdefault(loaded.name, loaded) is not loaded:
                raise KibitzError(f"Two game files are named {loaded.name}. Rename one.")
            for why in picture_faults(loaded):  # Its stored tables go on without the picture.
                _log.warning("No new table of %s can be set up. %s", loaded.name, why)
        self._spellings = {
            **{squash(name[:-3]): name for name, game in self._games.items() if game.file},
            **{squash(name): name for name in self._games},
        }
        self._load_errors: dict[str, str] = {}  # It says why a file's latest edit does not load.
        self.loading: set[str] = set()  # These games' latest edits are being loaded on threads.
        self._cancel_token = CancelToken()  # It stops all of those threads.

    def __iter__(self) -> Iterator[LoadedGame]:
        return map(self._latest, list(self._games))

    def find(self, name: str) -> LoadedGame:
        is_path = "/" in name or "\\" in name
        respelled = None if is_path else self._spellings.get(squash(name))
        found = name if name in self._games else respelled
        if found is None:
            names = [*self._games, desk.NAME]
            hint = suggestion(name, names) or f" Choose {clipped(listed(names, 'or'), 200)}."
            raise KibitzError(f"There is no game {quoted(name)} here.{hint}")
        return self._latest(found)

    def _latest(self, name: str) -> LoadedGame:
        """Until an edit has loaded, the last version that did load stays on offer."""
        if (file := self._games[name].file) and name not in self.loading:
            try:
                with time_slice(TIME_SLICE):
                    self._load(name, Path(file))
            except TimeSliceExceeded:
                self.loading.add(name)
                load = functools.partial(self._load_on_thread, name, Path(file))
                threading.Thread(target=load, name="kibitz-loading", daemon=True).start()
        return self._games[name]

    def _load_on_thread(self, name: str, file: Path) -> None:
        meter.cancel_token = self._cancel_token
        try:
            with suppress(Cancelled):
                self._load(name, file)
        finally:
            self.loading.discard(name)

    def _load(self, name: str, file: Path) -> None:
        try:
            loaded = find_game(file)
        except KibitzError as error:
            why = str(error).replace(f"{file.parent}{os.sep}", "")  # Players may read this.
            if self._load_errors.get(name) != why:
                _log.warning("%s has been edited, and does not load. %s", name, why)
            self._load_errors[name] = why
            return
        self._load_errors.pop(name, None)
        if loaded is not self._games[name]:
            self._games[name] = loaded
            gc.collect()  # Only a full collection frees the old version, and a server makes few.

    def close(self) -> None:
        """Stop any edits that are still loading."""
        self._cancel_token.cancel()

    def is_desk(self, name: str) -> bool:
        return name not in self._games and squash(name) in ("undesk", "theundesk", "desk")

    def seat_counts(self, game: str) -> range:
        """Returns the possible numbers of players. The desk's game master is not counted."""
        return range(1, limits.PLAYERS) if self.is_desk(game) else self.find(game).spec.seats

    def rulebook(self, game: str) -> str:
        if self.is_desk(game):
            return (Path(desk.__file__).parent / "rulebook.md").read_text(encoding="utf-8")
        return self.find(game).rulebook

    def pictures(self, loaded: LoadedGame) -> dict[str, Picture]:
        """Reads the pictures of a game's maps."""
        return pictures_of(loaded.spec, self.picture_folder(loaded))

    def picture_folder(self, loaded: LoadedGame) -> Path:
        """An old version of a game gets the pictures that are in its folder now."""
        return folder_of(self._games[loaded.name])

    def new_game(
        self, game: str, players: int | None, options: ChosenOptions, settings: Settings
    ) -> tuple[TableHeader, HostedGame]:
        """Sets up a new game with a secret seed, and returns it with its table's header."""
        stored: dict[str, Any]
        if self.is_desk(game):
            players = desk.TYPICAL if players is None else players
            most = self.seat_counts(game)[-1]
            if options or not 1 <= players <= most:
                raise KibitzError(f"The desk is for 1 to {most} players, and has no options.")
            stored, settings = {"options": {}}, replace(settings, hints=False)
            header = TableHeader(new_table_id(), desk.KIND, desk.NAME, players, stored, settings)
            return header, HostedDesk(players)
        loaded = self.find(game)
        if why := self._load_errors.get(loaded.name):
            raise KibitzError(f"The game has been edited, and does not load. {why}")
        if why := next(picture_faults(loaded), None):
            raise KibitzError(f"The game can't be set up. {why}")
        if isinstance(options, Mapping) and any(names_card(loaded.spec, key) for key in options):
            raise KibitzError(
                "A table's options can't change a card. Make the change in the game's files, or "
                "try it with `kibitz play` and --set."
            )
        config = MatchConfig.checked(loaded, players, None, options)
        stored = config_to_json(config)
        try:
            hosted_game = HostedMatch(config)
        except RulesError as error:  # This deal is never played, so it has no secrets.
            raise KibitzError(f"The game can't be set up. {error}") from None
        header = TableHeader(new_table_id(), KIND, loaded.name, config.players, stored, settings)
        return header, hosted_game

    def title(self, game: str) -> str:
        if self.is_desk(game):
            return desk.TITLE
        return self._games[game].spec.title if game in self._games else game

    def restore_game(
        self,
        header: TableHeader,
        history: MoveHistory,
        record: Mapping[str, Any] | None,
        bundle: Bundle | None,
    ) -> HostedGame:
        """Replays a stored table's game. It is never played under rules other than its own.

        `bundle` is the stored copy of those rules. It is run only if this host offers the game.
        """
        if header.kind == desk.KIND:
            hosted_desk = HostedDesk(header.players)
            hosted_desk.restore(history.moves)
            return hosted_desk

        def paused(why: str) -> UnavailableGame:
            finished = "Only this game's story and result are shown"
            state = finished if record else "This table is paused"
            return UnavailableGame(f"{state}: {why}.", record, history)

        game, loaded = header.game, self._games.get(header.game)
        if loaded is None:
            return paused(f"the server was started without {game}")
        try:
            if loaded.version != header.config["rules"]:
                if not (bundle and bundle.version == header.config["rules"]):
                    return paused(f"{game} has changed since it began")
                loaded = load_portable(bundle)
            hosted_game = HostedMatch(config_from_json(loaded, header.players, header.config))
            hosted_game.restore(history.moves, history.outcomes)
            if not record or hosted_game.matches_record(record):
                return hosted_game
        except KibitzError:  # Its message may hold a secret.
            pass
        return paused(f"its moves no longer replay in {game}")
