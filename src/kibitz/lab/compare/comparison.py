"""Playtesting two sets of rules on the same seeds, to see what a change does."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from kibitz.bots.registry import bot_name
from kibitz.lab.compare.paired_games import ComparedMetric, paired
from kibitz.lab.measure.plan import MAIN_SECONDS, RunSize, choose_size, run_stages
from kibitz.lab.measure.statistics import Verdict
from kibitz.lab.playtest import Report, ReportedFinding
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

Fate = Literal["fixed", "unsettled", "remains", "new"]
_FATES: dict[Verdict, Fate] = {"sound": "fixed", "inconclusive": "unsettled", "flaw": "remains"}
_ALWAYS_SOUGHT = ("dead-move", "rare-event")  # so if B has no word of one, it is gone


class FlawChange(NamedTuple):
    """What became of a flaw. `new` is one that was not found on the first side."""

    fate: Fate
    before: ReportedFinding | None
    after: ReportedFinding | None

    def to_json(self) -> dict[str, Any]:
        either = self.before or self.after
        texts = {"a": self.before and self.before.text, "b": self.after and self.after.text}
        return {"kind": either and either.finding.kind, "fate": self.fate, **texts}


@dataclass(frozen=True)
class Comparison:
    first: Report
    second: Report
    size: RunSize
    lines: list[ComparedMetric]

    def changes(self) -> Iterator[FlawChange]:
        before, after = _by_subject(self.first), _by_subject(self.second)
        told = set()
        for subject, item in before.items():
            if item.finding.verdict == "flaw":
                # Where the opening order is the order of the seats, it is reported as that.
                same = (
                    subject if subject in after or subject[1] != "order" else (subject[0], "seat")
                )
                now = after.get(same)
                told.add(same)
                absent: Fate = "fixed" if item.finding.kind in _ALWAYS_SOUGHT else "unsettled"
                yield FlawChange(_FATES[now.finding.verdict] if now else absent, item, now)
        for subject, item in after.items():
            if item.finding.verdict == "flaw" and subject not in told:
                yield FlawChange("new", before.get(subject), item)

    def to_json(self) -> dict[str, Any]:
        sides = {"a": self.first.variant, "b": self.second.variant}
        return {
            **{
                key: {"game": v.listing.name, "options": dict(v.options)}
                for key, v in sides.items()
            },
            "players": self.first.variant.players,
            "games": self.size.games,
            "bots": bot_name(self.size.simulations),
            "seed": self.first.seed,
            "figures": [line.to_json() for line in self.lines],
            "findings": [change.to_json() for change in self.changes()],
        }


def compare(
    first: Variant,
    second: Variant,
    seed: int,
    crew: Scheduler,
    games: int | None,
    simulations: int | None,
) -> Comparison:
    """Both sides get the bots and the number of games that suit the dearer."""
    sizes = [
        choose_size(
            one, seed, crew, seconds=MAIN_SECONDS * 0.6, simulations=simulations, games=games
        )
        for one in (first, second)
    ]
    size = min(sizes, key=lambda size: (size.simulations, size.games))
    with paired() as pairs:
        before = run_stages(first, seed, size, crew, pairs.first, "A")
        after = run_stages(second, seed, size, crew, pairs.second, "B")
        lines = pairs.lines(before.main, after.main)
    return Comparison(Report(seed, [before]), Report(seed, [after]), size, lines)


def _by_subject(report: Report) -> dict[tuple[str, str], ReportedFinding]:
    items = (item for verdict in reversed(_FATES) for item in report.items(verdict))
    return {(item.finding.kind, item.finding.subject): item for item in items}
