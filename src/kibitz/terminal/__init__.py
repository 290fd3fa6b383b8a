"""Kibitz in a terminal: drawing scenes, playing and replaying."""
