"""Decides which errors from Discord are worth another try, and explains them to the players."""

import asyncio
from collections.abc import Awaitable, Callable

import aiohttp
import discord

from kibitz.chat.discord_bot.text import split_messages
from kibitz.chat.service import SendRefused, retry_delays
from kibitz.util.text import listed

Request = Callable[[], Awaitable[object]]
SEND_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
_UNKNOWN_CHANNEL_CODE = 10003
_NOTHING_IS_LOST = "I will post what was missed as soon as I can."


def is_temporary(error: Exception) -> bool:
    """discord.py itself tries again after some of these, but not after a 503."""
    return not isinstance(error, discord.HTTPException) or error.status in (429, *range(500, 600))


async def retry(request: Request, seconds: float) -> None:
    """Raises the last error once the delays would add up to more than `seconds`."""
    for delay in retry_delays():
        try:
            await request()
            return
        except SEND_ERRORS as error:
            seconds -= delay
            if seconds < 0 or not is_temporary(error):
                raise
        await asyncio.sleep(delay)


def to_refusal(error: Exception) -> SendRefused:
    if is_temporary(error) or not isinstance(error, discord.HTTPException):
        reason = f"Discord is failing to take my messages just now. {_NOTHING_IS_LOST}"
        return SendRefused(reason, temporary=True)
    if error.code == _UNKNOWN_CHANNEL_CODE:
        return SendRefused("The game's channel has been deleted.", deleted=True)
    advice = " I need the permissions View Channel and Send Messages." * (error.status == 403)
    return SendRefused(
        f"Discord does not let me post in the channel ({error.text}).{advice} {_NOTHING_IS_LOST}"
    )


def filter_notice(error: discord.HTTPException) -> str:
    """This is posted in place of a message that a word filter refused."""
    reason = f"Discord refused one of my messages here ({error.text})."
    return split_messages([f"{reason} See the table with /hand, or the whole story with /link."])[0]


def permission_problem(rights: discord.Permissions, *, in_thread: bool) -> str | None:
    """Returns what to tell the players, if these permissions do not let the bot post."""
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
