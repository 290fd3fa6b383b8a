"""How a table looks, described once for every front end."""
