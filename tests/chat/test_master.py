"""The game master, on a fake chat service."""

import asyncio
import re
from pathlib import Path

import pytest

from kibitz.chat.service import Person
from kibitz.engine.loader.registry import built_in_names
from kibitz.hosting.errors import TooMany
from support import SMUGGLERS

SHORT = {"bailout": "max_rounds=2", "bidwar-blackjack": "hands=2", "nuke-nations": "turns=2"}
SHORT |= {"christmas-shop-assistant": "rounds=2", "one-mans-trash": "max_turns=2", SMUGGLERS: ""}


@pytest.mark.parametrize("game", [*built_in_names(), SMUGGLERS], ids=lambda game: game[-12:])
def test_every_game_is_played_from_the_options_that_are_offered(run, game):
    async def scenario(room):
        await room.start(f"{Path(game).name} {SHORT[game]}", *[("ann", "!bot random")] * 2)
        await room.until("Your move", "ann")
        while room.dispatcher.channels.get("#c"):
            reply = await room.say("ann", "!hand")
            while reply.choices:
                assert len(reply.choices) < 40
                reply = await room.move("ann", reply.choices[-1].text)
            await asyncio.sleep(0.1)
        assert any(line.startswith("Game over: ") for line in room.public)
        assert not re.search(r"Player \d", " ".join(room.public + room.private["ann"]))

    run(scenario)


@pytest.mark.parametrize(
    ("game", "told"),
    [
        ("allotment", r"Hand \[[^?]+, [^?]+\].* Cards: .*\((root|climber), points \d"),
        ("towpath", r"Board: ann x2 and Bot 2 x2 on 0\."),
    ],
)
def test_a_designer_s_cards_and_pawns_are_put_in_words(run, game, told):
    async def scenario(room):
        await room.start(game, ("ann", "!bot random"))
        await room.until("Your move", "ann")
        assert re.search(told, " ".join(room.private["ann"]))

    run(scenario)


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (["!new"], "Name a game"),
        (["!new balout"], "Did you mean bailout"),
        (["!new /etc/game.py"], "no game"),
        (["!new bailout bank=5"], "from 8,000"),
        (["!new bailout bank=9000 loudly"], "NAME=VALUE"),
        (["!new bailout deadline=soon"], "such as 10m"),
        (["!new bailout players=9"], "2 to 8"),
        (["!join"], "no game here"),
        (["!new one-mans-trash", "!bot", "!start"], "3 to 6 players, and has 2"),
        (["!new bailout players=2", "!bot", "!bot"], "Every seat is taken"),
        (["!new bailout", "!bot genius"], "no bot 'genius'"),
        (["!new un-desk", "!bot"], "Bots can't"),
        (["!new bailout", "!leave", "!status"], "no game here"),
        (["!rules"], "Name a game"),
        (["!rules bailout 99"], "pages are 1 to"),
    ],
)
def test_a_mistake_is_explained(run, lines, why):
    async def scenario(room):
        replies = [await room.say("ann", line) for line in lines]
        assert why in replies[-1].public[0]

    run(scenario)


def test_only_players_start_a_game_and_nobody_replaces_one(run):
    async def scenario(room):
        await room.say("ann", "!new bailout Bank = 9,000, cost=flat")
        for line in ("!start", "!bot", "!new nuke-nations"):
            assert not (await room.say("bo", line)).announce
        await room.say("bo", "!join")
        await room.say("bo", "!start")
        assert "being played" in (await room.say("ann", "!new bailout")).public[0]
        assert "Stash $4,500" in " ".join((await room.say("cy", "!status")).public)

    run(scenario)


def test_a_sealed_move_said_aloud_gets_one_answer_whether_or_not_it_is_legal(run):
    async def scenario(room):
        await room.start("bidwar-blackjack", ("bo", "!join"))
        replies = [await room.say("ann", line) for line in ("bet 2", "!bet 99", "!move fold")]
        assert replies[0] == replies[1] == replies[2]
        assert (replies[0].public, "not played" in replies[0].private[0]) == ((), True)
        for name, line in [("ann", "I bet you fold"), ("cy", "bet 2"), ("ann", "!weather")]:
            assert not (await room.say(name, line)).private
        assert (await room.say("ann", "!hand")).choices

    run(scenario)


