"""What happened when people played. It is never mixed with the bots' figures."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kibitz.lab.measure.statistics import Sums
from kibitz.lab.report.model import Column, ReportTable, TableRow
from kibitz.lab.run.variant import Variant
from kibitz.util.text import counted

_LATEST = 200  # comments, and games with stand-ins, that are listed


@dataclass(frozen=True)
class HumanGames:
    games: int
    under_other_rules: int  # or other options; these count only for ratings and comments
    with_stand_ins: int  # games with a move that was made for an absent person
    stand_in_moves: list[dict[str, Any]]  # the latest of those games, and which moves
    tables: list[ReportTable]
    comments: list[dict[str, Any]]

    @property
    def summary(self) -> str:
        if not self.games:
            return "The database has no finished game of this with a person in it."
        text = f"People finished {counted(self.games, 'game')}."
        other = f" Other rules or options applied in {self.under_other_rules:,}"
        text += f"{other}, and only their ratings count." * bool(self.under_other_rules)
        absent = (
            f" In {self.with_stand_ins:,}, a stand-in or the clock moved for someone, "
            "and the wins in such games are left out."
        )
        return text + absent * bool(self.with_stand_ins)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"tables": {table.key: table.to_json() for table in self.tables}}


def summarise_human_games(records: Iterable[Mapping[str, Any]], variant: Variant) -> HumanGames:
    sums: defaultdict[Hashable, Sums] = defaultdict(Sums)
    comments: deque[dict[str, Any]] = deque(maxlen=_LATEST)
    stood_in: deque[dict[str, Any]] = deque(maxlen=_LATEST)
    games, others, with_stand_ins, counts = 0, 0, 0, set()
    for record in records:
        persons = [seat for seat, sitter in enumerate(record["seats"]) if not sitter["bot"]]
        if not persons:
            continue
        same = (record["rules"], record["options"]) == (
            variant.listing.version,
            dict(variant.options),
        )
        games, others = games + 1, others + (not same)
        if made := _made_for_the_absent(record):
            with_stand_ins += 1
            about = {"game": games, "players": record["players"], "length": len(record["moves"])}
            stood_in.append(about | {"moves": made})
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
    return HumanGames(
        games, others, with_stand_ins, [*reversed(stood_in)], tables, [*reversed(comments)]
    )


def _made_for_the_absent(record: Mapping[str, Any]) -> list[dict[str, Any]]:
    numbered = enumerate(record["moves"], start=1)
    return [{"number": number, **made} for number, made in numbered if made.get("by")]


def _add(sums: Mapping[Hashable, Sums], record: Mapping[str, Any], persons: list[int]) -> None:
    players, winners = record["players"], record["result"]["winners"]
    shares = [(seat in winners) / max(len(winners), 1) for seat in range(players)]
    sums["moves", players].add(len(record["moves"]))
    for_persons = [made for made in record["moves"] if made["seat"] in persons]
    for_the_absent = len(_made_for_the_absent(record))
    sums["stand-ins", players].add_share(for_the_absent, len(for_persons))
    if for_the_absent:
        return
    if len(persons) < players:
        sums["against bots", players].add_share(sum(shares[s] for s in persons), bool(winners))
        return
    for seat, share in enumerate(shares):
        sums["seat", players, seat].add_share(share, bool(winners))


def _tables(sums: Mapping[Hashable, Sums], counts: list[int]) -> Iterable[ReportTable]:
    rows = [
        TableRow(label, [replace(sums["stars", same].ratio(), bounds=(1, 5))])
        for same, label in ((True, "These rules"), (False, "Other rules or options"))
        if sums["stars", same].n
    ]
    yield ReportTable("ratings", "Ratings", [Column("Stars, of 5", "number")], rows)
    rows = [
        TableRow(
            counted(n, "player"),
            [
                sums["moves", n].ratio(),
                sums["against bots", n].share(),
                sums["stand-ins", n].share(),
            ],
        )
        for n in counts
    ]
    columns = [
        Column("Moves", "number"),
        Column("People's wins, at tables with bots"),
        Column("People's moves that a stand-in made"),
    ]
    yield ReportTable("games", "Their games", columns, rows)
    for n in counts:
        seats = range(n) if sums["seat", n, 0].n else ()
        rows = [TableRow(f"Seat {seat + 1}", [sums["seat", n, seat].share()]) for seat in seats]
        title = f"Wins by seat, with {counted(n, 'player')} and no bots"
        yield ReportTable(f"seats-{n}", title, [Column("Wins", mark=1 / n)], rows)
