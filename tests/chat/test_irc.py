"""Whole games on real IRC servers."""

import json
import re
import sqlite3
import time
from contextlib import closing

import pytest

import kibitz
from chatting import Network, start
from serving import Server, eventually

pytestmark = pytest.mark.service

CARD = re.compile(r"\b(?:10|[2-9AJQK])[CDHS]\b")
NO_SEAT = "You are in no game that has started. If you lost a seat, send !back CODE. See !help."


def play_out(people, answer, channel="#games"):
    """Each answers every prompt, starting with the one that they have."""
    for person in people:
        person.say("UN", "!hand")

    def over():
        for person in people:
            if asked := re.findall(r"(?:Moves|open order): (\w+)", " ".join(person.fresh())):
                person.say("UN", answer[asked[-1]])
        return [line for line in people[0].heard(channel) if line.startswith("Game over")]

    (closing_line,) = eventually(over)
    return closing_line


def records(network):
    with closing(sqlite3.connect(network.folder / "tables.db")) as database:
        return [json.loads(row[0]) for row in database.execute("SELECT record FROM kibitz_tables")]


def test_nuke_nations_with_a_nick_change_an_impostor_and_a_restart(network):
    bot = network.bot("--channel", "#games")
    ann, bo = (network.person(nick, "#games") for nick in ("ann", "bo"))
    start([ann, bo], "!new Nuke Nations turns=4", bots=1)

    ann.say("#games", "build; arm")
    ann.until("not played: moves are sealed")
    ann.say("UN", "trade brisk")
    ann.until("So far: trade Brisk. Now your secret order: bank")
    ann.say("UN", "\x02spy\x02 Brisk")
    ann.until("Sealed: trade Brisk; spy Brisk")

    ann.become("ann[away]")
    impostor = network.person("ANN", "#games")
    for line in ("!hand", "!link", "!takeback", "build; arm"):
        impostor.say("UN", line)
        impostor.until("You are in no game")
    bo.say("UN", "!tell Aurel Peace?")
    bo.say("UN", "TRADE  aurel;arm")
    ann.until(r"Privately from Brisk \(bo\): Peace\?")
    eventually(lambda: "Brisk had 2 Missiles" in " ".join(ann.heard()))
    ann.until(r"Turn 2: send|Aurel traded with Brisk", "#games")

    bot.kill()
    ann.fresh()
    bot.start()
    ann.until("Your move.*Turn 2")
    impostor.say("UN", "clean; bank")
    impostor.until("You are in no game")

    assert (
        "won" in (closing_line := play_out([ann, bo], {"build": "build; bank"}))
        or "shared" in closing_line
    )
    (record,) = records(network)
    assert kibitz.replay(record).result.reason == "the world survived"
    assert [m["move"] for m in record["moves"] if m["seat"] == 0] == [
        "trade Brisk; spy Brisk",
        *["build; bank"] * 3,
    ]
    assert record["seats"][0]["name"] == "ann[away]"
    assert set(impostor.heard()) == {NO_SEAT}
    assert not re.search("spy|Peace|bank", " ".join(impostor.heard("#games")))
    assert max(map(len, ann.raw)) <= 512


def test_blackjack_where_a_nick_is_taken_after_its_owner_quit(network):
    bot = network.bot("--channel", "#games")
    ann, bo = (network.person(nick, "#games") for nick in ("ann", "bo"))
    code, _ = start([ann, bo], "!new bidwar-blackjack hands=2")
    up, down = re.search(r"You: .*?\[(\w+) (\w+)\]", " ".join(ann.heard())).groups()
    bo.say("#games", "!status")
    assert bo.until(rf"ann: .*?\[{up} (\S+)\]", "#games")[1] == "??"
    bo.become("bo2")
    bo.say("#games", "!status")
    bo.until("bo2", "#games")  # by now the bot has stored the new nick

    # Unseen by the bot, so that only the sign-on time can tell them apart.
    signed_on = bo.ask("WHOIS ann", " 317 ").split()[5]
    bot.kill()
    ann.hang_up()
    eventually(lambda: "ann" not in bo.ask("ISON ann", " 303 "))
    eventually(lambda: time.time() > int(signed_on) + 2)
    impostor = network.person("ann", "#games")
    bot.start()
    bo.until("Your move")
    impostor.say("UN", "!hand")
    impostor.until("You are in no game")
    impostor.say("UN", "!back 0123456789abcdef0123")
    impostor.until("no seat")

    ann = network.person("ann_", "#games")
    ann.say("UN", f"!back {code.upper()}")
    ann.until(rf"\[{up} {down}\].*Your move")
    impostor.say("UN", f"!back {code}")
    impostor.until("no seat")
    assert down not in CARD.findall(" ".join([*impostor.heard(), *bo.heard(), *bo.heard("#games")]))

    ann.say("UN", "bet 2")
    bo.say("UN", "bet 3")
    ann.until("Moves: hit")
    ann.say("#games", "stand")
    bo.until("ann_ stood", "#games")
    assert play_out([bo, ann], {"fold": "fold", "hit": "stand"}).startswith(
        "Game over: the last hand."
    )
    assert kibitz.replay(records(network)[0]).moves_made == 6
    assert not CARD.search(" ".join(impostor.heard()))


