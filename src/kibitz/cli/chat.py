"""`kibitz irc` and `kibitz discord`."""

import ipaddress
import os
import re
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Annotated, Any

import typer

from kibitz.cli.arguments import Database, OwnGames, parse_number, split_names
from kibitz.cli.server_support import configure_logging, parse_origin
from kibitz.util.errors import KibitzError
from kibitz.util.extras import require
from kibitz.util.text import listed, quoted

_DEFAULT_URL = "http://127.0.0.1:8642"
Deadline = Annotated[
    str, typer.Option(metavar="TIME", help="For each move, unless a game sets its own.")
]
Site = Annotated[
    str,
    typer.Option(
        "--url", metavar="URL", help="Where `kibitz serve` has the same database, for links."
    ),
]


def irc(
    server: Annotated[str, typer.Option(metavar="H", help="The IRC server.")],
    channel: Annotated[
        list[str], typer.Option(metavar="C", help="A channel to join. Repeat it for more.")
    ],
    games: OwnGames = None,
    port: Annotated[
        int | None,
        typer.Option(
            parser=parse_number, metavar="P", help="By default 6697, or 6667 with --no-tls."
        ),
    ] = None,
    nick: Annotated[str, typer.Option(metavar="N", help="The game master's nick.")] = "kibitz",
    no_tls: Annotated[bool, typer.Option("--no-tls", help="Connect without encryption.")] = False,
    database: Database = None,
    deadline: Deadline = "10m",
    url: Site = _DEFAULT_URL,
    rate: Annotated[float, typer.Option(metavar="N", help="Lines a second, at most.")] = 2,
) -> None:
    """Be the game master in IRC channels.

    To log in by SASL, set KIBITZ_IRC_PASSWORD, and KIBITZ_IRC_ACCOUNT if that is not the nick.
    """
    require("irc", "pydle", "puresasl")
    from kibitz.chat.irc.bot import IrcBot
    from kibitz.chat.irc.connection import IrcSettings
    from kibitz.hosting.host import Host
    from kibitz.hosting.util.durations import parse_duration

    server, nick = server.strip(), nick.strip()
    channels = tuple(
        c if c[:1] in ("#", "&") else f"#{c}" for text in channel for c in split_names(text)
    )
    for name in (nick, *channels):
        if not re.fullmatch(r"[^\x00-\x20,:]{1,50}", name) or name == "#":
            raise KibitzError(f"{quoted(name)} can't be a nick or a channel.")
    port = (6667 if no_tls else 6697) if port is None else port
    if not (1 <= port <= 65_535 and 0.1 <= rate <= 1_000):
        raise KibitzError("--port must be from 1 to 65535, and --rate from 0.1 to 1,000.")
    password = os.environ.get("KIBITZ_IRC_PASSWORD") or None
    if password and no_tls and not _is_loopback(server):
        raise KibitzError(
            "With --no-tls, KIBITZ_IRC_PASSWORD would cross the network in the clear."
        )
    account = os.environ.get("KIBITZ_IRC_ACCOUNT") or nick
    network = IrcSettings(server, port, not no_tls, nick, channels, rate, account, password)
    clock, site = parse_duration(deadline), parse_origin(url)

    def connected(as_nick: str) -> None:
        print(
            f"Kibitz is {as_nick} on {server}, in {listed(channels)}. Say !help there.", flush=True
        )

    _run(IrcBot(Host(database, games or ()), network, clock=clock, site=site).run(connected))


def discord(
    games: OwnGames = None,
    database: Database = None,
    deadline: Deadline = "1d",
    url: Site = _DEFAULT_URL,
) -> None:
    """Be the game master on Discord. The bot's token comes from KIBITZ_DISCORD_TOKEN."""
    require("discord", "discord")
    from kibitz.chat.discord_bot.bot import DiscordBot
    from kibitz.hosting.host import Host
    from kibitz.hosting.util.durations import parse_duration

    token = os.environ.get("KIBITZ_DISCORD_TOKEN", "").strip()
    if not token:
        raise KibitzError(
            "Set KIBITZ_DISCORD_TOKEN to your bot's token, from Discord's developer portal."
        )
    clock, site = parse_duration(deadline), parse_origin(url)

    def connected(invitation: str) -> None:
        print(f"Kibitz is on Discord. Add it to a server with this link:\n{invitation}", flush=True)

    _run(DiscordBot(Host(database, games or ()), clock=clock, site=site).serve(token, connected))


def _is_loopback(server: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(server).is_loopback
    return server.lower() == "localhost"


def _run(bot: Coroutine[Any, Any, None]) -> None:
    import asyncio  # The other commands start faster without it.

    configure_logging()
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with suppress(KeyboardInterrupt):
        asyncio.run(bot)
