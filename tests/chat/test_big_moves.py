"""In chat, a big move is sent whole or a few cards at a time."""

import chatting
from support import FIXTURES


def test_a_set_is_sent_in_pieces_and_can_be_taken_back(run, monkeypatch):
    monkeypatch.setattr(chatting, "TOWPATH", str(FIXTURES / "swap_meet.py"))

    async def scenario(room):
        await room.start("swap_meet", ("bo", "!join"))
        cards = (await room.until(r"Choices: ((?:\S+ / ){19}\S+)", "ann"))[1].split(" / ")
        public = list(room.public)
        reply = await room.move("ann", cards[0])
        assert reply.private[0].startswith(f"So far: lay {cards[0]} ... Add cards.")
        assert reply.choices[0] == (cards[1], "", f"lay {cards[0]} {cards[1]} ...")
        reply = await room.say("ann", "!takeback", None, is_public=False)
        assert len(reply.choices) == 20
        reply = await room.move("ann", " ".join(cards[1:9]))
        assert "or say done" in reply.private[0]
        assert room.public == public
        reply = await room.move("ann", "done")
        assert reply.private == [f"Sealed: lay {' '.join(cards[1:9])}"]

    run(scenario)
