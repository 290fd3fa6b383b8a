"""Lays out what `kibitz train` prints."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from kibitz.engine.loader.card_changes import changes_json
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.options import Options
from kibitz.engine.model.spelling import to_json
from kibitz.terminal.style import FAINT, printable
from kibitz.util.text import counted

if TYPE_CHECKING:
    from kibitz.bots.learn.model import Model

_MARGIN = 1.96  # standard errors, for an interval of 95%


@dataclass(frozen=True)
class Training:
    game: LoadedGame
    players: int
    options: Options
    effort: float
    model: Model
    was_learnt: bool  # whether it was already in the cache

    @property
    def is_improving(self) -> bool | None:
        """Whether the last stretch of learning made a clear gain. It is None if nobody measured."""
        earlier = self.model.curve[:-1]
        return earlier[-1].shortfall > _MARGIN * earlier[-1].error if earlier else None

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "players": self.players,
            "options": to_json(vars(self.options)),
            "cards": changes_json(self.game.card_changes),
            "effort": self.effort,
            "games": self.model.games,
            "already_learnt": self.was_learnt,
            "improving": self.is_improving,
            "curve": [checkpoint._asdict() for checkpoint in self.model.curve],
        }


def training_page(training: Training) -> RenderableType:
    spec, model = training.game.spec, training.model
    title = Text(printable(f"{spec.title}, for {counted(training.players, 'player')}"), "bold")
    learnt = "had already learnt" if training.was_learnt else "have learnt"
    games = counted(model.games, "game")
    summary = Text(f"The bots {learnt} it from {games}, at an effort of {training.effort:g}.")
    if training.is_improving is None:
        verdict = "That is too short a course to show whether they are still improving."
        return Group(title, summary, Text(verdict))
    for_points = spec.aim == "score"
    form = "z,.2f" if for_points else "z.1%"
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("After games", "Mean score" if for_points else "Wins", "Behind by"):
        table.add_column(heading, justify="right")
    for stage in model.curve:
        gap = f"{stage.shortfall:{form}} ± {_MARGIN * stage.error:{form}}"
        is_last = stage is model.curve[-1]
        table.add_row(f"{stage.games:,}", f"{stage.reward:{form}}", "" if is_last else gap)
    method = "Each row is the bot at that stage, at a table of finished bots, with no search."
    last = counted(model.games - model.curve[-2].games, "game")
    verdict = (
        f"The bots are still improving: the last {last} made a clear gain."
        if training.is_improving
        else f"The bots have levelled off: the last {last} made no clear gain."
    )
    return Group(title, summary, table, Text(method, FAINT), Text(verdict))
