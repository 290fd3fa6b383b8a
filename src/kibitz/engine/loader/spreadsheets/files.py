"""Reading a sheet that lies beside a game's module, whichever kind of file it is."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from kibitz.engine import limits
from kibitz.engine.analysis.source import LOADER
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.spreadsheets.delimited import read_delimited
from kibitz.engine.loader.spreadsheets.grid import WORKBOOK, Grid
from kibitz.util.files import read_limited
from kibitz.util.text import quoted

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # how .xls files start, and workbooks that have a password


def read_grid(
    caller: Mapping[str, Any],
    file: str | os.PathLike[str],
    worksheet: str | None,
    is_heading: Callable[[str], bool],
    holds: str,
) -> Grid:
    """`caller` is the module's globals, and `holds` is "cards" or "map"."""
    folder, path = Path(caller.get("__file__", ".")).parent, Path(file)
    file = (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
    if LOADER in caller:
        content = caller[LOADER].read(file)
    else:
        noun = "deck" if holds == "cards" else holds
        content = read_limited(folder / file, limits.GAME_FILE_BYTES, noun)
    if content.startswith(WORKBOOK):
        # Calamine is loaded only for a game that needs it.
        from kibitz.engine.loader.spreadsheets.workbooks import read_workbook

        return replace(read_workbook(file, content, worksheet, is_heading, holds), holds=holds)
    if content.startswith(_OLD_OFFICE):
        raise RulesError(
            f"{file} is an .xls workbook, or has a password. Save it as .xlsx or .ods, without one."
        )
    if worksheet is not None:
        raise RulesError(f"{file} is not a workbook, so it has no worksheet {quoted(worksheet)}.")
    return replace(read_delimited(file, content, is_heading), holds=holds)
