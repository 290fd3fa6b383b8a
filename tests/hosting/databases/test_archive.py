"""`kibitz archive`, beside a running server."""

import json
import math
import stat
import time

import pytest

import kibitz
from kibitz.cli.app import run
from kibitz.hosting.export import archive
from support import ALLOTMENT

SHORT = {"game": "bidwar-blackjack", "players": 2, "options": {"hands": 1}, "pace": 0}


@pytest.fixture
def archived(database, tmp_path, capsys):
    def command(*flags):
        folder = tmp_path / "old"
        code = run(["archive", str(folder), "--database", database.url, *flags])
        records = [json.loads(path.read_bytes()) for path in folder.glob("*.json")]
        said = "".join(capsys.readouterr())
        return code, said, {record["table"]["id"]: record for record in records}

    return command


def test_finished_tables_are_exported_whole_and_removed_only_if_asked(database, serve, archived):
    server = serve(database)
    ended, going = server.table(**SHORT), server.table(**SHORT)
    ended.client("POST", "/talk", 0, text="Psst.", to=1).raise_for_status()
    ended.play_on()
    ended.client("PUT", "/rating", 1, stars=4, comment="Fun.").raise_for_status()
    record = ended.record()
    assert archived("--remove") == (0, "No finished table is 90 days old.\n", {})

    _, said, kept = archived("--days", "0")
    assert (list(kept), "add --remove" in said) == ([ended.id], True)
    assert ended.record() == record == {key: kept[ended.id][key] for key in record}
    assert kept[ended.id]["talk"] == [{"seat": 0, "name": "Ann", "text": "Psst.", "to": 1}]
    assert kept[ended.id]["ratings"] == [{"seat": 1, "stars": 4, "comment": "Fun."}]

    assert "Removed 1 " in archived("--days", "0", "--remove")[1]
    assert ended.ask("GET", "").status_code == ended.move(0, "fold").status_code == 404
    assert database.run("SELECT DISTINCT table_id FROM kibitz_entries") == [(going.id,)]
    assert going.play_on()["result"]


@pytest.mark.multiprocess
def test_abandoned_tables_can_be_replayed_by_their_own_rules(database, serve, archived, tmp_path):
    server = serve(database, ALLOTMENT)
    own, built_in = server.table("allotment", 2, pace=0), server.table("bailout", 2, pace=0)
    empty, desk = server.table("bailout", 3, people=0), server.table("un-desk", 1)
    desk.join("Master")
    own.play_on(4)
    built_in.play_on(3)
    _, _, kept = archived("--days", "0", "--unfinished", "--remove")
    assert set(kept) == {own.id, built_in.id, empty.id, desk.id}
    assert database.run("SELECT id FROM kibitz_tables") == []
    (rules,) = (tmp_path / "old").glob("*/allotment.py")
    assert kibitz.replay(kept[own.id], rules).moves_made == 4
    assert kibitz.replay(kept[built_in.id]).moves_made == 3
    assert built_in.move(0, "raise taxes").status_code == 404


@pytest.mark.multiprocess
def test_a_table_stays_if_it_changes_or_its_file_fails(database, serve, tmp_path, monkeypatch):
    table, save = serve(database).table(**SHORT), archive.save_record

    def sweep():
        return list(
            archive.archive(database.url, tmp_path, time.time(), unfinished=True, remove=True)
        )

    blocker = tmp_path / f"bidwar-blackjack-{table.id}.json"
    blocker.mkdir()
    with pytest.raises(kibitz.KibitzError, match="Can't write"):
        sweep()
    blocker.rmdir()
    monkeypatch.setattr(archive, "save_record", lambda *a, **_: (save(*a), table.move(0, "fold")))
    assert sweep() == [(1, 0)]
    assert table.view()["moves_made"] == 1


def test_a_wrong_age_or_database_is_refused(tmp_path, capsys):
    assert run(["archive", str(tmp_path), "--days", "-1"]) == 2
    assert run(["archive", str(tmp_path), "--database", str(tmp_path / "none.db")]) == 2
    assert "--days must be from 0 to 36,500.\nThere is no database at" in capsys.readouterr().err


@pytest.mark.multiprocess
def test_only_their_owner_can_read_the_records_whatever_the_folder(database, serve, tmp_path):
    serve(database).table("bidwar-blackjack", 2)
    (folder := tmp_path / "open to all").mkdir(0o755)
    list(archive.archive(database.url, folder, math.inf, unfinished=True, remove=False))
    assert [stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()] == [0o600]
