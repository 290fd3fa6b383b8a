"""Learning games in the background, so that no table waits for its bots."""
