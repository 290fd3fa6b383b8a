"""What tuning found, and how to use it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kibitz.engine.components.cards import attributes_of
from kibitz.engine.loader.card_changes import changes_json
from kibitz.engine.model.spelling import spelling
from kibitz.lab.compare.changed_cards import ComparedCard
from kibitz.lab.compare.paired_games import ComparedMetric
from kibitz.lab.measure.sizing import RunSize
from kibitz.lab.run.variant import Variant, format_setting
from kibitz.lab.tune.ranges import Ranges, card_of, changed_settings, value_of
from kibitz.lab.tune.targets import GoalResult

_SHEETS = ".csv", ".xlsx", ".ods"


@dataclass(frozen=True)
class Tuning:
    start: Variant
    best: Variant
    seed: int
    ranges: Ranges
    losses: dict[Variant, float]  # of each trial
    trial_sizes: Sequence[RunSize]
    size: RunSize  # of the games on fresh seeds, from which all that follows comes
    metrics: list[ComparedMetric]  # `start` beside `best`
    cards: list[ComparedCard]
    goals: list[GoalResult]
    drawbacks: list[str]
    is_harmless: bool  # whether the cards were measured, and no other went out of line

    @property
    def changes(self) -> list[str]:
        return _changes(self.start, self.best)

    @property
    def flags(self) -> str:
        return shlex.join(_flags("--set", self.changes))

    def command(self, game: str, bots: str | None) -> str:
        """Return the command that shows what else the changes do, if there are any."""
        start = self.start
        flags = ["--players", str(start.players)] * (start.players != start.spec.typical)
        flags += [*_flags("--set", start.settings), *_flags("--try", self.changes)]
        flags += ["--bots", bots] if bots else []
        return shlex.join(["kibitz", "compare", game, *flags]) if self.changes else ""

    def edits(self) -> Iterator[str]:
        """Say how to make each change to a card for good."""
        loaded = self.start.loaded
        files = [name for name, _ in loaded.bundle.files] if loaded.bundle else []
        sheets = [name for name in files if name.lower().endswith(_SHEETS)]
        where = sheets[0] if len(sheets) == 1 else "the game's files"
        for setting in filter(card_of, changed_settings(self.start, self.best)):
            name, _, attribute = setting.rpartition(".")
            old, new = (spelling(value_of(one, setting)) for one in (self.start, self.best))
            text = f"In {where}, change the {attribute} of {name} from {old} to {new}."
            cards = [card for card in self.start.spec.cards if card.name == name][:1]
            texts = (v for card in cards for v in attributes_of(card).values() if type(v) is str)
            if old.isdigit() and any(re.search(rf"\b{old}\b", one) for one in texts):
                text += " Its text may need the same change."
            yield text

    def to_json(self, command: str) -> dict[str, Any]:
        met = {"sound": True, "flaw": False, "inconclusive": None}
        return {
            "game": self.start.loaded.name,
            "players": self.start.players,
            "bots": self.size.player.name,
            "effort": self.size.player.effort,
            "seed": self.seed,
            "options": dict(self.best.options),
            "cards": changes_json(self.best.card_changes),
            "changes": self.changes,
            "command": command,
            "goals": [{"goal": g.goal, "met": met[g.verdict], "text": g.text} for g in self.goals],
            "drawbacks": self.drawbacks,
            "figures": [metric.to_json() for metric in self.metrics],
            "worths": [card.to_json() for card in self.cards],
            "trials": [
                {"changes": _changes(self.start, variant), "loss": round(loss, 4)}
                for variant, loss in self.losses.items()
            ],
        }


def _changes(start: Variant, other: Variant) -> list[str]:
    return [format_setting(n, value_of(other, n)) for n in changed_settings(start, other)]


def _flags(flag: str, settings: Sequence[str]) -> list[str]:
    return [word for setting in settings for word in (flag, setting)]
