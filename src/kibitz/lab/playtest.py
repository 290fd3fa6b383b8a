"""`kibitz playtest`: measures each player count, and ranks the findings of every topic."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kibitz.engine.play.match import Match
from kibitz.lab.measure.bots import usual_player
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.plan import MAIN_SECONDS, choose_size, run_stages
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.totals import Listener
from kibitz.lab.report.model import Finding, Section, Verdict
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from kibitz.lab.topics import (
    choices,
    coverage,
    dead_moves,
    dominant_strategy,
    fairness,
    length,
    runaway_leader,
    skill,
)
from kibitz.util.text import counted, sentence

FORMAT = 1
CAVEATS = (
    "Bots played these games, not people. They can't tell whether a game is fun, easy to learn or "
    "quick at a real table.",
    "They never talk, bluff by manner, make deals or bear a grudge, and they remember every card.",
    "They are not perfect players, so a move that pays off slowly or is hard to use may seem idle, "
    "and a person may find a strategy that they missed.",
)
# Each topic may have this chance of a false alarm. Together they make 5%.
_TOPICS = {
    fairness: 0.03,
    length: 0.003,
    skill: 0.004,
    choices: 0,
    runaway_leader: 0.004,
    dead_moves: 0.004,
    dominant_strategy: 0.004,
    coverage: 0.001,
}
_WEIGHTS = {"stalls": 1.2, "dead-move": 0.45, "rare-event": 0.1}  # Any other kind weighs 1.
_MAX_GAMES_NEEDED = 1_000_000


@dataclass(frozen=True)
class ExampleGame:
    """One of the main games, which the reader of the report can step through."""

    results: Results = field(compare=False, repr=False)
    players: int
    number: int
    treatment: Treatment | None

    @property
    def name(self) -> str:
        treatments = self.results.main.experiment.treatments
        suffix = f"-trial-{treatments.index(self.treatment) + 1}" if self.treatment else ""
        return f"{self.players}-players-game-{self.number + 1}{suffix}"

    @property
    def bots(self) -> list[str]:
        lineup = self.results.main.experiment.lineup(self.number, self.treatment)
        return [player.name for player in lineup]

    @property
    def caption(self) -> str:
        if not self.treatment:
            return f"Game {self.number + 1:,}, between {self.bots[0]} bots."
        subject, rest = self.treatment.subject.name, self.treatment.others.name
        does = str(self.treatment.strategy or f"is {subject}")
        does += ", like the rest of that team" * (subject != rest and self.bots.count(subject) > 1)
        others = f" The others are {rest}." * (self.players > 1 and rest in self.bots)
        return f"Player {self.number % self.players + 1} {does}.{others}"

    def replay(self) -> Match:
        return self.results.main.experiment.replay(self.number, self.treatment)


@dataclass(frozen=True)
class ReportedFinding:
    """A finding, with the results that it came from."""

    results: Results
    finding: Finding

    @property
    def players(self) -> int:
        return self.results.variant.players

    @property
    def games_needed(self) -> int:
        """The games that would settle the finding, rounded up to two significant figures."""
        games = self.results.main.games * self.finding.games_factor
        step: int = 10 ** max(int(math.log10(max(games, 1))) - 1, 0)
        return min(math.ceil(games / step) * step, _MAX_GAMES_NEEDED)

    @property
    def priority(self) -> float:
        return _WEIGHTS.get(self.finding.kind, 1) * min(max(self.finding.severity, 0.5), 2)

    @property
    def text(self) -> str:
        text = sentence(f"With {counted(self.players, 'player')} {self.finding.text}")
        if self.finding.verdict != "inconclusive":
            return text
        about = "over" if self.games_needed == _MAX_GAMES_NEEDED else "about"
        return f"{text} Inconclusive: {about} {self.games_needed:,} games would settle it."

    @property
    def example(self) -> ExampleGame:
        examples = self.results.main.examples
        tag = next(tag for tag in (*self.finding.example_tags, "any") if tag in examples)
        return ExampleGame(self.results, self.players, *examples[tag])

    def to_json(self) -> dict[str, Any]:
        data = {"kind": self.finding.kind, "players": self.players, "text": self.text}
        data["table"] = self.finding.table
        if self.finding.verdict == "inconclusive":
            data["games_needed"] = self.games_needed
        if self.finding.verdict != "sound":
            data["example"] = f"examples/{self.example.name}.json"
        return data


@dataclass(frozen=True)
class Report:
    seed: int
    results: Sequence[Results]  # one for each player count

    @property
    def variant(self) -> Variant:
        return self.results[0].variant

    @cached_property
    def chapters(self) -> list[tuple[Results, list[Section]]]:
        """The sections for each player count. The counts share the chance of a false alarm."""
        alphas = {topic: alpha / len(self.results) for topic, alpha in _TOPICS.items()}
        return [
            (results, [topic.section(results, alpha) for topic, alpha in alphas.items()])
            for results in self.results
        ]

    def findings(self, verdict: Verdict) -> list[ReportedFinding]:
        """Flaws and inconclusive findings come gravest first."""
        found = [
            ReportedFinding(results, finding)
            for results, sections in self.chapters
            for section in sections
            for finding in section.findings
            if finding.verdict == verdict
        ]
        return found if verdict == "sound" else sorted(found, key=lambda one: -one.priority)

    @property
    def examples(self) -> list[ExampleGame]:
        found = (*self.findings("flaw"), *self.findings("inconclusive"))
        firsts = map(self.first_game, self.results)
        return list(dict.fromkeys([*(finding.example for finding in found), *firsts]))

    @staticmethod
    def first_game(results: Results) -> ExampleGame:
        return ExampleGame(results, results.variant.players, 0, None)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self.variant.loaded.name,
            "rules": self.variant.loaded.version,
            "options": dict(self.variant.options),
            "seed": self.seed,
            "findings": [finding.to_json() for finding in self.findings("flaw")],
            "inconclusive": [finding.to_json() for finding in self.findings("inconclusive")],
            "sound": [finding.to_json() for finding in self.findings("sound")],
            "studies": [_chapter_json(*chapter) for chapter in self.chapters],
            "caveats": CAVEATS,
        }


def playtest(
    variants: Sequence[Variant],
    seed: int,
    scheduler: Scheduler,
    *,
    games: int | None = None,
    bots: str | None = None,
    listener: Listener = lambda *_: None,
) -> Report:
    """Unless `bots` says otherwise, several player counts each get only a brief course."""
    player = usual_player(variants, bots, brief=len(variants) > 1)
    seconds = MAIN_SECONDS * min(2 / len(variants), 1)  # Several counts share twice the time.
    results = []
    for variant in variants:
        size = choose_size(variant, seed, scheduler, seconds, games, player, size_search=not bots)
        name = counted(variant.players, "player")
        results.append(run_stages(variant, seed, size, scheduler, listener, name))
    return Report(seed, results)


def _chapter_json(results: Results, sections: list[Section]) -> dict[str, Any]:
    return {
        "players": results.variant.players,
        "games": results.main.games,
        "bots": results.player.name,
        "effort": results.player.effort,
        "tables": {table.key: table.to_json() for section in sections for table in section.tables},
    }
