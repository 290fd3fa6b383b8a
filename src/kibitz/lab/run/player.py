"""How a bot plays one variant, in a form that means the same on any worker."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from dataclasses import dataclass

from kibitz.bots.compiled_match import prepare_compiled_matches
from kibitz.bots.learn.course import Course
from kibitz.bots.learn.model import Model
from kibitz.bots.learn.play.decision import choose_move
from kibitz.bots.registry import BRIEF, LEARNT, RANDOM, SEARCH, built_in_bot
from kibitz.engine.components.chance import FastRandom
from kibitz.lab.run.custom_bots import CustomBot
from kibitz.lab.run.variant import Variant

_learning = threading.Lock()  # Learning uses every core, so a worker's threads take turns.


@dataclass(frozen=True)
class Player:
    """The effort is settled here, so that no worker's environment or cache can change a game."""

    name: str  # as --bots takes it
    simulations: int = 0  # for each decision
    effort: float = 0  # of its course of learning; with none, it uses plain search
    looseness: float = 1
    aimed_effort: float = 0  # If it is a challenger, it then learns this much against that course.
    script: CustomBot | None = None  # a bot of the user's own

    @classmethod
    def named(cls, name: str, variant: Variant) -> Player:
        """Return the bot as it would play at a table on this machine."""
        if script := CustomBot.load(name):
            return cls(script.name, script=script)
        bot = built_in_bot(name)
        if course := bot.course(variant.spec, variant.players, variant.checked_options):
            return cls(bot.name, bot.level.simulations, course.effort, bot.level.looseness)
        return cls(bot.name, bot.budget(variant.players))

    @classmethod
    def plain(cls, simulations: int) -> Player:
        return cls(f"{SEARCH}:{simulations}", simulations)

    def searching(self, simulations: int) -> Player:
        """Return a bot that has learnt the same, and does its best with so many simulations."""
        if not self.effort:
            return self.plain(simulations)
        name = f"{BRIEF if self.learns_briefly else LEARNT}:{simulations}"
        return Player(name, simulations, self.effort)

    @property
    def description(self) -> str:
        return f"{self.name}, effort {self.effort:g}" if self.effort else self.name

    @property
    def learns_briefly(self) -> bool:
        return bool(self.effort) and self.name.partition(":")[0] in (BRIEF, "easy")

    @property
    def uses_plain_search(self) -> bool:
        return bool(self.simulations) and not self.effort

    @property
    def is_random(self) -> bool:
        return not (self.simulations or self.effort or self.script)

    @property
    def is_compiled(self) -> bool:
        """Whether it needs no observation, and so can play inside machine code."""
        return not (self.simulations or self.script)

    def course(self, variant: Variant) -> Course:
        return Course.of(variant.spec, variant.players, variant.checked_options, self.effort)

    def model(self, variant: Variant) -> Model:
        """A worker that does not have the model learns the same one for itself."""
        course = self.course(variant)
        with _learning:
            return course.challenger(self.aimed_effort) if self.aimed_effort else course.learn()


RANDOM_PLAYER = Player(RANDOM)


def prepare_players(variant: Variant, players: Iterable[Player]) -> None:
    """Learn and compile all that these players need, so that the workers find it in the cache."""
    for player in dict.fromkeys(players):
        if player.uses_plain_search:
            prepare_compiled_matches(variant.spec)
        elif player.effort:
            player.course(variant).prepare()
            model, match = player.model(variant), variant.new_match(0)
            for seat in match.to_act[:1]:
                choose_move(model, match.observe(seat), 0, FastRandom(0))
