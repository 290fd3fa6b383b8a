"""Reading and checking all that a game's class declares."""

from __future__ import annotations

import inspect
import itertools
import math
import sys
import typing
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType
from typing import Any, ClassVar, Literal, TypeVar

from kibitz.engine import limits
from kibitz.engine.analysis.coroutines.splitting import is_coroutine, split_coroutine
from kibitz.engine.analysis.problems import Problems
from kibitz.engine.analysis.source import (
    error_at_class,
    error_at_field,
    error_at_function,
    is_located,
)
from kibitz.engine.components.cards import STANDARD_DECK, Cards
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.zones import ZoneSet
from kibitz.engine.errors import RulesError
from kibitz.engine.model.card_styles import NO_STYLES, CardStyles, declared_styles
from kibitz.engine.model.choice_moves import choice_moves, has_coroutines
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.fields import Field, FieldDeclaration, Visibility, hidden, private, public
from kibitz.engine.model.missing_awaits import missing_awaits
from kibitz.engine.model.moves import MARK, CompoundMove, MoveType
from kibitz.engine.model.options import Options, declared_options
from kibitz.engine.model.spec import HOOKS, GameSpec, reachable_from, title_of
from kibitz.engine.model.teams import TeamSource, declared_teams, require_teams_to_see
from kibitz.util.text import quoted, squash

_T = TypeVar("_T")


def read_spec(cls: type[Any], base: type[Any], settings: Mapping[str, Any]) -> GameSpec:
    """`settings` are the keywords of the class line. An error lists every problem that is found."""
    return _SpecReader(cls, base, settings).spec()


