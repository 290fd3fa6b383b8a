"""Everything that a game's class declares, gathered and checked once."""

from __future__ import annotations

import functools
import inspect
import re
import threading
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from types import ModuleType
from typing import Any, Literal, TypeVar

from kibitz.engine.components.cards import Cards
from kibitz.engine.components.seats import with_names
from kibitz.engine.errors import RulesError
from kibitz.engine.model.card_styles import CardStyles
from kibitz.engine.model.choice_moves import ANSWERS, skip
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.moves import MoveType
from kibitz.engine.model.options import Option, Options, chosen_options
from kibitz.engine.model.spelling import spelling, to_json
from kibitz.engine.model.teams import TeamSource
from kibitz.engine.model.types import choices_in
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted

HOOKS = ("setup", "start", "score", "estimate", "guess", "position")
_T = TypeVar("_T")
_MEMBER = re.compile(r"\w+\.\w+")


@dataclass(frozen=True, eq=False)
class GameSpec:
    cls: type[Any]
    module: ModuleType | None  # the class's own
    file: str
    title: str
    version: int
    seats: range  # the player counts allowed
    typical: int
    cards: Cards
    card_styles: CardStyles
    constants: Constants
    fields: Mapping[str, Field]
    has_coroutines: bool
    clauses: tuple[MoveType, ...]  # one for each method marked @move, and those that answer choices
    move_types: tuple[MoveType, ...]  # the whole moves, which differ only if moves have steps
    seat_names: tuple[str, ...]
    absent: tuple[str, ...]  # the moves of which one is drawn for a seat that has run out of time
    aim: Literal["win", "score"]  # what the players play for
    teams: TeamSource | None  # what gives each seat's team, if the game has teams
    cooperative: bool  # whether all the seats win or lose together
    goal: str  # how to win, in a sentence, if the game says
    how_to_play: tuple[str, ...]  # a few sentences for a newcomer, if the game has them
    options_class: type[Options]
    options: Mapping[str, Option]

    def __deepcopy__(self, memo: object) -> GameSpec:
        return self

    @property
    def summary(self) -> str:
        return inspect.cleandoc(self.cls.__doc__ or "").partition("\n")[0]

    @property
    def player_counts(self) -> str:
        fewest, most = self.seats[0], self.seats[-1]
        return str(most) if fewest == most else f"{fewest} to {most}"

    @property
    def declares_allies(self) -> bool:
        """Whether the rules say who plays together, with `teams` or `cooperative`."""
        return self.cooperative or self.teams is not None

    @property
    def secret_values(self) -> list[Field]:
        """The fields that hide something other than cards."""
        unseen = (
            field for field in self.fields.values() if field.visibility is not Visibility.PUBLIC
        )
        return [field for field in unseen if not field.has_cards]

    @functools.cached_property
    def nested_fields(self) -> list[Field]:
        """The fields whose values are thawed for each rule. Compiled, they lie in the heap."""
        return [field for field in self.fields.values() if field.is_nested or field.in_play]

    @functools.cached_property
    def tracked_fields(self) -> list[str]:
        return [name for name, field in self.fields.items() if field.is_tracked]

    @functools.cached_property
    def reachable(self) -> list[object]:
        """All that the rules can get at through `self` or a move's parts."""
        return reachable_from(self.cls, self.options_class, self.options, self.cards, self.fields)

    def move_types_for(self, methods: Collection[object]) -> tuple[MoveType, ...]:
        """Return the types of move that are made of these methods, or all if none is given."""
        if not methods:
            return tuple(verb for verb in self.move_types if not verb.is_built_in)
        key = frozenset(methods)
        if key not in self._asked:
            verbs = tuple(v for v in self.move_types if all(c.method in key for c in v.clauses))
            if {clause.method for verb in verbs for clause in verb.clauses} != key:
                each = ", at least one for each step" if self.move_types != self.clauses else ""
                raise RulesError(f"ask for methods marked @move{each}, as in self.ask(0, self.hit)")
            self._asked[key] = verbs
        return self._asked[key]

    @functools.cached_property
    def choice_moves(self) -> Mapping[tuple[Kind, bool], tuple[MoveType, ...]]:
        """The types of move that answer each kind of choice, and whether it may be skipped."""
        verbs: dict[Any, MoveType] = {verb.method: verb for verb in self.move_types}
        return {
            (kind, optional): tuple(
                verbs[one] for one in methods if one in verbs and (optional or one is not skip)
            )
            for kind, (_, methods) in ANSWERS.items()
            for optional in (False, True)
        }

    @functools.cached_property
    def _asked(self) -> dict[frozenset[object], tuple[MoveType, ...]]:
        return {}

    def with_game_names(self, text: str) -> str:
        """Put the game's own seat names into text, and write `Barge.COAL` as `coal`."""
        if members := self._members:
            text = _MEMBER.sub(lambda found: members.get(found[0], found[0]), text)
        return with_names(text, self.seat_names) if self.seat_names else text

    @functools.cached_property
    def _members(self) -> dict[str, str]:
        known = vars(self.module).values() if self.module else ()
        enums = (thing for thing in known if isinstance(thing, type) and issubclass(thing, Enum))
        members = (member for enum in enums for member in enum)
        return {str(one): spelling(one) for one in members if _MEMBER.fullmatch(str(one))}

    def defines(self, hook: str) -> bool:
        return bool(getattr(self.cls, hook).__module__ != "kibitz.engine.model.game")

    def checked_players(self, players: Any) -> int:
        if players is None:
            return self.typical
        if isinstance(players, bool | float) or players not in self.seats:
            raise KibitzError(
                f"{self.title} is for {self.player_counts} players, not {quoted(players)}."
            )
        return int(players)

    def checked_options(self, given: object) -> Options:
        given = {} if given is None else given
        return chosen_options(self.options_class, self.options, given, self.title)

    def non_default_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Return those of these JSON options that are not at their defaults."""
        usual = {name: to_json(option.default) for name, option in self.options.items()}
        return {name: value for name, value in options.items() if value != usual.get(name)}


def once_per_game(work: Callable[[GameSpec], _T]) -> Callable[[GameSpec], _T]:
    """Cache a function's result on the spec, so it is freed with it. Other threads wait for it."""
    name = f"{work.__module__}.{work.__name__}"

    @functools.wraps(work)
    def cached(spec: GameSpec) -> _T:
        kept = vars(spec)
        if name not in kept:
            with kept.setdefault(f"{name} lock", threading.Lock()):
                if name not in kept:
                    kept[name] = work(spec)
        result: _T = kept[name]
        return result

    return cached


def reachable_from(
    cls: type[Any],
    options_class: type[Options],
    options: Mapping[str, Option],
    cards: Cards,
    fields: Mapping[str, Field],
) -> list[object]:
    kinds = [declared.type for declared in (*fields.values(), *options.values())]  # type: ignore[attr-defined]
    return [cls, options_class, cards, *(value for kind in kinds for value in choices_in(kind))]


def title_of(class_name: str) -> str:
    """Make a title for a game that gives none: `HighTide` becomes `High Tide`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", class_name)
