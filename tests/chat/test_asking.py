"""Chat says which card is asking for a choice."""

import chatting
from support import FIXTURES


def test_the_card_that_is_asking_is_named_with_its_text(run, monkeypatch):
    monkeypatch.setattr(chatting, "TOWPATH", str(FIXTURES / "toll_gate.py"))

    async def scenario(room):
        await room.start("toll-gate", ("bo", "!join"))
        await room.until(r"Toll Gate is asking \(Pay a coin or turn back\)\.", "ann")

    run(scenario)
