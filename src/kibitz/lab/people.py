"""What happened when people played. It is never mixed with the bots' figures."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kibitz.engine.words import counted
from kibitz.lab.sheets import Column, Row, Table
from kibitz.lab.statistics import Sums
from kibitz.lab.variant import Variant

_COMMENTS = 200  # the latest


@dataclass(frozen=True)
class People:
    games: int
    under_other_rules: int  # or other options; these count only for ratings and comments
    tables: list[Table]
    comments: list[dict[str, Any]]

    @property
    def summary(self) -> str:
        if not self.games:
            return "The database has no finished game of this with a person in it."
        text = f"People finished {counted(self.games, 'game')}."
        other = f" Other rules or options applied in {self.under_other_rules:,}"
        return text + f"{other}, and only their ratings count." * bool(self.under_other_rules)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"tables": {table.key: table.to_json() for table in self.tables}}


def people_of(records: Iterable[Mapping[str, Any]], variant: Variant) -> People:
    sums: defaultdict[Hashable, Sums] = defaultdict(Sums)
    comments: deque[dict[str, Any]] = deque(maxlen=_COMMENTS)
    games, others, counts = 0, 0, set()
    for record in records:
        persons = [seat for seat, sitter in enumerate(record["seats"]) if not sitter["bot"]]
        if not persons:
            continue
        same = (record["rules"], record["options"]) == (
            variant.listing.version,
            dict(variant.options),
        )
        games, others = games + 1, others + (not same)
        stars = [rating["stars"] for rating in record["ratings"]]
        sums["stars", same].add_share(sum(stars), len(stars))
        comments.extend(
            {"stars": rating["stars"], "comment": rating["comment"], "players": record["players"]}
            | {"same_rules": same}
            for rating in record["ratings"]
            if rating["comment"]
        )
        if same:
            counts.add(record["players"])
            _add(sums, record, persons)
    tables = [table for table in _tables(sums, sorted(counts)) if table.rows]
    return People(games, others, tables, list(reversed(comments)))


def _add(sums: Mapping[Hashable, Sums], record: Mapping[str, Any], persons: list[int]) -> None:
    players, winners = record["players"], record["result"]["winners"]
    shares = [(seat in winners) / max(len(winners), 1) for seat in range(players)]
    sums["moves", players].add(len(record["moves"]))
    if len(persons) < players:
        sums["against bots", players].add_share(sum(shares[s] for s in persons), bool(winners))
        return
    for seat, share in enumerate(shares):
        sums["seat", players, seat].add_share(share, bool(winners))


def _tables(sums: Mapping[Hashable, Sums], counts: list[int]) -> Iterable[Table]:
    rows = [
        Row(label, [replace(sums["stars", same].ratio(), bounds=(1, 5))])
        for same, label in ((True, "These rules"), (False, "Other rules or options"))
        if sums["stars", same].n
    ]
    yield Table("ratings", "Ratings", [Column("Stars, of 5", "number")], rows)
    rows = [
        Row(counted(n, "player"), [sums["moves", n].ratio(), sums["against bots", n].share()])
        for n in counts
    ]
    columns = [Column("Moves", "number"), Column("People's wins, at tables with bots")]
    yield Table("games", "Their games", columns, rows)
    for n in counts:
        seats = range(n) if sums["seat", n, 0].n else ()
        rows = [Row(f"Seat {seat + 1}", [sums["seat", n, seat].share()]) for seat in seats]
        title = f"Wins by seat, with {counted(n, 'player')} and no bots"
        yield Table(f"seats-{n}", title, [Column("Wins", mark=1 / n)], rows)
