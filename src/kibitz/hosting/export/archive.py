"""Exporting old tables as records, and removing them from the database."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from kibitz.engine.loader.bundle import Bundle
from kibitz.engine.play.config import FORMAT
from kibitz.engine.play.record import save_record
from kibitz.hosting.errors import NoSuchTable
from kibitz.hosting.game.hosted_game import HostedGame, UnavailableGame
from kibitz.hosting.game.outcomes import MoveHistory
from kibitz.hosting.game_store import GameStore
from kibitz.hosting.storage.backend import Backend, cause_of
from kibitz.hosting.storage.database import open_database
from kibitz.hosting.storage.schema import tables
from kibitz.hosting.storage.table_store import StoredTable, read_table
from kibitz.hosting.table.state import Table
from kibitz.util.errors import KibitzError
from kibitz.util.files import file_name, make_folder, write_whole

_BATCH = 100  # tables removed at once, so that a server is never kept waiting


def archive(
    database: str | None, folder: Path, before: float, *, unfinished: bool, remove: bool
) -> Iterator[tuple[int, int]]:
    """Those untouched since `before`. Gives how many of each batch were exported, and removed."""
    backend, game_store = open_database(database, create=False), GameStore()
    old = sa.select(tables.c.id).where(tables.c.updated_at < before)
    old = old if unfinished else old.where(tables.c.status == "finished")
    try:
        make_folder(folder, private=True)
        with backend.reader.begin() as connection:
            ids = connection.scalars(old).all()
        for start in range(0, len(ids), _BATCH):
            batch = _read(backend, ids[start : start + _BATCH], before)
            for stored in batch:
                _export(stored, game_store, folder)
            yield len(batch), _remove(backend, batch, folder) if remove else 0
    except sa.exc.SQLAlchemyError as error:
        raise KibitzError(f"The database refused: {cause_of(error)}") from None
    finally:
        backend.close()


def _read(backend: Backend, ids: Sequence[str], before: float) -> list[StoredTable]:
    batch = []
    with backend.reader.begin() as connection:
        for table_id in ids:
            try:
                stored = read_table(connection, table_id)
            except NoSuchTable:
                continue
            if all(at < before for at, _ in stored.entries):  # if not, someone has just come back
                batch.append(stored)
    return batch


def _export(stored: StoredTable, game_store: GameStore, folder: Path) -> None:
    header = stored.header
    table = Table(header, stored.entries, functools.partial(_contest, stored, game_store), 0)
    record = stored.record or table.game.record() or _bare_record(table)
    if table.decision:
        record = table.annotate_record(record)
    times = [datetime.fromtimestamp(at, UTC).isoformat() for at, _ in stored.entries]
    beside = {
        "table": {
            "id": header.id,
            "from": min(times, default=None),
            "to": max(times, default=None),
        },
        "talk": [remark._asdict() for remark in table.talk],
        "ratings": [vars(rating) for rating in table.ratings.values()],
    }
    if stored.sources:
        _export_rules(stored.sources, folder)
    save_record(folder / file_name(header.game, f"{header.id}.json"), record | beside, private=True)


def _contest(stored: StoredTable, game_store: GameStore, past: MoveHistory) -> HostedGame:
    if stored.record:
        return UnavailableGame("", stored.record, past)
    return game_store.restore_game(stored.header, past, None, None)  # which runs no designer's file


def _bare_record(table: Table) -> dict[str, Any]:
    """With no story, which takes the rules to tell."""
    header, moves = table.header, [{"seat": seat, "move": move} for seat, move in table.moves]
    opening = {"format": FORMAT, "game": header.game, "players": header.players}
    return {**opening, **header.config, "moves": moves, "log": [], "result": None}


def _export_rules(sources: Bundle, folder: Path) -> None:
    home = folder / file_name(sources.name, sources.version.removeprefix("sha256:")[:12])
    for name, content in sources.files:
        path = home / name
        if not path.exists() and path.resolve().is_relative_to(home.resolve()):
            make_folder(path.parent)
            write_whole(path, content)


def _remove(backend: Backend, batch: Sequence[StoredTable], folder: Path) -> int:
    """A table that has changed since it was read stays."""
    if sys.platform != "win32":  # the files are on the disk, and their names must be too
        descriptor = os.open(folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)
    removed = 0
    with backend.engine.begin() as connection:
        for stored in batch:
            same = tables.c.id == stored.header.id, tables.c.length == len(stored.entries)
            removed += connection.execute(tables.delete().where(*same)).rowcount
    return removed
