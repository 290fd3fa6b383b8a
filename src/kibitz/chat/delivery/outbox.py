"""Sends each channel's news in order. What the service refuses is stored and sent again later.

Each channel's note holds `messages`, a list of `[text, stage]`. That stored format must not change.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from kibitz.chat.delivery.reachability import Reachability
from kibitz.chat.service import ChatService, SendRefused, Stage, retry_delays
from kibitz.hosting.errors import Unavailable
from kibitz.hosting.host import Host
from kibitz.hosting.room import in_background

_QUIET_TRIES = 2  # The players are not told of a temporary error that ends within this many tries.
_log = logging.getLogger(__name__)


async def cancel_all(*tasks: asyncio.Task[None]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@dataclass
class _Queue:
    messages: list[tuple[str, Stage]]
    stored: list[tuple[str, Stage]] = field(default_factory=list)  # The database holds these.
    waiters: list[asyncio.Event] = field(default_factory=list)  # Each is set after the next try.
    try_now: asyncio.Event = field(default_factory=asyncio.Event)


class Outbox:
    def __init__(self, host: Host, service: ChatService, reachability: Reachability) -> None:
        self.host, self.service, self.reachability = host, service, reachability
        self._queues: dict[str, _Queue] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        for channel, note in (await self.host.store.notes(self._note_owner)).items():
            if self.service.serves(channel):
                messages = [(text, stage) for text, stage in note["messages"]]
                self.reachability.set_channel(channel, "")
                self._start(channel, _Queue(messages, list(messages)))
        try:
            yield
        finally:
            await cancel_all(*self._tasks.values())

    async def announce(self, channel: str, lines: Sequence[str], stage: Stage = "") -> None:
        """Returns once the lines are either sent, or stored to be sent later."""
        queue = self._queues.get(channel) or self._start(channel, _Queue([]))
        texts = self.service.split_messages(channel, lines)
        queue.messages += [(text, "") for text in texts[:-1]]
        queue.messages += [(text, stage) for text in texts[-1:]]
        await self.flush(channel)

    async def flush(self, channel: str) -> None:
        """Tries the channel's queue at once, and returns when all of it is sent or stored."""
        if queue := self._queues.get(channel):
            queue.waiters.append(tried := asyncio.Event())
            queue.try_now.set()
            await tried.wait()

    def retry(self, channel: str) -> None:
        """The adapter calls this when it thinks that the channel accepts messages again."""
        if queue := self._queues.get(channel):
            queue.try_now.set()
        else:
            self.reachability.set_channel(channel, None)

    @property
    def _note_owner(self) -> str:
        return f"{self.service.name} unsent"

    def _start(self, channel: str, queue: _Queue) -> _Queue:
        self._queues[channel] = queue
        self._tasks[channel] = in_background(self._drain(channel, queue))
        return queue

    async def _drain(self, channel: str, queue: _Queue) -> None:
        for tries, delay in enumerate(retry_delays()):
            queue.try_now.clear()
            await self._send(channel, queue, tries)
            with suppress(Unavailable):
                await self._store(channel, queue)
            if not queue.messages or queue.stored == queue.messages:
                while queue.waiters:
                    queue.waiters.pop().set()
            if not (queue.messages or queue.stored):
                del self._queues[channel], self._tasks[channel]
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(delay):
                    await queue.try_now.wait()

    async def _send(self, channel: str, queue: _Queue, tries: int) -> None:
        try:
            while queue.messages:
                await self.service.post(channel, *queue.messages[0])
                del queue.messages[0]
                self.reachability.set_channel(channel, None)
        except SendRefused as refusal:
            known = self.reachability.problem_in(channel)
            reason = (known or "") if refusal.temporary and tries < _QUIET_TRIES else refusal.reason
            if reason and reason != known:
                _log.warning("In %s: %s", channel, reason)
            self.reachability.set_channel(channel, reason)
            if refusal.deleted:
                queue.messages.clear()
        except Exception:  # A bug in the service's library must not lose the game's news.
            _log.exception("A message for %s could not be sent.", channel)
            self.reachability.set_channel(channel, "")

    async def _store(self, channel: str, queue: _Queue) -> None:
        if (messages := list(queue.messages)) != queue.stored:
            note = {"messages": [list(message) for message in messages]} if messages else None
            await self.host.store.save_note(self._note_owner, channel, note)
            queue.stored = messages
