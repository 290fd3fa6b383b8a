"""Declares the slash commands. Each field is passed on by itself, never joined to another."""

from collections.abc import Sequence
from typing import Any, Protocol

import discord
from discord import app_commands

from kibitz.chat.discord_bot.controls import MENU_SIZE

_PLAIN_COMMANDS = {
    "games": "List the games.",
    "join": "Take a seat, or take yours back from a bot.",
    "start": "Start the game.",
    "status": "Show the table, and who it waits for.",
    "leave": "Give up your seat. In a game, a bot stands in.",
    "stop": "Call off this channel's game. For those who may manage messages.",
    "hand": "See your secrets and make your move.",
    "hint": "Ask a strong bot how your best moves compare.",
    "takeback": "Take back a sealed move.",
    "link": "Get a link to your seat in the browser.",
    "help": "List the commands.",
}


class CommandHandler(Protocol):
    async def __call__(
        self,
        interaction: discord.Interaction,
        name: str,
        text: str = "",
        *,
        subject: str | None = None,
    ) -> None: ...


def add_commands(
    tree: app_commands.CommandTree[Any], titles: Sequence[str], handle: CommandHandler
) -> None:
    def add_plain(name: str, about: str) -> None:
        @tree.command(name=name, description=about)
        async def plain(interaction: discord.Interaction) -> None:
            await handle(interaction, name)

    for name, about in _PLAIN_COMMANDS.items():
        add_plain(name, about)

    async def games(_: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        names = [name for name in titles if typed.casefold() in name.casefold()]
        return [app_commands.Choice(name=name, value=name) for name in names[:MENU_SIZE]]

    @tree.command(description="Propose a game, and take a seat.")
    @app_commands.describe(options="NAME=VALUE, such as deadline=2h players=4")
    @app_commands.autocomplete(game=games)
    async def new(interaction: discord.Interaction, game: str, options: str = "") -> None:
        await handle(interaction, "new", options, subject=game)

    @tree.command(description="Read a game's rules.")
    @app_commands.autocomplete(game=games)
    async def rules(interaction: discord.Interaction, game: str = "", page: int = 1) -> None:
        await handle(interaction, "rules", str(page), subject=game)

    @tree.command(description="Add a bot: easy, medium or strong.")
    async def bot(interaction: discord.Interaction, level: str = "") -> None:
        await handle(interaction, "bot", level)

    @tree.command(description="Make a move, or send orders. Nobody else sees this.")
    async def move(interaction: discord.Interaction, move: str) -> None:
        await handle(interaction, "move", move)

    @tree.command(description="Send another player a private message.")
    @app_commands.describe(player="Their name, their nation, or their seat's number")
    async def tell(interaction: discord.Interaction, player: str, message: str) -> None:
        await handle(interaction, "tell", message, subject=player)
