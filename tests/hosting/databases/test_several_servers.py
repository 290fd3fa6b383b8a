"""Several processes on one database."""

import asyncio
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import kibitz
from databases import Database, postgres_program
from kibitz import IllegalMove
from kibitz.hosting.errors import WrongToken
from kibitz.hosting.export.finished_games import finished_games
from kibitz.hosting.host import Host
from kibitz.hosting.table import actions, seating
from kibitz.hosting.table.journal import Settings
from serving import eventually
from support import ALLOTMENT

BIDS = "bidwar-blackjack"


def with_two_hosts(database, scenario, rounds=None):
    async def main():
        one, other = Host(database.url), Host(database.url)
        other.store.backend.poll_seconds = rounds or other.store.backend.poll_seconds
        async with one.running(), other.running(), asyncio.timeout(60):
            table = await one.open_table(BIDS, 4, settings=Settings(pace=0))
            tokens = [(await one.join(table, f"P{n}"))[1] for n in range(4)]
            await scenario(one, other, table, tokens)

    asyncio.run(main())


def last_view(socket, wanted):
    while not ((view := json.loads(socket.recv(60))) and wanted(view)):
        pass
    return view


@pytest.mark.multiprocess
def test_a_game_is_played_across_two_servers_and_pushed_by_both(database, serve):
    here = serve(database).table("one-mans-trash", 3, pace=0)
    there, picker = here.through(serve(database)), random.Random(1)
    with here.socket() as near, there.socket() as far:
        near.send(here.hello(0))
        far.send(there.hello(0))
        for made in range(1, 16):
            table = picker.choice([here, there])
            seat = table.view()["to_act"][0]
            table.move(seat, picker.choice(table.view(seat)["legal_moves"])).raise_for_status()
            views = [last_view(s, lambda v, n=made: v["moves_made"] == n) for s in (near, far)]
            assert views[0]["scene"] == views[1]["scene"] == here.view(0)["scene"]


def test_postgres_tells_of_a_move_without_being_asked(cluster):
    database = cluster.new_database()

    async def scenario(one, other, table, tokens):
        listeners = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND "
        listeners += "state = 'idle' AND starts_with(query, 'LISTEN')"
        await asyncio.to_thread(eventually, lambda: len(database.run(listeners)) == 2)
        room = other.room(table)
        await other.with_table(table, lambda _: None)
        with room.subscribe(None) as changed:
            await one.play(table, tokens[0], "bet 2", "a", None)
            while not await room.with_cached_table(lambda seen: seen.moves):
                await changed.wait()
                changed.clear()

    with_two_hosts(database, scenario, rounds=3600)


def test_moves_that_race_are_each_stored_once(database):
    async def scenario(one, other, table, tokens):
        await other.with_table(table, lambda _: None)
        sent = [(host, token) for token in tokens[:3] for host in (one, other)]
        fresh = await asyncio.gather(*(h.play(table, t, "bet 2", "a", None) for h, t in sent))
        assert [fresh[0] + fresh[1], fresh[2] + fresh[3], fresh[4] + fresh[5]] == [1, 1, 1]
        for host in (one, other):
            moves = await host.with_table(table, lambda seen: sorted(seen.moves))
            assert moves == [(seat, "bet 2") for seat in range(3)]

    with_two_hosts(database, scenario)


@pytest.mark.parametrize("elsewhere", ["move", "retraction", "new key"])
def test_a_move_is_judged_by_the_stored_table_and_not_a_stale_copy(database, elsewhere):
    async def scenario(one, other, table, tokens):
        if elsewhere == "move":
            await other.play(table, tokens[0], "fold", "a", None)
            with pytest.raises(IllegalMove, match="already sealed"):
                await one.play(table, tokens[0], "bet 2", "b", None)
        elif elsewhere == "retraction":
            await one.play(table, tokens[0], "fold", "a", None)
            await other.act(table, tokens[0], actions.retract)
            assert await one.play(table, tokens[0], "bet 2", "b", None)
        else:
            await other.act(table, tokens[0], seating.new_key, "seat")
            with pytest.raises(WrongToken):
                await one.play(table, tokens[0], "fold", "a", None)

    with_two_hosts(database, scenario)


