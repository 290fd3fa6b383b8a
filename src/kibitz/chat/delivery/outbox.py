"""News for a channel, sent in order. What the service refuses is stored and tried again.

It is stored as a note for each channel, so `messages`, a list of `[text, stage]`, is a format.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from kibitz.chat.delivery.reachability import Reachability
from kibitz.chat.service import ChatService, SendRefused, Stage, retry_waits
from kibitz.hosting.errors import Unavailable
from kibitz.hosting.host import Host
from kibitz.hosting.room import in_background

_QUIET_TRIES = 2  # a passing fault that ends within these is not worth telling the players of
_log = logging.getLogger(__name__)


@dataclass
class _Queue:
    messages: list[tuple[str, Stage]]
    stored: list[tuple[str, Stage]] = field(default_factory=list)  # what the database holds
    waiting: list[asyncio.Event] = field(default_factory=list)  # each is set after the next try
    try_now: asyncio.Event = field(default_factory=asyncio.Event)


class Outbox:
    def __init__(self, host: Host, service: ChatService, reach: Reachability) -> None:
        self._host, self._service, self._reach = host, service, reach
        self._queues: dict[str, _Queue] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        for channel, note in (await self._host.store.notes(self._notes)).items():
            if self._service.serves(channel):
                messages = [(text, stage) for text, stage in note["messages"]]
                self._reach.set_channel(channel, "")
                self._begin(channel, _Queue(messages, list(messages)))
        try:
            yield
        finally:
            tasks = list(self._tasks.values())
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def announce(self, channel: str, lines: Sequence[str], stage: Stage = "") -> None:
        """Returns once the lines are sent, or else are stored to be sent later."""
        queue = self._queues.get(channel) or self._begin(channel, _Queue([]))
        texts = self._service.messages(channel, lines)
        queue.messages += [(text, "") for text in texts[:-1]]
        queue.messages += [(text, stage) for text in texts[-1:]]
        await self.flush(channel)

    async def flush(self, channel: str) -> None:
        """Try now to send what waits. Returns once all of it is either sent or stored."""
        if queue := self._queues.get(channel):
            queue.waiting.append(tried := asyncio.Event())
            queue.try_now.set()
            await tried.wait()

    def reopened(self, channel: str) -> None:
        """The adapter has reason to think that the channel takes messages again."""
        if queue := self._queues.get(channel):
            queue.try_now.set()
        else:
            self._reach.set_channel(channel, None)

    @property
    def _notes(self) -> str:
        return f"{self._service.name} unsent"

    def _begin(self, channel: str, queue: _Queue) -> _Queue:
        self._queues[channel] = queue
        self._tasks[channel] = in_background(self._empty(channel, queue))
        return queue

    async def _empty(self, channel: str, queue: _Queue) -> None:
        for tries, wait in enumerate(retry_waits()):
            queue.try_now.clear()
            await self._send(channel, queue, tries)
            with suppress(Unavailable):
                await self._store(channel, queue)
            if not queue.messages or queue.stored == queue.messages:
                while queue.waiting:
                    queue.waiting.pop().set()
            if not (queue.messages or queue.stored):
                del self._queues[channel], self._tasks[channel]
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await queue.try_now.wait()

    async def _send(self, channel: str, queue: _Queue, tries: int) -> None:
        try:
            while queue.messages:
                await self._service.post(channel, *queue.messages[0])
                del queue.messages[0]
                self._reach.set_channel(channel, None)
        except SendRefused as refusal:
            known = self._reach.trouble_in(channel)
            why = (known or "") if refusal.passing and tries < _QUIET_TRIES else refusal.why
            if why and why != known:
                _log.warning("In %s: %s", channel, why)
            self._reach.set_channel(channel, why)
            if refusal.for_good:
                queue.messages.clear()
        except Exception:  # the game's news must outlast a fault in the service's library
            _log.exception("A message for %s could not be sent.", channel)
            self._reach.set_channel(channel, "")

    async def _store(self, channel: str, queue: _Queue) -> None:
        if (messages := list(queue.messages)) != queue.stored:
            note = {"messages": [list(message) for message in messages]} if messages else None
            await self._host.store.keep_note(self._notes, channel, note)
            queue.stored = messages
