"""The terminal front end. It plays and replays games, and prints the results of bot play."""
