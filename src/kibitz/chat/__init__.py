"""The chat bot. Its core knows no chat service, and IRC and Discord each have an adapter."""
