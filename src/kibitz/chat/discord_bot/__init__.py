"""The game master on Discord. Secrets go only in ephemeral replies, so closed DMs stop nothing."""

from kibitz.chat.discord_bot.bot import DiscordBot
from kibitz.chat.discord_bot.text import messages

__all__ = ["DiscordBot", "messages"]
