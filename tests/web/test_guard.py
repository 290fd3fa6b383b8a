"""Foreign origins, sizes, rates and odd bodies."""

import asyncio
import json
import socket
import sqlite3
from contextlib import closing

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from hosts import new_host
from kibitz.cli.server_support import parse_origin
from kibitz.util.errors import KibitzError
from kibitz.web import limits
from kibitz.web.addresses import Site, listen
from kibitz.web.app import create_app

NEW = {"game": "bailout"}
LOCAL = Site("http://127.0.0.1:1", None, loopback=True)


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(server, origin):
    table, headers = server.table("bailout", 2), {"Origin": origin}
    assert server.http.post("/api/tables", json=NEW, headers=headers).status_code == 403
    assert server.http.get(f"/api/tables/{table.id}", headers=headers).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        table.socket(origin=origin).close()


def test_our_own_origin_is_let_in(server):
    assert server.http.post("/api/tables", json=NEW, headers={"Origin": server.url}).is_success


@pytest.mark.parametrize(
    ("host", "status"),
    [("other.example", 403), ("[bad", 403), ("localhost:1", 200), ("[::1]", 200)],
)
def test_on_loopback_only_local_names_are_answered(server, host, status):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert server.http.get("/healthz", headers=headers).status_code == status


def test_a_public_address_is_a_name_and_an_origin_of_ours():
    listener, site = listen("127.0.0.1", 0, parse_origin(" HTTPS://Games.example:443/ "))
    listener.close()
    assert site.shared == "https://games.example"
    assert site.answers_to("games.example")
    assert site.trusts("https://games.example", "127.0.0.1:80")
    assert not site.trusts("https://games.example.other.example", "games.example")
    with pytest.raises(KibitzError, match="no path"):
        parse_origin("https://games.example/kibitz")


@pytest.mark.parametrize("path", ["/", "/t/x", "/static/js/main.js", "/api/games", "/nowhere"])
def test_every_answer_has_a_strict_content_policy(server, path):
    headers = server.http.get(path).headers
    policy = headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
    assert headers["x-content-type-options"] == "nosniff"
    assert headers["cache-control"] == ("no-cache" if "static" in path else "no-store")


def test_a_body_that_is_said_to_be_too_large_is_refused_unread(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as line:
        line.sendall(b"POST /api/tables HTTP/1.1\r\nHost: localhost\r\n")
        line.sendall(b"Content-Length: 9999999999\r\n\r\n")
        assert line.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(("extra", "status"), [(0, 200), (1, 413)])
def test_a_body_in_chunks_is_held_to_the_limit(server, extra, status):
    body = json.dumps(NEW).ljust(limits.BODY + extra).encode()
    answer = server.http.post("/api/tables", content=iter([body[:9], body[9:]]))
    assert answer.status_code == status


def test_a_socket_message_is_held_to_the_limit(server):
    with server.table("bailout", 2).socket() as line:
        line.send("{}".ljust(limits.SOCKET_MESSAGE + 1))
        with pytest.raises(ConnectionClosedError, match="1009"):
            line.recv(60)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_whatever_it_is_called(server, encoding):
    body, form = '{\r\n"game": "bailout"}\r\n', "application/x-www-form-urlencoded"
    answer = server.http.post(
        "/api/tables", content=body.encode(encoding), headers={"Content-Type": form}
    )
    assert answer.is_success


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff\xfe\xfd",
        b"[" * 30_000,
        b'{"game": "\\ud800"}',
        b'{"\\ud800": 1}',
        b'{"game": "bailout", "pace": NaN}',
        b'{"game": "bailout", "options": {"\\ud800": "\\ud800"}}',
        b'{"game": "bailout", "options": {"cost": ' + b"[" * 900 + b"]" * 900 + b"}}",
        b'{"game": "bailout", "players": ' + b"9" * 5000 + b"}",
    ],
    ids=range(9),
)
def test_a_strange_body_is_a_400(server, body):
    answer = server.http.post("/api/tables", content=body)
    assert (answer.status_code, len(answer.json()["detail"]) < 300) == (400, True)


_ANY_TEXT = st.text(st.characters(), max_size=8) | st.sampled_from(
    ["\ud800", "\0", "bet 2", "easy"]
)
_VALUES = st.none() | st.booleans() | st.integers() | _ANY_TEXT
_BODIES = {
    "/api/tables/{}/seats": ["name"],
    "/api/tables/{}/moves": ["move", "request_id"],
    "/client/tables/{}/talk": ["text"],
    "/client/qr": ["link"],
}


@pytest.mark.exhaustive
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(path=st.sampled_from(list(_BODIES)), values=st.tuples(_VALUES, _VALUES))
def test_no_body_breaks_a_route(server, path, values):
    table = server.table("bidwar-blackjack", 2, people=1 if "seats" in path else 2)
    body = json.dumps(dict(zip(_BODIES[path], values, strict=False)))
    headers = {"Authorization": f"Bearer {table.tokens[0]}"}
    assert server.http.post(path.format(table.id), content=body, headers=headers).status_code < 500
    assert table.view(0)["seat"] == 0


def test_tokens_are_stored_hashed_and_never_logged(server):
    table = server.table("bidwar-blackjack", 2)
    table.play_on(3)
    with closing(sqlite3.connect(server.database)) as database:
        stored = "".join(database.iterdump())
    assert table.id in stored
    for token in table.tokens.values():
        assert len(token) >= 32
        assert token not in stored + server.log + json.dumps(table.view(0))


@pytest.mark.parametrize("limit", ["REQUESTS_A_MINUTE", "TABLES_AN_HOUR"])
def test_a_rate_is_limited_for_each_address(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, limit, 3)
    host = new_host(tmp_path)
    app = create_app(host, LOCAL)

    async def statuses(address, count):
        transport = httpx.ASGITransport(app, client=(address, 1))
        async with httpx.AsyncClient(transport=transport, base_url=LOCAL.local) as http:
            return [(await http.post("/api/tables", json=NEW)).status_code for _ in range(count)]

    async def main():
        async with host.running():
            return await statuses("127.0.0.1", 4), await statuses("127.0.0.2", 1)

    assert asyncio.run(main()) == ([200, 200, 200, 429], [200])
