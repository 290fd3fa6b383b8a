"""The channels of a game master from the first release go on where they were."""

import pytest

from chatting import Network
from serving import Server, Table
from support import restore, sample

pytestmark = pytest.mark.service

CHAT = sample("chat.json")


def test_players_take_their_seats_back_and_finish_the_game(tmp_path):
    restore("chat.sql", tmp_path)
    with Network(tmp_path) as network:
        network.bot("--channel", "#games,#lobby")
        ann, bo = (network.person(nick, "#games", "#lobby") for nick in ("annie", "bo"))
        ann.wait_for_bot("#lobby")
        ann.say("#lobby", "!join")
        ann.until(r"Bailout.*a bot \(easy\) and annie", "#lobby")
        ann.wait_for_bot("#games")
        for person, code in zip((ann, bo), CHAT["codes"], strict=True):
            person.say("UN", f"!back {code}")
            person.until(r"!back \w+")  # the next code
        ann.say("UN", "#games !hand")
        ann.until("{} {}".format(*CHAT["cards"]))
        bo.say("UN", "bet 3")
        for person in (bo, ann):  # the higher bid plays last
            person.until("Moves: .*stand")
            person.say("UN", "#games stand")
        ann.until("Game over", "#games")
    with Server(tmp_path) as server:  # by the link that she was sent
        table = Table(server, CHAT["table"])
        table.tokens[0] = CHAT["token"]
        assert table.view(0)["seats"][0]["name"] == "annie"
        moves = [made["move"] for made in table.record()["moves"]]
    assert moves == ["bet 4", "bet 3", "stand", "stand"]
