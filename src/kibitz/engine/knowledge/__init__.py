"""What each seat knows."""
