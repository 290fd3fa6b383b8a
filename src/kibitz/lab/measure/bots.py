"""Chooses the bots of a playtest: the usual one, and a weaker and a stronger for its ladder."""

from collections.abc import Sequence
from dataclasses import replace

from kibitz.bots.registry import BRIEF, LEARNT, built_in_bot, effort_setting
from kibitz.lab.run.player import Player
from kibitz.lab.run.variant import Variant

_WEAKER, _STRONGER = 4, 8  # The ladder's simulations are the usual bot's, by these factors.
_LEAST_STRONG_SEARCH = 200  # with a model, since the usual bot may not search at all


def usual_player(
    variants: Sequence[Variant], name: str | None, *, brief: bool = False, longest: bool = True
) -> Player:
    """Return one bot for all the variants, so that none has had more learning than another.

    With no name, it learns the full course or the `brief` one, and its search is yet to be sized.
    A longer course from `kibitz train` is used if `longest` allows, and every variant has the same.
    """
    bot = built_in_bot(name or f"{BRIEF if brief else LEARNT}:0")
    players = [Player.named(bot.name, variant) for variant in variants]
    if not all(player.effort for player in players):
        return Player.plain(min(bot.budget(variant.players) for variant in variants))
    if longest and len(set(players)) == 1:
        return players[0]
    return replace(players[0], effort=bot.level.effort * effort_setting())


def weaker_player(usual: Player, variant: Variant) -> Player:
    """It is the usual bot itself, if that is already the weakest that thinks."""
    if usual.effort:
        return Player.named("easy", variant)
    return usual.searching(max(usual.simulations // _WEAKER, 1))


def stronger_player(usual: Player) -> Player:
    least = _LEAST_STRONG_SEARCH if usual.effort else 0
    return usual.searching(max(_STRONGER * usual.simulations, least))