def test_a_refusal_is_never_aloud_and_a_move_can_be_taken_back(run):
    async def scenario(room):
        await room.start("nuke-nations", ("bo", "!join"))
        reply = await room.move("ann", "strike Brisk 1; arm")
        assert (reply.public, "no missiles" in reply.private[0]) == ((), True)
        await room.move("ann", "build")
        assert "So far: build" in " ".join((await room.say("ann", "!hand")).private)
        assert (await room.say("ann", "!takeback")).choices[0].text == "build"
        assert (await room.move("ann", "clean; arm")).private == ["Sealed: clean; arm"]
        assert (await room.say("ann", "!takeback")).choices

    run(scenario)


def test_the_absent_are_reminded_and_then_played_for(run):
    async def scenario(room):
        await room.start("nuke-nations deadline=6s turns=1", ("bo", "!join"))
        await room.move("ann", "clean; bank")
        await room.until("Game over: the world survived")
        assert "Reminder." in room.private["bo"]
        assert "Reminder." not in room.private["ann"]
        await room.until(r"Time ran out, and your move was build; (bank|arm|shield)\.", "bo")
        assert "Time ran out" not in " ".join(room.public + room.private["ann"])
        assert "bo ran out of time, so a move was made for them." in room.public

    run(scenario)


def test_someone_who_leaves_can_return_and_an_empty_game_makes_way(run):
    async def scenario(room):
        await room.start("one-mans-trash", ("bo", "!join"), ("cy", "!join"))
        await room.say("cy", "!leave")
        await room.say("cy", "!join")
        await room.until("standing in for cy.*cy is back")
        for name in ("cy", "bo", "ann"):
            await room.say(name, "!leave")
        assert (await room.say("di", "!new bailout")).announce

    run(scenario)


def test_a_restart_keeps_a_gathering_and_repeats_no_story(run):
    async def before(room):
        await room.say("cy", "!new bailout", channel="#other")
        await room.start("nuke-nations", ("bo", "!join"))
        for name in ("ann", "bo"):
            await room.move(name, "build; spy " + ("Brisk" if name == "ann" else "Aurel"))
        await room.until("spy reported.*Turn 2", "bo")
        await asyncio.sleep(0.2)

    async def after(room):
        await room.until("Turn 2", "ann")
        assert not re.search("bulletin|reported|!back", " ".join(room.public + room.private["ann"]))
        assert "cy and di" in (await room.say("di", "!join", channel="#other")).public[0]

    run(before)
    run(after)


def test_a_code_that_was_said_aloud_is_spent(run):
    async def scenario(room):
        await room.start("nuke-nations", ("bo", "!join"))
        code = (await room.until(r"!back (\w+)", "ann"))[1]
        assert "no longer works" in (await room.say("cy", f"!back {code}")).public[0]
        assert "no seat" in (await room.say("cy", f"!back {code}", None, False)).public[0]
        await room.until(r"!back \w+ .*!back \w+", "ann")

    run(scenario)


def test_a_flood_goes_unanswered_but_does_not_cost_a_move(run):
    async def scenario(room):
        await room.start("nuke-nations", ("bo", "!join"))

        async def flood():
            for _ in range(100):
                await room.say("ann", "!help")

        with pytest.raises(TooMany):
            await flood()
        assert (await room.move("ann", "build; arm")).private == ["Sealed: build; arm"]

    run(scenario)


def test_in_several_games_nothing_is_sent_to_a_guessed_table(run):
    async def scenario(room):
        await room.start("nuke-nations", ("bo", "!join"))
        for name, line in [("cy", "!new un-desk"), ("ann", "!join"), ("cy", "!start")]:
            await room.say(name, line, channel="#d")
        assert (await room.move("ann", "build; arm")).channel == "#c"
        for line in ("!move and poison the well", "!move build; bank", "!tell 2 hi", "!takeback"):
            assert "several games" in (await room.say("ann", line, None, False)).private[0]

    run(scenario)


def test_a_nick_cannot_catch_a_nations_messages(run):
    async def scenario(room):
        await room.start("nuke-nations", ("bo", "!join"), ("cy", "!join"))
        await room.dispatcher.rename(Person("cy", "Brisk"))
        assert (await room.say("ann", "!tell brisk hi", None, False)).private == [
            "Sent to Brisk (bo)."
        ]

    run(scenario)


