"""What passes between the game master and a chat service."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

Stage = Literal["", "gathering", "playing"]  # says which buttons suit a message
TALK = "talk"  # in place of a command, for a line in a channel that has none


class Person(NamedTuple):
    id: str  # stays the same when their name changes, and never passes to anyone else
    name: str


class Option(NamedTuple):
    label: str
    note: str
    text: str  # what to send for it, earlier clauses included


@dataclass(frozen=True)
class Said:
    person: Person
    channel: str | None  # None: a private message that names none
    command: str
    text: str = ""
    overheard: bool = False  # whether the whole channel saw it
    ticket: str | None = None  # of the question that a button was made for
    moderator: bool = False  # whether they run the channel


@dataclass(frozen=True)
class Reply:
    """Lines are plain text. A service joins or splits them, and keeps them from being markup."""

    aloud: Sequence[str] = ()  # holds no secret
    aside: Sequence[str] = ()  # for the person who asked, and nobody else
    news: bool = False  # whether the whole channel needs to hear what is aloud
    stage: Stage = ""
    options: Sequence[Option] = ()
    ticket: str | None = None  # names the question, if the person can now send a move
    can_take_back: bool = False
    channel: str | None = None  # whose game it is about


class Service(Protocol):
    @property
    def name(self) -> str:
        """Which bot on which network this is. Its channels are stored under this name."""

    @property
    def prefix(self) -> str:
        """What a command starts with."""

    @property
    def whispers(self) -> bool:
        """Whether secrets are sent unasked. If not, people ask for them with `hand`."""

    def serves(self, channel: str) -> bool:
        """Whether a stored channel is this bot's, and not that of another with the same name."""

    def reaches(self, person: str) -> bool:
        """Whether they are still about."""

    async def announce(self, channel: str, lines: Sequence[str], stage: Stage) -> None:
        """Returns once they are sent."""

    async def whisper(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        """False if that person can't be reached just now."""
