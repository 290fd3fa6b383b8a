"""Reading which places a map's sheet has, and which of them are linked."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from kibitz.engine import limits
from kibitz.engine.components.boards.misspellings import is_slip, misspellings
from kibitz.engine.loader.spreadsheets.grid import SheetRow
from kibitz.engine.loader.spreadsheets.map_layout import MapTable
from kibitz.engine.loader.spreadsheets.place_lists import index_of, pieces_of, places_in
from kibitz.engine.view.card_face import DASHES
from kibitz.util.text import clipped, quoted, squash, suggestion


@dataclass
class Network:
    """Each place is spelt throughout as it is where it is first named."""

    links: dict[str, list[str]] = field(default_factory=dict)
    rows: dict[str, SheetRow] = field(default_factory=dict)  # where each place is first named
    link_rows: dict[tuple[str, str], SheetRow] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_places(found: MapTable, rows: list[SheetRow]) -> Network:
    """Each row is a place. A neighbour must have a row too, so a misspelt one is never new."""
    table, network, known = found.table, Network(), dict[str, str]()
    for row in rows:
        name = _name(found, row, found.names)
        if (first := known.setdefault(squash(name), name)) in network.rows:
            earlier = network.rows[first].number
            why = "keep one row for each place, or for a row for each link, head them From and To"
            raise table.fault(row, found.names, f"row {earlier} is {clipped(first)} too; {why}")
        network.rows[name] = row
    by_pieces = index_of(network.rows)
    for place, row in network.rows.items():
        network.links[place] = []
        for column in found.neighbours:
            try:
                others = list(places_in(row.cells[column], by_pieces))
            except LookupError as unknown:
                (name,) = unknown.args
                hint = suggestion(name, network.rows) or " Give it one, or correct its name."
                raise table.fault(row, column, f"{quoted(name)} has no row.{hint}") from None
            if place in others:
                raise table.fault(row, column, f"{clipped(place)} is linked to itself")
            network.links[place] += others
    linked = {other for others in network.links.values() for other in others}
    if not linked and len(rows) > 1:
        raise table.fault(table.headings, found.neighbours[0], "no place has any neighbours")
    for place, row in network.rows.items():
        if place not in linked and not any(row.cells[column] for column in found.neighbours):
            why = "delete the row, or if it is a place, write - for its neighbours"
            raise table.fault(row, found.names, f"nothing is linked to {quoted(place)}; {why}")
    network.notes += _one_sided(network)
    return network


def _one_sided(network: Network) -> Iterator[str]:
    """If most links are given at both ends, one that is not may be a mistake."""
    pairs = [(a, b) for a, others in network.links.items() for b in others]
    lone = [(a, b) for a, b in pairs if a not in network.links[b]]
    for a, b in lone[:5] if 2 * len(lone) < len(pairs) else ():
        where = f"row {network.rows[b].number}"
        yield f"{where}: {b} does not list {a}, which lists it. They are linked both ways."


def read_links(found: MapTable, rows: list[SheetRow]) -> Network:
    """Each row is a link, or with a dash for its other end, just a place."""
    table, network, known, alone = found.table, Network(), dict[str, str](), list[str]()
    (other_end,) = found.neighbours

    def place(row: SheetRow, column: int) -> str:
        name = _name(found, row, column)
        name = known.setdefault(squash(name), name)
        network.links.setdefault(name, [])
        network.rows.setdefault(name, row)
        return name

    for row in rows:
        one = place(row, found.names)
        if not row.cells[other_end]:
            why = "name the link's other end, or write - if there is none, or delete the row"
            raise table.fault(row, other_end, f"it is blank; {why}")
        if row.cells[other_end] in DASHES:
            alone.append(one)
            continue
        if (other := place(row, other_end)) == one:
            raise table.fault(row, other_end, f"{clipped(one)} is linked to itself")
        first = network.link_rows.setdefault((min(one, other), max(one, other)), row)
        rest = (column for column in table.columns if column not in (found.names, other_end))
        if differing := [column for column in rest if first.cells[column] != row.cells[column]]:
            why = "two places have only one link, so make the rows agree, or delete one"
            raise table.fault(row, differing[0], f"row {first.number} has this link too; {why}")
        network.links[one].append(other)
    _refuse_doubtful_names(found, network, alone)
    for one, other in itertools.combinations(network.links, 2):
        if is_slip(one, other, or_changed=True):
            where = f"row {network.rows[other].number}"
            network.notes.append(f"{where}: {other} and {one} are taken as different places.")
    return network


def _refuse_doubtful_names(found: MapTable, network: Network, alone: list[str]) -> None:
    def fault(name: str, why: str) -> Exception:
        row = network.rows[name]
        is_first = squash(row.cells[found.names]) == squash(name)
        return found.table.fault(row, found.names if is_first else found.neighbours[0], why)

    known = set(map(squash, network.links))
    declare = "If it is one place of its own, add a row for it with - as the other end."
    for name in network.links:
        pieces = pieces_of(name)
        if pieces[1:] and name not in alone and not known.isdisjoint(map(squash, pieces)):
            raise fault(name, f"{quoted(name)} is a list; give each link a row. {declare}")
    for name, meant, _ in reversed([*misspellings(network.links, alone)]):
        raise fault(name, f"{quoted(name)} has no other link. Did you mean {meant}? {declare}")


def _name(found: MapTable, row: SheetRow, column: int) -> str:
    name = " ".join(row.cells[column].split())
    if not squash(name):
        raise found.table.fault(row, column, "a place needs a name, with a letter or a digit")
    if len(name) > limits.NAME or not name.isprintable():
        why = f"a place's name is at most {limits.NAME} characters that can be printed"
        raise found.table.fault(row, column, f"{why}, and not {quoted(name)}")
    return name