@pytest.mark.parametrize("way", ["move", "code"])
def test_coming_back_takes_back_what_the_stand_in_sealed(run, way):
    async def scenario(room):
        await room.start("christmas-shop-assistant", ("bo", "!join"))
        code = (await room.until(r"!back (\w+)", "ann"))[1]
        await room.say("ann", "!leave")
        while not (await room.say("ann", "!hand")).can_take_back:
            await asyncio.sleep(0.5)  # within the limit on commands, however long a compile takes
        if way == "code":
            await room.say("ann2", f"!back {code}", None, False)
        assert (await room.move("ann2" if way == "code" else "ann", "pass")).private == [
            "Sealed: pass"
        ]

    run(scenario)


def test_someone_who_drops_out_before_the_start_leaves_no_ghost(run):
    async def scenario(room):
        await room.say("ann", "!new bailout")
        await room.say("bo", "!join")
        room.gone.add("bo")
        assert ": ann and bo2." in (await room.say("bo2", "!join")).public[0]
        room.gone |= {"ann", "bo2"}
        assert (await room.say("cy", "!new un-desk")).announce

    run(scenario)


def test_a_desk_keeps_its_papers_to_the_end_and_beyond(run):
    async def scenario(room):
        await room.start("un-desk", ("bo", "!join"))
        for number in range(6):
            await room.move("bo", f"Order {number}.")
        assert "Did you mean takeback" in (await room.say("bo", "!takebak", None, False)).private[0]
        room.gone.add("bo")
        await room.move("ann", "close")
        await room.until("Order 5", "ann")
        assert sum("Order " in line for line in (await room.say("ann", "!hand")).private) == 6
        for command in ("report bo The end is near.", "end bo"):
            await room.move("ann", command)
        await room.until("Game over")
        await asyncio.sleep(0.1)
        assert "The end is near." in (await room.say("bo", "!hand", None, False)).private
        assert (await room.say("bo", "!link")).private[0].startswith("http://site/t/")

    run(scenario)


def test_a_desk_makes_way_when_its_players_leave_or_a_moderator_stops_it(run):
    async def scenario(room):
        await room.start("un-desk", ("bo", "!join"))
        await room.say("bo", "!leave")
        await room.start("un-desk", ("bo", "!join"))
        assert "Only those who run" in (await room.say("bo", "!stop")).public[0]
        await room.say("op", "!stop", from_moderator=True)
        assert room.dispatcher.channels.get("#c") is None

    run(scenario)


def test_a_message_typed_as_one_game_ends_does_not_go_to_another(run):
    async def scenario(room):
        await room.start("un-desk", ("bo", "!join"))
        for name, line in [("cy", "!new un-desk"), ("ann", "!join"), ("cy", "!start")]:
            await room.say(name, line, channel="#d")
        await room.say("ann", "!move end bo", is_public=False)
        await room.until("Game over")
        await room.dispatcher.channels.wait_for_ending(
            room.dispatcher.channels.get("#c", even_over=True)
        )
        assert "several games" in (await room.say("ann", "!tell 2 hi", None, False)).private[0]

    run(scenario)


def test_private_talk_goes_on_after_the_game(run):
    async def scenario(room):
        await room.start("nuke-nations turns=1", ("bo", "!join"), ("cy", "!join"))
        for name in ("ann", "bo", "cy"):
            await room.move(name, "build; bank")
        await room.until("Game over")
        reply = await room.say("ann", "!tell bo Cy was lucky.", None, False)
        assert reply.private == ["Sent to Brisk (bo)."]
        await room.until(r"Privately from Aurel \(ann\): Cy was lucky", "bo")
        assert "lucky" not in " ".join(room.public + room.private["cy"])

    run(scenario)


def test_watchers_hear_when_a_channel_or_a_player_is_lost_and_found(run):
    async def scenario(room):
        reach, seen = room.dispatcher.channels.reachability, []
        with reach.subscribe(lambda: seen.append((reach.can_post("#c"), reach.can_message("ann")))):
            reach.set_channel("#c", "Muted.")
            reach.set_person("ann", refuses=True)
            reach.set_channel("#c", None)
            reach.set_person("ann", refuses=False)
            reach.set_online(False)
        assert seen == [(False, True), (False, False), (True, False), (True, True), (False, False)]

    run(scenario)
