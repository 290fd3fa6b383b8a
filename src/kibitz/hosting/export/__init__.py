"""Reads past games out of a database, for an archive or a playtest, with no server running."""
