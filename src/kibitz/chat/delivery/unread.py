"""Keeps the private news that a player had not read when another game replaced theirs.

Each seat's note holds `person`, `channel` and `lines`. That stored format must not change.
"""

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
        self._notes: dict[str, dict[str, Any]] = {}

    async def load(self) -> None:
        notes = await self._host.store.notes(self._note_owner)
        self._notes = {key: n for key, n in notes.items() if self._service.serves(n["channel"])}

    async def keep(self, channel: Channel) -> None:
        def make_notes(table: Table) -> dict[str, dict[str, Any]]:
            heading = f"From an earlier game of {self._host.game_store.title(channel.game)}:"
            return {
                f"{channel.table} {seat}": {
                    "person": member.person,
                    "channel": channel.id,
                    "lines": [heading, *map(str, lines)],
                }
                for seat, member in enumerate(channel.members)
                if member.person
                and (lines := private_news(table, seat, member.story_read, member.talk_read).lines)
            }

        with suppress(NoSuchTable):
            for key, note in (await self._host.with_table(channel.table or "", make_notes)).items():
                await self._host.store.save_note(self._note_owner, key, note)
                self._notes[key] = note

    def lines_for(self, person: str) -> dict[str, list[str]]:
        """Gives the lines from each game, under the key that `forget` takes."""
        return {key: note["lines"] for key, note in self._notes.items() if note["person"] == person}

    async def forget(self, key: str) -> None:
        """If the database is unavailable, the only harm is that the lines are shown again."""
        with suppress(Unavailable):
            await self._host.store.save_note(self._note_owner, key, None)
            self._notes.pop(key, None)

    @property
    def _note_owner(self) -> str:
        return f"{self._service.name} unread"
