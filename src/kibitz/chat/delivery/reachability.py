"""Tracks which channels and which players the bot can send messages to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kibitz.chat.service import ChatService


class Reachability:
    """The adapter and the outbox report what they find. Everything else only reads it."""

    def __init__(self, service: ChatService) -> None:
        self._service = service
        self._online = False
        self._problems: dict[str, str] = {}  # This says why each blocked channel is blocked.
        self._refusing: set[str] = set()  # These people refused their last private message.
        self._callbacks: list[Callable[[], None]] = []

    def can_post(self, channel: str) -> bool:
        return self._online and channel not in self._problems

    def can_message(self, person: str) -> bool:
        return self._online and self._service.is_present(person) and person not in self._refusing

    def problem_in(self, channel: str) -> str | None:
        """What the players should be told about a channel that refuses messages."""
        return self._problems.get(channel) or None

    @contextmanager
    def subscribe(self, callback: Callable[[], None]) -> Iterator[None]:
        """Calls `callback` whenever any of the answers above may have changed."""
        self._callbacks.append(callback)
        try:
            yield
        finally:
            self._callbacks.remove(callback)

    def set_online(self, online: bool) -> None:
        self._online = online
        self.notify()

    def set_channel(self, channel: str, problem: str | None) -> None:
        """None means that it accepts messages. An empty problem is not worth telling anyone."""
        if self._problems.get(channel) != problem:
            if problem is None:
                del self._problems[channel]
            else:
                self._problems[channel] = problem
            self.notify()

    def set_person(self, person: str, *, refuses: bool) -> None:
        if (person in self._refusing) != refuses:
            self._refusing ^= {person}
            self.notify()

    def notify(self) -> None:
        """The adapter also calls this when someone arrives or leaves."""
        for callback in self._callbacks:
            callback()
