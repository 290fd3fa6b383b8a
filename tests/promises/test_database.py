"""A database from the first release opens whole: its tables show what they did, and play on."""

import json
import re
import shutil
import time

import pytest

import kibitz
from kibitz.hosting.table.journal import ENTRY_KINDS
from serving import Server, Table
from support import CARAVAN, FOOD_FIGHT, SAMPLES, as_of, restore, sample

TABLES = sample("tables.json")
CARD = re.compile(r"\b(?:10|[2-9AJQK])[CDHS]\b")


@pytest.fixture(scope="module")
def restored(tmp_path_factory):
    """The server, and the view of every seat before anyone moved."""
    folder = tmp_path_factory.mktemp("restored")
    restore("tables.sql", folder)
    # The game has been edited since, so its tables must go on under the database's own copy.
    edited = shutil.copytree(CARAVAN.parent, folder / "caravan")
    (edited / "goods.csv").write_text("Name,Count,Kind,Rank,Fragile\nGlass,30,staple,1,yes\n")
    with Server(folder, edited / CARAVAN.name) as server:
        tables = {name: Table(server, stored["id"]) for name, stored in TABLES.items()}
        for name, table in tables.items():
            table.tokens = {int(seat): token for seat, token in TABLES[name]["tokens"].items()}
        yield tables, {name: views_of(table) for name, table in tables.items()}
    assert "Traceback" not in server.log


def views_of(table):
    viewers = {str(seat): seat for seat in table.tokens} | {"spectator": None}
    return {name: table.view(seat, log_from=0, talk_from=0) for name, seat in viewers.items()}


def gist(view, game):
    """A view without what Kibitz may reword or redraw. Of that, the cards and numbers stay."""
    kept = view | {"deadline": bool(view["deadline"]), "prompt": bool(view["prompt"])}
    kept["talk"] = [said if said["seat"] is not None else "a notice" for said in view["talk"]]
    if game == "un-desk":  # what follows the colon in a label, such as a roll's total, is wording
        kept["scene"] = [
            part | {"label": part["label"].split(":")[0]} if "label" in part else part
            for part in view["scene"]
        ]
    if game not in ("caravan.py", "un-desk"):
        kept["log"] = re.findall(rf"{CARD.pattern}|\d+", " ".join(view["log"]))
        kept["scene"] = sorted(CARD.findall(json.dumps(view["scene"])))
        kept["result"] = view["result"] and view["result"] | {"reason": ""}
    return kept


def test_every_kind_of_entry_is_in_a_sample():
    dumps = "".join(path.read_text(encoding="utf-8") for path in SAMPLES.parent.glob("*/*.sql"))
    stored = re.findall(r"""INTO "kibitz_entries" VALUES\('\w+',\d+,[^,]+,'(\w+)'""", dumps)
    assert set(stored) == set(ENTRY_KINDS)


@pytest.mark.parametrize("name", [name for name in TABLES if TABLES[name]["views"]])
def test_a_table_shows_each_seat_what_it_did(restored, name):
    stored, (_, views) = TABLES[name], restored
    for viewer, view in stored["views"].items():
        then = gist(view, stored["game"])
        assert as_of(then, gist(views[name][viewer], stored["game"])) == then


@pytest.mark.parametrize("name", ["sealed", "bots", "clock", "own game"])
def test_a_table_in_play_goes_on_to_its_end(restored, name):
    table, views = restored[0][name], TABLES[name]["views"]
    sealed = [
        {"seat": view["seat"], "move": view["sealed_move"]}
        for view in views.values()
        if view["sealed_move"]
    ]
    assert table.play_on()["status"] == "finished"
    record, made = table.record(), views["spectator"]["moves_made"]
    assert sorted(record["moves"][made - len(sealed) : made], key=str) == sorted(sealed, key=str)
    assert kibitz.replay(record, game=CARAVAN if name == "own game" else None).result


def test_a_waiting_table_fills_up_and_is_played(restored):
    table = restored[0]["waiting"]
    assert [table.join("Cy"), table.join("Di")] == [1, 2]
    assert table.play_on()["status"] == "finished"


def test_a_rematch_starts_when_it_is_accepted(restored):
    table = restored[0]["rematch"]
    table.client("POST", "/accept", 2).raise_for_status()
    assert table.play_on()["status"] == "finished"


def test_a_request_that_was_carried_out_stays_spent(restored):
    for seat, request_id in [(0, "taken back"), (1, "stands")]:
        assert restored[0]["sealed"].move(seat, "bet 9", request_id=request_id).json()["repeated"]


def test_the_desk_goes_on_to_its_end(restored):
    table = restored[0]["desk"]
    for command in ("close", "add Bo gold 1", "end Cy: peace"):
        table.move(2, command).raise_for_status()
    told = " ".join(table.view(2)["log"][-3:])
    assert "Sue for peace." in told
    assert "became 4, in secret" in told
    assert table.record()["result"]["winners"] == [1]


def test_finished_tables_keep_their_records_and_ratings(restored):
    tables, record = restored[0], sample("records/un-desk.json")
    assert as_of(record, tables["desk finished"].record()) == record
    result = TABLES["finished"]["views"]["0"]["result"]
    assert list(kibitz.replay(tables["finished"].record()).result.scores) == result["scores"]
    assert [tables["finished"].view(seat)["rating"] for seat in (0, 1)] == [
        {"stars": 4, "comment": "Better than I thought.\nAgain!"},
        {"stars": 5, "comment": ""},
    ]


def test_a_link_and_a_socket_still_lead_to_a_table(restored):
    table = restored[0]["finished"]
    assert "<script" in table.server.http.get(f"/t/{table.id}").raise_for_status().text
    with table.socket() as socket:
        socket.send(table.hello(1))
        assert json.loads(socket.recv(60))["seat"] == 1


@pytest.mark.multiprocess
def test_a_cookie_finds_its_seat_with_its_half_made_move_and_the_time_that_was_left(tmp_path):
    restore("../0.2/half-made.sql", tmp_path)
    stored = sample("../0.2/half-made.json")
    with Server(tmp_path) as server:
        cookie = {"Cookie": f"kibitz={stored['cookie']}"}
        (held,) = server.http.get("/client/seats", headers=cookie).json()
        table = Table(server, stored["table"])
        table.tokens[0] = held["token"]
        view = table.view(0)
    assert (view["seat"], view["draft"], view["moves_made"]) == (0, "trade Brisk", 1)
    assert view["deadline"] > time.time() + 80_000


def test_a_request_to_undo_still_waits_for_its_last_answer(tmp_path):
    restore("../0.2/undo-asked.sql", tmp_path)
    stored = sample("../0.2/undo-asked.json")
    with Server(tmp_path) as server:
        table, seat = Table(server, stored["table"]), stored["waiting"]
        table.tokens[seat] = stored["token"]
        assert (table.view()["moves_made"], table.view()["undo"]["waiting"]) == (1, [seat])
        table.client("PUT", "/undo/1", seat, agree=True).raise_for_status()
        assert table.view()["moves_made"] == 0


def test_a_window_still_has_its_answer_and_waits_for_whoever_asked_for_time(tmp_path):
    restore("../0.2/window-open.sql", tmp_path)
    stored = sample("../0.2/window-open.json")
    with Server(tmp_path, FOOD_FIGHT) as server:
        table = Table(server, stored["table"])
        table.tokens = {int(seat): token for seat, token in stored["tokens"].items()}
        assert (table.view()["to_act"], table.view(2)["sealed_move"]) == ([1], "whistle")
        table.move(1, "whistle").raise_for_status()
        assert table.view()["log"][-1] == "Player 2 played a Whistle."
