"""The game master on Discord. Secrets go only in ephemeral replies, so closed DMs stop nothing."""
