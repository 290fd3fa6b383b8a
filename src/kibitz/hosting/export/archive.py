"""Exports old tables as records, and removes them from the database."""

import functools
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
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

_BATCH_SIZE = 100  # Tables are removed this many at a time, so that a server is never kept waiting.


def archive(
    database: str | None, folder: Path, before: float, *, unfinished: bool, remove: bool
) -> Iterator[tuple[int, int]]:
    """Exports tables untouched since `before`. Each batch yields (exported, removed) counts."""
    backend, game_store = open_database(database, create=False), GameStore()
    old = sa.select(tables.c.id).where(tables.c.updated_at < before)
    old = old if unfinished else old.where(tables.c.status == "finished")
    try:
        make_folder(folder, private=True)
        with backend.reader.begin() as connection:
            ids = connection.scalars(old).all()
        for start in range(0, len(ids), _BATCH_SIZE):
            batch = _read_batch(backend, ids[start : start + _BATCH_SIZE], before)
            for stored in batch:
                _export(stored, game_store, folder)
            yield len(batch), _remove(backend, batch, folder) if remove else 0
    except sa.exc.SQLAlchemyError as error:
        raise KibitzError(f"The database refused: {cause_of(error)}") from None
    finally:
        backend.close()


def _read_batch(backend: Backend, ids: Sequence[str], before: float) -> list[StoredTable]:
    batch = []
    with backend.reader.begin() as connection:
        for table_id in ids:
            with suppress(NoSuchTable):
                stored = read_table(connection, table_id)
                if all(at < before for at, _ in stored.entries):  # Someone may have just returned.
                    batch.append(stored)
    return batch


def _export(stored: StoredTable, game_store: GameStore, folder: Path) -> None:
    header = stored.header
    table = Table(header, stored.entries, functools.partial(_restore_game, stored, game_store), 0)
    record = stored.record or table.game.record() or _record_without_story(table)
    if table.decision:
        record = table.annotate_record(record)
    times = [datetime.fromtimestamp(at, UTC).isoformat() for at, _ in stored.entries]
    first, last = min(times, default=None), max(times, default=None)
    extras = {
        "table": {"id": header.id, "from": first, "to": last},
        "talk": [message._asdict() for message in table.talk],
        "ratings": [vars(rating) for rating in table.ratings.values()],
    }
    if stored.bundle:
        _export_rules(stored.bundle, folder)
    path = folder / file_name(header.game, f"{header.id}.json")
    save_record(path, record | extras, private=True)


def _restore_game(stored: StoredTable, game_store: GameStore, history: MoveHistory) -> HostedGame:
    if stored.record:
        return UnavailableGame("", stored.record, history)
    return game_store.restore_game(stored.header, history, None, None)  # No designer's file runs.


def _record_without_story(table: Table) -> dict[str, Any]:
    """This record has no story, since only the rules can produce one."""
    header, moves = table.header, [{"seat": seat, "move": move} for seat, move in table.moves]
    start = {"format": FORMAT, "game": header.game, "players": header.players}
    return {**start, **header.config, "moves": moves, "log": [], "result": None}


def _export_rules(bundle: Bundle, folder: Path) -> None:
    game_folder = folder / file_name(bundle.name, bundle.version.removeprefix("sha256:")[:12])
    for name, content in bundle.files:
        path = game_folder / name
        if not path.exists() and path.resolve().is_relative_to(game_folder.resolve()):
            make_folder(path.parent)
            write_whole(path, content)


def _remove(backend: Backend, batch: Sequence[StoredTable], folder: Path) -> int:
    """A table that has changed since it was read stays."""
    if sys.platform != "win32":  # The files are on the disk, and their names must be too.
        descriptor = os.open(folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)
    removed = 0
    with backend.engine.begin() as connection:
        for stored in batch:
            unchanged = tables.c.id == stored.header.id, tables.c.length == len(stored.entries)
            removed += connection.execute(tables.delete().where(*unchanged)).rowcount
    return removed
