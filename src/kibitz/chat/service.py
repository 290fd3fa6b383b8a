"""The interface between the core of the chat bot and the adapter for a chat service."""

import itertools
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

Stage = Literal["", "gathering", "playing"]  # This picks a message's buttons, and it is stored.
NO_COMMAND = "talk"  # This is the command name of an ordinary line in a channel.
_RETRY_SECONDS = (1.0, 2.0, 4.0, 8.0, 15.0, 30.0)


def retry_delays() -> Iterator[float]:
    """Gives the seconds to wait after each failure to send."""
    return itertools.chain(_RETRY_SECONDS, itertools.repeat(_RETRY_SECONDS[-1]))


class SendRefused(Exception):
    """The service did not accept a message. `reason` is empty if the players need not know why."""

    def __init__(self, reason: str = "", *, temporary: bool = False, deleted: bool = False) -> None:
        super().__init__(reason)
        self.reason = reason
        self.temporary = temporary  # Another try may well work in a moment.
        self.deleted = deleted  # The channel does not exist any more.


class CodeBlock(str):
    """Lines that must keep their spacing. Only a service that `has_code_blocks` is given one."""

    __slots__ = ()


class Person(NamedTuple):
    id: str  # This survives a change of name, and never passes to anyone else.
    name: str


class MoveChoice(NamedTuple):
    label: str
    note: str
    text: str  # This is the text to send, including any clauses that were chosen earlier.


@dataclass(frozen=True)
class Command:
    person: Person
    channel: str | None  # This is None for a private message that names no channel.
    name: str
    text: str = ""
    is_public: bool = False  # The whole channel saw it.
    decision_id: str | None = None  # A button names the decision that it was made for.
    from_moderator: bool = False
    subject: str | None = None  # Discord asks for a game or a player in a field of its own.


@dataclass(frozen=True)
class Reply:
    """Its lines are plain text. The adapter joins or splits them, and escapes any markup."""

    public: Sequence[str] = ()  # These lines hold no secret.
    private: Sequence[str] = ()  # These are only for the person who asked.
    announce: bool = False  # The core posts the public lines to the channel itself.
    stage: Stage = ""
    choices: Sequence[MoveChoice] = ()
    decision_id: str | None = None  # This is set if the person can send a move.
    can_take_back: bool = False
    channel: str | None = None  # The reply is about this channel's game.
    on_delivery: Sequence[Callable[[], Awaitable[None]]] = ()

    async def mark_delivered(self) -> None:
        """The adapter calls this once every line is accepted. Until then, news stays unread."""
        for callback in self.on_delivery:
            await callback()


class ChatService(Protocol):
    @property
    def name(self) -> str:
        """Names the bot and its network. The bot's channels are stored under this name."""

    @property
    def prefix(self) -> str:
        """Every command starts with this."""

    @property
    def pushes_secrets(self) -> bool:
        """Whether the bot sends secrets unasked. If not, people ask for them with `hand`."""

    @property
    def has_code_blocks(self) -> bool:
        """Whether it can show a grid of text. If not, a board is listed, with a link."""

    def serves(self, channel: str) -> bool:
        """Whether a stored channel belongs to this bot, and not to another of the same name."""

    def is_present(self, person: str) -> bool:
        """Whether the person is connected. They may still refuse private messages."""

    def split_messages(self, channel: str, lines: Sequence[str]) -> list[str]:
        """Turns lines into messages that the channel can accept."""

    async def post(self, channel: str, message: str, stage: Stage) -> None:
        """Returns once the service has accepted one of those messages, or raises SendRefused."""

    async def send_private(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        """Returns False if the lines were not accepted, and should be sent again."""
