"""The server is killed, and started again."""

import shutil
import signal
from pathlib import Path

import pytest

import kibitz
from serving import Server, eventually
from support import FIXTURES

pytestmark = pytest.mark.multiprocess


def test_a_view_is_the_same_after_a_kill_and_bots_and_clocks_go_on_unasked(tmp_path):
    with Server(tmp_path) as server:
        people = server.table("bidwar-blackjack", 3)
        people.move(0, "bet 7", request_id="taken back")
        people.ask("DELETE", "/moves", 0)
        people.move(1, "bet 3")
        people.client("POST", "/talk", 2, text="Hm.")
        views = [people.view(seat) for seat in (0, 1, 2, None)]
        bots = server.table(
            "bailout", 2, bots=[None, "random"], pace=0.2, options={"max_rounds": 1}, clock=1
        )
        clocked = server.table(
            "christmas-shop-assistant", 2, clock=1, pace=0, options={"rounds": 1}
        )
        server.kill()
        server.start()

        def statuses():  # from the stored summaries, which wakes no table
            listed = server.http.get("/client/tables", params={"ids": f"{bots.id},{clocked.id}"})
            return [summary["status"] for summary in listed.json()]

        eventually(lambda: statuses() == ["finished"] * 2)
        assert people.move(0, "bet 7", request_id="taken back").json() == {"repeated": True}
        assert [people.view(seat) for seat in (0, 1, 2, None)] == views


def test_ctrl_c_stops_it_quietly_with_a_socket_open(tmp_path):
    with Server(tmp_path) as server, server.table("bailout", 2).socket() as socket:
        socket.send("{}")
        socket.recv(60)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    assert len(server.log.splitlines()) == 4


def test_a_table_keeps_its_own_cards_through_an_edit_and_a_restart(tmp_path):
    game, sheet = (shutil.copy(FIXTURES / f"allotment.{end}", tmp_path) for end in ("py", "csv"))
    with Server(tmp_path, game) as server:
        old = server.table("allotment", 2, pace=0)
        old.play_on(5)
        first = Path(sheet).read_bytes()
        Path(sheet).write_bytes(first.replace(b"Carrot", b"Parsnip"))
        new = server.table("allotment", 2, pace=0)
        server.kill()
        server.start()
        for table, root in ((old, "Carrot"), (new, "Parsnip")):
            (box,) = server.http.get("/client/games", params={"table": table.id}).json()
            book = server.http.get("/client/games/allotment/rules", params={"table": table.id})
            assert next(iter(box["cards"])) == root
            assert root in book.text
            assert table.play_on()["status"] == "finished"
        records = old.record(), new.record()
    assert kibitz.replay(records[1], game).result
    with pytest.raises(kibitz.KibitzError, match="made under different rules"):
        kibitz.replay(records[0], game)
    Path(sheet).write_bytes(first)
    assert kibitz.replay(records[0], game).result
