"""A playtest's report: every topic's findings, gravest first, with games to show them."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kibitz.engine.loader.card_changes import changes_json
from kibitz.engine.play.match import Match
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.running import replay
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.model import Finding, ReportTable, Section, Verdict
from kibitz.lab.run.variant import Variant
from kibitz.lab.topics import (
    boards,
    cards,
    choices,
    coverage,
    dead_moves,
    difficulty,
    dominant_strategy,
    fairness,
    length,
    runaway_leader,
    skill,
    trust,
    winning,
)
from kibitz.lab.topics.judge import with_second_opinion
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
ALPHAS = {
    winning: 0,
    cards: 0.01,
    difficulty: 0.001,
    fairness: 0.02,
    length: 0.003,
    skill: 0.003,
    choices: 0,
    runaway_leader: 0.003,
    dead_moves: 0.004,
    dominant_strategy: 0.003,
    coverage: 0.001,
    trust: 0.002,
}
_BOARD_ALPHA = 0.005  # In a game with a board, the others make room for this.
# Any other kind of finding weighs 1.
_WEIGHTS = {
    trust.KIND: 100,
    cards.STRONG: 2.5,
    "stalls": 1.2,
    cards.WEAK: 0.6,
    "dead-move": 0.45,
    "rare-event": 0.1,
}


@dataclass(frozen=True)
class ExampleGame:
    """One of the games that were measured, which the reader of the report can step through."""

    totals: Totals = field(compare=False, repr=False)
    name: str
    number: int
    treatment: Treatment | None

    @classmethod
    def of(
        cls, results: Results, totals: Totals, number: int, treatment: Treatment | None = None
    ) -> ExampleGame:
        name = f"{results.variant.players}-players-game-{number + 1}"
        if treatment:
            kind = "challenger" if totals is results.challenge else "trial"
            name += f"-{kind}-{totals.experiment.treatments.index(treatment) + 1}"
        return cls(totals, name + "-by-lot" * (totals is results.picks), number, treatment)

    @property
    def bots(self) -> list[str]:
        return [bot.name for bot in self.totals.experiment.lineup(self.number, self.treatment)]

    @property
    def caption(self) -> str:
        players = self.totals.variant.players
        if not self.treatment:
            by_lot = " Some of their choices were made by lot." * self.totals.experiment.draws_lots
            return f"Game {self.number + 1:,}, between {self.bots[0]} bots.{by_lot}"
        subject, rest = self.treatment.subject.name, self.treatment.others.name
        does = str(self.treatment.strategy or f"is {subject}")
        does += ", like the rest of that team" * (subject != rest and self.bots.count(subject) > 1)
        others = f" The others are {rest}." * (players > 1 and rest in self.bots)
        return f"Player {self.number % players + 1} {does}.{others}"

    def replay(self) -> Match:
        return replay(self.totals.experiment, self.number, self.treatment)


@dataclass(frozen=True)
class ReportedFinding:
    """A finding, with the results that it came from."""

    results: Results
    finding: Finding
    game: str  # as the user named it

    @property
    def players(self) -> int:
        return self.results.variant.players

    @property
    def card(self) -> str:
        """The name of the card that it is about, if it is about one."""
        return self.finding.subject if self.finding.kind in (cards.STRONG, cards.WEAK) else ""

    @property
    def priority(self) -> tuple[float, float]:
        weight, severity = _WEIGHTS.get(self.finding.kind, 1), self.finding.severity
        return weight * min(max(severity, 0.5), 2), severity

    @property
    def text(self) -> str:
        return sentence(f"With {counted(self.players, 'player')} {self.finding.text}")

    @property
    def command(self) -> str:
        """What to run next about a flaw, if anything."""
        variant, remedy = self.results.variant, self.finding.remedy
        if not remedy or self.finding.verdict != "flaw":
            return ""
        flags = ["--players", str(self.players)] * (self.players != variant.spec.typical)
        flags += [word for setting in variant.settings for word in ("--set", setting)]
        return shlex.join(
            ["kibitz", remedy[0], self.game or variant.loaded.name, *flags, *remedy[1:]]
        )

    @property
    def example(self) -> ExampleGame:
        results = self.results
        kept = [one for one in (results.main, results.challenge, results.picks) if one]
        for tag in self.finding.example_tags:
            for totals in kept:
                if game := totals.example(tag):
                    return ExampleGame.of(results, totals, *game)
        return Report.first_game(results)

    def to_json(self) -> dict[str, Any]:
        data = {"kind": self.finding.kind, "players": self.players, "text": self.text}
        data |= {"card": self.card} if self.card else {}
        data["table"] = self.finding.table
        data |= {"command": self.command} if self.command else {}
        if self.finding.verdict != "sound":
            data["example"] = f"examples/{self.example.name}.json"
        return data


@dataclass(frozen=True)
class Report:
    seed: int
    results: Sequence[Results]  # one for each player count that was studied in full
    other_counts: Sequence[Results] = ()  # of a co-operative game, with only its levels of bot
    game: str = ""  # as the user named it

    @property
    def variant(self) -> Variant:
        return self.results[0].variant

    @cached_property
    def chapters(self) -> list[tuple[Results, list[Section]]]:
        """The sections for each player count. The counts share the chance of a false alarm."""
        alphas: dict[Any, float] = dict(ALPHAS)
        if self.variant.spec.constants.boards:
            rest = 1 - _BOARD_ALPHA / sum(ALPHAS.values())
            alphas = {boards: _BOARD_ALPHA} | {topic: rest * ALPHAS[topic] for topic in ALPHAS}
        alphas = {topic: alpha / len(self.results) for topic, alpha in alphas.items()}
        return [
            (results, [topic.section(results, alpha) for topic, alpha in alphas.items()])
            for results in self.results
        ]

    @cached_property
    def withheld(self) -> list[Results]:
        """The player counts at which the bots play so poorly that they can't judge the game."""
        return [
            results
            for results, sections in self.chapters
            for section in sections
            if any(one.kind == trust.KIND and one.verdict == "flaw" for one in section.findings)
        ]

    @property
    def cooperative_counts(self) -> list[Results]:
        counts = (one for one in (*self.results, *self.other_counts) if one.cooperative)
        return sorted(counts, key=lambda results: results.variant.players)

    @property
    def levels(self) -> ReportTable | None:
        """How hard the game is, if the players are allies."""
        return difficulty.table(self.cooperative_counts) if self.cooperative_counts else None

    @property
    def headline(self) -> list[str]:
        return list(map(difficulty.headline, self.cooperative_counts))

    def how_it_is_won(self, results: Results) -> Sequence[str]:
        return () if results in self.withheld else winning.section(results, 0).lines

    def findings(self, verdict: Verdict) -> list[ReportedFinding]:
        """Flaws and inconclusive findings come gravest first."""
        found = [
            ReportedFinding(results, finding, self.game)
            for results, sections in self.chapters
            for section in sections
            for finding in map(with_second_opinion, section.findings)
            if finding.verdict == verdict
            and (results not in self.withheld or finding.kind == trust.KIND)
        ]
        if verdict != "sound":
            found.sort(key=lambda one: one.priority, reverse=True)
        return found

    @property
    def examples(self) -> list[ExampleGame]:
        found = (*self.findings("flaw"), *self.findings("inconclusive"))
        firsts = map(self.first_game, self.results)
        return list(dict.fromkeys([*(finding.example for finding in found), *firsts]))

    @staticmethod
    def first_game(results: Results) -> ExampleGame:
        return ExampleGame.of(results, results.main, 0)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self.variant.loaded.name,
            "rules": self.variant.loaded.version,
            "options": dict(self.variant.options),
            "cards": changes_json(self.variant.card_changes),
            "seed": self.seed,
            "headline": self.headline,
            "levels": self.levels and self.levels.to_json(),
            "findings": [finding.to_json() for finding in self.findings("flaw")],
            "inconclusive": [finding.to_json() for finding in self.findings("inconclusive")],
            "sound": [finding.to_json() for finding in self.findings("sound")],
            "studies": [self._chapter_json(*chapter) for chapter in self.chapters],
            "caveats": CAVEATS,
        }

    def _chapter_json(self, results: Results, sections: list[Section]) -> dict[str, Any]:
        tables = (table for section in sections for table in section.tables)
        return {
            "players": results.variant.players,
            "games": results.main.games,
            "bots": results.player.name,
            "effort": results.player.effort,
            "withheld": results in self.withheld,
            "how_it_is_won": self.how_it_is_won(results),
            "tables": {table.key: table.to_json() for table in tables},
        }
