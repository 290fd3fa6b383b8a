"""What the game master stores, and what it does when the database or a table has gone."""

import asyncio
import re
import sqlite3
from contextlib import closing, contextmanager

import pytest

from hosts import new_table
from kibitz.chat import channel_registry
from kibitz.chat.delivery import announcer
from kibitz.chat.delivery.private_feed import private_news
from kibitz.hosting.table import actions

OUTAGE = "can't reach my database"
REMOVED = "The game has been removed from the server. !new starts one."
MEMBER = {"bot": None, "has_code": False, "left": False, "told": 0, "heard": 0, "last_seen": None}
NOTE = {
    "id": "#c",
    "game": "bailout",
    "options": {"bank": 9000},
    "clock": 7200,
    "hints": True,
    "players": None,
    "members": [{"name": "ann", "person": "ann", **MEMBER}],
    "table": None,
    "over": False,
    "active_at": 1.0,
    "told": 0,
    "heard": 0,
    "reminded_of": None,
}


@pytest.fixture
def sql(tmp_path):
    def execute(*statements):
        with closing(sqlite3.connect(tmp_path / "tables.db", timeout=60)) as database, database:
            for statement in statements:
                database.execute(statement)

    return execute


@pytest.fixture
def outage(sql, monkeypatch):
    """While it lasts, these tables of the database can be neither read nor written."""
    monkeypatch.setattr(channel_registry, "_SAVE_RETRY_SECONDS", 0.05)
    monkeypatch.setattr(announcer, "_RETRY_SECONDS", 0.05)

    @contextmanager
    def without(*names):
        sql(*(f"ALTER TABLE kibitz_{name} RENAME TO away_{name}" for name in names))
        yield
        sql(*(f"ALTER TABLE away_{name} RENAME TO kibitz_{name}" for name in names))

    return without


async def until_noted(room, probe):
    while not probe((await room.host.store.notes("test")).get("#c")):
        await asyncio.sleep(0.01)


async def nations(room, options=""):
    await room.start(f"nuke-nations {options}", ("bo", "!join"))
    await until_noted(room, lambda note: all(member["has_code"] for member in note["members"]))


def words(reply):
    return " ".join([*reply.public, *reply.private])


def test_a_note_keeps_its_format(run):
    async def write(room):
        await room.say("ann", "!new Bailout BANK=9,000 deadline=2h")
        written = (await room.host.store.notes("test"))["#c"]
        assert written | {"active_at": 1.0} == NOTE | {"reaction_time": None}
        await room.host.store.save_note("test", "#c", NOTE)

    async def read(room):
        assert "2 hours a move): ann and bo." in words(await room.say("bo", "!join"))

    run(write)
    run(read)


def test_a_note_is_written_only_when_it_has_changed(run, monkeypatch):
    async def scenario(room):
        await nations(room)
        written, save_note = [], room.host.store.save_note

        async def counted(*note):
            written.append(note)
            await save_note(*note)

        monkeypatch.setattr(room.host.store, "save_note", counted)
        for line in ("!move build; arm", "!takeback", "!hand", "!move build; bank"):
            await room.say("ann", line, None, is_public=False)
            await asyncio.sleep(0.02)
        assert written == []
        await room.move("bo", "build; bank")
        await until_noted(room, lambda _: written)

    run(scenario)


def test_news_is_found_without_reading_the_story_before_it():
    table = new_table("nuke-nations", ["ann", "bo"], {"turns": 20})
    for turn in range(15):
        last = private_news(table, 0, 0, 0)
        actions.say(table, 1, f"Letter {turn}", 0)
        for seat, move in enumerate(["build; spy Brisk", "build; bank"]):
            actions.play(table, seat, move, str(turn))

    story, talk, unreadable = table.game.story, table.talk_for(0), object()
    table.game.story = lambda viewer: [unreadable] * 20 + story(viewer)[20:]
    table.talk_for = lambda _: [unreadable] * last.talk_read + talk[last.talk_read :]
    report, letter = private_news(table, 0, last.story_read, last.talk_read).lines
    assert ("spy reported" in report, letter) == (True, "Privately from Brisk (bo): Letter 14")


def test_where_secrets_are_asked_for_a_letter_brings_one_nudge(run):
    async def scenario(room):
        room.pushes_secrets = False
        await room.start("nuke-nations", ("bo", "!join"))
        await room.say("bo", "!tell 1 Peace?", is_public=False)
        await room.until("You have a private message", "ann")
        for name in ("ann", "bo"):
            await room.move(name, "build; bank")
        await room.until("bulletin")
        assert room.private == {"ann": ["You have a private message. Read it with !hand."]}

    run(scenario)


def test_private_news_goes_on_after_an_undo_in_the_browser(run):
    async def scenario(room):
        await room.start("nuke-nations", ("ann", "!bot random"))
        await room.move("ann", "build; spy Brisk")
        await room.until("spy reported.*Turn 2", "ann")
        room.private.clear()
        channel = room.dispatcher.channels.get("#c")
        await room.dispatcher.channels.with_table(channel, lambda table: actions.undo(table, 0))
        await room.until("Turn 1", "ann")
        await room.move("ann", "build; spy Brisk")
        await room.until("spy reported", "ann")

    run(scenario)


