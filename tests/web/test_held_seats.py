"""The copy of a browser's seats that its cookie finds again."""

import sqlite3
from contextlib import closing

import httpx
import pytest

from kibitz.hosting import limits


@pytest.fixture
def new_browser(server):
    opened = []

    def new():
        opened.append(httpx.Client(base_url=server.url, timeout=90, trust_env=False))
        assert opened[-1].get("/client/seats").json() == []
        return opened[-1]

    yield new
    for each in opened:
        each.close()


def keep(browser, table, token, at=1_000):
    headers = {"Authorization": f"Bearer {token}"}
    return browser.put(f"/client/seats/{table.id}", headers=headers, json={"at": at})


def test_only_the_cookie_gets_a_token_back_and_it_opens_no_seat_itself(server, new_browser):
    table, ann, other = server.table("bailout", 2), new_browser(), new_browser()
    keep(ann, table, table.tokens[1]).raise_for_status()
    assert keep(other, table, "a guess").status_code == 401
    answer = ann.get("/client/seats")
    assert answer.json() == [{"id": table.id, "seat": 1, "token": table.tokens[1], "at": 1_000}]
    flags = set(answer.headers["set-cookie"].lower().split("; "))
    assert {"httponly", "samesite=strict", "path=/client/seats", "max-age=34560000"} <= flags
    assert other.get("/client/seats").json() == []
    cookie = {"Cookie": f"kibitz={ann.cookies['kibitz']}"}
    assert other.get(f"/api/tables/{table.id}", headers=cookie).json()["seat"] is None
    with closing(sqlite3.connect(server.database)) as database:
        dump = "".join(database.iterdump())
    for secret in (table.tokens[1], table.tokens[1].encode().hex(), ann.cookies["kibitz"]):
        assert secret not in dump
    ann.delete(f"/client/seats/{table.id}/1").raise_for_status()
    assert ann.get("/client/seats").json() == []


def test_a_seat_is_remembered_for_the_latest_browsers(server, new_browser):
    table, browsers = (
        server.table("bailout", 2),
        [new_browser() for _ in range(limits.BROWSERS + 1)],
    )
    for at, each in enumerate(browsers):
        keep(each, table, table.tokens[0], at).raise_for_status()
    held = [len(each.get("/client/seats").json()) for each in browsers]
    assert held == [0] + [1] * limits.BROWSERS


def test_nobody_can_hand_another_s_seat_to_a_bot(server):
    table = server.table("bidwar-blackjack", 3)
    assert table.client("PUT", "/seats/0/stand-in", 1).status_code == 404
    table.client("PUT", "/stand-in", 1).raise_for_status()
    assert [occupant["away"] for occupant in table.view()["seats"]] == [False, True, False]
