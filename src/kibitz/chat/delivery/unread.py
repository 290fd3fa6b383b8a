"""Private news that a player had not read when the game made way for another.

It is stored as a note for each seat, so `person`, `channel` and `lines` are a format.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from kibitz.chat.channel import Channel
from kibitz.chat.delivery.private_feed import private_news
from kibitz.chat.service import ChatService
from kibitz.hosting.errors import NoSuchTable, Unavailable
from kibitz.hosting.host import Host
from kibitz.hosting.table.state import Table


class UnreadNews:
    def __init__(self, host: Host, service: ChatService) -> None:
        self._host, self._service = host, service
        self._kept: dict[str, dict[str, Any]] = {}

    async def load(self) -> None:
        notes = await self._host.store.notes(self._notes)
        self._kept = {key: n for key, n in notes.items() if self._service.serves(n["channel"])}

    async def keep(self, channel: Channel) -> None:
        def gather(table: Table) -> dict[str, dict[str, Any]]:
            heading = f"From an earlier game of {self._host.shelf.title(channel.game)}:"
            return {
                f"{channel.table} {seat}": {
                    "person": member.person,
                    "channel": channel.id,
                    "lines": [heading, *map(str, lines)],
                }
                for seat, member in enumerate(channel.members)
                if member.person
                and (lines := private_news(table, seat, member.told, member.heard).lines)
            }

        with suppress(NoSuchTable):
            for key, note in (await self._host.visit(channel.table or "", gather)).items():
                await self._host.store.keep_note(self._notes, key, note)
                self._kept[key] = note

    def of(self, person: str) -> dict[str, list[str]]:
        """The lines from each game, under the key that `forget` takes."""
        return {key: note["lines"] for key, note in self._kept.items() if note["person"] == person}

    async def forget(self, key: str) -> None:
        """If the database is away, the lines are only shown once more."""
        with suppress(Unavailable):
            await self._host.store.keep_note(self._notes, key, None)
            self._kept.pop(key, None)

    @property
    def _notes(self) -> str:
        return f"{self._service.name} unread"
