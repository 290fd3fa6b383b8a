"""What a game's class declares: its fields, options and moves, and their types."""
