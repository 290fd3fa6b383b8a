"""What the bot remembers about a channel's game.

It is stored as a note, under the service's name and the channel's id. Old notes must keep opening,
so a new field needs a default, and a renamed field needs an entry in `_STORED_KEYS`.
"""

import time
from dataclasses import asdict, dataclass, field
from typing import Any, Self

_STORED_KEYS = {"story_read": "told", "talk_read": "heard"}
_FIELD_NAMES = {key: name for name, key in _STORED_KEYS.items()}


@dataclass
class Member:
    name: str
    person: str | None = None
    bot: str | None = None
    has_code: bool = False  # A recovery code has been delivered.
    left: bool = False
    story_read: int = 0  # They have had this many lines of their story, counting public ones.
    talk_read: int = 0  # They have had this many of the messages that they may read.
    last_seen: dict[str, str | None] | None = None  # The adapter can recognise them by this.


@dataclass
class Channel:
    id: str
    game: str
    options: dict[str, Any]
    clock: int | None
    hints: bool
    players: int | None  # If this is set, bots fill the seats that are left.
    members: list[Member]  # Once there is a table, these are in the order of their seats.
    table: str | None = None
    over: bool = False  # A finished game stays until the next, for those who have unread news.
    active_at: float = field(default_factory=time.time)
    story_read: int = 0  # The channel has had this many lines of the public story.
    talk_read: int = 0  # It has had this many public messages.
    reminded_of: float | None = None  # The last reminder was for this deadline.
    reaction_time: int | None = None  # With None, it follows from the clock.

    @classmethod
    def from_note(cls, note: dict[str, Any]) -> Self:
        members = [Member(**_rename(member, _FIELD_NAMES)) for member in note["members"]]
        return cls(**_rename({**note, "members": members}, _FIELD_NAMES))

    def to_note(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda items: _rename(dict(items), _STORED_KEYS))

    @property
    def people(self) -> list[str]:
        return [member.person for member in self.members if member.person]

    def seat_of(self, person: str) -> int | None:
        return next((seat for seat, m in enumerate(self.members) if m.person == person), None)


def _rename(values: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in values.items()}
