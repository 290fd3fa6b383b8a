"""Reading settings such as `Golden Goose.cost=7`, which change one card of a game."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum
from typing import Any, NamedTuple

from kibitz.engine import limits
from kibitz.engine.components.cards import Card, Cards, attributes_of
from kibitz.engine.model.options import SWITCH
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.spelling import spelling
from kibitz.util.errors import KibitzError
from kibitz.util.text import clipped, listed, quoted, squash, suggestion, whole_number

COPIES = "count"  # It means the number of copies, unless the card has an attribute of this name.
_LONGEST_TEXT = 2_000
_LONGEST_LIST = 100


class CardChange(NamedTuple):
    card: str
    attribute: str
    value: Any  # a number, a bool, text, the spelling of an Enum's member, or a tuple of numbers

    @property
    def key(self) -> str:
        return f"{self.card}.{self.attribute}"

    def __str__(self) -> str:
        """Write it as --set takes it."""
        values = self.value if isinstance(self.value, tuple) else [self.value]
        return f"{self.key}={','.join(map(spelling, values))}"

    def holds_in(self, cards: Cards) -> bool:
        card = next((card for card in cards if card.name == self.card), None)
        if card is None:
            return (self.attribute, self.value) == (COPIES, 0)
        return bool(_plain(vars(card).get(self.attribute, cards.count(card))) == self.value)


def changes_json(changes: Iterable[CardChange]) -> dict[str, dict[str, Any]]:
    """Return the new values, by card and then by attribute."""
    found: dict[str, dict[str, Any]] = {}
    for card, attribute, value in changes:
        found.setdefault(card, {})[attribute] = list(value) if isinstance(value, tuple) else value
    return found


def names_card(spec: GameSpec, key: object) -> bool:
    """Whether a setting is meant for a card, and not for an option."""
    if not (spec.cards and isinstance(key, str)) or squash(key) in map(squash, spec.options):
        return False
    return "." in key or squash(key) in _by_name(spec)


def read_change(spec: GameSpec, key: str, given: object) -> CardChange:
    """Check a change against the game's own cards. The value may be given as typed text."""
    cards = _by_name(spec)
    if isinstance(given, str):  # If the text has "=" in it too, the key may have taken some of it.
        for at in (at for at, mark in enumerate(key[:_LONGEST_TEXT]) if mark == "="):
            name, _, typed = key[:at].rpartition(".")
            if (card := cards.get(squash(name))) and squash(typed) in _attribute_names(card):
                key, given = key[:at], f"{key[at + 1 :]}={given}"
                break
    name, _, typed = key.rpartition(".")
    card = cards.get(squash(name))
    if card is None and (whole := cards.get(squash(key))):
        example = f"{whole}.{next(iter(attributes_of(whole)), COPIES)}"
        raise KibitzError(f"{whole} is a card. Say what to change, as in {quoted(example)}.")
    if card is None:
        names = [card.name for card in cards.values()]
        hint = suggestion(name, names) or f" It has {clipped(listed(names), 200)}."
        raise KibitzError(f"{spec.title} has no card {quoted(name.strip())}.{hint}")
    attribute = _attribute(card, typed)
    label = f"{card}.{attribute}"
    if attribute not in attributes_of(card):
        return CardChange(card.name, COPIES, _whole(label, given, 0, limits.CARDS))
    # An attribute that is None takes the kind that it has on the other cards.
    values = (vars(one).get(attribute) for one in (card, *spec.cards))
    sample = next((value for value in values if value is not None), None)
    if isinstance(sample, Enum) and vars(card)[attribute] is None:
        sample = None  # There would be no Enum to take the member from, as the card is made.
    return CardChange(card.name, attribute, _value(label, sample, given))


def in_place_of(old: object, value: Any) -> Any:
    """Turn a change's value into the kind of thing that it replaces."""
    if isinstance(old, Enum):
        return next((one for one in type(old) if spelling(one) == value), old)
    return list(value) if isinstance(old, list) and isinstance(value, tuple) else value


def _plain(value: object) -> object:
    if isinstance(value, Enum):
        return spelling(value)
    return tuple(value) if isinstance(value, list) else value


def _by_name(spec: GameSpec) -> dict[str, Card]:
    return {squash(card.name): card for card in dict.fromkeys(spec.cards)}


def _attribute_names(card: Card) -> dict[str, str]:
    return {COPIES: COPIES, "copies": COPIES} | {squash(name): name for name in attributes_of(card)}


def _attribute(card: Card, typed: str) -> str:
    known = _attribute_names(card)
    if typed in attributes_of(card):
        return typed
    if squash(typed) in known:
        return known[squash(typed)]
    if squash(typed) == "name":
        raise KibitzError(
            f"The name of {card} can't be changed, since rules and moves find a card by its name. "
            "Rename it in the game's files."
        )
    own = list(attributes_of(card))
    hint = suggestion(typed, [*own, COPIES]) or f" It has {listed(own) or 'only a name'}."
    raise KibitzError(f"The card {card} has no attribute {quoted(typed.strip())}.{hint}")


def _value(label: str, sample: object, given: object) -> Any:
    if isinstance(sample, Enum):
        members = {spelling(one): spelling(one) for one in type(sample)}
        return _choice(label, given, members, listed(members, "or"))
    if isinstance(sample, bool):
        return _choice(label, given, SWITCH, "on or off")
    if type(sample) is int:
        return _whole(label, given, -limits.NUMBER, limits.NUMBER)
    if type(sample) is float:
        with suppress(ValueError, OverflowError):
            readable = isinstance(given, str | int | float) and not isinstance(given, bool)
            if readable and math.isfinite(number := float(str(given))):
                return number
        raise _wrong_kind(label, "a number", given)
    if type(sample) is str:
        if not isinstance(given, str) or len(given) > _LONGEST_TEXT:
            raise _wrong_kind(label, f"text of at most {_LONGEST_TEXT:,} characters", given)
        return given.strip()
    if (type(sample) is tuple or type(sample) is list) and all(type(n) is int for n in sample):
        return _numbers(label, given)
    kind = "None" if sample is None else f"a {type(sample).__name__}"
    raise KibitzError(
        f"{label} is {kind}, which can be changed only in the game's files. A setting can change "
        "a number, a switch, text, an Enum or a list of whole numbers."
    )


def _choice(label: str, given: object, choices: Mapping[str, object], described: str) -> object:
    known = {squash(name): value for name, value in choices.items()}
    typed = squash(spelling(given)) if isinstance(given, str | bool | Enum) else None
    if typed is None or typed not in known:
        raise _wrong_kind(label, described, given)
    return known[typed]


def _whole(label: str, given: object, low: int, high: int) -> int:
    number: Any = whole_number(given) if isinstance(given, str) else given
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise _wrong_kind(label, "a whole number", given)
    if not low <= number.__index__() <= high:
        raise _wrong_kind(label, f"from {low:,} to {high:,}", given)
    return int(number.__index__())


def _numbers(label: str, given: object) -> tuple[int, ...]:
    items = given.strip("()[] ").replace(",", " ").split() if isinstance(given, str) else given
    if isinstance(items, list | tuple) and len(items) <= _LONGEST_LIST:
        with suppress(KibitzError):
            return tuple(_whole(label, item, -limits.NUMBER, limits.NUMBER) for item in items)
    raise _wrong_kind(label, "a list of whole numbers, such as 1,2,3", given)


def _wrong_kind(label: str, wanted: str, given: object) -> KibitzError:
    return KibitzError(f"{label} must be {wanted}, not {quoted(given)}.")
