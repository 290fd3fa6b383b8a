"""One served game that is slow, or never returns, does not stop the others."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from serving import Server, eventually

pytestmark = pytest.mark.multiprocess

# A slow move goes on until the test removes a file, so nothing here depends on speed.
BODY = """
    done: int = public()
    @move
    def dawdle(self, seat):
        Path(__file__).with_name("begun").touch()
        while Path(__file__).with_name("hold").exists():
            pass
        self.done += 1
        self.ask(seat)
    @move
    def spin(self, seat):
        for deal in range(2**52):
            self.done = deal % 7
"""


def served(tmp_path, game_file, steps=10**12):
    game = game_file(BODY, top="from pathlib import Path", head="players=1")
    first = f"from kibitz.engine import limits; limits.STEPS = {steps}; limits.CALL_SECONDS = 999"
    return Server(tmp_path, game, first=first)


def test_other_tables_are_played_while_one_is_in_a_long_move(tmp_path, game_file):
    (tmp_path / "hold").touch()
    with served(tmp_path, game_file) as server, ThreadPoolExecutor(1) as pool:
        slow, other = server.table("mine", 1), server.table("one-mans-trash", 3, pace=0)
        answer = pool.submit(slow.move, 0, "dawdle")
        eventually((tmp_path / "begun").exists)
        assert other.play_on(3)["moves_made"] == 3
        assert not answer.done()
        (tmp_path / "hold").unlink()
        answer.result().raise_for_status()
        assert slow.view(0)["moves_made"] == 1
        assert slow.view(0)["scene"][0]["value"] == 1


def test_a_table_halts_at_the_line_that_ran_away_and_stays_halted(tmp_path, game_file):
    with served(tmp_path, game_file, steps=300_000) as server:
        table = server.table("mine", 1)
        assert table.move(0, "spin").status_code == 409
        for _ in range(2):
            view = table.view(0)
            assert (view["status"], "mine.py, line 14" in view["trouble"]) == ("halted", True)
            server.kill()
            server.start()


def test_the_server_stops_when_told_to_in_the_middle_of_a_long_move(tmp_path, game_file):
    (tmp_path / "hold").touch()
    with served(tmp_path, game_file) as server, ThreadPoolExecutor(1) as pool:
        pool.submit(server.table("mine", 1).move, 0, "dawdle")
        eventually((tmp_path / "begun").exists)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0


def test_a_request_to_undo_reaches_the_summary_and_only_a_seat_can_answer_it(server):
    table = server.table("bailout", 2)
    (mover,) = table.view()["to_act"]
    table.move(mover, "cut taxes")
    table.client("POST", "/undo", mover).raise_for_status()

    def waiting():
        return server.http.get("/client/tables", params={"ids": table.id}).json()[0]["undo_waiting"]

    assert table.client("PUT", "/undo/1", agree=True).status_code == 401
    assert table.client("PUT", "/undo/2", 1 - mover, agree=True).json()["code"] == "stale"
    assert (waiting(), table.view()["moves_made"]) == ([1 - mover], 1)
    table.client("PUT", "/undo/1", 1 - mover, agree=True).raise_for_status()
    assert (waiting(), table.view()["moves_made"]) == ([], 0)