def test_two_channels_a_reconnect_a_desk_and_the_same_seat_in_a_browser(network):
    with Server(network.folder) as web:
        network.bot("--channel", "#games,desk", "--url", web.url)
        ann, bo = (network.person(nick, "#games", "#desk") for nick in ("ann", "bo"))
        start([ann, bo], "!new christmas shop assistant rounds=1")
        start([bo, ann], "!new un-desk", "#desk")

        ann.say("UN", "Invade.")
        ann.until("Begin with the channel: #games or #desk")
        ann.say("UN", "#DESK " + "♠" * 130)
        bo.until("All orders are in")
        bo.say("UN", "#desk close")
        eventually(lambda: "".join(bo.heard()).count("♠") == 130)
        bo.say("UN", "#desk: bulletin !leave \x01VERSION\x01 " + "♠" * 130)
        eventually(lambda: "".join(ann.heard("#desk")).count("♠") == 130)
        assert not [line for line in ann.heard("#desk") if line[0] == "!" or "\x01" in line]
        assert max(map(len, ann.raw + bo.raw)) <= 512

        ann.say("UN", "#games !link")
        url, table, token = ann.until(r"(http\S+)/t/(\w+)#seat=(\w+)").groups()
        move, headers = {"move": "pass", "request_id": "1"}, {"Authorization": f"Bearer {token}"}
        assert url == web.url
        assert web.http.post(f"/api/tables/{table}/moves", json=move, headers=headers).is_success
        bo.say("UN", "#games pass")
        ann.until("Game over: the last shopper", "#games")
        eventually(lambda: web.http.get(f"/api/tables/{table}").json()["result"])

    code = re.findall(r"!back (\w+)", " ".join(bo.heard()))[-1]
    network.server.kill()
    network.server.start()
    bo = network.person("bo_", "#desk")
    bo.wait_for_bot("#desk")
    bo.say("UN", f"!back {code}")
    bo.until("You have your seat back")
    bo.say("UN", "end ann: a good bribe")
    bo.until("Game over: a good bribe. ann won.", "#desk")


def test_bots_with_one_database_keep_to_their_own_channels_and_players(network):
    first = network.bot("--channel", "#Games")
    ann = network.person("ann", "#games")
    start([ann], "!new nuke-nations", bots=1)
    first.kill()
    eventually(lambda: "UN" not in ann.ask("ISON UN", " 303 ").split(":")[-1])

    # One has the same nick and another channel, and one the same channel and another nick.
    others = [network.bot("--channel", "#other"), network.bot("--channel", "#games", nick="UN__")]
    bo = network.person("bo", "#other")
    start([bo], "!new bailout", "#other", bots=1)
    bo.say("UN", "!back " + re.search(r"!back (\w+)", " ".join(ann.heard()))[1])
    bo.until("no seat")
    ann.wait_for_bot("#games")
    ann.say("#games", "!new one-mans-trash")
    ann.until("One Man's Trash .*: ann. Next", "#games")
    for bot in others:
        bot.kill()
    eventually(lambda: "UN" not in ann.ask("ISON UN", " 303 ").split(":")[-1])

    ann.fresh()
    first.start()
    ann.until("Your move.*Turn 1")


def test_a_kick_an_invitation_and_an_operator_who_stops_the_game(network):
    op = network.person("op", "#games")
    network.bot("--channel", "#games")
    ann = network.person("ann", "#games")
    start([ann], "!new nuke-nations", bots=1)
    op.ask("KICK #games UN", " KICK ")
    ann.say("UN", "build; arm")
    ann.until("Invite me")
    op.send("INVITE UN #games")
    ann.until("Your move")
    ann.say("#games", "!stop")
    ann.until("Only those who run the channel", "#games")
    op.say("#games", "!stop")
    ann.until("Nuke Nations is off", "#games")


def test_accounts_over_tls_with_sasl(tmp_path):
    with Network(tmp_path, accounts=True) as network:
        for nick in ("UN", "ann"):
            owner = network.person(nick)
            owner.ask(f"PRIVMSG NickServ :REGISTER secret-{nick} a@test.invalid", " 900 ")
            owner.ask("QUIT", "ERROR")
        trust = {"SSL_CERT_FILE": str(tmp_path / "cert.pem")}
        for environment, why in [({}, "certificate"), (trust, "did not accept the SASL login")]:
            bot = network.bot(
                "--channel", "#games", tls=True, KIBITZ_IRC_PASSWORD="no", **environment
            )
            assert bot.process.wait(60) == 2
            assert why in bot.log.splitlines()[-1]
        bot = network.bot("--channel", "#games", tls=True, KIBITZ_IRC_PASSWORD="secret-UN", **trust)

        def logged_in(nick):
            person = network.person(nick)
            person.ask("PRIVMSG NickServ :IDENTIFY ann secret-ann", " 900 ")
            person.ask("JOIN #games", " 366 ")
            return person

        ann = logged_in("ann")
        start([ann], "!new nuke-nations turns=2", bots=1)
        assert "UN UN" in ann.ask("WHOIS UN", " 330 ")
        ann.ask("QUIT", "ERROR")
        impostor = network.person("ann", "#games")
        impostor.say("UN", "!hand")
        impostor.until("You are in no game")
        ann = logged_in("elsewhere")
        ann.until("Your move")
        closing_line = play_out([ann], {"build": "build; bank"})
        assert closing_line.startswith("Game over: the world survived.")
        assert len(impostor.heard()) == 1
        assert "secret-" not in bot.log
