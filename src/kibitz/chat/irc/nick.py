"""Getting the bot's nick back. Until then, what players send to that nick goes to someone else."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from kibitz.chat.irc.connection import Connection

_ASK_EVERY = 5  # seconds; a holder outside our channels leaves unseen


async def keep_nick(line: Connection, *, logged_in: bool) -> None:
    """For as long as the connection lasts."""
    may_ask_services = logged_in
    while not line.ended.is_set():
        line.nick_news.clear()
        if not line.has_own_nick:
            if may_ask_services:  # only once, or two bots of one account would never stop
                may_ask_services = False
                await line.say("PRIVMSG", "NickServ", f"REGAIN {line.own_nick}")
            # Asking first spares the server's limit on changes of nick.
            await line.say("ISON", line.own_nick)
        with suppress(TimeoutError):
            async with asyncio.timeout(_ASK_EVERY):
                await line.nick_news.wait()


def warning(line: Connection) -> str | None:
    if line.has_own_nick:
        return None
    return (
        f"I am {line.nickname} for now. Send your moves to {line.nickname}: "
        f"whatever you send to {line.own_nick} may be read by someone else."
    )
