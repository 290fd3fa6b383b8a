"""Playtests two variants on the same seeds, and says what became of each flaw."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from kibitz.engine.loader.card_changes import changes_json
from kibitz.lab.compare.changed_cards import (
    ComparedCard,
    card_finding,
    changed_cards,
    compared_cards,
)
from kibitz.lab.compare.paired_games import ComparedMetric, PairedGames
from kibitz.lab.findings import Report, ReportedFinding
from kibitz.lab.measure.bots import usual_player
from kibitz.lab.measure.plan import Study
from kibitz.lab.measure.sizing import RunSize, choose_size
from kibitz.lab.report.model import Verdict
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant

Fate = Literal["fixed", "unsettled", "remains", "new"]
_FATES: dict[Verdict, Fate] = {"sound": "fixed", "inconclusive": "unsettled", "flaw": "remains"}
_SHARE = 0.5  # of a playtest's games, for each side
# If B does not mention one of these, it is fixed.
_ALWAYS_CHECKED = "dead-move", "rare-event", "weak-bots"


class FlawChange(NamedTuple):
    """What became of a flaw. Its fate is `new` if it was found only on the second side."""

    fate: Fate
    before: ReportedFinding | None
    after: ReportedFinding | None

    def to_json(self) -> dict[str, Any]:
        either = self.before or self.after
        texts = {"a": self.before and self.before.text, "b": self.after and self.after.text}
        card = {"card": either.card} if either and either.card else {}
        return {"kind": either and either.finding.kind, **card, "fate": self.fate, **texts}


@dataclass(frozen=True)
class Comparison:
    first: Report
    second: Report
    size: RunSize
    metrics: list[ComparedMetric]

    @property
    def cards(self) -> list[ComparedCard]:
        """The cards that differ between the sides."""
        names = changed_cards(self.first.variant, self.second.variant)
        return compared_cards(self.first.results[0], self.second.results[0], names)

    def changes(self) -> Iterator[FlawChange]:
        before, after = _by_subject(self.first), _by_subject(self.second)
        matched = set()
        for (kind, subject), old in before.items():
            if old.finding.verdict == "flaw":
                # Where the opening order is the order of the seats, it is reported by seat.
                by_seat = subject == "order" and (kind, subject) not in after
                matched.add(key := (kind, "seat" if by_seat else subject))
                new = after.get(key) or _same_card(self.second, old)
                is_checked = kind in _ALWAYS_CHECKED and not self.second.withheld
                if_absent: Fate = "fixed" if is_checked else "unsettled"
                yield FlawChange(_FATES[new.finding.verdict] if new else if_absent, old, new)
        for key, new in after.items():
            if new.finding.verdict == "flaw" and key not in matched:
                yield FlawChange("new", before.get(key) or _same_card(self.first, new), new)

    def to_json(self) -> dict[str, Any]:
        return {
            "a": _side_json(self.first),
            "b": _side_json(self.second),
            "players": self.first.variant.players,
            "games": self.size.games,
            "bots": self.size.player.name,
            "effort": self.size.player.effort,
            "seed": self.first.seed,
            "figures": [metric.to_json() for metric in self.metrics],
            "worths": [card.to_json() for card in self.cards],
            "findings": [change.to_json() for change in self.changes()],
        }


def compare(
    first: Variant,
    second: Variant,
    seed: int,
    scheduler: Scheduler,
    games: int | None,
    bots: str | None,
) -> Comparison:
    """Both sides get the bots and the number of games that suit the slower of the two."""
    player = usual_player([first, second], bots)
    sizes = (
        choose_size(side, seed, scheduler, _SHARE, games, player, size_search=not bots)
        for side in (first, second)
    )
    size = slowest(sizes)
    with closing(PairedGames()) as pairs:
        before, after = (
            Study(side, seed, size, scheduler, name).run((), listener)
            for side, name, listener in (
                (first, "A", pairs.add_first),
                (second, "B", pairs.add_second),
            )
        )
    metrics = pairs.metrics(before.main, after.main)
    return Comparison(Report(seed, [before]), Report(seed, [after]), size, metrics)


def slowest(sizes: Iterable[RunSize]) -> RunSize:
    """Return the size that suits the variant whose games cost most."""
    return min(sizes, key=lambda size: (size.player.simulations, size.games, -size.game_seconds))


def _side_json(report: Report) -> dict[str, Any]:
    variant = report.variant
    return {
        "game": variant.loaded.name,
        "options": dict(variant.options),
        "cards": changes_json(variant.card_changes),
        "withheld": bool(report.withheld),
    }


def _same_card(report: Report, other: ReportedFinding) -> ReportedFinding | None:
    """A report names only the cards that are out of line, so judge this one for itself."""
    results = report.results[0]
    if not other.card or report.withheld:
        return None
    found = card_finding(results, other.card, other.finding.kind)
    return ReportedFinding(results, found, report.game) if found else None


def _by_subject(report: Report) -> dict[tuple[str, str], ReportedFinding]:
    found = (one for verdict in reversed(_FATES) for one in report.findings(verdict))
    return {(one.finding.kind, one.finding.subject): one for one in found}
