"""Things break while people and bots play. No acknowledged move is lost or doubled."""

import contextlib
import json
import os
import random
import socket
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import kibitz
from databases import Database
from serving import eventually

pytestmark = pytest.mark.multiprocess

KILLS = int(os.environ.get("KILLS", "4"))
IMPATIENT = "from kibitz.web import limits; limits.SECONDS = 1"
GAMES = [
    {"game": "bidwar-blackjack", "players": 4, "options": {"hands": 2}},
    {"game": "one-mans-trash", "players": 3, "bots": [None, "random", None]},
    {"game": "nuke-nations", "players": 3, "bots": ["random", None, None]},
]


class Regular(threading.Thread):
    """Plays game after game, and sends a move again until it is answered, as a client would."""

    def __init__(self, server, game):
        super().__init__(daemon=True)
        self.server, self.game, self.picker = server, game, random.Random(1)
        self.tables, self.made, self.leaving, self.done = [], 0, False, False

    def run(self):
        while not self.leaving:
            table, acknowledged = insist(lambda: self.server.table(pace=0, **self.game)), []
            self.tables.append((table, acknowledged))
            while to_act := insist(table.view)["to_act"]:
                if people := [seat for seat in to_act if seat in table.tokens]:
                    acknowledged.append(self.move(table, self.picker.choice(people)))
                time.sleep(0.005)
        self.done = True

    def move(self, table, seat):
        move = self.picker.choice(insist(lambda: table.view(seat))["legal_moves"])
        insist(lambda: table.move(seat, move, request_id=self.made).raise_for_status())
        self.made += 1
        return {"seat": seat, "move": move}


def insist(ask):
    def attempt():
        try:
            return ask()
        except httpx.HTTPStatusError as error:
            if error.response.status_code != 503:
                raise
        except httpx.TransportError:
            pass

    return eventually(attempt)


@contextlib.contextmanager
def in_play(server):
    """Gives a function that waits until every table has moved on."""
    regulars = [Regular(server, game) for game in GAMES]

    def play_goes_on():
        for regular, made in [(regular, regular.made) for regular in regulars]:
            eventually(lambda regular=regular, made=made: regular.made > made + 1)

    for regular in regulars:
        regular.start()
    try:
        play_goes_on()
        yield play_goes_on
    finally:
        for regular in regulars:
            regular.leaving = True
    for regular in regulars:
        regular.join(120)
        assert regular.done, "a table is stuck"
        for table, acknowledged in regular.tables:
            record = table.record()
            assert [m for m in record["moves"] if m["seat"] in table.tokens] == acknowledged
            assert kibitz.replay(record).result


def status(server):
    return server.http.get("/healthz").status_code


def test_kills_at_random_moments(database, serve):
    server, picker = serve(database), random.Random(1)
    with in_play(server) as play_goes_on:
        for _ in range(KILLS):
            time.sleep(picker.random() / 5)
            server.kill()
            server.start()
            play_goes_on()


def test_postgres_crashes_and_comes_back(cluster, serve):
    database = cluster.new_database()
    server = serve(database)
    watched = server.table("bidwar-blackjack", 2)
    far = watched.through(serve(database))
    with in_play(server) as play_goes_on, far.socket() as line:
        line.send("{}")
        line.recv(60)
        cluster.crash()
        try:
            assert status(server) == watched.move(0, "fold").status_code == 503
        finally:
            cluster.start()
        play_goes_on()
        watched.move(0, "fold").raise_for_status()
        while json.loads(line.recv(60)).get("moves_made") != 1:
            pass
    assert "The database refused" in server.log


def test_another_program_locks_the_sqlite_file(tmp_path, serve):
    server = serve(Database(f"sqlite:///{tmp_path}/tables.db"))
    with in_play(server) as play_goes_on:
        with contextlib.closing(sqlite3.connect(tmp_path / "tables.db", timeout=60)) as other:
            other.execute("BEGIN EXCLUSIVE")
            eventually(lambda: "locked" in server.log)
        play_goes_on()


def test_writes_fail_for_a_while(database, serve):
    server = serve(database)
    table = server.table("bidwar-blackjack", 2)
    before = table.view(0)
    with in_play(server) as play_goes_on:
        database.break_writes()
        assert table.move(0, "fold", request_id="a").status_code == 503
        assert status(server) == 503
        assert insist(lambda: table.view(0)) == before  # a read queued behind a failure gets 503
        database.mend_writes()
        play_goes_on()
    assert table.move(0, "fold", request_id="a").json() == {"repeated": False}
    assert status(server) == 200


def test_a_client_that_never_reads_holds_up_nobody_and_is_dropped(database, serve):
    server = serve(database, first=IMPATIENT)
    table = server.table("bailout", 2, pace=0)
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", int(server.port)))
        deaf.sendall(
            f"GET /api/tables/{table.id}/live HTTP/1.1\r\nHost: localhost\r\n"
            "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        assert b" 101 " in deaf.recv(1024)
        deaf.sendall(b"\x81\x82\0\0\0\0{}")
        eventually(lambda: table.view()["spectators"])

        def dropped():  # each visitor changes the view, which is sent to all
            for _ in range(20):
                with table.socket() as visitor:
                    visitor.send(table.hello(0))
                    visitor.recv(60)
            return not table.view()["spectators"]

        eventually(dropped)
        assert table.play_on(5)["moves_made"] == 5


def test_everyone_reconnects_at_once_after_a_kill(database, serve):
    server = serve(database)
    tables = [server.table("one-mans-trash", 4, pace=0) for _ in range(20)]
    for table in tables:
        table.play_on(2)
    seats = [(table, seat) for table in tables for seat in range(4)]
    before, together = [table.view(seat)["scene"] for table, seat in seats], threading.Barrier(80)
    server.kill()
    server.start()

    def reconnect(table, seat):
        together.wait(60)
        with table.socket(open_timeout=60) as line:
            line.send(table.hello(seat))
            scene = json.loads(line.recv(60))["scene"]
            together.wait(60)
            if seat == 0:
                table.play_on(1)
            while json.loads(line.recv(60)).get("moves_made") != 3:
                pass
            return scene

    with ThreadPoolExecutor(len(seats)) as pool:
        assert list(pool.map(reconnect, *zip(*seats, strict=True))) == before


@pytest.mark.parametrize(
    ("sent", "answer"),
    [(b"", b""), (b"GET / HT", b""), (b"GET /" + b"a" * 70_000, b"65,536")],
    ids=["nothing", "half", "too much"],
)
def test_a_request_that_never_ends_is_dropped(tmp_path, serve, sent, answer):
    server = serve(Database(f"sqlite:///{tmp_path}/tables.db"), first=IMPATIENT)
    with socket.create_connection(("127.0.0.1", int(server.port)), 60) as line:
        line.sendall(sent)
        heard = b""
        with contextlib.suppress(ConnectionResetError):
            heard = line.recv(4096)
    assert answer in heard if answer else not heard
    assert status(server) == 200
