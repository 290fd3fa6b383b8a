"""Sorts a user's settings into options and changes to cards, and makes the changes."""

from collections.abc import Mapping
from typing import Any

from kibitz.engine.loader.card_changes import COPIES, CardChange, names_card, read_change
from kibitz.engine.loader.registry import LoadedGame, with_card_changes
from kibitz.util.errors import KibitzError


def with_settings(loaded: LoadedGame, settings: Any) -> tuple[LoadedGame, Any]:
    """Return the game with its cards changed, and the other settings, which are not yet checked.

    Changes that `loaded` already has are kept, unless a setting replaces them.
    """
    if not isinstance(settings, Mapping):
        return loaded, settings
    original = loaded.original or loaded
    changes, options = {change.key: change for change in loaded.card_changes}, {}
    for key, value in settings.items():
        if names_card(original.spec, key):
            change = read_change(original.spec, key, value)
            changes[change.key] = change
        else:
            options[key] = value
    return _changed(original, sorted(changes.values())), options


def _changed(original: LoadedGame, wanted: list[CardChange]) -> LoadedGame:
    # A card's own value is no change, unless it was derived from something that has changed.
    loaded, made = original, set[CardChange]()
    while unmet := [change for change in wanted if not _is_met(change, loaded, wanted)]:
        if made.issuperset(unmet):
            raise _refusal(unmet[0], original)
        made.update(unmet)
        loaded = with_card_changes(original, tuple(sorted(made)))
    return loaded


def _is_met(change: CardChange, loaded: LoadedGame, wanted: list[CardChange]) -> bool:
    cards = loaded.spec.cards
    is_gone = all(card.name != change.card for card in cards)
    return change.holds_in(cards) or (is_gone and (change.card, COPIES, 0) in wanted)


def _refusal(change: CardChange, original: LoadedGame) -> KibitzError:
    if change.attribute not in vars(original.spec.cards[change.card]):
        return KibitzError(
            f"The number of copies of {change.card} is set by the game's code, so a setting can't "
            "change it. That works only for a deck that is used as read_cards() gives it."
        )
    return KibitzError(
        f"{change.key} can't be changed by a setting, since the game's own files do not give it "
        "to Card(). Change it where it is set."
    )
