"""What passes between the game master and a chat service."""

from __future__ import annotations

import itertools
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

Stage = Literal["", "gathering", "playing"]  # says which buttons suit a message
NO_COMMAND = "talk"  # in place of a command, for a line in a channel that has none
_WAITS = (1.0, 2.0, 4.0, 8.0, 15.0, 30.0)  # seconds; the last is repeated


def retry_waits() -> Iterator[float]:
    """How long to wait after each failure to send."""
    return itertools.chain(_WAITS, itertools.repeat(_WAITS[-1]))


class SendRefused(Exception):
    """The service did not take a message."""

    def __init__(self, why: str = "", *, passing: bool = False, for_good: bool = False) -> None:
        """`why` is for the players, and is empty if there is nothing that they need know."""
        super().__init__(why)
        self.why = why
        self.passing = passing  # it may well work in a moment
        self.for_good = for_good  # the channel no longer exists


class Person(NamedTuple):
    id: str  # stays the same when their name changes, and never passes to anyone else
    name: str


class MoveChoice(NamedTuple):
    label: str
    note: str
    text: str  # what to send for it, earlier clauses included


@dataclass(frozen=True)
class Command:
    person: Person
    channel: str | None  # None: a private message that names none
    command: str
    text: str = ""
    overheard: bool = False  # whether the whole channel saw it
    ticket: str | None = None  # of the question that a button was made for
    moderator: bool = False  # whether they run the channel
    subject: str | None = None  # the game or the player, if the service asked for it separately


@dataclass(frozen=True)
class Reply:
    """Lines are plain text. A service joins or splits them, and keeps them from being markup."""

    aloud: Sequence[str] = ()  # holds no secret
    aside: Sequence[str] = ()  # for the person who asked, and nobody else
    news: bool = False  # whether what is aloud is for the whole channel; the game master posts it
    stage: Stage = ""
    options: Sequence[MoveChoice] = ()
    ticket: str | None = None  # names the question, if the person can now send a move
    can_take_back: bool = False
    channel: str | None = None  # whose game it is about
    on_delivery: Sequence[Callable[[], Awaitable[None]]] = ()

    async def delivered(self) -> None:
        """The service calls this once it has taken every line. Until then, news stays unread."""
        for step in self.on_delivery:
            await step()


class ChatService(Protocol):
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

    def is_present(self, person: str) -> bool:
        """Whether they are still about. `Reach` says whether they can be told anything."""

    def messages(self, channel: str, lines: Sequence[str]) -> list[str]:
        """The lines as messages that the channel can take."""

    async def post(self, channel: str, message: str, stage: Stage) -> None:
        """Returns once the service has taken one of those messages, or raises Refused."""

    async def whisper(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        """False if the lines were not taken, and should be tried again."""
