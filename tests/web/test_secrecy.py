"""Every byte that the server sends to a seat or a spectator is recorded, and searched for secrets.

What each viewer may know is worked out afterwards, from the record, without the engine's views.
"""

import json
import random
import re
import socket
import threading
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import httpx
import pytest

import kibitz
from kibitz.check.secrecy.counterfactuals import cards_seen
from kibitz.engine.components.card_events import BOX
from serving import Server, Table, eventually

CARD = re.compile(rb"(?<![A-Za-z0-9])(?:10|[2-9AJQK])[CDHS](?![A-Za-z0-9])")
HANDSHAKE = re.compile(rb"(?i)sec-websocket-accept: \S+")  # random letters, which may spell a card


class Tap:
    """A relay between one viewer and the server, which keeps all that comes back."""

    def __init__(self, table, seat):
        self.heard, self.seat, self._port = bytearray(), seat, table.server.port
        self._listener = socket.create_server(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        http = httpx.Client(base_url=url, timeout=60, trust_env=False)
        self.table = Table(SimpleNamespace(url=url, http=http), table.id)
        self.table.tokens = {} if seat is None else {seat: table.tokens[seat]}
        self._sockets = ExitStack()
        threading.Thread(target=self._accept, daemon=True).start()
        self.reconnect()

    def reconnect(self):
        self._sockets.close()
        self.socket = self._sockets.enter_context(self.table.socket(compression=None))
        self.socket.send(self.table.hello(self.seat))

    def catch_up(self, moves_made):
        eventually(lambda: json.loads(self.socket.recv(60)).get("moves_made") == moves_made)

    def pry(self):
        """Ask for everything, and make every kind of mistake."""
        table, seat = self.table, self.seat
        table.view(seat, log_from=0, talk_from=0)
        table.ask("GET", "/record", seat)
        table.client("GET", "/replay/0", seat)
        table.client("POST", "/undo", seat)
        table.server.http.get("/client/tables", params={"ids": table.id})
        for move in ("", "d", "give", "play x", "discard", "bet", "split", "insure 9", "zzz"):
            table.move(seat, move + " ? 0")
        table.move(seat, "pass", decision=-1)

    def close(self):
        self._sockets.close()
        self.table.server.http.close()
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", self._port))
                for ends in ((near, far, bytearray()), (far, near, self.heard)):
                    threading.Thread(target=_relay, args=ends, daemon=True).start()


def _relay(source, sink, kept):
    with source, suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65_536):
            kept += data
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def leaks(table, file=None):
    """Plays a game to its end. Gives each viewer's leaks, and how many secrets were looked for."""
    taps, picker = [Tap(table, seat) for seat in (0, 1, None)], random.Random(1)
    heard = []  # after each move, how much each viewer had been sent
    while (view := table.view())["to_act"]:
        for tap in taps:
            if picker.random() < 0.25:
                tap.reconnect()
                tap.pry()
            tap.catch_up(view["moves_made"])
        heard.append([len(tap.heard) for tap in taps])
        seat = picker.choice(view["to_act"])
        mover = taps[seat].table if seat < 2 else table
        mover.move(seat, picker.choice(mover.view(seat)["legal_moves"])).raise_for_status()
    record, found, sought = table.record(), set(), 0
    match = kibitz.replay(record | {"moves": [], "result": None}, file)
    for made, lengths in zip(record["moves"], heard, strict=True):
        journal = match.state.zones.events
        in_play = [e for e in journal if not (hasattr(e, "source") and e.source.number == BOX)]
        for tap, length in zip(taps, lengths, strict=True):
            seen = {card.name.encode() for card in cards_seen(in_play, tap.seat)}
            sent = HANDSHAKE.sub(b"", tap.heard[:length])
            found |= {(tap.seat, card) for card in set(CARD.findall(sent)) - seen}
            words = [record["seed"], f"{int(record['seed']):x}", *table.tokens.values()]
            found |= {(tap.seat, word) for word in words if word.encode() in sent}
            sought += 52 - len(seen)
            assert set(CARD.findall(sent)) or not seen
        match.play(made["seat"], made["move"])
    for tap in taps:
        tap.close()
    return found, sought


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("one-mans-trash", {"max_turns": 4}),
        ("bidwar-blackjack", {"hands": 3, "splitting": True, "insurance": True}),
        ("christmas-shop-assistant", {"rounds": 3}),
    ],
)
def test_no_unseen_card_seed_or_token_is_ever_sent(server, game, options):
    table = server.table(game, 3, options=options)
    found, sought = leaks(table)
    assert found == set()
    assert sought > 200


@pytest.mark.multiprocess
def test_that_search_finds_a_leak(game_file, tmp_path):
    path = game_file("""
        deck: Pile
        def setup(self):
            self.deck.fill(STANDARD_DECK)
            self.deck.shuffle()
            self.tell(1, f"The top card is {self.deck.top}.")
        @move
        def stop(self, seat):
            self.end("done", winners=[])
    """)
    with Server(tmp_path, path) as server:
        table = server.table("mine", 2)
        assert [seat for seat, _ in leaks(table, path)[0]] == [1]


def test_what_others_are_sent_does_not_depend_on_a_sealed_move(server):
    table = server.table("bidwar-blackjack", 3)
    taps, sent = [Tap(table, seat) for seat in (1, None)], []
    for tap in taps:
        tap.catch_up(0)
    for move in ("fold", "bet 10"):
        table.move(0, move).raise_for_status()
        for tap in taps:
            tap.catch_up(1)
        sent.append([tap.table.ask("GET", "", tap.seat).content for tap in taps])
        table.ask("DELETE", "/moves", 0)
    assert sent[0] == sent[1]
    assert b"fold" not in taps[1].heard
    for tap in taps:
        assert set(re.findall(rb'"sealed_move":([^,]*)', tap.heard)) == {b"null"}
        tap.close()


def test_a_private_message_sends_not_one_byte_to_others(server):
    table = server.table("nuke-nations", 3)
    friend, *others = taps = [Tap(table, seat) for seat in (1, 2, None)]
    for tap in taps:
        eventually(lambda tap=tap: json.loads(tap.socket.recv(60)).get("spectators"))
    eventually(lambda: all(occupant["online"] for occupant in table.view()["seats"][1:]))
    table.client("POST", "/talk", 0, text="First.")
    for tap in taps:
        eventually(lambda tap=tap: json.loads(tap.socket.recv(60)).get("talk"))
    table.client("POST", "/talk", 0, text="Peace?", to=1)
    assert json.loads(friend.socket.recv(60))["talk"][0]["text"] == "Peace?"
    table.client("POST", "/talk", 0, text="Second.")
    for tap in others:
        view = json.loads(tap.socket.recv(60))
        assert (view["talk_from"], view["talk"][0]["text"]) == (1, "Second.")
        tap.pry()
        assert b"Peace" not in tap.heard
    for tap in taps:
        tap.close()
