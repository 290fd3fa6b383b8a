"""Plays the games of an experiment, compiled or as matches, and measures both with one recorder."""
