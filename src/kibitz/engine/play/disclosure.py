"""Whether a move shows anyone something hidden, which decides whether friends may undo it.

The move is made a second time, on a copy of the game that has only what its player can see. If the
rules reach for anything else, or for chance, the move may have shown it.

The copy holds nobody else's secrets, so the answer can't depend on them. That matters because
players see the answer: a test of what the real move did could tell them who was sent a message.
"""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable
from typing import Any, Literal, NoReturn

from kibitz.engine.components.chance import RandomSource
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import info_of
from kibitz.engine.model.fields import Visibility
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.play import referee
from kibitz.engine.play.state import State, StoryLine

# These are stored. "own" means that the move used only its own player's secrets, as playing a card
# from the hand does. "secret" means that it used someone else's, or nobody's, or chance.
Disclosure = Literal["nothing", "own", "secret"]


class _SecretUsed(BaseException):
    """It is not an Exception, so that a game's own `except` lets it through."""


def _use_secret(*_: object) -> NoReturn:
    raise _SecretUsed


class _NoChance(RandomSource):
    def __init__(self, seed: int = 0) -> None: ...

    next = _use_secret


class _FaceDownCards:
    """The contents of a zone that the player can't see. They can only be counted and added to."""

    def __init__(self, count: int) -> None:
        self.count = count

    def __len__(self) -> int:
        return self.count

    def __iadd__(self, cards: list[object]) -> _FaceDownCards:
        return _FaceDownCards(self.count + len(cards))

    def sort(self, key: object) -> None: ...

    __getitem__ = __getattr__ = __eq__ = _use_secret


class _PrivateField:
    """It notes when the player's own part is used. Others' zones guard their own cards."""

    def __init__(self, parts: list[Any], seat: int, has_cards: bool) -> None:
        self.parts, self.seat, self.has_cards, self.used = parts, seat, has_cards, False

    def __len__(self) -> int:
        return len(self.parts)

    def __getitem__(self, index: int) -> Any:
        if range(len(self))[index] == self.seat:
            self.used = True
        elif not self.has_cards or isinstance(index, slice):
            _use_secret()
        return self.parts[index]

    def __setitem__(self, index: int, value: object) -> None:
        self[index]
        self.parts[index] = value

    __getattr__ = __eq__ = _use_secret


def disclosure_test(real: State, seat: Seat) -> Callable[[Move], Disclosure]:
    """Call this before a seat moves. The function that it returns judges the move that was made."""
    asked = real.decision
    if asked and len(asked.seats) > 1:  # sealed moves show nothing until the last reveals them all
        is_last = len(real.to_act) == 1
        return lambda _: "secret" if is_last else "nothing"

    if all(field.visibility is Visibility.PUBLIC for field in real.spec.fields.values()):
        return _open_game_test(real, seat)

    trial = State(real.spec, real.game.players, real.game.options, _NoChance(), ())
    trial.decision = asked
    object.__setattr__(trial.game, "__class__", _with_hidden_fields_guarded(real.spec))
    for zone, original in zip(trial.zones, real.zones, strict=True):
        face_down: Any = _FaceDownCards(len(original))
        trial.zones.put(zone, list(original) if info_of(zone).open_to(seat) else face_down)
    values, private = vars(trial.game), {}
    for name, field in real.spec.fields.items():
        if field.visibility is not Visibility.HIDDEN and not field.has_cards:
            values[name] = _copied(getattr(real.game, name))
        if field.visibility is Visibility.PRIVATE:
            values[name] = private[name] = _PrivateField(values[name], seat, field.has_cards)

    def judge(move: Move) -> Disclosure:
        try:
            # The checks run too, since a move's being legal says something about a hand.
            if referee.why_illegal(trial, seat, move):
                return "secret"
            referee.submit(trial, seat, move)
        except (_SecretUsed, Exception):  # the real move worked, so a missing secret is the cause
            return "secret"
        replaced = any(values[name] is not private[name] for name in private)
        if replaced or _tells_another(trial.story, seat):
            return "secret"
        return "own" if any(field.used for field in private.values()) else "nothing"

    return judge


def _open_game_test(real: State, seat: Seat) -> Callable[[Move], Disclosure]:
    """In a game with no secrets the real move can be judged, so it need not be made twice."""
    chance, told = copy.copy(real.zones.chance), len(real.story)

    def judge(_: Move) -> Disclosure:
        used_chance = vars(chance) != vars(real.zones.chance)
        return "secret" if used_chance or _tells_another(real.story[told:], seat) else "nothing"

    return judge


def _tells_another(lines: list[StoryLine], seat: Seat) -> bool:
    return any(line.to not in (None, seat) for line in lines)


def _copied(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return list(map(_copied, value) if value and isinstance(value[0], list) else value)


class _NotANewGame:
    def __init_subclass__(cls) -> None:
        """This keeps `Game` from reading the subclass's rules again."""


@functools.lru_cache(maxsize=64)
def _with_hidden_fields_guarded(spec: GameSpec) -> type:
    """A stand-in value would not do, since no value can object to `is`."""
    guards = {
        name: property(_use_secret)
        for name, field in spec.fields.items()
        if field.visibility is Visibility.HIDDEN and not field.has_cards
    }
    return type(spec.cls.__name__, (_NotANewGame, spec.cls), guards)
