"""The finished games in a database, as a designer would look back on them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from kibitz.hosting.game.hosted_game import UnavailableGame
from kibitz.hosting.storage.backend import cause_of
from kibitz.hosting.storage.database import open_database
from kibitz.hosting.storage.schema import entries, tables
from kibitz.hosting.storage.table_store import read_table
from kibitz.hosting.table.state import Table
from kibitz.util.errors import KibitzError


def finished_games(database: str, game: str) -> Iterator[dict[str, Any]]:
    """Each record, oldest first, with `ratings`: the last that each seat gave."""
    backend = open_database(database, create=False)
    ours = (tables.c.game == game) & tables.c.record.is_not(None)
    rated = sa.select(entries.c.table_id, entries.c.data).join(tables)
    rated = rated.where(ours, entries.c.kind == "rated").order_by(entries.c.number)
    records = sa.select(tables.c.id, tables.c.record).where(ours)
    # A record that was stored by an earlier Kibitz does not say who moved, but its journal does.
    timed_out = (entries.c.kind == "moved") & (entries.c.data["by"].as_string() == "clock")
    absences = sa.select(entries.c.table_id).join(tables).distinct()
    absences = absences.where(ours, (entries.c.kind == "left") | timed_out)
    try:
        with backend.reader.begin() as connection:
            ratings: dict[str, dict[int, Any]] = {}
            for table, rating in connection.execute(rated):
                ratings.setdefault(table, {})[rating["seat"]] = rating
            with_absences = set(connection.scalars(absences))
            for table, record in connection.execute(
                records.order_by(tables.c.created_at, tables.c.id).execution_options(yield_per=100)
            ):
                whole = _annotated(connection, table, record) if table in with_absences else record
                yield whole | {"ratings": list(ratings.get(table, {}).values())}
    except sa.exc.SQLAlchemyError as error:
        raise KibitzError(f"Can't read the database: {cause_of(error)}") from None
    finally:
        backend.close()


def _annotated(connection: sa.Connection, table_id: str, record: dict[str, Any]) -> dict[str, Any]:
    stored = read_table(connection, table_id)
    table = Table(stored.header, stored.entries, lambda past: UnavailableGame("", record, past), 0)
    return table.record()
