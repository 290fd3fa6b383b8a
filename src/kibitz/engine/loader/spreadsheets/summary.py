"""What was read from a sheet, in words, so that its designer can see that it was read rightly."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from kibitz.engine.components.cards import Cards
from kibitz.engine.loader.spreadsheets.grid import HeadedGrid, SheetRow
from kibitz.util.text import clipped, counted, listed, quoted, squash

_TYPES = {int: "number", bool: "yes or no", str: "text"}
_MOST_ROWS_LISTED = 8


@dataclass(frozen=True)
class Summary:
    table: HeadedGrid
    cards: Cards
    rows: list[SheetRow]
    skipped: Mapping[int, str]  # why, by the row's number
    names: list[int]  # columns
    copies: int | None
    attributes: Mapping[str, int]
    values: Mapping[str, list[Any]]  # of each attribute, row by row

    @property
    def headline(self) -> str:
        kinds = counted(len(set(self.cards)), "kind")
        return f"{self.table.grid.source}: {counted(len(self.cards), 'card')} of {kinds}."

    @property
    def details(self) -> list[str]:
        heading = self.table.heading
        names = listed(map(heading, self.names)) or "no column, so the cards are numbered"
        copies = "no column, so one a row" if self.copies is None else heading(self.copies)
        each = (
            described(heading(at), key, self.values[key]) for key, at in self.attributes.items()
        )
        attributes = ", ".join(each) or "none"
        lines = [f"Names: {names}.", f"Copies: {copies}.", f"Attributes: {attributes}."]
        return lines + left_out(self.table, self.skipped)

    @property
    def notes(self) -> Iterator[str]:
        """List what was read as it stands, but is often a mistake."""
        source = self.table.grid.source
        bare = [
            row.number for row in self.rows if row.width == 1 and row.number not in self.skipped
        ]
        if self.table.headings.width > 1 and 0 < 2 * len(bare) < len(self.rows):
            yield f"{source}, {_rows(bare)}: a name alone counts as a card. Delete any that is not."
        yield from near_values(self.table, self.attributes, self.values)


class MapSummary(NamedTuple):
    headline: str
    details: list[str]
    notes: list[str]


def left_out(table: HeadedGrid, skipped: Mapping[int, str]) -> list[str]:
    reasons: dict[str, list[int]] = {}
    for number, why in sorted(skipped.items()):
        reasons.setdefault(why, []).append(number)
    parts = [f"{_rows(numbers)} ({why})" for why, numbers in reasons.items()]
    parts += [f"worksheet {clipped(name)}" for name in table.grid.other_worksheets]
    return [f"Left out: {', '.join(parts)}."] * bool(parts)


def near_values(
    table: HeadedGrid, attributes: Mapping[str, int], values: Mapping[str, list[Any]]
) -> Iterator[str]:
    """Point out each column of text that has two spellings of one value."""
    for name, own in values.items():
        spellings: dict[str, str] = {}
        for text in (value for value in own if type(value) is str):
            first = spellings.setdefault(_loosely(text), text)
            if first != text:
                yield (
                    f"{table.grid.source}: {table.heading(attributes[name])} has both "
                    f"{quoted(first)} and {quoted(text)}, which the rules take as different."
                )
                break


def described(heading: str, name: str, values: list[Any]) -> str:
    kind = type(values[0])
    renamed = "" if squash(heading) == squash(name) and name[-1] != "_" else f" as {name}"
    return f"{heading}{renamed} ({_TYPES.get(kind, kind.__name__)})"


def _loosely(text: str) -> str:
    """Remove the differences that are easily typed by accident."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def _rows(numbers: list[int]) -> str:
    shown: list[object] = [*numbers[:_MOST_ROWS_LISTED]]
    if more := len(numbers) - len(shown):
        shown.append(f"{more} more")
    return f"{'rows' if len(numbers) > 1 else 'row'} {listed(shown)}"
