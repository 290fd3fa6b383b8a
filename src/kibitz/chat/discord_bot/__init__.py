"""The Discord adapter. Secrets go only in ephemeral replies, so closed DMs never stop a game."""
