"""What a choice offers each seat, and what its answers give back to the coroutine that asked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import FunctionType, MethodType
from typing import Any

from kibitz.engine import limits
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.components.cards import Card, CardGroup, Cards
from kibitz.engine.components.position_marks import mark_of
from kibitz.engine.components.seats import SEATS, Seat
from kibitz.engine.components.zones import Pile, Zone, ZoneSet, info_of, position_of
from kibitz.engine.effects.frames import Question
from kibitz.engine.effects.secrets import Secret, Whereabouts
from kibitz.engine.errors import RulesError
from kibitz.engine.model.checked_lists import is_per_seat
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.frozen import is_mutable
from kibitz.engine.model.on_board import On
from kibitz.util.text import quoted

_MOST_POSSIBLE = 1_000


def is_lazy(options: object) -> bool:
    """Whether each seat has its own options, which can be worked out in any world."""
    return is_per_seat(options) or isinstance(options, MethodType)


def given_to(question: Question, seat: int) -> Any:
    options = question.options
    if isinstance(options, MethodType):
        return options(SEATS[seat])
    return options[seat] if is_per_seat(options) else options


def as_options(kind: Kind, given: Any, players: int) -> Cards | list[Any]:
    """Cards become a set of cards. Anything else becomes a list, with each equal value once."""
    if isinstance(given, FunctionType):
        why = "for each seat's own options, write a method that takes the seat, and give its name"
        raise RulesError(f"the options can't be a lambda or an inner function; {why}")
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise RulesError(f"the options can't be {quoted(given)}; give a list")
    if isinstance(given, On):
        raise RulesError(
            "the options can't be a board's field; offer cells, such as its `occupied`"
        )
    items: list[Any] = list(given[: limits.CHOICES + 1] if isinstance(given, range) else given)
    if len(items) > limits.CHOICES:
        raise RulesError(f"a choice has at most {limits.CHOICES:,} options")
    if kind is Kind.CARDS or (kind is Kind.ONE and items and isinstance(items[0], Card)):
        return Cards(items)
    if any(item is None or isinstance(item, Zone) for item in items):
        why = "None can't be an option; use optional=True" if None in items else ""
        raise RulesError(why or "a hand or a pile can't be an option; offer its name or its number")
    if kind is Kind.PLAYER:
        if not all(isinstance(item, int) and 0 <= item < players for item in items):
            raise RulesError("`among` is a list of seats")
        items = [SEATS[item] for item in items]
    distinct: dict[object, Any] = {}
    for index, option in enumerate(items):
        distinct.setdefault(_identity(index, option), option)
    return list(distinct.values())


def source_of(given: object, zones: ZoneSet) -> int | None:
    """The number of the zone that was given, or of the pile that these cards were read from."""
    if isinstance(given, Zone):
        return info_of(given).number
    marks = [mark_of(item) for item in given] if isinstance(given, list) else []
    piles = (zone for zone in zones if isinstance(zone, Pile) and marks)
    holding = (one for one in piles if all(m and position_of(one, m) is not None for m in marks))
    return next((info_of(pile).number for pile in holding), None)


def _identity(index: int, option: Any) -> object:
    """Two cards in play are two options, even if they are equal."""
    return (
        option
        if isinstance(option, int | str | Cell)
        else (index,)
        if is_mutable(option)
        else repr(option)
    )


def sizes_of(question: Question, cards: CardGroup) -> range:
    """A player who can't choose as many cards as are wanted chooses all that there are."""
    least = max(min(question.least, len(cards)), 0)
    return range(least, max(min(question.most, len(cards)), least) + 1)


def is_asked(question: Question, given: object, options: Cards | list[Any]) -> bool:
    """A seat that may decline is asked even if it has no options, since that may be a secret."""
    if question.kind is Kind.MAY:
        return True
    return question.most > 0 and bool(
        options or (question.least <= 0 and not isinstance(given, Zone))
    )


def result_for(question: Question, seat: Seat, answers: Mapping[int, Any], players: int) -> Any:
    answer = answers.get(seat)
    if question.kind is Kind.MAY:
        return bool(answer)
    if question.kind is Kind.CARDS:
        return answer or Cards()
    if question.kind is Kind.ONE and isinstance(answer, int):
        return list(as_options(Kind.ONE, given_to(question, seat), players))[answer]
    return answer


def secret_of(question: Question, seat: Seat, result: Any, basis: Secret | None) -> Secret:
    """Only the chooser knows what was chosen. `basis` is the secret of the options, if any."""
    mine, given = Whereabouts(1 << seat), question.options
    if question.kind is Kind.MAY:
        return Secret(mine, possible=(False, True))
    zones = basis.zones if basis else frozenset[int]()
    possible: tuple[Any, ...] = ()
    if is_per_seat(given) and isinstance(zone := given[seat], Zone):
        zones = frozenset([info_of(zone).number])
    elif question.kind is not Kind.CARDS and not is_lazy(given):
        possible = (*list(given)[:_MOST_POSSIBLE], *[None] * (question.least == 0))
    lying = mine._replace(zone=min(zones)) if len(zones) == 1 else mine
    if isinstance(result, Cards):
        parts = tuple(Secret(lying, zones=zones, card=card) for card in result)
        count = None if question.least == question.most else Secret(mine)
        return Secret(mine, zones=zones, parts=parts, count=count)
    card = result if isinstance(result, Card) else None
    # Where a card lies would show that one was chosen at all.
    first = lying if card and question.least else mine
    return Secret(first, zones=zones, card=card, possible=possible, basis=basis)
