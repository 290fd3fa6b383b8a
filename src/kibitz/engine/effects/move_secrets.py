"""What the others know of a move's parts, when its method is a coroutine."""

from typing import Any

from kibitz.engine.components.cards import Card, Cards
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import Zone, info_of
from kibitz.engine.effects.secrets import Secret, Whereabouts
from kibitz.engine.model.fields import Field
from kibitz.engine.model.game import Game
from kibitz.engine.model.moves import Move
from kibitz.engine.model.parts import MovePart

_MOST_POSSIBLE = 1_000


def secrets_of_parts(game: Game, seat: Seat, move: Move) -> list[Secret | None]:
    if move.type.announced:
        return [None] * len(move.values)
    pairs = zip(move.type.parts, move.values, strict=True)
    return [_secret(game, seat, part, value) for part, value in pairs]


def _secret(game: Game, seat: Seat, part: MovePart, value: Any) -> Secret:
    mine, source = Whereabouts(1 << seat), part.source
    possible: tuple[Any, ...] = ()
    if isinstance(source, Field):
        held = vars(game)[source.name]
        if isinstance(held := held[seat] if source.per_seat else held, Zone):
            mine = mine._replace(zone=info_of(held).number)
    elif source is None or not callable(source):
        possible = tuple(game.seats if source is None else list(source)[:_MOST_POSSIBLE])
    if isinstance(value, Cards):
        parts = tuple(Secret(mine, card=card) for card in value)
        return Secret(Whereabouts(1 << seat), parts=parts, count=Secret(Whereabouts(1 << seat)))
    return Secret(mine, card=value if isinstance(value, Card) else None, possible=possible)
