"""Whole games through simcord, which runs discord.py against a simulated Discord."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager

import discord
import pytest
import simcord

import kibitz
from hosts import new_host
from kibitz.chat.discord_bot.bot import DiscordBot
from kibitz.chat.discord_bot.text import split_messages
from kibitz.chat.service import CodeBlock
from support import FIXTURES

CARD = re.compile(r"\b(?:10|[2-9AJQK])[CDHS]\b")


async def until(probe):
    async with asyncio.timeout(60):
        while not probe():
            await asyncio.sleep(0.02)


class Club:
    def __init__(self, folder, games=()):
        self._folder, self._games, self._running = folder, games, AsyncExitStack()

    async def new_bot(self):
        await self._running.aclose()
        self.host = new_host(self._folder, *self._games)
        self.bot = DiscordBot(self.host, clock=86_400, site="http://site")
        await self._running.enter_async_context(self.host.running())
        return self.bot

    async def take_up_games(self):
        """Once it has logged in, as `serve` does."""
        await self._running.enter_async_context(self.bot.dispatcher.channels.running())

    async def restart(self):
        await self.env.restart_bot(await self.new_bot())
        await self.take_up_games()

    def member(self, name):
        return self.guild.add_member(self.env.create_user(name))

    @property
    def posts(self):
        return self.channel.history()

    async def post(self, pattern):
        """The latest that matches, once there is one."""
        async with asyncio.timeout(60):
            while not (found := [post for post in self.posts if re.search(pattern, post.content)]):
                await asyncio.sleep(0.02)
        return found[-1]

    async def let_bot_post(self, allowed):
        """As a moderator would, by a permission of the channel."""
        channel = self.bot.get_channel(self.channel.id)
        rights = discord.PermissionOverwrite(send_messages=allowed)
        await channel.set_permissions(channel.guild.default_role, overwrite=rights)
        await self.env.settle()

    def fail(self, path, status, code=0, times=None):
        self.env.inject_error("POST", path, status=status, code=code, message="No", times=times)

    def mend(self):
        self.env.backend.faults.clear()

    async def direct_message(self, pattern):
        def found():
            texts = (
                (r.json or {}).get("content", "")
                for r in self.env.http_requests
                if r.method == "POST"
            )
            return [text for text in texts if re.match(f"In <#.*{pattern}", text, re.DOTALL)]

        await until(found)
        return found()

    async def record(self, table):
        return await self.host.with_table(table, lambda state: state.record())


@asynccontextmanager
async def opened(folder, closed_dms=True, games=()):
    club = Club(folder, games)
    async with simcord.run(await club.new_bot(), settle_timeout=60) as club.env:
        await club.take_up_games()
        club.guild = club.env.create_guild()
        club.channel = club.guild.create_text_channel("games")
        if closed_dms:
            club.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
        yield club
        posted = [
            r.json
            for r in club.env.http_requests
            if r.method == "POST" and r.path.endswith("/messages")
        ]
        assert all(body["allowed_mentions"]["parse"] == [] for body in posted)
        await club._running.aclose()


def answer(result):
    """The last of the replies, all of which only the asker can see."""
    replies = [reply for reply in (result.response, *result.followups) if reply]
    assert result.ephemeral
    assert all(reply.ephemeral for reply in replies)
    return replies[-1]


def controls(reply):
    return [control for row in reply.components for control in row["components"]]


async def start(club, ann, bo, game, options):
    await ann.slash(club.channel, "new", game=game, options=options)
    await bo.click(await club.post("Next:"), label="Join")
    await ann.slash(club.channel, "start")
    await club.post("Waiting for")
    return club.bot.dispatcher.channels.get(str(club.channel.id)).table


def test_nuke_nations_with_an_impostor_closed_dms_and_a_restart(tmp_path):
    async def main():
        async with opened(tmp_path) as club:
            ann, bo = club.member("ann"), club.member("bo")
            table = await start(club, ann, bo, "nuke-nations", "turns=2")
            sheet = answer(await ann.click(await club.post("Waiting for"), label="My move"))
            sheet = answer(await ann.click(sheet, label="trade Brisk"))
            assert "So far: trade Brisk" in sheet.content

            await club.restart()
            sealed = answer(await ann.click(sheet, label="spy Brisk"))
            assert "Sealed: trade Brisk; spy Brisk" in sealed.content
            impostor = club.member("ann")
            for command in ("hand", "link", "takeback"):
                assert "in no game" in answer(await impostor.slash(club.channel, command)).content
            await bo.slash(club.channel, "tell", player="Aurel", message="Peace, @everyone?")
            await bo.slash(club.channel, "move", move="trade Aurel; arm")
            await club.post("UN bulletin, turn 1")

            assert "too late" in answer(await ann.click(sheet, label="bank")).content
            sheet = answer(await ann.slash(club.channel, "hand"))
            assert "Brisk had 2 Missiles" in sheet.content
            assert "Privately from Brisk (bo): Peace, @\u200beveryone?" in sheet.content
            typing = await ann.click(sheet, label="Type it")
            await ann.submit_modal(typing, {"text": "Build; Bank"})
            await bo.slash(club.channel, "move", move="build; bank")
            assert (await club.post("Game over")).content.startswith(
                "Game over: the world survived."
            )
            assert not re.search("spy|Peace", " ".join(post.content for post in club.posts))
            assert kibitz.replay(await club.record(table)).moves_made == 4

    asyncio.run(main())


def test_blackjack_by_menus_and_buttons(tmp_path):
    async def main():
        async with opened(tmp_path) as club:
            ann, bo = club.member("ann"), club.member("@everyone **<@1>**")
            table = await start(club, ann, bo, "Bidwar Blackjack", "hands=1 maximum=200 chips=500")
            sheets = [answer(await each.slash(club.channel, "hand")) for each in (ann, bo)]
            hole = re.search(r"You: .*?\[\w+ (\w+)", sheets[0].content)[1]
            assert hole not in CARD.findall(
                sheets[1].content + " ".join(p.content for p in club.posts)
            )
            menus = [control for control in controls(sheets[0]) if "options" in control]
            assert [len(menu["options"]) for menu in menus] == [25] * 4

            sealed = answer(
                await ann.select(sheets[0], ["bet 30"], custom_id=menus[1]["custom_id"])
            )
            await ann.click(sealed, label="Take it back")
            await ann.select(sheets[0], ["bet 3"], custom_id=menus[0]["custom_id"])
            await bo.slash(club.channel, "move", move="bet 150")
            for each in (ann, bo):
                await each.click(answer(await each.slash(club.channel, "hand")), label="stand")
            await club.post("^Game over")
            await start(club, ann, bo, "Bidwar Blackjack", "")
            old = await ann.select(sheets[0], ["bet 3"], custom_id=menus[0]["custom_id"])
            assert "too late" in answer(old).content
            moves = [made["move"] for made in (await club.record(table))["moves"]]
            assert moves == ["bet 3", "bet 150", "stand", "stand"]
            assert not re.search(
                r"@everyone|(?<!\\)<@|(?<!\\)\*", " ".join(p.content for p in club.posts)
            )

    asyncio.run(main())


def test_the_desk_and_long_texts(tmp_path):
    async def main():
        async with opened(tmp_path) as club:
            uma, ann = club.member("uma"), club.member("ann")
            await start(club, uma, ann, "un-desk", "")
            await ann.slash(club.channel, "move", move="Invade.")
            assert (
                "Orders from ann: Invade."
                in answer(await uma.slash(club.channel, "move", move="close")).content
            )
            await uma.slash(club.channel, "move", move="bulletin " + "_\U0001f680" * 1900)
            await uma.slash(club.channel, "move", move="end ann")
            await club.post("^Game over")
            assert "".join(post.content for post in club.posts).count("\U0001f680") == 1900
            assert (
                "Page 2 of"
                in answer(await ann.slash(club.channel, "rules", game="bailout", page=2)).content
            )

    asyncio.run(main())


def test_two_bots_with_one_database_keep_to_their_own_games(tmp_path):
    async def main():
        async with opened(tmp_path) as club:
            ann, bo = club.member("ann"), club.member("bo")
            first = club.env.backend.application_id
            await start(club, ann, bo, "nuke-nations", "")

            club.env.backend.application_id = first + 1
            await club.restart()
            assert "no game here" in answer(await ann.slash(club.channel, "status")).content
            await ann.slash(club.channel, "new", game="bailout")

            club.env.backend.application_id = first
            await club.restart()
            assert "Nuke Nations" in answer(await ann.slash(club.channel, "status")).content

    asyncio.run(main())


@pytest.mark.parametrize("character", ["*", "@here", "\U0001f680", "<"])
def test_a_message_fits_however_it_is_escaped(character):
    assert (
        max(len(text.encode("utf-16-le")) for text in split_messages([character * 5000] * 2))
        <= 4000
    )


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("[a](https://x.test) [b](https://y.test)", r"\[a]\(https://x.test) \[b]\(https://y.test)"),
        ("[a](b) **c** [d](e)", r"\[a]\(b) \*\*c\*\* \[d]\(e)"),
        ("https://x.test/[a](<b>)", r"https\://x.test/\[a]\(\<b>)"),
        ("https://x.test<@1>", r"https\://x.test\<@1>"),
        (r"\[a](b) ||c|| `d` ~~e~~ :f:", r"\\\[a]\(b) \|\|c\|\| \`d\` \~\~e\~\~ \:f:"),
        ("See https://x.test/a_b#seat=1.", "See https://x.test/a_b#seat=1."),
        ("-# small", r"\-# small"),
        ("# big", r"\# big"),
        (">>> quoted", r"\>>> quoted"),
        ("7. listed", r"7\. listed"),
    ],
)
def test_what_people_write_stays_text(typed, sent):
    assert split_messages([typed]) == [sent]


def test_separate_inputs_are_never_read_as_one(tmp_path):
    async def main():
        async with opened(tmp_path) as club:
            ann, red, fox = map(club.member, ["ann", "Red", "Red Fox"])

            async def said(who, command, **inputs):
                return answer(await who.slash(club.channel, command, **inputs)).content

            assert "unlike 'nations'" in await said(ann, "new", game="nuke", options="nations")
            assert "NAME=VALUE" in await said(ann, "new", game="bailout bank=", options="9000")
            assert "no game" in await said(ann, "rules", game="bailout 2")
            await ann.slash(club.channel, "new", game="nuke-nations")
            for who, command in [(red, "join"), (fox, "join"), (ann, "start")]:
                await who.slash(club.channel, command)
            assert (
                await said(ann, "tell", player="red", message="Fox lies") == "Sent to Brisk (Red)."
            )
            assert "Name a player" in await said(ann, "tell", player="Red Fo", message="x lies")
            assert "Name a player" in await said(ann, "tell", player=" ", message="Red hi")
            assert "(ann): Fox lies" in await said(red, "hand")
            assert "Privately" not in await said(fox, "hand")

    asyncio.run(main())


def test_a_box_that_was_opened_before_a_restart_is_answered(tmp_path):
    async def main():
        async with opened(tmp_path) as club:
            ann, bo = club.member("ann"), club.member("bo")
            await start(club, ann, bo, "nuke-nations", "")
            sheet = answer(await ann.slash(club.channel, "hand"))
            boxes = [await ann.click(sheet, label="Type it") for _ in range(2)]
            await club.restart()
            sealed = await ann.submit_modal(boxes[0], {"text": "build; arm"})
            assert "Sealed: build; arm" in answer(sealed).content
            await bo.slash(club.channel, "move", move="build; arm")
            late = await ann.submit_modal(boxes[1], {"text": "clean; arm"})
            assert "too late" in answer(late).content

    asyncio.run(main())


@pytest.mark.parametrize(("status", "why"), [(503, "failing to take"), (403, "does not let me")])
def test_refused_news_is_explained_and_then_posted_once_in_order(tmp_path, status, why):
    async def main():
        async with opened(tmp_path, closed_dms=False) as club:
            uma, ann = club.member("uma"), club.member("ann")
            await start(club, uma, ann, "un-desk", "")
            reach, before = club.bot.dispatcher.channels.reachability, len(club.posts)
            assert reach.can_post(str(club.channel.id))
            club.fail(f"/channels/{club.channel.id}/messages", status)
            await uma.slash(club.channel, "move", move="bulletin First. " + "x " * 1500)
            await club.direct_message(why)
            assert not reach.can_post(str(club.channel.id))
            assert why in answer(await ann.slash(club.channel, "status")).content
            for command in ("bulletin Second.", "end ann"):
                await uma.slash(club.channel, "move", move=command)
            await until(lambda: not club.bot.dispatcher.channels.announcers)
            refused = answer(await ann.slash(club.channel, "new", game="bailout"))
            assert "No game can start yet" in refused.content

            await club.restart()
            assert len(club.posts) == before
            club.mend()
            await club.post("^Game over")
            story = " ".join(post.content for post in club.posts[before:])
            assert re.findall("First|Second|Game over", story) == ["First", "Second", "Game over"]
            assert story.split().count("x") == 1500
            await until(
                lambda: club.bot.dispatcher.channels.reachability.can_post(str(club.channel.id))
            )

    asyncio.run(main())


def test_no_game_starts_where_the_bot_may_not_post(tmp_path):
    async def main():
        async with opened(tmp_path) as club:
            ann, bo = club.member("ann"), club.member("bo")
            await club.let_bot_post(False)
            refused = answer(await ann.slash(club.channel, "new", game="nuke-nations"))
            assert refused.content.endswith("give me Send Messages.")
            await club.let_bot_post(True)
            await ann.slash(club.channel, "new", game="nuke-nations")
            await club.let_bot_post(False)
            assert "ann and bo" in answer(await bo.slash(club.channel, "join")).content
            assert "No game can start" in answer(await ann.slash(club.channel, "start")).content
            await club.let_bot_post(True)
            await ann.slash(club.channel, "start")
            await club.post("Waiting for")
            assert ["ann and bo" in post.content for post in club.posts[:2]] == [False, True]

    asyncio.run(main())


def test_private_news_stays_unread_until_discord_takes_it(tmp_path):
    async def main():
        async with opened(tmp_path, closed_dms=False) as club:
            ann, bo = club.member("ann"), club.member("bo")
            await start(club, ann, bo, "nuke-nations", "")
            club.fail("/users/@me/channels", 503, times=2)
            await bo.slash(club.channel, "tell", player="ann", message="Peace?")
            assert len(await club.direct_message("You have a private message")) == 1
            club.fail("/webhooks/*", 403, times=1)
            lost = await ann.slash(club.channel, "hand")
            assert not [one for one in (lost.response, *lost.followups) if one and one.content]
            club.fail("/webhooks/*", 503, times=2)
            club.fail("/interactions/*", 503, times=1)
            assert (
                "Peace?" in answer(await ann.slash(club.channel, "move", move="build; arm")).content
            )
            assert "Peace?" not in answer(await ann.slash(club.channel, "takeback")).content

    asyncio.run(main())


def test_a_message_that_a_filter_refuses_holds_up_no_others(tmp_path):
    async def main():
        async with opened(tmp_path) as club:
            uma, ann = club.member("uma"), club.member("ann")
            await start(club, uma, ann, "un-desk", "")
            club.fail("/channels/*/messages", 400, code=240000, times=1)
            await uma.slash(club.channel, "move", move="bulletin Rude.")
            await club.post("Discord refused one of my messages")
            assert "Rude." in answer(await ann.slash(club.channel, "hand")).content
            await uma.slash(club.channel, "move", move="end ann")
            await club.post("^Game over")

    asyncio.run(main())


def test_a_board_is_a_code_block_and_one_of_361_moves_takes_two_picks(tmp_path):
    async def pick(who, reply, label):
        for menu in controls(reply):
            for option in menu.get("options", ()):
                if option["label"].startswith(label):
                    chosen = await who.select(reply, [option["value"]], custom_id=menu["custom_id"])
                    return answer(chosen)
        raise AssertionError(f"nothing is labelled {label}")

    async def main():
        async with opened(tmp_path, games=[str(FIXTURES / "five_in_a_row.py")]) as club:
            ann, bo = club.member("ann"), club.member("bo")
            await start(club, ann, bo, "five_in_a_row", "")
            sheet = answer(await ann.click(await club.post("Waiting for"), label="My move"))
            assert sheet.content.startswith("```\n   a b c")
            row = await pick(ann, sheet, "place a19")
            await pick(ann, row, "place r19")
            post = await club.post("Last move: r19")
            assert f"\n19{' .' * 17}>X .\n" in post.content
            assert "Key: X ann." in post.content

    asyncio.run(main())


def test_a_long_code_block_is_cut_between_lines_and_nothing_can_close_it():
    lines = [f"{number:>3} ``` @everyone {'.' * 40}" for number in range(80)]
    messages = split_messages(["Before", CodeBlock("\n".join(lines))])
    assert all(len(text) <= 2_000 and text.count("```") in (0, 2) for text in messages)
    assert sum(text.count("." * 40) for text in messages) == 80
    assert "@everyone" not in "".join(messages)
