"""IRC as a chat service: knowing people again, and carrying their words to and fro."""

from __future__ import annotations

import asyncio
import logging
import re
import secrets
from collections.abc import Callable, Coroutine, Sequence
from contextlib import nullcontext, suppress
from typing import Any

from kibitz.chat.irc.connection import Connection, Network
from kibitz.chat.irc.lines import packed, room_for_text, unformatted
from kibitz.chat.irc.roster import Visitor, foldings
from kibitz.chat.master import QUESTIONS, GameMaster
from kibitz.chat.service import TALK, Person, Said, Stage
from kibitz.engine.errors import KibitzError
from kibitz.tables.allowance import Allowance
from kibitz.tables.errors import TooMany
from kibitz.tables.host import Host

_LONGEST_WAIT = 60  # seconds between tries to reconnect
_UNMARKED = re.compile(r"help|back\s+[0-9a-f]{20}", re.IGNORECASE)  # commands even with no mark
_log = logging.getLogger(__name__)


class IrcBot:
    prefix, whispers = "!", True

    def __init__(self, host: Host, network: Network, *, clock: int, site: str) -> None:
        self.name = f"irc {network.server} {network.nick}".lower()
        self._host, self._network = host, network
        self._master = GameMaster(host, self, clock=clock, site=site)
        self._line = self._new_connection()
        self._tasks: set[asyncio.Task[None]] = set()
        self._answering = asyncio.Lock()
        self._strangers = Allowance(6, 60, "answers to strangers, or tries to stop a game")

    async def run(self, connected: Callable[[str], None]) -> None:
        """For ever. Only the first connection is allowed to fail."""
        async with self._host.running(), self._master.channels.running():
            try:
                await self._line.open()
                while True:
                    connected(self._line.nickname)
                    await self._line.ended.wait()
                    _log.warning("Disconnected: %s.", self._line.farewell)
                    await self._reconnect()
            finally:
                for task in self._tasks:
                    task.cancel()
                await self._line.close()

    def serves(self, channel: str) -> bool:
        return any(channel in foldings(name) for name in self._network.channels)

    def reaches(self, person: str) -> bool:
        return self._line.roster.find(person) is not None

    async def announce(self, channel: str, lines: Sequence[str], stage: Stage = "") -> None:
        """It waits out a lost connection, but not a channel that will not have us."""
        wanted = channel in map(self._line.roster.fold, self._network.channels)
        for text in packed(lines, room_for_text(self._line.nickname, channel)):
            while wanted and channel not in self._line.barred:
                if channel in self._line.joined and await self._line.say("PRIVMSG", channel, text):
                    break
                await asyncio.sleep(0.5)

    async def whisper(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        lines = self._headed(person, channel, lines)
        return await self._tell(lambda: self._line.roster.find(person), lines)

    def _headed(self, person: str, channel: str | None, lines: Sequence[str]) -> Sequence[str]:
        several = channel and lines and len(self._master.channels.of(person)) > 1
        return [f"In {channel}:", *lines] if several else lines

    async def _tell(self, whom: Callable[[], Visitor | None], lines: Sequence[str]) -> bool:
        """The nick is found as each line goes, since it may change while they wait."""
        for text in packed(lines, room_for_text(self._line.nickname, None)):

            def compose(text: str = text) -> tuple[str, ...] | None:
                visitor = whom()
                return ("PRIVMSG", visitor.nick, text) if visitor else None

            if not (whom() and await self._line.send(compose)):
                return False
        return True

    async def _reconnect(self) -> None:
        wait = 1
        while True:
            await self._line.close()
            await asyncio.sleep(wait)
            self._line = self._new_connection()
            try:
                return await self._line.open()
            except KibitzError as error:
                _log.warning("%s", error)
                wait = min(2 * wait, _LONGEST_WAIT)

    def _new_connection(self) -> Connection:
        return Connection(
            self._network,
            lambda visitor: self._begin(self._greet(visitor)),
            lambda visitor: self._begin(self._rename(visitor)),
            lambda *message: self._begin(self._hear(*message)),
        )

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        async def guarded() -> None:
            try:
                await work
            except KibitzError as error:
                _log.warning("%s", error)
            except Exception:
                _log.exception("A message could not be handled.")

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    # Knowing people

    async def _greet(self, visitor: Visitor) -> None:
        fold = self._line.roster.fold
        nicks = {fold(seen["nick"] or "") for seen in self._master.channels.last_seen().values()}
        if visitor.account or fold(visitor.nick) in nicks:
            async with visitor.speaking:
                await self._identify(visitor)

    async def _identify(self, visitor: Visitor) -> str:
        """Their account, or else their connection, which is known again by its sign-on time."""
        seated = visitor.person and self._master.channels.of(visitor.person)
        if visitor.person and (seated or not visitor.account):
            return visitor.person
        if not visitor.account:
            await self._line.look_up(visitor)
        seen, known = self._seen(visitor), self._master.channels.last_seen()
        same = (person for person in known if visitor.signed_on and known[person] == seen)
        account = visitor.account and f"account {self._line.roster.fold(visitor.account)}"
        guest = next((person for person in same if person.startswith("guest")), None)
        visitor.person = guest or account or f"guest {secrets.token_hex(8)}"
        self._master.channels.reappeared(visitor.person)
        return visitor.person

    def _seen(self, visitor: Visitor) -> dict[str, str | None]:
        nick = self._line.roster.fold(visitor.nick)
        return {"nick": nick, "mask": visitor.mask, "signed_on": visitor.signed_on}

    async def _remember(self, visitor: Visitor) -> None:
        if visitor.person:
            await self._master.channels.saw(visitor.person, self._seen(visitor))

    async def _rename(self, visitor: Visitor) -> None:
        async with visitor.speaking:
            await self._remember(visitor)
            if visitor.person:
                await self._master.renamed(Person(visitor.person, visitor.nick))

    # Hearing them

    async def _hear(self, visitor: Visitor, heard_in: str | None, text: str) -> None:
        channel, command, rest = self._read(heard_in, unformatted(text))
        if command == TALK and not (visitor.person or visitor.account):
            return
        with suppress(TooMany):
            if visitor.channels:
                await self._answer(visitor, heard_in, channel, command, rest)
            elif heard_in is None:
                self._strangers.spend(None)
                where = " or ".join(sorted(self._line.joined))
                advice = f"Join {where} first, so that I can tell who you are."
                await self._tell(lambda: visitor, [advice if where else "Invite me to my channel."])

    async def _answer(
        self, visitor: Visitor, heard_in: str | None, channel: str | None, command: str, text: str
    ) -> None:
        line = self._line
        async with visitor.speaking:
            person = Person(await self._identify(visitor), visitor.nick)
            line.roster.spoke(visitor)
            if command == "stop":
                self._strangers.spend(person.id)
                await line.look_up(visitor, afresh=True)
            moderator = command == "stop" and channel in visitor.operates
            said = Said(person, channel, command, text, bool(heard_in), moderator=moderator)
            reply = await self._master.hear(said)
            await self._remember(visitor)
        aloud_in = heard_in or (reply.channel if reply.news else None)
        aside = self._headed(
            person.id, reply.channel, [*([] if aloud_in else reply.aloud), *reply.aside]
        )
        # Answers to questions queue behind each other, so that they can't crowd out the games.
        async with self._answering if command in QUESTIONS else nullcontext():
            await self.announce(aloud_in or "", reply.aloud if aloud_in else [])
            await self._tell(
                lambda: visitor if line.roster.get(visitor.nick) is visitor else None, aside
            )

    def _read(self, channel: str | None, text: str) -> tuple[str | None, str, str]:
        """The channel meant, the command, and the rest. In private, any other line is a move."""
        first, rest = [*text.split(maxsplit=1), "", ""][:2]
        private, fold = channel is None, self._line.roster.fold
        if private and fold(first.rstrip(":")) in map(fold, self._network.channels):
            channel, text = fold(first.rstrip(":")), rest
            first, rest = [*text.split(maxsplit=1), "", ""][:2]
        word = first.removeprefix(self.prefix).lower()
        if first.startswith(self.prefix) or (private and _UNMARKED.fullmatch(text)):
            return channel, word if word != TALK else "", rest
        return channel, "move" if private else TALK, text
