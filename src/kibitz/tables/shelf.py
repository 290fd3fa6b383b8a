"""The games that a host offers. They are fixed at start-up, so a request never names a file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kibitz.engine.catalogue import Listing, built_in, built_in_names, find_game
from kibitz.engine.errors import KibitzError
from kibitz.engine.words import listed, quoted, squash, suggestion
from kibitz.tables.contest import Closed, Contest
from kibitz.tables.hosted_match import HostedMatch, restored_opening
from kibitz.tables.journal import Heading


class Shelf:
    """The given games first, and then the built-in ones."""

    def __init__(self, games: Iterable[str | os.PathLike[str]] = ()) -> None:
        self._listings: dict[str, Listing] = {}
        for listing in [*map(find_game, games), *map(built_in, built_in_names())]:
            if self._listings.setdefault(listing.name, listing) is not listing:
                raise KibitzError(f"Two game files are named {listing.name}. Rename one.")
        self._spellings = {
            **{squash(name[:-3]): game for name, game in self._listings.items() if game.file},
            **{squash(name): game for name, game in self._listings.items()},
        }

    def __iter__(self) -> Iterator[Listing]:
        return iter(self._listings.values())

    def find(self, name: str) -> Listing:
        is_path = "/" in name or "\\" in name
        found = self._listings.get(name) or (None if is_path else self._spellings.get(squash(name)))
        if found is None:
            hint = suggestion(name, self._listings) or f" Choose {listed(self._listings, 'or')}."
            raise KibitzError(f"There is no game {quoted(name)} here.{hint}")
        return found

    def title(self, game: str) -> str:
        return self._listings[game].rules.title if game in self._listings else game

    def contest(
        self, heading: Heading, moves: Sequence[tuple[int, str]], record: Mapping[str, Any] | None
    ) -> Contest:
        """A stored table's contest. It is never played under rules other than its own."""
        game, listing = heading.game, self._listings.get(heading.game)
        if listing is None:
            return Closed(f"This table is paused: the server was started without {game}.", record)
        if listing.version != heading.opening["rules"]:
            return Closed(f"This table is paused: {game} has changed since it began.", record)
        try:
            contest = HostedMatch(restored_opening(listing, heading.players, heading.opening))
            contest.restore(moves)
        except KibitzError:  # its words may hold a secret
            return Closed(f"This table is paused: its moves no longer replay in {game}.", record)
        return contest
