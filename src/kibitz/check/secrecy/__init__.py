"""Detects leaked secrets, mostly by playing a step again with the secret changed."""
