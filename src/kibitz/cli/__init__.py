"""The `kibitz` command. Each command imports what it needs, so that all start quickly."""

from kibitz.cli.app import main

__all__ = ["main"]
