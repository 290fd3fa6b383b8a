"""The game master in chat: one core that knows no service, and an adapter for each."""
