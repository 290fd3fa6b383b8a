"""Whether each channel can be told things now, and whether each player can be reached."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kibitz.chat.service import ChatService


class Reachability:
    """The adapter and the outbox report what they find. Everything else only asks."""

    def __init__(self, service: ChatService) -> None:
        self._service = service
        self._online = False
        self._channels: dict[str, str] = {}  # why each takes no messages; "" if not worth saying
        self._people: set[str] = set()  # those who refused the last private message
        self._watchers: list[Callable[[], None]] = []

    def can_tell(self, channel: str) -> bool:
        return self._online and channel not in self._channels

    def can_reach(self, person: str) -> bool:
        """Whether they could be asked for a move, and could answer."""
        return self._online and self._service.is_present(person) and person not in self._people

    def trouble_in(self, channel: str | None) -> str | None:
        """What the players should know about a channel that takes no messages."""
        return self._channels.get(channel or "") or None

    @contextmanager
    def watching(self, look: Callable[[], None]) -> Iterator[None]:
        """`look` is called whenever any of those answers may have changed."""
        self._watchers.append(look)
        try:
            yield
        finally:
            self._watchers.remove(look)

    def set_online(self, online: bool) -> None:
        self._online = online
        self.changed()

    def set_channel(self, channel: str, trouble: str | None) -> None:
        """None means that it takes messages."""
        if self._channels.get(channel) != trouble:
            if trouble is None:
                del self._channels[channel]
            else:
                self._channels[channel] = trouble
            self.changed()

    def set_person(self, person: str, *, refuses: bool) -> None:
        if (person in self._people) != refuses:
            self._people ^= {person}
            self.changed()

    def changed(self) -> None:
        """The adapter calls this when someone comes or goes."""
        for look in self._watchers:
            look()
