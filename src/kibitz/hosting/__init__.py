"""Hosts tables for any front end: seats, clocks, bots' turns and storage. Start at `host.py`."""
