"""Lines that a real IRC server refuses, nicks that are taken, and logging in late."""

import re

import pytest

from chatting import start
from serving import eventually

pytestmark = pytest.mark.service


def register(person, password="secret-word"):
    person.ask(f"PRIVMSG NickServ :REGISTER {password} a@test.invalid", " 900 ")


def has_heard(person, words, where=None):
    return eventually(lambda: " ".join(person.heard(where)).count(words))


@pytest.mark.parametrize(
    ("server", "mode"), [("network", "m"), ("network_with_accounts", "M")], ids=["+m", "+M"]
)
def test_a_muted_channel_is_told_everything_later_even_after_a_restart(request, server, mode):
    network = request.getfixturevalue(server)
    ann = network.person("ann", "#games")
    bot = network.bot("--channel", "#games")
    bo = network.person("bo", "#games")
    if mode == "M":  # only those who are logged in may speak
        register(ann)
    start([ann, bo], "!new un-desk")
    ann.ask(f"MODE #games +{mode}", " MODE ")
    ann.say("UN", "bulletin First.")
    for person in (ann, bo):
        has_heard(person, "I can't speak in #games")
    ann.say("#games", "!status")
    ann.until("so I answer here.*Waiting for bo")
    for command in ("bulletin Second.", "report bo Farewell.", "end bo"):
        ann.say("UN", command)
    bo.until("Farewell")
    ann.say("#games", "!new bailout")
    ann.until("No game can start yet")

    bot.process.terminate()
    bot.process.wait()
    bot.start()
    eventually(lambda: sum(bool(re.search(rb":UN!\S+ JOIN", line)) for line in ann.raw) == 2)
    ann.ask(f"MODE #games -{mode}", " MODE ")
    has_heard(bo, "Game over", "#games")
    told = re.findall("First|Second|Game over", " ".join(bo.heard("#games")))
    assert told == ["First", "Second", "Game over"]


@pytest.mark.parametrize("mode", ["R", "g"])
def test_a_player_who_refuses_private_messages_misses_none(network_with_accounts, mode):
    network = network_with_accounts
    bot = network.bot("--channel", "#games")
    ann, bo = (network.person(nick, "#games") for nick in ("ann", "bo"))
    bo.ask(f"MODE bo +{mode}", " MODE ")
    ann.wait_for_bot("#games")
    for person, line in [(ann, "!new nuke-nations"), (bo, "!join")]:
        person.say("#games", line)
        ann.until("Next: !join", "#games")
    ann.say("#games", "!start")
    ann.until("I can't send bo private messages", "#games")
    for number in range(5):
        ann.say("UN", f"!tell bo Letter {number}.")
        ann.until("Sent to")
    bo.say("#games", "!hand")
    ann.until("I can't send bo private messages", "#games")
    assert bo.heard() == []

    bot.kill()
    bot.start()
    ann.until("I can't send bo private messages", "#games")
    bo.ask(f"MODE bo -{mode}", " MODE ")
    code = bo.until(r"Your move.*!back (\w+)")[1]
    assert re.findall(r"Letter (\d)", " ".join(bo.heard())) == list("01234")
    bo.say("UN", f"!back {code}")
    bo.until("You have your seat back")


def test_a_line_that_a_filter_refuses_goes_to_the_players(network_with_accounts):
    network = network_with_accounts
    ann = network.person("ann", "#games")
    network.bot("--channel", "#games")
    bo = network.person("bo", "#games")
    start([ann, bo], "!new un-desk")
    ann.ask("MODE #games +g *turnip*", " MODE ")
    ann.say("UN", "bulletin The turnip crop failed.")
    bo.until("#games refused this:.*turnip")
    ann.say("UN", "end bo")
    bo.until("Game over", "#games")


@pytest.mark.parametrize("channels", [(), ("#games",)], ids=["unseen", "seen"])
def test_the_bot_warns_while_its_nick_is_taken_and_then_regains_it(network, channels):
    bot = network.bot("--channel", "#games")
    ann = network.person("ann", "#games")
    start([ann], "!new nuke-nations", bots=1)
    bot.kill()
    eventually(lambda: "UN" not in ann.ask("ISON UN", " 303 ").split(":")[-1])
    squatter = network.person("UN", *channels)
    bot.start()
    for where in (None, "#games"):
        ann.until("I am UN_ for now.*to UN may be read by someone else", where)
    squatter.become("other")
    ann.until("I am UN again", "#games")
    ann.say("UN", "build; spy Brisk")
    ann.until("spy reported")
    assert not [line for line in squatter.raw if b"spy" in line]


def test_a_bot_that_is_logged_in_has_services_free_its_nick(network_with_accounts):
    network = network_with_accounts
    register(owner := network.person("UN"))
    owner.ask("PRIVMSG NickServ :LOGOUT", " 901 ")
    ann = network.person("ann", "#games")
    network.bot("--channel", "#games", KIBITZ_IRC_PASSWORD="secret-word")
    eventually(lambda: re.search(r"[ :]UN\s", ann.ask("NAMES #games", " 353 ")))
    ann.say("UN", "!games")
    ann.until("Games: ")
    assert not [line for line in owner.raw if b"!games" in line]


def test_a_seat_follows_an_account_however_late_its_owner_logs_in(network_with_accounts):
    network = network_with_accounts
    bot = network.bot("--channel", "#games")
    ann = network.person("ann", "#games")
    start([ann], "!new nuke-nations", bots=1)
    register(ann)  # she took the seat as a guest
    ann.until("Your move")
    ann.ask("QUIT", "ERROR")

    ann = network.person("elsewhere", "#games")
    ann.ask("PRIVMSG NickServ :IDENTIFY ann secret-word", " 900 ")
    ann.until("Your move")

    bot.kill()
    ann.become("unseen")
    bot.start()
    ann.until("Your move")
    ann.say("UN", "build; spy Brisk")
    ann.until("spy reported")
