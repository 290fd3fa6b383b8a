"""Summarises the stored games that people played. They are never mixed with the bots' figures."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kibitz.lab.measure.statistics import Sums
from kibitz.lab.report.model import Column, ReportTable, TableRow
from kibitz.lab.run.variant import Variant
from kibitz.util.text import counted

_MAX_LISTED = 200  # the limit on comments, and on games with stand-ins


@dataclass(frozen=True)
class HumanGames:
    """The names of these fields are keys of `report.json`."""

    games: int
    under_other_rules: int  # or other options; these count only for ratings and comments
    with_stand_ins: int  # the number of games in which a move was made for an absent person
    stand_in_moves: list[dict[str, Any]]  # the latest of those games, with those moves
    tables: list[ReportTable]
    comments: list[dict[str, Any]]

    @property
    def summary(self) -> str:
        if not self.games:
            return "The database has no finished game of this with a person in it."
        text = f"People finished {counted(self.games, 'game')}."
        if self.under_other_rules:
            text += f" Other rules or options applied in {self.under_other_rules:,}"
            text += ", and only their ratings count."
        if self.with_stand_ins:
            text += f" In {self.with_stand_ins:,}, a stand-in or the clock moved for someone"
            text += ", and the wins in such games are left out."
        return text

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"tables": {table.key: table.to_json() for table in self.tables}}


def summarise_human_games(records: Iterable[Mapping[str, Any]], variant: Variant) -> HumanGames:
    sums: defaultdict[Hashable, Sums] = defaultdict(Sums)
    comments: deque[dict[str, Any]] = deque(maxlen=_MAX_LISTED)
    stand_ins: deque[dict[str, Any]] = deque(maxlen=_MAX_LISTED)
    games, others, with_stand_ins, player_counts = 0, 0, 0, set()
    for record in records:
        humans = [seat for seat, occupant in enumerate(record["seats"]) if not occupant["bot"]]
        if not humans:
            continue
        players, moves, ratings = record["players"], record["moves"], record["ratings"]
        same = record["rules"] == variant.loaded.version
        changed = variant.spec.non_default_options  # An old record lacks options added since.
        same = same and changed(record["options"]) == changed(dict(variant.options))
        same &= not variant.card_changes
        games, others = games + 1, others + (not same)
        absent = [{"number": n, **move} for n, move in enumerate(moves, 1) if move.get("by")]
        if absent:
            with_stand_ins += 1
            about = {"game": games, "players": players, "length": len(moves)}
            stand_ins.appendleft(about | {"moves": absent})
        sums["stars", same].add_share(sum(rating["stars"] for rating in ratings), len(ratings))
        about = {"players": players, "same_rules": same}
        comments.extendleft(
            {"stars": r["stars"], "comment": r["comment"], **about} for r in ratings if r["comment"]
        )
        if same:
            player_counts.add(players)
            sums["moves", players].add(len(moves))
            by_humans = sum(move["seat"] in humans for move in moves)
            sums["stand-ins", players].add_share(len(absent), by_humans)
            if not absent:
                _add_wins(sums, players, record["result"]["winners"], humans)
    tables = [table for table in _tables(sums, sorted(player_counts)) if table.rows]
    return HumanGames(games, others, with_stand_ins, list(stand_ins), tables, list(comments))


def _add_wins(
    sums: Mapping[Hashable, Sums], players: int, winners: list[int], humans: list[int]
) -> None:
    shares = [(seat in winners) / max(len(winners), 1) for seat in range(players)]
    if len(humans) < players:
        sums["against bots", players].add_share(sum(shares[s] for s in humans), bool(winners))
        return
    for seat, share in enumerate(shares):
        sums["seat", players, seat].add_share(share, bool(winners))


def _tables(sums: Mapping[Hashable, Sums], player_counts: list[int]) -> Iterable[ReportTable]:
    rows = [
        TableRow(label, [replace(sums["stars", same].ratio(), bounds=(1, 5))])
        for same, label in ((True, "These rules"), (False, "Other rules or options"))
        if sums["stars", same].n
    ]
    yield ReportTable("ratings", "Ratings", [Column("Stars, of 5", "number")], rows)
    rows = []
    for n in player_counts:
        shares = [sums[name, n].share() for name in ("against bots", "stand-ins")]
        rows.append(TableRow(counted(n, "player"), [sums["moves", n].ratio(), *shares]))
    titles = "People's wins, at tables with bots", "People's moves that a stand-in made"
    columns = [Column("Moves", "number"), *map(Column, titles)]
    yield ReportTable("games", "Their games", columns, rows)
    for n in player_counts:
        seats = range(n) if sums["seat", n, 0].n else ()
        rows = [TableRow(f"Seat {seat + 1}", [sums["seat", n, seat].share()]) for seat in seats]
        title = f"Wins by seat, with {counted(n, 'player')} and no bots"
        yield ReportTable(f"seats-{n}", title, [Column("Wins", baseline=1 / n)], rows)
