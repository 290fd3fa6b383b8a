"""The game master on Discord. Secrets go only in ephemeral replies, so closed DMs stop nothing."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands, ui

from kibitz.chat.master import GameMaster
from kibitz.chat.service import Option, Person, Reply, Said, Stage
from kibitz.engine.errors import KibitzError
from kibitz.tables import desk
from kibitz.tables.errors import TooMany
from kibitz.tables.host import Host
from kibitz.tables.limits import WRITING

# Discord's own limits.
_MESSAGE, _FIELD, _LABEL, _MENU, _MENUS = 2_000, 100, 80, 25, 4
_MOST_BUTTONS = 10  # more moves than this go in menus
_STAGE_BUTTONS = {
    "": {},
    "gathering": {"join": "Join", "bot": "Add a bot", "start": "Start", "leave": "Leave"},
    "playing": {"hand": "My move", "status": "Status", "rules": "Rules"},
}
_PLAIN_COMMANDS = {
    "games": "List the games.",
    "join": "Take a seat, or take yours back from a bot.",
    "start": "Start the game.",
    "status": "Show the table, and who it waits for.",
    "leave": "Give up your seat. In a game, a bot stands in.",
    "stop": "Call off this channel's game. For those who may manage messages.",
    "hand": "See your secrets and make your move.",
    "hint": "Ask what a strong bot would do.",
    "takeback": "Take back a sealed move.",
    "link": "Get a link to your seat in the browser.",
    "help": "List the commands.",
}
_log = logging.getLogger(__name__)


class DiscordBot(discord.Client):
    prefix, whispers = "/", False

    def __init__(self, host: Host, *, clock: int, site: str) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # we have no voice
        intents = discord.Intents(guilds=True)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none())
        self._host = host
        self.master = GameMaster(host, self, clock=clock, site=site)
        self._games = [*(listing.name for listing in host.shelf), desk.NAME]
        self.tree = app_commands.CommandTree(
            self, allowed_contexts=app_commands.AppCommandContext(guild=True)
        )
        self._add_commands()

    async def serve(self, token: str, connected: Callable[[str], None]) -> None:
        """For ever. `connected` is given the link that adds the bot to a server."""
        async with self._host.running(), self:
            try:
                await self.login(token)
            except discord.LoginFailure:
                raise KibitzError("Discord did not accept KIBITZ_DISCORD_TOKEN.") from None
            except (discord.HTTPException, OSError) as error:
                raise KibitzError(f"Can't reach Discord: {error}") from None
            rights = discord.Permissions(
                view_channel=True, send_messages=True, send_messages_in_threads=True
            )
            connected(discord.utils.oauth_url(self.application_id or 0, permissions=rights))
            async with self.master.channels.running():
                await self.connect()

    async def setup_hook(self) -> None:
        await self.tree.sync()

    @property
    def name(self) -> str:
        """Known once it has logged in. The id outlasts a new token or a new name."""
        return f"discord {self.application_id}"

    def serves(self, channel: str) -> bool:
        return True

    def reaches(self, person: str) -> bool:
        return True

    async def announce(self, channel: str, lines: Sequence[str], stage: Stage) -> None:
        await self.wait_until_ready()
        try:
            await self._post(channel, lines, stage)
        except (discord.HTTPException, OSError) as error:  # /status and /hand still work
            _log.warning("Can't post in channel %s: %s", channel, error)

    async def whisper(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        """Only a nudge, with no secret in it, so it does not matter if it fails."""
        with suppress(discord.HTTPException, OSError):
            direct = await self.create_dm(discord.Object(int(person)))
            await direct.send(f"In <#{channel}>: {messages(lines)[0]}")
        return True

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """A button or a menu says all that it means in its id, so it outlasts a restart."""
        data: Any = interaction.data or {}
        if interaction.type is not discord.InteractionType.component:
            return
        command, ticket, text = [*data["custom_id"].split(":", 2), "", ""][:3]
        if command == "type":
            await interaction.response.send_modal(_Typing(self, ticket))
        else:
            await self.obey(interaction, command, data.get("values", [text])[0], ticket or None)

    async def obey(
        self,
        interaction: discord.Interaction,
        command: str,
        text: str = "",
        ticket: str | None = None,
    ) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)  # within three seconds
        person, channel = (
            Person(str(interaction.user.id), interaction.user.display_name),
            str(interaction.channel_id),
        )
        try:
            reply = await self.master.hear(
                Said(
                    person,
                    channel,
                    command,
                    text.strip(),
                    ticket=ticket,
                    moderator=interaction.permissions.manage_messages,
                )
            )
        except TooMany as error:
            reply = Reply([str(error)])
        if reply.news:
            with suppress(discord.HTTPException):  # if we may not post, the asker at least is told
                await self._post(channel, reply.aloud, reply.stage)
                await interaction.delete_original_response()
                return
        *earlier, last = messages([*reply.aloud, *reply.aside] or ["Done."])
        for content in earlier:
            await interaction.followup.send(content, ephemeral=True, suppress_embeds=True)
        await interaction.followup.send(
            last, ephemeral=True, suppress_embeds=True, view=_controls(reply)
        )

    async def _post(self, channel: str, lines: Sequence[str], stage: Stage) -> None:
        place, (*earlier, last) = self.get_partial_messageable(int(channel)), messages(lines)
        for content in earlier:
            await place.send(content, suppress_embeds=True)
        await place.send(last, suppress_embeds=True, view=_controls(Reply(stage=stage)))

    def _add_commands(self) -> None:
        def add_plain(name: str, about: str) -> None:
            @self.tree.command(name=name, description=about)
            async def plain(interaction: discord.Interaction) -> None:
                await self.obey(interaction, name)

        for name, about in _PLAIN_COMMANDS.items():
            add_plain(name, about)

        async def games(_: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
            names = [name for name in self._games if typed.casefold() in name.casefold()]
            return [app_commands.Choice(name=name, value=name) for name in names[:_MENU]]

        @self.tree.command(description="Propose a game, and take a seat.")
        @app_commands.describe(options="NAME=VALUE, such as deadline=2h players=4")
        @app_commands.autocomplete(game=games)
        async def new(interaction: discord.Interaction, game: str, options: str = "") -> None:
            await self.obey(interaction, "new", f"{game} {options}")

        @self.tree.command(description="Read a game's rules.")
        @app_commands.autocomplete(game=games)
        async def rules(interaction: discord.Interaction, game: str = "", page: int = 1) -> None:
            await self.obey(interaction, "rules", f"{game} {page}")

        @self.tree.command(description="Add a bot: easy, medium or strong.")
        async def bot(interaction: discord.Interaction, level: str = "") -> None:
            await self.obey(interaction, "bot", level)

        @self.tree.command(description="Make a move, or send orders. Nobody else sees this.")
        async def move(interaction: discord.Interaction, move: str) -> None:
            await self.obey(interaction, "move", move)

        @self.tree.command(description="Send another player a private message.")
        @app_commands.describe(player="Their name, their nation, or their seat's number")
        async def tell(interaction: discord.Interaction, player: str, message: str) -> None:
            await self.obey(interaction, "tell", f"{player} {message}")


class _Typing(ui.Modal, title="Your move"):
    text: ui.TextInput[_Typing] = ui.TextInput(
        label="A move, orders, or a command",
        style=discord.TextStyle.long,
        max_length=WRITING,
        custom_id="text",
    )

    def __init__(self, bot: DiscordBot, ticket: str | None) -> None:
        super().__init__(timeout=3_600)
        self._bot, self._ticket = bot, ticket

    async def on_submit(self, interaction: discord.Interaction) -> None:
        await self._bot.obey(interaction, "move", self.text.value, self._ticket)


def messages(lines: Iterable[str]) -> list[str]:
    """Within Discord's length, and with nothing in them that it would take for markup or a ping."""
    found = [""]
    for line in lines:
        plain = " ".join(line.split())
        # Escaping can double a piece's length, and Discord counts an emoji as two.
        for piece in _pieces(plain, _MESSAGE // 3):
            text = discord.utils.escape_mentions(discord.utils.escape_markdown(piece)).replace(
                "<", "\\<"
            )
            if len(f"{found[-1]}\n{text}".encode("utf-16-le")) > 2 * _MESSAGE:
                found.append("")
            found[-1] += f"\n{text}" if found[-1] else text
    return found


def _pieces(text: str, size: int) -> Iterable[str]:
    while len(text) > size:
        cut = text.rfind(" ", size // 2, size) + 1 or size
        yield text[:cut]
        text = text[cut:]
    yield text


def _controls(reply: Reply) -> ui.View:
    view = ui.View(timeout=None)

    def button(
        label: str, custom_id: str, style: discord.ButtonStyle = discord.ButtonStyle.secondary
    ) -> None:
        view.add_item(ui.Button(label=label[:_LABEL], custom_id=custom_id, style=style))

    start = f"move:{reply.ticket}:"
    options = [option for option in reply.options if len(start + option.text) <= _FIELD]
    if len(options) <= _MOST_BUTTONS:
        for option in options:
            button(option.label, start + option.text, discord.ButtonStyle.primary)
    else:
        for first in range(0, min(len(options), _MENU * _MENUS), _MENU):
            view.add_item(_menu(f"{start}{first}", options[first : first + _MENU]))
    if reply.ticket is not None:
        button("Type it", f"type:{reply.ticket}")
    if reply.can_take_back:
        button("Take it back", "takeback")
    for command, label in _STAGE_BUTTONS[reply.stage].items():
        button(label, command)
    view.stop()  # so that discord.py keeps no copy: `on_interaction` answers for it
    return view


def _menu(custom_id: str, options: Sequence[Option]) -> ui.Select[ui.View]:
    choices = [
        discord.SelectOption(
            label=option.label, value=option.text, description=option.note[:_FIELD] or None
        )
        for option in options
    ]
    return ui.Select(
        custom_id=custom_id,
        placeholder=f"{options[0].label} … {options[-1].label}"[:_FIELD],
        options=choices,
    )
