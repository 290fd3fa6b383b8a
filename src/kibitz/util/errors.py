"""The base of every error that is meant for people to read."""


class KibitzError(Exception):
    """Something a user can put right. The message names the cause in a line or two."""
