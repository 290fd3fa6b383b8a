"""SQLite's WAL-reset fault needs a write during another connection's checkpoint. There is none."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from kibitz.hosting.storage.database import open_database
from kibitz.hosting.storage.table_store import TableStore


def test_the_log_is_copied_back_only_while_nobody_can_write(tmp_path, monkeypatch):
    file, connect, checkpoints = tmp_path / "tables.db", sqlite3.connect, []
    store = TableStore(open_database(str(file)))

    class Watched(sqlite3.Connection):
        def execute(self, statement):
            if "wal_checkpoint" in statement:
                rival = closing(connect(file, timeout=0))
                with rival as writer, pytest.raises(sqlite3.OperationalError) as refused:
                    writer.execute("BEGIN IMMEDIATE")
                checkpoints.append(str(refused.value))
            return super().execute(statement)

    monkeypatch.setattr(sqlite3, "connect", lambda name: connect(name, factory=Watched))

    async def write_20_megabytes():
        for number in range(40):
            await store.save_note("test", str(number), "x" * 500_000)
            assert (tmp_path / "tables.db-wal").stat().st_size < 5_000_000
        automatic = "PRAGMA wal_autocheckpoint"
        assert await store.backend.read(lambda c: c.exec_driver_sql(automatic).scalar()) == 0
        assert len(await store.notes("test")) == 40

    asyncio.run(write_20_megabytes())
    store.backend.close()
    assert checkpoints == ["database is locked"] * 4
