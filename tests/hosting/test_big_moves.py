"""The steps of a big move are a seat's draft, which is secret and outlasts a restart."""

from serving import Server
from support import FIXTURES

SWAP_MEET = FIXTURES / "swap_meet.py"


def test_steps_are_posted_as_moves_and_kept_in_secret(tmp_path):
    with Server(tmp_path, SWAP_MEET) as server:
        table = server.table("swap_meet", 2)
        first, others = table.view(0)["legal_moves"], [table.view(1), table.view()]
        table.move(0, first[0]).raise_for_status()
        table.move(0, table.view(0)["legal_moves"][0]).raise_for_status()
        begun = table.view(0)
        assert (len(begun["draft"].split()), len(begun["legal_moves"])) == (4, 18)
        assert [table.view(1), table.view()] == others
        assert "at least eight" in table.move(0, "done").text
        server.kill()
        server.start()
        assert table.view(0)["legal_moves"] == begun["legal_moves"]
        table.ask("DELETE", "/moves", 0).raise_for_status()
        assert table.view(0)["legal_moves"] == first
        assert table.play_on()["status"] == "finished"
        assert len(table.record()["moves"]) == 4


def test_bots_make_whole_moves_at_a_table(server):
    table = server.table("swap_meet", 2, bots=[None, "search:40"], pace=0)
    assert table.play_on()["moves_made"] == 4
