"""What is played at a table: the interface that a table needs, and a match that provides it."""
