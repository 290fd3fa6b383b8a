"""Text, files and paths. Nothing here knows about games."""
