"""Who can see each place in a game. The answer is a set of seats, as bits."""

from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from kibitz.engine.analysis.source import blame, error_at_function
from kibitz.engine.components.seats import ALL_VIEWERS, SEATS
from kibitz.engine.guards.budget import Budget
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.options import Options
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.teams import FIXED_TEAMS, allies_by_seat, team_of

# By the name of a field, the viewers of each seat's part. A field with no parts has one entry.
Sightlines = Mapping[str, tuple[int, ...]]


class _FieldRead(BaseException):
    """It is not an Exception, so that a game's own `except` lets it through."""


class NotANewGame:
    def __init_subclass__(cls) -> None:
        """This keeps `Game` from reading the subclass's rules again."""


def sightlines(spec: GameSpec, players: int, options: Options) -> Sightlines:
    """They are the same for the whole of a match."""
    teams = teammates(spec, players, options)
    return {name: _viewers(field, players, teams) for name, field in spec.fields.items()}


def _viewers(field: Field, players: int, teams: Sequence[int]) -> tuple[int, ...]:
    match field.visibility:
        case Visibility.PRIVATE:
            return tuple(1 << seat for seat in range(players))
        case Visibility.OTHERS:
            return tuple((1 << players) - 1 ^ 1 << seat for seat in range(players))
        case Visibility.TEAM:
            return tuple(teams)
    viewers = ALL_VIEWERS if field.visibility is Visibility.PUBLIC else 0
    return (viewers,) * (players if field.per_seat else 1)


def teammates(spec: GameSpec, players: int, options: Options) -> list[int]:
    """The seats on each seat's team, as bits. It is empty unless some field is seen by teams."""
    shared = [name for name, one in spec.fields.items() if one.visibility is Visibility.TEAM]
    if not shared:
        return []
    if not isinstance(spec.teams, FunctionType):
        return [(1 << players) - 1] * players  # The game is co-operative.
    game: Any = object.__new__(_without_fields(spec))
    read: list[str] = []
    vars(game).update(players=players, seats=SEATS[:players], options=options, _read=read)
    try:
        with Budget():
            teams = [team_of(spec.teams, game, seat) for seat in game.seats]
    except _FieldRead:
        pass
    except Exception as error:
        raise blame(error, spec.file) from error
    if read:
        why = f"`{shared[0]}` is seen by teams, but this reads the field `{read[0]}`. {FIXED_TEAMS}"
        raise error_at_function(spec.teams, why)
    return [sum(1 << ally for ally in team) for team in allies_by_seat(teams)]


@once_per_game
def _without_fields(spec: GameSpec) -> type:
    """The game's class, in which reading any field is noted and stops the rules."""

    def guard(name: str) -> property:
        def read(game: Any) -> None:
            vars(game)["_read"].append(name)
            raise _FieldRead

        return property(read)

    guards = {name: guard(name) for name in spec.fields}
    return type(spec.cls.__name__, (NotANewGame, spec.cls), guards)
