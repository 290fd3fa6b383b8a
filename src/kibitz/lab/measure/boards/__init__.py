"""What a playtest measures on a board: where play happens, and the worth of spaces and pieces."""