class _SpecReader:
    """Where a declaration is wrong, it goes on with a harmless one in its place."""

    def __init__(self, cls: type[Any], base: type[Any], settings: Mapping[str, Any]) -> None:
        self._cls, self._base, self._settings = cls, base, settings
        self._problems = Problems()
        for name, member in list(vars(cls).items()):
            if inspect.iscoroutinefunction(member):  # The loader has not run this class's module.
                setattr(cls, name, split_coroutine(member))
        own = (one for one in reversed(cls.__mro__) if one not in base.__mro__)
        self._members = {name: member for one in own for name, member in vars(one).items()}
        self._hints = typing.get_type_hints(cls, include_extras=True)
        counts = settings.get("players"), settings.get("typical")
        self._seats, self._typical = self._checked((range(2, 3), 2), _player_counts, *counts)
        self._cards = self._checked(STANDARD_DECK, _checked_cards, settings.get("cards", ()))
        self._constants = Constants(cls, self._cards)
        self._by_declaration: dict[FieldDeclaration, Field] = {}

    def spec(self) -> GameSpec:
        cls, settings, members, checked = self._cls, self._settings, self._members, self._checked
        options_class = checked(
            Options, _checked_options_class, self._hints.get("options", Options)
        )
        options = declared_options(options_class, self._problems)
        fields = self._fields()
        names: tuple[str, ...]
        names = checked((), _checked_names, settings.get("seat_names", ()), self._seats[-1])
        is_async = has_coroutines(members, self._constants)
        reachable = reachable_from(cls, options_class, options, self._cards, fields)
        clauses = self._clauses(reachable, names, is_async=is_async)
        teams = None
        if not (settings.get("teams") in self._hints and settings["teams"] not in fields):
            teams = checked(None, declared_teams, settings.get("teams", ""), members, fields)
        cooperative = checked(
            False, _checked_cooperative, settings.get("cooperative", False), teams
        )
        if teams or not settings.get("teams"):
            checked(None, require_teams_to_see, cls, fields, teams, cooperative=cooperative)
        spec = GameSpec(
            cls=cls,
            module=(module := sys.modules.get(cls.__module__)),
            file=getattr(module, "__file__", None) or cls.__module__,
            title=settings.get("title") or title_of(cls.__name__),
            version=settings.get("version", 1),
            seats=self._seats,
            typical=self._typical,
            cards=self._cards,
            card_styles=self._card_styles(fields),
            constants=self._constants,
            fields=fields,
            has_coroutines=is_async,
            clauses=clauses,
            move_types=checked(clauses, _whole_moves, clauses),
            seat_names=names,
            absent=checked((), _checked_absent, settings.get("absent", ())),
            aim=checked("win", _checked_aim, settings.get("aim", "win"), scored="score" in members),
            teams=teams,
            cooperative=cooperative,
            goal=" ".join(self._sentences("goal")),
            how_to_play=self._sentences("how_to_play"),
            options_class=options_class,
            options=options,
        )
        for module in self._constants.modules if is_async else ():
            self._problems.take_from(vars(module))
        self._problems.raise_any()
        return spec

    def _checked(self, instead: _T, check: Callable[..., _T], *given: Any, **named: Any) -> _T:
        """An error that has no line of its own is blamed on the class line."""
        try:
            return check(*given, **named)
        except RulesError as error:
            self._problems.add(error if is_located(error) else error_at_class(self._cls, error))
            return instead

    def _card_styles(self, fields: Mapping[str, Field]) -> CardStyles:
        piles = [name for name, field in fields.items() if field.has_cards]
        layouts = self._settings.get("card_layout", ())
        return self._checked(NO_STYLES, declared_styles, layouts, self._cards, piles)

    def _sentences(self, keyword: str) -> tuple[str, ...]:
        return self._checked((), _checked_sentences, keyword, self._settings.get(keyword, ()))

    def _fields(self) -> dict[str, Field]:
        cls, base, fields = self._cls, self._base, {}
        taken = {*vars(base), *typing.get_type_hints(base)} - {*HOOKS}
        for name, annotation in self._hints.items():
            if name not in taken and typing.get_origin(annotation) is not ClassVar:
                try:
                    fields[name] = self._field(name, annotation)
                except RulesError as error:
                    self._problems.add(error_at_field(cls, name, f"field `{name}`: {error}"))
        for name, member in self._members.items():
            with self._problems.noted():
                if name in taken and not name.startswith("_"):
                    why = f"`{name}` is part of every Game; choose another name"
                    is_method = isinstance(member, FunctionType)
                    raise (
                        error_at_function(member, why)
                        if is_method
                        else error_at_field(cls, name, why)
                    )
                if isinstance(member, FieldDeclaration) and name not in self._hints:
                    why = f"field `{name}` needs a type, as in `{name}: int = public()`"
                    raise error_at_field(cls, name, why)
                if name in HOOKS and isinstance(member, FunctionType):
                    _require_signature(member, getattr(base, name))
                    if name != "start" and is_coroutine(member):
                        why = f"{name}() can't wait for a player; drop `async`"
                        raise error_at_function(member, f"{why}, and ask in start() or in a move")
        return fields

    def _field(self, name: str, annotation: Any) -> Field:
        found = self._members.get(name)
        if any(found is maker for maker in (public, private, hidden)):
            raise RulesError(f"add brackets, as in {getattr(found, '__name__', '')}()")
        if name in HOOKS or isinstance(found, FunctionType):
            raise RulesError("a method has the same name")
        declaration = found
        if not isinstance(declaration, FieldDeclaration):
            declaration = FieldDeclaration(Visibility.HIDDEN, found)
        field = Field.declared(name, annotation, declaration, self._constants, self._seats[-1])
        fewest = self._seats[0]
        field.create(ZoneSet(self._cards, FastRandom(0)), fewest, [0] * fewest)  # Try its start.
        self._by_declaration[declaration] = field
        return field

    def _clauses(
        self, reachable: list[object], names: tuple[str, ...], *, is_async: bool
    ) -> tuple[MoveType, ...]:
        methods = [member for member in self._members.values() if hasattr(member, MARK)]
        clauses, known = [], (reachable, self._by_declaration, self._constants, names)
        for number, method in enumerate(methods):
            ranges = getattr(method, MARK)[-1].values()
            fields = (one for one in ranges if isinstance(one, FieldDeclaration))
            if all(one in self._by_declaration for one in fields):  # If not, that is the problem.
                with self._problems.noted():
                    clauses.append(MoveType.declared(number, method, *known))
        answers = list(choice_moves(len(methods), self._constants, names)) if is_async else []
        for error in missing_awaits(self._cls, self._members, self._constants):
            self._problems.add(error)
        if not 1 <= len(methods) + len(answers) <= limits.VERBS:
            why = f"a game has from 1 to {limits.VERBS - len(answers)} methods marked @move"
            self._problems.add(error_at_class(self._cls, why))
        return (*clauses, *answers)


def _checked_options_class(given: Any) -> type[Options]:
    if not (isinstance(given, type) and issubclass(given, Options)):
        raise RulesError("`options` must be annotated with a subclass of kibitz.Options")
    return given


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
