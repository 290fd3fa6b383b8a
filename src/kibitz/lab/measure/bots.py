"""Chooses the bots of a playtest: the usual one, and a weaker and a stronger for its ladder."""

from collections.abc import Sequence
from dataclasses import replace

from kibitz.bots.registry import BRIEF, LEARNT, built_in_bot, effort_setting
from kibitz.lab.run.custom_bots import CustomBot
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import Variant

_WEAKER, _STRONGER = 4, 8  # The ladder's simulations are the usual bot's, by these factors.
_LEAST_STRONG_SEARCH = 100  # with a model, since the usual bot may not search at all
_AIMED_EFFORT = 0.15  # a share of the usual bot's effort
_SCRIPTS_RIVAL = 32  # simulations, for a game that can't be learnt


def usual_player(
    variants: Sequence[Variant], name: str | None, *, brief: bool = False, longest: bool = True
) -> Player:
    """Return one bot for all the variants, so that none has had more learning than another.

    With no name, it learns the full course or the `brief` one, or has plain search to be sized.
    A longer course from `kibitz train` is used if `longest` allows, and every variant has the same.
    """
    if name and (script := CustomBot.load(name)):
        return Player(script.name, script=script)
    bot = built_in_bot(name or f"{BRIEF if brief else LEARNT}:0")
    players = [Player.named(bot.name, variant) for variant in variants]
    if not all(player.effort for player in players):
        return Player.plain(min(bot.budget(variant.players) for variant in variants))
    if longest and len(set(players)) == 1:
        return players[0]
    return replace(players[0], effort=bot.level.effort * effort_setting())


def weaker_player(usual: Player, variant: Variant) -> Player:
    """It is the usual bot itself, if that is a script or is already the weakest that thinks."""
    if usual.effort:
        return Player.named(f"{BRIEF}:0", variant)
    return usual if usual.script else usual.searching(max(usual.simulations // _WEAKER, 1))


def stronger_player(usual: Player) -> Player | None:
    """A script has no way to think harder."""
    least = _LEAST_STRONG_SEARCH if usual.effort else 0
    return None if usual.script else usual.searching(max(_STRONGER * usual.simulations, least))


def own_challenger(usual: Player, variant: Variant) -> Player | None:
    """Return the bot with which the lab tries to beat its usual one. Plain search has none."""
    if usual.script:
        rival = Player.named(f"{BRIEF}:0", variant)
        return rival if rival.effort else Player.plain(_SCRIPTS_RIVAL)
    if not usual.effort:
        return None
    return Player("a learner aimed at them", 0, usual.effort, 1, _AIMED_EFFORT * usual.effort)


def levels(usual: Player, variant: Variant) -> list[Player]:
    """Return `easy` and `medium` as they play with no search, if the usual bot is `strong` so."""
    if not (usual.effort and usual.is_compiled) or usual.learns_briefly:
        return [weaker] if (weaker := weaker_player(usual, variant)) != usual else []
    easy, medium = (replace(Player.named(n, variant), simulations=0) for n in ("easy", "medium"))
    return [easy, replace(medium, effort=usual.effort)]
