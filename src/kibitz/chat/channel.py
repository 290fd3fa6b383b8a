"""What the game master remembers of a channel. It is stored as a note, so it is a stored format."""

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
    told: int = 0  # private lines of the story that they have had
    heard: int = 0  # private messages likewise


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
