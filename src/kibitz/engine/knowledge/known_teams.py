"""The teams that a seat knows.

Each team is worked out from the seat's own view, so nothing secret can reach it. Whatever the view
lacks is guarded, so a team that depends on it comes out as unknown, and never as a wrong team.
"""

from typing import Any

from kibitz.engine.components.cards import contents
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import Zone, ZoneSet, read_only_copy
from kibitz.engine.guards.budget import Budget
from kibitz.engine.knowledge import secret_guards as guards
from kibitz.engine.knowledge.seat_view import SeatView
from kibitz.engine.model.game import Game, assemble_game
from kibitz.engine.model.sightlines import sightlines
from kibitz.engine.model.spelling import spelling
from kibitz.engine.model.teams import EVERYONE, TeamSource, team_of


def known_teams(view: SeatView, *, sees_all: bool) -> tuple[str | None, ...]:
    """The name of each seat's team. It is empty for a seat on no team, and None if unknown."""
    spec, seats = view.spec, view.game.seats
    if spec.teams is None:
        return (EVERYONE if spec.cooperative else "",) * len(seats)
    game = view.game if sees_all else _guarded(view)
    return tuple(_team_name(spec.teams, game, seat) for seat in seats)


def _team_name(source: TeamSource, game: Game, seat: Seat) -> str | None:
    uses = guards.uses.count
    try:
        with Budget():
            team = team_of(source, game, seat)
    except (guards.SecretUsed, Exception):  # A true fault is raised by the referee, not here.
        return None
    return None if guards.uses.count != uses else "" if team is None else spelling(team)


def _guarded(view: SeatView) -> Game:
    seen, fields = view.game, {}
    viewers = sightlines(view.spec, seen.players, seen.options)
    zones = ZoneSet.read_only([_guarded_zone(zone) for zone in view.zones])
    for name, field in view.spec.fields.items():
        value = getattr(seen, name)
        if field.has_cards:
            value = field.view(value, zones, view.seat, viewers[name], show_all=True)
        elif field.is_private:
            value = guards.PrivateField(value, viewers[name], view.seat, has_cards=False)
        fields[name] = value
    guarded_class = guards.with_hidden_fields_guarded(view.spec)
    return assemble_game(guarded_class, seen.players, seen.options, zones, fields)


def _guarded_zone(zone: Zone) -> Zone:
    if None not in contents(zone):
        return zone
    face_down: Any = guards.FaceDownCards(len(zone))
    return read_only_copy(zone, face_down)
