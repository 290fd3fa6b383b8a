"""What the game master remembers of a channel.

It is kept as a note, under the service's name and the channel's id, so these fields are a stored
format. Add fields with defaults, and rename nothing.
"""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Member:
    name: str
    person: str | None = None
    bot: str | None = None
    has_code: bool = False
    left: bool = False
    told: int = 0  # lines of their own story, public ones included, that they have had
    heard: int = 0  # remarks likewise
    last_seen: dict[str, str | None] | None = None  # what the service can know them again by


@dataclass
class Channel:
    id: str
    game: str
    options: dict[str, Any]
    clock: int | None
    hints: bool
    players: int | None  # if it was fixed; bots then fill the seats that are left
    members: list[Member]  # in the order of their seats, once there is a table
    table: str | None = None
    over: bool = False  # it is kept until the next game, for those with news unread
    active_at: float = field(default_factory=time.time)
    told: int = 0  # public lines of the story that it has had
    heard: int = 0  # public remarks likewise
    reminded_of: float | None = None  # a deadline

    @classmethod
    def from_note(cls, note: dict[str, Any]) -> Channel:
        channel = cls(**note)
        channel.members = [Member(**member) for member in note["members"]]
        return channel

    def seat_of(self, person: str) -> int | None:
        return next((seat for seat, m in enumerate(self.members) if m.person == person), None)
