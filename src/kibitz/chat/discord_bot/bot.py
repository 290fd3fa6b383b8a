"""Implements ChatService for Discord: it receives interactions and sends messages."""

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

_ACKNOWLEDGE_WITHIN, _ANSWER_WITHIN = 2, 840  # Discord allows 3 seconds, and then 15 minutes.
_ALREADY_ACKNOWLEDGED = 40060  # This code means that a try which seemed to fail had worked.
_log = logging.getLogger(__name__)


class DiscordBot(discord.Client):
    prefix, pushes_secrets, has_code_blocks = "/", False, True

    def __init__(self, host: Host, *, clock: int, site: str) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Voice is not used.
        intents = discord.Intents(guilds=True)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none())
        self._host = host
        self.dispatcher = Dispatcher(host, self, clock=clock, site=site)
        self._channels = self.dispatcher.channels
        self._reachability = self._channels.reachability
        in_servers = app_commands.AppCommandContext(guild=True)
        self.tree = app_commands.CommandTree(self, allowed_contexts=in_servers)
        add_commands(self.tree, [*(game.name for game in host.game_store), desk.NAME], self.handle)

    async def serve(self, token: str, connected: Callable[[str], None]) -> None:
        """Runs for ever. `connected` is given the link that adds the bot to a server."""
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
            async with self._channels.running():
                await self.connect()

    async def setup_hook(self) -> None:
        await self.tree.sync()

    @property
    def name(self) -> str:
        """The id is known after logging in, and it survives a new token or a new name."""
        return f"discord {self.application_id}"

    def serves(self, channel: str) -> bool:
        return True

    def is_present(self, person: str) -> bool:
        return True

    def split_messages(self, channel: str, lines: Sequence[str]) -> list[str]:
        return split_messages(lines)

    async def post(self, channel: str, message: str, stage: Stage) -> None:
        await self.wait_until_ready()
        target = self.get_partial_messageable(int(channel))
        view = controls.build_view(Reply(stage=stage))
        send = partial(target.send, suppress_embeds=True, view=view)
        try:
            try:
                await send(message)
            except discord.HTTPException as error:
                if error.status != 400:
                    raise
                # If the channel accepts other words, a filter is the cause, and retrying is no use.
                await send(errors.filter_notice(error))
        except errors.SEND_ERRORS as error:
            raise errors.to_refusal(error) from None

    async def send_private(self, person: str, channel: str, lines: Sequence[str]) -> bool:
        """Sends only notices that `/hand` repeats, so someone with closed DMs misses nothing."""
        try:
            direct = await self.create_dm(discord.Object(int(person)))
            await direct.send(f"In <#{channel}>: {split_messages(lines)[0]}")
        except errors.SEND_ERRORS as error:
            return not errors.is_temporary(error)
        return True

    # discord.py calls the following methods.

    async def on_ready(self) -> None:
        self._reachability.set_online(True)

    async def on_resumed(self) -> None:
        self._reachability.set_online(True)

    async def on_disconnect(self) -> None:
        self._reachability.set_online(False)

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
        command, decision_id, text = controls.read_control(interaction.data)
        if command == controls.OPEN_BOX:
            show = partial(interaction.response.send_modal, controls.typing_box(decision_id))
            await self._acknowledge(show)
        else:
            await self.handle(interaction, command, text, decision_id=decision_id)

    async def handle(
        self,
        interaction: discord.Interaction,
        name: str,
        text: str = "",
        *,
        subject: str | None = None,
        decision_id: str | None = None,
    ) -> None:
        defer = partial(interaction.response.defer, ephemeral=True, thinking=True)
        if not await self._acknowledge(defer):
            return  # Discord tells the sender that the command failed, so it must not be run.
        channel = str(interaction.channel_id)
        self._check_permissions(channel, interaction.channel, interaction.app_permissions)
        command = Command(
            Person(str(interaction.user.id), interaction.user.display_name),
            channel,
            name,
            text.strip(),
            decision_id=decision_id,
            from_moderator=interaction.permissions.manage_messages,
            subject=subject and subject.strip(),
        )
        try:
            reply = await self.dispatcher.handle(command)
        except TooMany as error:
            reply = Reply([str(error)])
        try:
            await self._answer(interaction, reply)
        except errors.SEND_ERRORS as error:
            _log.warning("An answer in channel %s was not delivered: %s", channel, error)

    async def _acknowledge(self, respond: errors.Request) -> bool:
        try:
            await errors.retry(respond, _ACKNOWLEDGE_WITHIN)
        except errors.SEND_ERRORS as error:
            if getattr(error, "code", None) != _ALREADY_ACKNOWLEDGED:
                _log.warning("A command could not be acknowledged: %s", error)
                return False
        return True

    async def _answer(self, interaction: discord.Interaction, reply: Reply) -> None:
        if reply.announce:  # The reply has been posted in the channel.
            await errors.retry(interaction.delete_original_response, _ANSWER_WITHIN)
            return
        *earlier, last = split_messages([*reply.public, *reply.private]) or ["Done."]
        send = partial(interaction.followup.send, ephemeral=True, suppress_embeds=True)
        for content in earlier:
            await errors.retry(partial(send, content), _ANSWER_WITHIN)
        await errors.retry(partial(send, last, view=controls.build_view(reply)), _ANSWER_WITHIN)
        await reply.mark_delivered()

    def _check_games_in(self, guild: discord.Guild) -> None:
        for game in self._channels:
            if target := guild.get_channel_or_thread(int(game.id)):
                with suppress(discord.ClientException):  # A thread's parent may be unknown.
                    self._check_permissions(game.id, target, target.permissions_for(guild.me))

    def _check_permissions(self, channel: str, target: object, rights: discord.Permissions) -> None:
        in_thread = isinstance(target, discord.Thread)
        if problem := errors.permission_problem(rights, in_thread=in_thread):
            self._reachability.set_channel(channel, problem)
        else:
            self._channels.outbox.retry(channel)
