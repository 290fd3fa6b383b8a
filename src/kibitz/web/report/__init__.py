"""Draws a playtest's report as one page that needs no network."""
