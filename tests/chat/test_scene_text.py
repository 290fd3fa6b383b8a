"""How a game's goal, papers, warnings and rulebook read in chat."""

import pytest

import chatting
from kibitz.chat.channel import Channel, Member
from support import FIXTURES


@pytest.fixture(autouse=True)
def goat_path(monkeypatch):
    monkeypatch.setattr(chatting, "TOWPATH", str(FIXTURES / "goat_path.py"))


def test_a_prompt_has_the_warnings_and_the_papers_that_the_story_has_not_told(run):
    async def scenario(room):
        await room.start("goat_path", ("bo", "!join"))
        assert "Goal: Do not reach the gate." in room.public
        await room.until("Your move", "ann")
        await room.move("ann", "walk 25")
        await room.until(r"Path: \.\.G .*Moves: walk 26\.\.60 If you walk 60: You lose\.", "bo")
        assert "News:" not in room.private["bo"]
        assert "News:" in (await room.say("bo", "!hand")).private
        assert "..G" in (await room.say("cy", "!status")).public

    run(scenario)


def test_a_rulebook_loses_its_markup_and_nothing_else(run):
    async def scenario(room):
        reply = await room.say("ann", "!rules goat_path")
        assert "Goal: Do not reach the gate." in reply.public[0]
        lines = reply.private
        assert lines[-6].endswith("Do not feed it 2 * 3 turnips.")
        assert lines[-5:-1] == [
            "1. Walk forwards.",
            "2. Stop at the gate (https://example.org/gate).",
            "place: grass",
            "gate: none",
        ]
        cards = " ".join((await room.say("ann", "!rules allotment")).private)
        assert "Bees & <Honey> ×4: visitor" in cards

    run(scenario)


def test_a_channel_is_stored_under_the_keys_of_the_first_release():
    member = Member("ann", "1", story_read=1, talk_read=2)
    channel = Channel("#c", "pig", {"story_read": 9}, 60, True, None, [member], story_read=3)
    note = channel.to_note()
    assert (note["told"], note["heard"], note["options"]) == (3, 0, {"story_read": 9})
    assert (note["members"][0]["told"], note["members"][0]["heard"]) == (1, 2)
    assert Channel.from_note(note) == channel
