"""The games that a host offers. Their files are named at start-up, never by a request."""

from __future__ import annotations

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
from kibitz.engine.loader.registry import LoadedGame, built_in, built_in_names, find_game, unpacked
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
from kibitz.util.text import listed, quoted, squash, suggestion

_log = logging.getLogger(__name__)


class GameStore:
    """The given games first, each as its files now are, and then the built-in ones."""

    def __init__(self, games: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._listings: dict[str, LoadedGame] = {}
        for listing in [*map(find_game, games), *map(built_in, built_in_names())]:
            if self._listings.setdefault(listing.name, listing) is not listing:
                raise KibitzError(f"Two game files are named {listing.name}. Rename one.")
        self._spellings = {
            **{squash(name[:-3]): name for name, game in self._listings.items() if game.file},
            **{squash(name): name for name in self._listings},
        }
        self._broken: dict[str, str] = {}  # why a file's latest edit does not load
        self.loading: set[str] = set()  # games whose latest edit is being loaded on a thread
        self._brake = CancelToken()  # for all of those threads

    def __iter__(self) -> Iterator[LoadedGame]:
        return map(self._latest, list(self._listings))

    def find(self, name: str) -> LoadedGame:
        is_path = "/" in name or "\\" in name
        spelt = None if is_path else self._spellings.get(squash(name))
        found = name if name in self._listings else spelt
        if found is None:
            names = [*self._listings, desk.NAME]
            hint = suggestion(name, names) or f" Choose {listed(names, 'or')}."
            raise KibitzError(f"There is no game {quoted(name)} here.{hint}")
        return self._latest(found)

    def _latest(self, name: str) -> LoadedGame:
        """Until an edit has loaded, the game stays on the shelf as it last did."""
        if (file := self._listings[name].file) and name not in self.loading:
            try:
                with time_slice(TIME_SLICE):
                    self._load(name, Path(file))
            except TimeSliceExceeded:
                self.loading.add(name)
                load = functools.partial(self._load_slowly, name, Path(file))
                threading.Thread(target=load, name="kibitz-loading", daemon=True).start()
        return self._listings[name]

    def _load_slowly(self, name: str, file: Path) -> None:
        meter.brake = self._brake
        try:
            with suppress(Cancelled):
                self._load(name, file)
        finally:
            self.loading.discard(name)

    def _load(self, name: str, file: Path) -> None:
        try:
            listing = find_game(file)
        except KibitzError as error:
            why = str(error).replace(f"{file.parent}{os.sep}", "")  # players may read it
            if self._broken.get(name) != why:
                _log.warning("%s has been edited, and does not load. %s", name, why)
            self._broken[name] = why
            return
        self._broken.pop(name, None)
        if listing is not self._listings[name]:
            self._listings[name] = listing
            gc.collect()  # only a full collection frees the old version, and a server makes few

    def close(self) -> None:
        """Stop any edits that are still loading."""
        self._brake.pull()

    def is_desk(self, name: str) -> bool:
        return name not in self._listings and squash(name) in ("undesk", "theundesk", "desk")

    def seat_counts(self, game: str) -> range:
        """How many can play it. At the desk, the game master is one more."""
        return range(1, limits.PLAYERS) if self.is_desk(game) else self.find(game).spec.seats

    def rulebook(self, game: str) -> str:
        if self.is_desk(game):
            return (Path(desk.__file__).parent / "rulebook.md").read_text(encoding="utf-8")
        return self.find(game).rulebook

    def new_game(
        self,
        game: str,
        players: int | None,
        options: Mapping[str, object] | None,
        settings: Settings,
    ) -> tuple[TableHeader, HostedGame]:
        """A new contest, with a secret seed."""
        if self.is_desk(game):
            players = desk.TYPICAL if players is None else players
            most = self.seat_counts(game)[-1]
            if options or not 1 <= players <= most:
                raise KibitzError(f"The desk is for 1 to {most} players, and has no options.")
            header = TableHeader(
                new_table_id(),
                desk.KIND,
                desk.NAME,
                players,
                {"options": {}},
                replace(settings, hints=False),
            )
            return header, HostedDesk(players)
        listing = self.find(game)
        if why := self._broken.get(listing.name):
            raise KibitzError(f"The game has been edited, and does not load. {why}")
        opening = MatchConfig.checked(listing, players, None, options)
        try:
            hosted_game = HostedMatch(opening)
        except RulesError as error:  # this deal is never played, so it has no secrets
            raise KibitzError(f"The game can't be set up. {error}") from None
        name, stored = opening.loaded.name, config_to_json(opening)
        return TableHeader(
            new_table_id(), KIND, name, opening.players, stored, settings
        ), hosted_game

    def title(self, game: str) -> str:
        if self.is_desk(game):
            return desk.TITLE
        return self._listings[game].spec.title if game in self._listings else game

    def restore_game(
        self,
        header: TableHeader,
        past: MoveHistory,
        record: Mapping[str, Any] | None,
        kept: Bundle | None,
    ) -> HostedGame:
        """A stored table's contest. It is never played under rules other than its own.

        `kept` is the stored copy of those rules. It is run only if the game is on this shelf.
        """
        if header.kind == desk.KIND:
            by_hand = HostedDesk(header.players)
            by_hand.restore(past.moves)
            return by_hand

        def paused(why: str) -> UnavailableGame:
            state = (
                "Only this game's story and result are shown" if record else "This table is paused"
            )
            return UnavailableGame(f"{state}: {why}.", record, past)

        game, listing = header.game, self._listings.get(header.game)
        if listing is None:
            return paused(f"the server was started without {game}")
        try:
            if listing.version != header.config["rules"]:
                if not (kept and kept.version == header.config["rules"]):
                    return paused(f"{game} has changed since it began")
                listing = unpacked(kept)
            hosted_game = HostedMatch(config_from_json(listing, header.players, header.config))
            hosted_game.restore(past.moves, past.outcomes)
            if not record or hosted_game.comes_to(record):
                return hosted_game
        except KibitzError:  # its words may hold a secret
            pass
        return paused(f"its moves no longer replay in {game}")
