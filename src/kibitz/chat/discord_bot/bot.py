"""Discord as a chat service: hearing commands, and getting messages through."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import discord
from discord import app_commands

from kibitz.chat.commands.dispatcher import Dispatcher
from kibitz.chat.discord_bot import controls, errors
from kibitz.chat.discord_bot.commands import add_commands
from kibitz.chat.discord_bot.text import split_messages
from kibitz.chat.service import Command, Person, Reply, Stage
from kibitz.hosting import desk
from kibitz.hosting.errors import TooMany
from kibitz.hosting.host import Host
from kibitz.util.errors import KibitzError

_ACKNOWLEDGE_WITHIN, _ANSWER_WITHIN = 2, 840  # seconds; Discord allows 3, and then 15 minutes
_ALREADY_ACKNOWLEDGED = 40060  # Discord's error code
_log = logging.getLogger(__name__)


class DiscordBot(discord.Client):
    prefix, whispers = "/", False

    def __init__(self, host: Host, *, clock: int, site: str) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # we have no voice
        intents = discord.Intents(guilds=True)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none())
        self._host = host
        self.master = Dispatcher(host, self, clock=clock, site=site)
        self._reach, self._outbox = self.master.channels.reach, self.master.channels.outbox
        self.tree = app_commands.CommandTree(
            self, allowed_contexts=app_commands.AppCommandContext(guild=True)
        )
        add_commands(self.tree, [*(listing.name for listing in host.shelf), desk.NAME], self.obey)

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

    def is_present(self, person: str) -> bool:
        return True

    def messages(self, channel: str, lines: Sequence[str]) -> list[str]:
        return split_messages(lines)

    async def post(self, channel: str, message: str, stage: Stage) -> None:
        await self.wait_until_ready()
        place = self.get_partial_messageable(int(channel))
        send = partial(place.send, suppress_embeds=True, view=controls.controls(Reply(stage=stage)))
        try:
            try:
                await send(message)
            except discord.HTTPException as error:
                if error.status != 400:
                    raise
                # If the channel takes other words, a filter is at fault and would never relent.
                await send(errors.filtered(error))
        except errors.FAULTS as error:
            raise errors.refusal(error) from None

    async def whisper(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        """Only a nudge, which `/hand` repeats. So nothing is owed to someone with closed DMs."""
        try:
            direct = await self.create_dm(discord.Object(int(person)))
            await direct.send(f"In <#{channel}>: {split_messages(lines)[0]}")
        except errors.FAULTS as error:
            return not errors.is_passing(error)
        return True

    # What discord.py calls.

    async def on_ready(self) -> None:
        self._reach.set_online(True)

    async def on_resumed(self) -> None:
        self._reach.set_online(True)

    async def on_disconnect(self) -> None:
        self._reach.set_online(False)

    async def on_guild_channel_update(self, _: object, after: discord.abc.GuildChannel) -> None:
        self._check_games_in(after.guild)

    async def on_guild_role_update(self, _: object, after: discord.Role) -> None:
        self._check_games_in(after.guild)

    async def on_member_update(self, _: object, after: discord.Member) -> None:
        self._check_games_in(after.guild)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type not in (kinds.component, kinds.modal_submit):
            return
        command, ticket, text = controls.meaning(interaction.data)
        if command == controls.OPEN_BOX:
            show = partial(interaction.response.send_modal, controls.typing_box(ticket))
            await self._acknowledge(show)
        else:
            await self.obey(interaction, command, text, ticket=ticket)

    # Answering.

    async def obey(
        self,
        interaction: discord.Interaction,
        command: str,
        text: str = "",
        *,
        subject: str | None = None,
        ticket: str | None = None,
    ) -> None:
        if not await self._acknowledge(
            partial(interaction.response.defer, ephemeral=True, thinking=True)
        ):
            return  # Discord shows them that it failed, so it must not be carried out
        channel = str(interaction.channel_id)
        self._check(channel, interaction.channel, interaction.app_permissions)
        said = Command(
            Person(str(interaction.user.id), interaction.user.display_name),
            channel,
            command,
            text.strip(),
            ticket=ticket,
            moderator=interaction.permissions.manage_messages,
            subject=subject and subject.strip(),
        )
        try:
            reply = await self.master.hear(said)
        except TooMany as error:
            reply = Reply([str(error)])
        try:
            await self._answer(interaction, reply)
        except errors.FAULTS as error:
            _log.warning("An answer in channel %s was not delivered: %s", channel, error)

    async def _acknowledge(self, respond: errors.Request) -> bool:
        try:
            await errors.retried(respond, _ACKNOWLEDGE_WITHIN)
        except errors.FAULTS as error:
            if (
                getattr(error, "code", None) != _ALREADY_ACKNOWLEDGED
            ):  # by a try that seemed to fail
                _log.warning("A command could not be acknowledged: %s", error)
                return False
        return True

    async def _answer(self, interaction: discord.Interaction, reply: Reply) -> None:
        if reply.news:  # the channel has had it
            await errors.retried(interaction.delete_original_response, _ANSWER_WITHIN)
            return
        *earlier, last = split_messages([*reply.aloud, *reply.aside]) or ["Done."]
        send = partial(interaction.followup.send, ephemeral=True, suppress_embeds=True)
        for request in [
            *(partial(send, content) for content in earlier),
            partial(send, last, view=controls.controls(reply)),
        ]:
            await errors.retried(request, _ANSWER_WITHIN)
        await reply.delivered()

    def _check_games_in(self, guild: discord.Guild) -> None:
        for game in self.master.channels:
            if place := guild.get_channel_or_thread(int(game.id)):
                with suppress(discord.ClientException):  # a thread whose channel is unknown
                    self._check(game.id, place, place.permissions_for(guild.me))

    def _check(self, channel: str, place: object, rights: discord.Permissions) -> None:
        if lacking := errors.lacking(rights, in_thread=isinstance(place, discord.Thread)):
            self._reach.set_channel(channel, lacking)
        else:
            self._outbox.reopened(channel)
