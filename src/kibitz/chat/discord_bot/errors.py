"""What can go wrong in sending to Discord, what to say of it, and what is worth another try."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable

import aiohttp
import discord

from kibitz.chat.discord_bot.text import split_messages
from kibitz.chat.service import SendRefused, retry_waits
from kibitz.util.text import listed

Request = Callable[[], Awaitable[object]]
FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
_UNKNOWN_CHANNEL = 10003  # Discord's error code
_NOTHING_IS_LOST = "I will post what was missed as soon as I can."


def is_passing(error: Exception) -> bool:
    """discord.py itself tries again after some of these, but not after a 503."""
    return not isinstance(error, discord.HTTPException) or error.status in (429, *range(500, 600))


async def retried(request: Request, seconds: float) -> None:
    """Raises the last fault once the waits would add up to more than so many seconds."""
    for wait in retry_waits():
        try:
            await request()
            return
        except FAULTS as error:
            seconds -= wait
            if seconds < 0 or not is_passing(error):
                raise
        await asyncio.sleep(wait)


def refusal(error: Exception) -> SendRefused:
    if is_passing(error) or not isinstance(error, discord.HTTPException):
        why = f"Discord is failing to take my messages just now. {_NOTHING_IS_LOST}"
        return SendRefused(why, passing=True)
    if error.code == _UNKNOWN_CHANNEL:
        return SendRefused("The game's channel has been deleted.", for_good=True)
    advice = " I need the permissions View Channel and Send Messages." * (error.status == 403)
    return SendRefused(
        f"Discord does not let me post in the channel ({error.text}).{advice} {_NOTHING_IS_LOST}"
    )


def filtered(error: discord.HTTPException) -> str:
    """What stands in for a message that was refused for its words."""
    why = f"Discord refused one of my messages here ({error.text})."
    return split_messages([f"{why} See the table with /hand, or the whole story with /link."])[0]


def lacking(rights: discord.Permissions, *, in_thread: bool) -> str | None:
    """What to tell the players, if the bot may not post with these permissions."""
    needed = {"View Channel": rights.view_channel}
    if in_thread:
        needed["Send Messages in Threads"] = rights.send_messages_in_threads
    else:
        needed["Send Messages"] = rights.send_messages
    missing = [name for name, held in needed.items() if not held]
    if rights.administrator or not missing:
        return None
    return (
        "I lack permission to post in the channel. "
        f"Ask someone who manages it to give me {listed(missing)}."
    )
