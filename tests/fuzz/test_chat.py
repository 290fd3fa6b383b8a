"""Whatever is said in chat is answered in lines that can be sent, or is passed over."""

import asyncio
import json
from unittest.mock import Mock

from hypothesis import example, given
from hypothesis import strategies as st

from chatting import opened
from hosts import new_table
from kibitz.chat import limits
from kibitz.chat.commands.dispatcher import FOR_ALL, FOR_PLAYERS
from kibitz.chat.delivery import announcer
from kibitz.chat.discord_bot.text import split_messages
from kibitz.chat.irc.connection import Connection, IrcSettings
from kibitz.chat.irc.lines import pack_lines, strip_formatting
from kibitz.chat.service import NO_COMMAND, Command, Person
from kibitz.hosting.limits import CLOCK
from kibitz.hosting.table import actions
from kibitz.hosting.util.durations import format_duration, parse_duration

from .fuzzing import cases, done_or_refused, phrases, texts

SETTING_UP = ["bailout", "un-desk", "nuke-nations", "players=2", "turns=", "deadline=", "hints="]
PLAYING = ["build", "arm", "spy", "Brisk", "ann", "bo", "2", "close", "next", "random", "search:"]
DESK = ["secret", "roll", "set", "add", "drop", "bulletin", "report", "end", "deadline", "close"]
DESK_WORDS = ["all", "world", "Ann", "Bo", "and", "nobody", "gold", "2d6", "d", "+", "5", "2h", ":"]
DESK_WORDS += ["d6", "9e9", "-1", "1.5h", ","]
NETWORK = IrcSettings("irc.test.invalid", 6667, False, "UN", ("#c",), 2)

# A hint or a stand-in would compile the game, and neither reads any text.
commands = st.sampled_from([c for c in (*FOR_ALL, *FOR_PLAYERS) if c not in ("hint", "leave")])
lines = st.builds(
    Command,
    person=st.sampled_from([Person("ann", "ann"), Person("bo", "bo")])
    | st.builds(Person, st.just("cy"), texts),
    channel=st.sampled_from(["#c", "#desk", "#gathering", "#empty", None]),
    name=st.one_of(commands, commands, st.sampled_from(["new", "move", NO_COMMAND]), texts),
    text=phrases(SETTING_UP, 3) | phrases(PLAYING, 3),
    is_public=st.booleans(),
    decision_id=st.none() | st.none() | texts,
    subject=st.none() | st.none() | phrases(SETTING_UP + PLAYING, 2),
)


@cases(12)
@given(st.lists(lines, min_size=20, max_size=40))
def test_any_command(tmp_path_factory, monkeypatch, heard):
    monkeypatch.setattr(limits, "ANSWERS_A_MINUTE", 1_000)
    monkeypatch.setattr(announcer, "_BATCH_SECONDS", 600)  # so that only commands change anything

    async def main():
        async with opened(tmp_path_factory.mktemp("chat")) as room:
            await room.start("nuke-nations", ("bo", "!join"))
            for name, line in [("bo", "!new un-desk"), ("ann", "!join"), ("bo", "!start")]:
                await room.say(name, line, "#desk")
            await room.say("ann", "!new bailout", "#gathering")
            for said in heard:
                reply = await room.dispatcher.handle(said)
                answer = [*reply.public, *reply.private]
                assert said.name in ("rules", "hand") or all(len(a) < 1_000 for a in answer)
                assert all(len(line.encode()) <= 403 for line in pack_lines(answer, 400))
                assert all(
                    len(text.encode("utf-16-le")) <= 4_000 for text in split_messages(answer)
                )
            kept = {channel.id: channel.to_note() for channel in room.dispatcher.channels}
            assert (await room.host.store.notes("test")).items() >= kept.items()

    asyncio.run(main())


@cases(100)
@given(st.lists(st.tuples(st.sampled_from(DESK), phrases(DESK + DESK_WORDS, 4)), max_size=6))
@example([("roll", "2d6"), ("roll", "d"), ("close", "")])  # so that some are carried out
def test_any_command_at_the_desk(typed):
    table = new_table("un-desk", ["Uma", "Ann", "Bo"])
    for number, words in enumerate(typed):
        before = table.record()
        with done_or_refused() as refused:
            actions.play(table, 2, " ".join(words), str(number))
        assert len(table.record()["moves"]) == len(before["moves"]) + (not refused)
        assert not refused or table.record() == before
    json.dumps(table.record(), ensure_ascii=False).encode()


UNITS = {"s": 1, "m": 60, " min": 60, "H": 3_600, " hrs": 3_600, " days": 86_400}


@cases(100)
@given(phrases(["1", "90", "1.5", "0", ".", "2h", "1.5d", "0s", "99d", *UNITS]))
@example("2h")
def test_any_text_is_a_length_of_time_within_the_limit_or_is_refused(text):
    with done_or_refused():
        assert 1 <= parse_duration(text) <= CLOCK


@cases(100)
@given(st.lists(st.tuples(st.integers(1, 9), st.sampled_from(list(UNITS))), min_size=1, max_size=3))
def test_a_length_of_time_is_the_sum_of_its_terms_and_is_written_back_roughly(terms):
    seconds = parse_duration(" ".join(f"{count}{unit}" for count, unit in terms))
    assert seconds == sum(count * UNITS[unit] for count, unit in terms)
    assert abs(parse_duration(format_duration(seconds)) - seconds) <= seconds / 4


IRC_COMMANDS = ["PRIVMSG", "JOIN", "PART", "KICK", "QUIT", "NICK", "INVITE", "ERROR", "PING", "CAP"]
IRC_COMMANDS += ["ACCOUNT", "CHGHOST", "MODE", "PONG"]
IRC_NUMBERS = ["001", "005", "311", "317", "318", "319", "330", "353", "366", "433", "474", "903"]
IRC_NUMBERS += ["303", "354", "404", "437"]
IRC_WORDS = ["UN", "ann", "@ann", "#c", "@#c", "!help", "CASEMAPPING=", ":", "\x01", "\x034,"]
server_lines = st.tuples(
    st.sampled_from(["", ":ann!a@h", ":UN!u@h", ":irc.test", "@account=ann :ann!a@h", "@ :!"]),
    st.sampled_from(IRC_COMMANDS + IRC_NUMBERS) | texts,
    st.lists(st.one_of(*[st.sampled_from(IRC_WORDS)] * 4, texts), max_size=5).map(" ".join),
).map(lambda parts: f"{' '.join(parts).strip()}\r\n".encode(errors="replace"))


@cases(60)
@given(st.lists(server_lines, max_size=15))
@example([b"\r\n", b"@tag\r\n", b"INVITE\r\n"])
def test_after_any_lines_from_an_irc_server_the_next_is_heard(sent):
    async def main():
        heard = []
        line = Connection(NETWORK, Mock(on_message=lambda *message: heard.append(message)))
        line.encoding = "utf-8"  # as connecting sets it
        await line.on_data(b"".join([b":ann!a@h JOIN #c\r\n", *sent]))
        await line.on_data(b":ann!a@h PRIVMSG #d :\x02!Join\x02 in \xff\r\n")
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        return [(channel, strip_formatting(text)) for _, channel, text in heard]

    assert asyncio.run(main())[-1] == ("#d", "!Join in ÿ")