@pytest.mark.multiprocess
def test_each_bot_turn_and_deadline_fires_once_even_if_its_server_dies(database, serve):
    first, second = serve(database), serve(database)
    options = {"rounds": 2}
    here = first.table(
        "christmas-shop-assistant", 3, bots=[None, "random", None], clock=1, pace=0, options=options
    )
    there = here.through(second)
    with here.socket() as near, there.socket() as far:
        near.send("{}")
        far.send("{}")
        last_view(near, lambda view: view["moves_made"] >= 2)
        first.kill()
        last_view(far, lambda view: view["result"])
    record, talk = there.record(), [remark["text"] for remark in there.view()["talk"]]
    stored = database.run("SELECT count(*) FROM kibitz_entries WHERE kind = 'moved'")
    assert kibitz.replay(record).moves_made == stored[0][0] == 6
    assert sum("ran out of time" in text for text in talk) == 4


@pytest.mark.multiprocess
def test_servers_that_start_together_on_an_empty_database_all_open_it(database):
    with ThreadPoolExecutor(4) as pool:
        module = "kibitz.hosting.storage.database"
        code = f"import {module} as d; d.open_database({database.url!r}).close()"
        runs = pool.map(
            lambda _: subprocess.run([sys.executable, "-c", code], check=False), range(4)
        )
        assert [run.returncode for run in runs] == [0] * 4
    assert len(database.run("SELECT * FROM kibitz_version")) == 1


@pytest.mark.multiprocess
def test_odd_text_and_a_designers_game_are_stored_whole(database, serve):
    table = serve(database, ALLOTMENT).table("allotment", 2, pace=0)
    odd = "50% ? 'x' \\ \N{CARROT}"
    table.client("POST", "/talk", 0, text=odd).raise_for_status()
    seat = table.view()["to_act"][0]
    move = table.view(seat)["legal_moves"][0]
    table.move(seat, move, request_id=f"{odd}\0").raise_for_status()
    elsewhere = table.through(serve(database, ALLOTMENT))
    assert elsewhere.view(seat) == table.view(seat)
    assert elsewhere.view()["talk"][0]["text"] == odd
    assert elsewhere.move(seat, move, request_id=f"{odd}\0").json() == {"repeated": True}


@pytest.mark.multiprocess
def test_a_backup_made_in_mid_play_can_be_played_on(database, serve, request, tmp_path):
    table = serve(database).table("one-mans-trash", 3, pace=0)
    table.play_on(10)
    if database.is_file:
        database.run(f"VACUUM INTO '{tmp_path}/backup.db'")
        restored = Database(f"sqlite:///{tmp_path}/backup.db")
    else:
        restored, dump = request.getfixturevalue("cluster").new_database(), tmp_path / "dump"
        old, new = (each.url.replace("+psycopg", "") for each in (database, restored))
        subprocess.run([postgres_program("pg_dump"), "-Fc", "-f", dump, old], check=True)
        subprocess.run([postgres_program("pg_restore"), "-d", new, dump], check=True)
    again = table.through(serve(restored))
    assert again.view(0) == table.view(0)
    assert kibitz.replay(again.play_on() and again.record()).result


@pytest.mark.multiprocess
def test_a_browser_s_seats_and_a_clock_s_moves_are_found_through_any_server(database, serve):
    first, second = serve(database), serve(database)
    table = first.table("nuke-nations", 2, clock=1, pace=0, options={"turns": 1})
    first.http.get("/client/seats")
    headers = {"Authorization": f"Bearer {table.tokens[1]}"}
    first.http.put(f"/client/seats/{table.id}", headers=headers, json={"at": 1}).raise_for_status()
    second.http.cookies = first.http.cookies
    assert [held["token"] for held in second.http.get("/client/seats").json()] == [table.tokens[1]]
    eventually(lambda: table.view()["result"])
    (record,) = finished_games(database.url, "nuke-nations")
    assert [made["by"] for made in record["moves"]] == ["clock", "clock"]
