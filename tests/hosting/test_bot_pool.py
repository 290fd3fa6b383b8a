"""Rules that run away at some tables leave threads for the game's other tables."""

import asyncio
import threading

from kibitz.hosting.bot_pool import BotPool


def test_a_few_runaways_hold_up_neither_bots_nor_other_slow_rules():
    async def scenario():
        pool, done = BotPool(), threading.Event()
        runaways = [asyncio.create_task(pool.run_slow_rules("mine", done.wait)) for _ in range(5)]
        await asyncio.sleep(0)
        try:
            async with asyncio.timeout(60):
                assert await pool.run_bot("mine", lambda: "move") == "move"
                assert (await pool.run_slow_rules("mine", lambda: "scene"))[0] == "scene"
        finally:
            done.set()
            await asyncio.gather(*runaways)
            pool.close()

    asyncio.run(scenario())
