"""The finished games in a database, as a designer would look back on them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from kibitz.engine.errors import KibitzError
from kibitz.tables.backend import cause_of
from kibitz.tables.database import open_database
from kibitz.tables.schema import entries, tables


def finished_games(database: str, game: str) -> Iterator[dict[str, Any]]:
    """Each record, oldest first, with `ratings`: the last that each seat gave."""
    backend = open_database(database, create=False)
    ours = (tables.c.game == game) & tables.c.record.is_not(None)
    rated = sa.select(entries.c.table_id, entries.c.data).join(tables)
    rated = rated.where(ours, entries.c.kind == "rated").order_by(entries.c.number)
    records = sa.select(tables.c.id, tables.c.record).where(ours)
    try:
        with backend.reader.begin() as connection:
            ratings: dict[str, dict[int, Any]] = {}
            for table, rating in connection.execute(rated):
                ratings.setdefault(table, {})[rating["seat"]] = rating
            for table, record in connection.execute(
                records.order_by(tables.c.created_at, tables.c.id).execution_options(yield_per=100)
            ):
                yield record | {"ratings": list(ratings.get(table, {}).values())}
    except sa.exc.SQLAlchemyError as error:
        raise KibitzError(f"Can't read the database: {cause_of(error)}") from None
    finally:
        backend.close()