def test_every_command_in_an_outage_is_answered_and_the_game_goes_on(run, outage):
    async def scenario(room):
        await nations(room)
        code = (await room.until(r"!back (\w+)", "ann"))[1]
        await room.move("ann", "build")
        with outage("entries", "notes"):
            for line in ("!move spy Brisk", "!link", "!tell 2 hi", "!leave", f"!back {code}"):
                assert OUTAGE in words(await room.say("ann", line, is_public=False))
            assert OUTAGE in words(await room.say("cy", "!new bailout", "#d"))
        assert words(await room.move("ann", "spy Brisk")) == "Sealed: build; spy Brisk"
        with outage("notes"):
            assert OUTAGE in words(await room.say("op", "!stop", from_moderator=True))
        await room.move("bo", "build; arm")
        await room.until("spy reported", "ann")
        assert "seat back" in words(await room.say("di", f"!back {code}", None, False))
        assert (await room.say("cy", "!new bailout", "#d")).announce

    run(scenario)


def test_what_a_lost_move_would_have_shown_is_not_taken_as_read(run, outage):
    async def scenario(room):
        room.pushes_secrets = False
        await room.start("nuke-nations", ("bo", "!join"))
        await room.move("bo", "build; arm")
        with outage("entries"):
            assert OUTAGE in words(await room.move("ann", "build; spy Brisk"))
        assert "spy reported" in words(await room.move("ann", "build; spy Brisk"))

    run(scenario)


def test_a_game_is_told_once_while_its_note_cannot_be_written(run, outage):
    async def scenario(room):
        await nations(room, "turns=1")
        with outage("notes"):
            assert words(await room.move("ann", "build; arm")) == "Sealed: build; arm"
            await room.move("bo", "build; arm")
            await room.until("Game over")
            await asyncio.sleep(0.2)
        await until_noted(room, lambda note: note["over"])
        assert len(re.findall("Game over|UN bulletin", " ".join(room.public))) == 2

    run(scenario)


REMOVAL = ("DELETE FROM kibitz_entries", "DELETE FROM kibitz_tables")


def test_a_table_that_is_removed_in_play_frees_its_channel(run, sql):
    async def scenario(room):
        await nations(room)
        sql(*REMOVAL)
        answer = words(await room.move("ann", "build; arm"))
        assert REMOVED in [answer, *room.public]
        assert "no game here" in words(await room.say("ann", "!status"))
        assert (await room.say("cy", "!new bailout")).announce

    run(scenario)


@pytest.mark.parametrize("first", ["!hand", "!hint", "!status", "!new bailout", None])
def test_a_table_that_was_removed_meanwhile_frees_its_channel(run, sql, monkeypatch, first):
    async def after(room):
        if first is None:
            await room.until(REMOVED)
        elif first != "!new bailout":
            assert words(await room.say("ann", first)) == REMOVED
        assert (await room.say("cy", "!new bailout")).announce

    run(nations)
    sql(*REMOVAL)
    monkeypatch.setattr(
        announcer, "_BATCH_SECONDS", 60 if first else 0
    )  # so that the command finds out
    run(after)


def test_where_secrets_are_asked_for_a_report_from_the_desk_brings_a_nudge(run):
    async def scenario(room):
        room.pushes_secrets = False
        await room.start("un-desk", ("bo", "!join"))
        await room.move("ann", "report bo They are arming.")
        await room.until("You have a private message", "bo")
        assert "arming" not in " ".join(room.private["bo"] + room.public)

    run(scenario)


@pytest.mark.parametrize("ending", ["!move end bo", "!stop"])
def test_unread_news_outlasts_the_next_game_and_a_restart(run, ending):
    async def before(room):
        await room.start("un-desk", ("bo", "!join"))
        room.gone.add("bo")
        await room.move("ann", "report bo They are arming.")
        await room.say("ann", ending, is_public=False, from_moderator=True)
        assert (await room.say("cy", "!new bailout")).announce

    async def after(room):
        assert "arming" not in words(await room.say("cy", "!hand"))
        assert "Report to bo: They are arming." in (await room.say("bo", "!hand")).private
        assert "arming" not in words(await room.say("bo", "!hand"))
        assert await room.host.store.notes("test unread") == {}

    run(before)
    run(after)


def test_someone_who_was_cut_off_at_the_end_gets_their_news_by_their_code(run):
    async def scenario(room):
        await room.start("un-desk", ("bo", "!join"))
        code = (await room.until(r"!back (\w+)", "bo"))[1]
        room.gone.add("bo")
        for command in ("report bo They are arming.", "end bo"):
            await room.move("ann", command)
        await until_noted(room, lambda note: note["over"])
        assert "seat back" in words(await room.say("bo2", f"!back {code}", None, False))
        await room.until("They are arming", "bo2")
        assert sum("Game over" in line for line in room.public) == 1

    run(scenario)


def test_refused_news_keeps_its_format_and_comes_before_the_next_game(run):
    async def before(room):
        await nations(room)
        room.muted = "Muted."
        assert (
            words(await room.say("op", "!stop", from_moderator=True))
            == "Nuke Nations is off. Muted."
        )
        note = {"messages": [["Nuke Nations is off.", ""]]}
        assert await room.host.store.notes("test unsent") == {"#c": note}

    async def after(room):
        await room.say("cy", "!new bailout")
        assert [line[:7] for line in room.public] == ["Nuke Na", "Bailout"]
        assert await room.host.store.notes("test unsent") == {}

    run(before)
    run(after)
