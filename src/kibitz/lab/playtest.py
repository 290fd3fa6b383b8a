"""A playtest from start to finish: studies of each player count, read as ranked findings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from kibitz.bots.registry import bot_name
from kibitz.engine.play.match import Match
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.metrics import GameMetrics
from kibitz.lab.measure.plan import MAIN_SECONDS, Results, choose_size, run_stages
from kibitz.lab.measure.statistics import Verdict
from kibitz.lab.report.model import Finding, Section, rounded_up
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.lab.topics import sections
from kibitz.util.text import counted, sentence

FORMAT = 1
CAVEATS = (
    "Bots played these games, not people. They can't tell whether a game is fun, easy to learn or "
    "quick at a real table.",
    "They never talk, bluff by manner, make deals or bear a grudge, and they remember every card.",
    "They look only a little way ahead, so a move that pays off slowly may seem idle, and a person "
    "may find a strategy that they missed.",
)
_WEIGHTS = {"stalls": 1.2, "dead-move": 0.45, "rare-event": 0.1}  # any other kind weighs 1
_MOST_NEEDED = 1_000_000


@dataclass(frozen=True)
class ExampleGame:
    """One of a study's games."""

    study: Results = field(compare=False, repr=False)
    players: int
    number: int
    trial: Treatment | None

    @property
    def name(self) -> str:
        trials = self.study.main.series.trials
        replay = f"-trial-{trials.index(self.trial) + 1}" if self.trial else ""
        return f"{self.players}-players-game-{self.number + 1}{replay}"

    @property
    def bots(self) -> list[str]:
        usual = self.study.main.series.simulations
        trial = self.trial or Treatment(usual, usual)
        bots = [bot_name(trial.table)] * self.players
        bots[self.number % self.players] = bot_name(trial.hero)
        return bots

    @property
    def about(self) -> str:
        if not self.trial:
            return f"Game {self.number + 1:,}, between {self.bots[0]} bots."
        does = self.trial.habit or f"is {bot_name(self.trial.hero)}"
        others = f" The others are {bot_name(self.trial.table)}." * (self.players > 1)
        return f"Player {self.number % self.players + 1} {does}.{others}"

    def match(self) -> Match:
        return self.study.main.series.match(self.number, self.trial)


@dataclass(frozen=True)
class ReportedFinding:
    """A finding, with the study that it came from."""

    study: Results
    finding: Finding

    @property
    def players(self) -> int:
        return self.study.variant.players

    @property
    def games_needed(self) -> int:
        return min(rounded_up(self.study.main.games * self.finding.more), _MOST_NEEDED)

    @property
    def text(self) -> str:
        text = sentence(f"With {counted(self.players, 'player')} {self.finding.text}")
        if self.finding.verdict != "inconclusive":
            return text
        about = "over" if self.games_needed == _MOST_NEEDED else "about"
        return f"{text} Inconclusive: {about} {self.games_needed:,} games would settle it."

    @property
    def example(self) -> ExampleGame:
        kept = self.study.main.examples
        sort = next(sort for sort in (*self.finding.example, "any") if sort in kept)
        return ExampleGame(self.study, self.players, *kept[sort])

    def to_json(self) -> dict[str, Any]:
        data = {"kind": self.finding.kind, "players": self.players, "text": self.text}
        data |= {"table": self.finding.table}
        unsettled = self.finding.verdict == "inconclusive"
        return data | {"games_needed": self.games_needed} if unsettled else data


@dataclass(frozen=True)
class Report:
    seed: int
    studies: Sequence[Results]

    @property
    def variant(self) -> Variant:
        return self.studies[0].variant

    @cached_property
    def parts(self) -> list[tuple[Results, list[Section]]]:
        return [(one, sections(one, len(self.studies))) for one in self.studies]

    def items(self, verdict: Verdict) -> list[ReportedFinding]:
        """The gravest first."""
        found = [
            ReportedFinding(one, finding)
            for one, its_sections in self.parts
            for section in its_sections
            for finding in section.findings
            if finding.verdict == verdict
        ]
        return sorted(found, key=_gravity, reverse=True) if verdict != "sound" else found

    @property
    def examples(self) -> list[ExampleGame]:
        items = (*self.items("flaw"), *self.items("inconclusive"))
        firsts = map(self.first_game, self.studies)
        return list(dict.fromkeys([*(item.example for item in items), *firsts]))

    @staticmethod
    def first_game(one: Results) -> ExampleGame:
        return ExampleGame(one, one.variant.players, 0, None)

    def to_json(self) -> dict[str, Any]:
        def listed(verdict: Verdict) -> list[dict[str, Any]]:
            return [
                item.to_json() | {"example": f"examples/{item.example.name}.json"}
                for item in self.items(verdict)
            ]

        return {
            "format": FORMAT,
            "game": self.variant.listing.name,
            "rules": self.variant.listing.version,
            "options": dict(self.variant.options),
            "seed": self.seed,
            "findings": listed("flaw"),
            "inconclusive": listed("inconclusive"),
            "sound": [item.to_json() for item in self.items("sound")],
            "studies": [_study_json(*part) for part in self.parts],
            "caveats": CAVEATS,
        }


def playtest(
    variants: Sequence[Variant],
    seed: int,
    crew: Scheduler,
    *,
    games: int | None = None,
    simulations: int | None = None,
    listener: Callable[[int, int, GameMetrics], object] = lambda *_: None,
) -> Report:
    """The listener hears of each main game: its player count, its number and its account."""
    seconds = MAIN_SECONDS * min(2 / len(variants), 1)  # several counts share twice the time
    studies = []
    for variant in variants:
        size = choose_size(
            variant, seed, crew, seconds=seconds, simulations=simulations, games=games
        )
        studies.append(run_stages(variant, seed, size, crew, partial(listener, variant.players)))
    return Report(seed, studies)


def _gravity(item: ReportedFinding) -> float:
    return _WEIGHTS.get(item.finding.kind, 1) * min(max(item.finding.size, 0.5), 2)


def _study_json(one: Results, its_sections: list[Section]) -> dict[str, Any]:
    tables = (table for section in its_sections for table in section.tables)
    return {
        "players": one.variant.players,
        "games": one.main.games,
        "bots": bot_name(one.main.series.simulations),
        "tables": {table.key: table.to_json() for table in tables},
    }
