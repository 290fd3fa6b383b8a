"""Chat shows the teams, and names the one that won."""

import chatting
from support import FIXTURES


def test_teams_are_shown_and_the_winning_one_is_named(run, monkeypatch):
    monkeypatch.setattr(chatting, "TOWPATH", str(FIXTURES / "partners.py"))

    async def scenario(room):
        await room.start("partners", ("bo", "!join"), ("cy", "!join"), ("di", "!join"))
        await room.until("You: Team sun, Points 0. bo: Team moon", "ann")
        for name, move in {"ann": "give 3", "bo": "give 4", "cy": "give 1", "di": "give 4"}.items():
            await room.move(name, move)
        await room.until("Team sun won: ann and cy.")

    run(scenario)
