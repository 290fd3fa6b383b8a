"""Plays games between bots, on this machine or on a cluster."""
