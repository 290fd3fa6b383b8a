"""Turning an `async def` into plain functions that can stop at an `await` and go on later."""
