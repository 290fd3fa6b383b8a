"""Hosted games: seats, clocks, bot turns and storage. It knows no front end."""
