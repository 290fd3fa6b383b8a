"""Reads the records of people's finished games, for a playtest report."""

import functools
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from kibitz.hosting.game.hosted_game import UnavailableGame
from kibitz.hosting.storage.backend import cause_of
from kibitz.hosting.storage.database import open_database
from kibitz.hosting.storage.schema import entries, tables
from kibitz.hosting.storage.table_store import StoredTable, read_table
from kibitz.hosting.table.state import Table
from kibitz.util.errors import KibitzError


def finished_games(database: str, game: str) -> Iterator[dict[str, Any]]:
    """Yields each record, oldest first. Its `ratings` has the last rating that each seat gave."""
    backend = open_database(database, create=False)
    finished = (tables.c.game == game) & tables.c.record.is_not(None)
    rated = sa.select(entries.c.table_id, entries.c.data).join(tables)
    rated = rated.where(finished, entries.c.kind == "rated").order_by(entries.c.number)
    records = sa.select(tables.c.id, tables.c.record).where(finished)
    records = records.order_by(tables.c.created_at, tables.c.id).execution_options(yield_per=100)
    # A record that was stored by an earlier Kibitz does not say who moved, but its journal does.
    timed_out = (entries.c.kind == "moved") & (entries.c.data["by"].as_string() == "clock")
    absences = sa.select(entries.c.table_id).join(tables).distinct()
    absences = absences.where(finished, (entries.c.kind == "left") | timed_out)
    try:
        with backend.reader.begin() as connection:
            ratings: dict[str, dict[int, Any]] = {}
            for table, rating in connection.execute(rated):
                ratings.setdefault(table, {})[rating["seat"]] = rating
            with_absences = set(connection.scalars(absences))
            for table, record in connection.execute(records):
                if table in with_absences:
                    record = _annotate_record(read_table(connection, table))
                yield record | {"ratings": list(ratings.get(table, {}).values())}
    except sa.exc.SQLAlchemyError as error:
        raise KibitzError(f"Can't read the database: {cause_of(error)}") from None
    finally:
        backend.close()


def _annotate_record(stored: StoredTable) -> dict[str, Any]:
    without_rules = functools.partial(UnavailableGame, "", stored.record)
    return Table(stored.header, stored.entries, without_rules, 0).record()
