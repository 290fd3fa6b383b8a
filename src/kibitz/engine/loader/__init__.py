"""Finding a game, and loading its files and decks."""
