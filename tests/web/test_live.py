"""What one connection is sent, and when."""

import json
from types import SimpleNamespace

import pytest

from hosts import new_table
from kibitz import STANDARD_DECK, Suit
from kibitz.engine.loader.registry import built_in_names
from kibitz.hosting.table import actions
from kibitz.scene import Counter, Row, Scene
from kibitz.web.live import Feed
from kibitz.web.scenes import json_text, scene_json
from kibitz.web.views import view_json
from serving import Server

KEYS = ["Ann's key", "Bo's key", "Cy's key"]


@pytest.mark.parametrize("game", built_in_names())
def test_a_scene_that_is_kept_is_the_one_that_would_be_drawn(game):
    table, room = new_table(game, ["Ann", "Bo", "Cy"]), SimpleNamespace(watchers={}, learning=[])
    feeds, held = [Feed(room, key, None) for key in KEYS], [{}, {}, {}]
    for number in range(12):
        seat = table.to_act[0]
        moves = table.view(seat).moves
        actions.play(table, seat, str(moves[0]), f"{number}")
        if table.view(seat).sealed_move:
            held[seat] = json.loads(feeds[seat].next_message(table))
            actions.retract(table, seat)
            actions.play(table, seat, str(moves[-1]), f"{number} again")
        for viewer, feed in enumerate(feeds):
            held[viewer] |= json.loads(feed.next_message(table) or "{}")
            fresh = json.loads(json_text(view_json(table, viewer, [])))
            for key in ("scene", "legal_moves", "moves", "sealed_move", "prompt", "to_act"):
                assert held[viewer][key] == fresh[key]


def test_a_scene_may_hold_any_label_or_number():
    scene = Scene([Row(Suit.CLUBS, [STANDARD_DECK["QS"], None]), Counter("\ud800", 2**70)])
    assert scene_json(scene) == [
        {"kind": "row", "label": "clubs", "cards": ["QS", None], "note": "", "verb": ""},
        {"kind": "counter", "label": "\ud800", "value": 2**70},
    ]


@pytest.mark.multiprocess
def test_a_quiet_socket_is_sent_heartbeats(tmp_path):
    quick = "from kibitz.web import live; live._HEARTBEAT_SECONDS = 0.05"
    with Server(tmp_path, first=quick) as server, server.table("bailout", 2).socket() as socket:
        socket.send("{}")
        assert json.loads(socket.recv(60))["status"] == "playing"
        assert [socket.recv(60), socket.recv(60)] == ["{}", "{}"]
