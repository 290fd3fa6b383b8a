"""`kibitz archive`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from kibitz.cli.arguments import Database, parse_number
from kibitz.terminal.style import printable
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted

_DAY, _MAX_DAYS = 86_400, 36_500


def archive(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the records go.")],
    database: Database = None,
    days: Annotated[
        int,
        typer.Option(parser=parse_number, metavar="N", help="Those untouched for so many days."),
    ] = 90,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Take abandoned tables too.")
    ] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Then delete them from the database.")
    ] = False,
) -> None:
    """Export a server's old tables as records."""
    from kibitz.hosting.export import archive as archiver  # SQLAlchemy is slow to import.

    if not 0 <= days <= _MAX_DAYS:
        raise KibitzError(f"--days must be from 0 to {_MAX_DAYS:,}.")
    before = time.time() - days * _DAY
    batches = [*archiver.archive(database, folder, before, unfinished=unfinished, remove=remove)]
    exported, removed = sum(batch[0] for batch in batches), sum(batch[1] for batch in batches)
    if not exported:
        print(f"No {'' if unfinished else 'finished '}table is {counted(days, 'day')} old.")
        return
    note = f"Removed {removed:,} from the database." if remove else "To delete them, add --remove."
    print(printable(f"Exported {counted(exported, 'table')} to {folder}. {note}"))
