"""In chat, only a holder hears that they can react, and a choice takes a short answer."""

import asyncio
from dataclasses import replace

import pytest

import chatting
from kibitz.hosting.game.hosted_match import HostedMatch
from support import EXAMPLES, FIXTURES

OTHERS = ("bo", "!join"), ("cy", "!join")


@pytest.fixture
def deal(monkeypatch):
    """Offers a game whose tables all begin with these hands."""
    begin = HostedMatch.__init__

    def state(path, pile, *hands):
        position = {"hand": list(hands), pile: ["..."]}
        monkeypatch.setattr(chatting, "TOWPATH", str(path))
        monkeypatch.setattr(
            HostedMatch,
            "__init__",
            lambda self, config: begin(self, replace(config, position=position)),
        )

    return state


async def skip_to_the_close(room):
    def shorten(table):
        table.settings = replace(table.settings, reaction_time=0.01)

    table_id = room.dispatcher.channels.get("#c").table
    await room.host.with_table(table_id, shorten)
    room.host.room(table_id).wake()


async def heard_by_others(folder, holds):
    folder.mkdir()
    async with chatting.opened(folder) as room:
        await room.start("food_fight players=3 deadline=off react=1h", *OTHERS)
        for name in ("ann", "bo", "cy"):
            await room.until("!back", name)
        room.private.clear()
        await room.move("ann", "bun")
        await room.until("Waiting for reactions")
        if holds:
            await room.until(r"You can react .* Cancel the Bun\? .* whistle \| pass", "bo")
            assert (await room.move("bo", "pass")).private == ["Sealed: pass"]
        status = (await room.say("cy", "!status")).public[:-1]  # The last line has the time.
        await skip_to_the_close(room)
        await room.until(r"Who gets it\? Answers: 1\) bo \| 2\) cy", "ann")
        assert ("bo" in room.private, "cy" in room.private) == (holds, False)
        public = [line.partition(" (")[0] for line in room.public]
        return public, status, room.private["ann"]


def test_the_channel_hears_the_same_whether_a_player_could_not_react_or_would_not(deal, tmp_path):
    heard = []
    for card in ("Bun", "Whistle"):
        deal(EXAMPLES / "food_fight.py", "kitchen", ["Bun"], [card], ["Bun"])
        heard.append(asyncio.run(heard_by_others(tmp_path / card, holds=card == "Whistle")))
    assert heard[0] == heard[1]


def test_where_hands_are_fetched_only_a_holder_is_told_to_look(run, deal, monkeypatch):
    monkeypatch.setattr(chatting.Room, "pushes_secrets", False)
    deal(EXAMPLES / "food_fight.py", "kitchen", ["Bun"], ["Whistle"], ["Bun"])

    async def scenario(room):
        await room.start("food_fight react=1h", *OTHERS)
        await room.move("ann", "bun")
        await room.until("You can answer", "bo")
        buttons = (await room.say("bo", "!hand")).choices
        assert [button.label for button in buttons] == ["whistle", "pass", "More time"]
        assert ((await room.say("cy", "!hand")).choices, list(room.private)) == ([], ["bo"])

    run(scenario)


def test_choices_take_short_answers(run, deal):
    deal(FIXTURES / "quiz_night.py", "deck", ["Ace", "Dud"], ["Dud"], ["Dud"])

    async def scenario(room):
        await room.start("quiz_night", *OTHERS)
        await room.move("ann", "begin")
        await room.until("You can choose .* say wait", "ann")
        assert (await room.move("ann", "wait")).private == ["The table will wait for you."]
        await room.move("ann", "2")
        buttons = (await room.say("ann", "!hand", None, is_public=False)).choices
        assert [button.label for button in buttons] == ["Coins", "Cards"]
        await room.move("ann", "coins")
        await room.until(r"Answer with a number: 5\.\.40", "ann")
        for answer in ("12", "y", "cy", "2", "1", "ace", "cake"):
            await room.move("ann", answer)
        for name in ("bo", "cy"):
            await room.move(name, "1")
        await room.until("Scores: cy 100, ann 27, bo 0")

    run(scenario)
