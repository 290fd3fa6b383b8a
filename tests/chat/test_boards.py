"""Where there are no code blocks, a board is a short list and a link."""

import chatting
from support import FIXTURES


def test_a_board_is_listed_with_a_link_to_the_table(run, monkeypatch):
    monkeypatch.setattr(chatting, "TOWPATH", str(FIXTURES / "five_in_a_row.py"))

    async def scenario(room):
        await room.start("five_in_a_row", ("bo", "!join"))
        await room.until("Stones: empty.", "ann")
        await room.move("ann", "place k10")
        table = room.dispatcher.channels.get("#c").table
        lines = ["Stones: ann: k10.", "Last move: k10.", f"See it drawn: http://site/t/{table}"]
        await room.until(" ".join(lines), "bo")
        assert (await room.say("cy", "!status")).public[1:4] == lines
        assert not any("Stones" in line for line in room.public)

    run(scenario)
