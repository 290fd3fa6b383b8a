"""Everything that a game's class declares, gathered and checked once."""

from __future__ import annotations

import functools
import inspect
import itertools
import math
import re
import sys
import threading
import typing
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any, ClassVar, Literal, TypeVar

from kibitz.engine import limits
from kibitz.engine.analysis.coroutines.splitting import is_coroutine, split_coroutine
from kibitz.engine.analysis.source import error_at_field, error_at_function
from kibitz.engine.components.cards import Cards
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.seats import with_names
from kibitz.engine.components.zones import ZoneSet
from kibitz.engine.errors import RulesError
from kibitz.engine.model.choice_moves import ANSWERS, choice_moves, has_coroutines, skip
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.fields import Field, FieldDeclaration, Visibility, hidden, private, public
from kibitz.engine.model.missing_awaits import require_awaits
from kibitz.engine.model.moves import MARK, CompoundMove, MoveType
from kibitz.engine.model.options import Option, Options, chosen_options, declared_options
from kibitz.engine.model.teams import TeamSource, declared_teams, require_teams_to_see
from kibitz.engine.model.types import choices_in, spelling, to_json
from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted, squash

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
        return [field for field in self.fields.values() if field.is_nested]

    @functools.cached_property
    def tracked_fields(self) -> list[str]:
        return [name for name, field in self.fields.items() if field.is_tracked]

    @functools.cached_property
    def reachable(self) -> list[object]:
        """All that the rules can get at through `self` or a move's parts."""
        return _reachable(self.cls, self.options_class, self.cards, self.fields)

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


def read_spec(cls: type[Any], base: type[Any], settings: Mapping[str, Any]) -> GameSpec:
    """Gather what `cls` declares. `settings` are the keywords of its class line."""
    seats, typical = _player_counts(settings.get("players"), settings.get("typical"))
    cards = _checked_cards(settings.get("cards", ()))
    for name, member in list(vars(cls).items()):
        if inspect.iscoroutinefunction(member):  # The loader has not run this class's module.
            setattr(cls, name, split_coroutine(member))
    own = (one for one in reversed(cls.__mro__) if one not in base.__mro__)
    members = {name: member for one in own for name, member in vars(one).items()}
    hints = typing.get_type_hints(cls, include_extras=True)
    options_class = hints.get("options", Options)
    if not (isinstance(options_class, type) and issubclass(options_class, Options)):
        raise RulesError("`options` must be annotated with a subclass of kibitz.Options")

    taken = {*vars(base), *typing.get_type_hints(base)} - {*HOOKS}
    for name in members:
        if name in taken and not name.startswith("_"):
            raise RulesError(f"`{name}` is part of every Game; choose another name")

    fields, by_declaration, constants = {}, {}, Constants(cls, cards)
    for name, annotation in hints.items():
        if name in taken or typing.get_origin(annotation) is ClassVar:
            continue
        found = members.get(name)
        declaration = (
            found
            if isinstance(found, FieldDeclaration)
            else FieldDeclaration(Visibility.HIDDEN, found)
        )
        try:
            if found in (public, private, hidden):
                raise RulesError(f"add brackets, as in {found.__name__}()")
            if name in HOOKS or isinstance(found, FunctionType):
                raise RulesError("a method has the same name")
            fields[name] = Field.declared(name, annotation, declaration, constants, seats[-1])
            trial = ZoneSet(cards, FastRandom(0))
            fields[name].create(trial, seats[0], [0] * seats[0])  # Try its starting value.
        except RulesError as error:
            raise error_at_field(cls, name, f"field `{name}`: {error}") from None
        by_declaration[declaration] = fields[name]
    for name, member in members.items():
        if isinstance(member, FieldDeclaration) and name not in fields:
            why = f"field `{name}` needs a type, as in `{name}: int = public()`"
            raise error_at_field(cls, name, why)
        if name in HOOKS and isinstance(member, FunctionType):
            _require_signature(member, getattr(base, name))

    methods = [member for member in members.values() if hasattr(member, MARK)]
    if not (1 <= len(methods) <= limits.VERBS or (not methods and is_coroutine(cls.start))):
        raise RulesError(f"a game has from 1 to {limits.VERBS} methods marked @move")
    names = _checked_names(settings.get("seat_names", ()), seats[-1])
    reachable = _reachable(cls, options_class, cards, fields)
    clauses = tuple(
        MoveType.declared(n, m, reachable, by_declaration, constants, names)
        for n, m in enumerate(methods)
    )
    is_async = has_coroutines(members, constants)
    if is_async:
        require_awaits(cls, members, constants)
        clauses += tuple(choice_moves(len(clauses), constants, names))
        if len(clauses) > limits.VERBS:
            most = limits.VERBS - (len(clauses) - len(methods))
            raise RulesError(f"with these choices, a game has at most {most} methods marked @move")
    teams = declared_teams(settings.get("teams", ""), members, fields)
    cooperative = _checked_cooperative(settings.get("cooperative", False), teams)
    require_teams_to_see(cls, fields, teams, cooperative=cooperative)
    return GameSpec(
        cls=cls,
        module=(module := sys.modules.get(cls.__module__)),
        file=getattr(module, "__file__", None) or cls.__module__,
        title=settings.get("title") or title_of(cls.__name__),
        version=settings.get("version", 1),
        seats=seats,
        typical=typical,
        cards=cards,
        constants=constants,
        fields=fields,
        has_coroutines=is_async,
        clauses=clauses,
        move_types=_whole_moves(clauses),
        seat_names=names,
        absent=_checked_absent(settings.get("absent", ())),
        aim=_checked_aim(settings.get("aim", "win"), scored="score" in members),
        teams=teams,
        cooperative=cooperative,
        goal=" ".join(_checked_sentences("goal", settings.get("goal", ()))),
        how_to_play=_checked_sentences("how_to_play", settings.get("how_to_play", ())),
        options_class=options_class,
        options=declared_options(options_class),
    )


def _reachable(
    cls: type[Any], options: type[Options], cards: Cards, fields: Mapping[str, Field]
) -> list[object]:
    kinds = [field.type for field in fields.values()]
    kinds += [option.type for option in declared_options(options).values()]
    return [cls, options, cards, *(value for kind in kinds for value in choices_in(kind))]


def title_of(class_name: str) -> str:
    """Make a title for a game that gives none: `HighTide` becomes `High Tide`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", class_name)


def _require_signature(hook: FunctionType, model: FunctionType) -> None:
    parameters = inspect.signature(model).parameters
    try:
        inspect.signature(hook).bind(*parameters)
    except TypeError:
        raise error_at_function(
            hook, f"write it as `def {model.__name__}({', '.join(parameters)})`"
        ) from None


def _whole_moves(clauses: tuple[MoveType, ...]) -> tuple[MoveType, ...]:
    names = dict.fromkeys(clause.step for clause in clauses if clause.step)
    if not names:
        return clauses
    steps = [[clause for clause in clauses if clause.step == name] for name in names]
    alone = [clause for clause in clauses if not clause.step]
    if len(alone) + math.prod(map(len, steps)) > limits.VERBS:
        raise RulesError(f"its steps combine into more than {limits.VERBS} kinds of move")
    # A clause that stands alone is wrapped too, so that verbs are numbered without gaps.
    joined = [*((clause,) for clause in alone), *itertools.product(*steps)]
    return tuple(CompoundMove.of(number, each) for number, each in enumerate(joined))


def _checked_names(given: Any, seats: int) -> tuple[str, ...]:
    names = tuple(given)
    spelt = {squash(name) for name in names if isinstance(name, str)} - {""}
    if names and not len(spelt) == len(names) >= seats:
        raise RulesError(f"`seat_names` must be {seats} different names")
    return names


def _checked_absent(given: Any) -> tuple[str, ...]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    moves = tuple(given) if several else (given,)
    if not all(isinstance(text, str) for text in moves):
        raise RulesError('`absent` is a move or a list of moves, as in absent=["hide", "run"]')
    return tuple(filter(None, moves))


def _checked_sentences(keyword: str, given: Any) -> tuple[str, ...]:
    sentences = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not all(isinstance(text, str) for text in sentences):
        raise RulesError(f"`{keyword}` is a sentence in quotes, or a list of them")
    return sentences


def _checked_aim(aim: Any, *, scored: bool) -> Literal["win", "score"]:
    if aim not in ("win", "score"):
        raise RulesError(f'`aim` is "win" or "score", not {quoted(aim)}')
    if aim == "score" and not scored:
        raise RulesError('a game with aim="score" must define score()')
    return "score" if aim == "score" else "win"


def _checked_cooperative(given: object, teams: TeamSource | None) -> bool:
    if not isinstance(given, bool):
        raise RulesError(f"`cooperative` is True or False, not {quoted(given)}")
    if given and teams:
        raise RulesError("a co-operative game is all one team; give `cooperative` or `teams`")
    return given


def _player_counts(players: object, typical: int | None) -> tuple[range, int]:
    match players:
        case int(count):
            seats = range(count, count + 1)
        case (int(fewest), int(most)):
            seats = range(fewest, most + 1)
        case _:
            raise RulesError("say how many play, as in `class Pig(Game, players=(2, 4))`")
    if not seats or seats[0] < 1 or seats[-1] > limits.PLAYERS:
        raise RulesError(f"a game is for 1 to {limits.PLAYERS} players")
    if typical is not None and typical not in seats:
        raise RulesError("`typical` must be one of the game's player counts")
    return seats, typical or min(max(4, seats[0]), seats[-1])


def _checked_cards(given: Any) -> Cards:
    cards = Cards(given)
    if len(cards) > limits.CARDS:
        raise RulesError(f"a game has at most {limits.CARDS:,} cards")
    names: dict[str, object] = {}
    for card in cards:
        if names.setdefault(squash(card.name), card) is not card:
            raise RulesError(f"two cards are named {card}; for copies, repeat the same Card")
    return cards
