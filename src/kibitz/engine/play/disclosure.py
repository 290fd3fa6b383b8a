"""Whether a move shows anyone something hidden, which decides whether friends may undo it.

The move is made a second time, on a copy of the game that has only what its player can see. If the
rules reach for anything else, or for chance, the move may have shown it.

The copy holds nobody else's secrets, so the answer can't depend on them. That matters because
players see the answer: a test of what the real move did could tell them who was sent a message.
"""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any, Literal

from kibitz.engine.components.chance import RandomSource
from kibitz.engine.components.seats import Seat
from kibitz.engine.components.zones import Zone, info_of
from kibitz.engine.knowledge.secret_guards import (
    FaceDownCards,
    PrivateField,
    SecretUsed,
    use_secret,
    with_hidden_fields_guarded,
)
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.moves import Move
from kibitz.engine.play import referee
from kibitz.engine.play.state import State, StoryLine

# These are stored. "own" means that the move used only secrets that its player sees, as playing a
# card from the hand does. "secret" means that it used some other secret, or chance.
Disclosure = Literal["nothing", "own", "secret"]


class _NoChance(RandomSource):
    def __init__(self, seed: int = 0) -> None: ...

    next = use_secret


def disclosure_test(real: State, seat: Seat) -> Callable[[Move], Disclosure]:
    """Call this before a seat moves. The function that it returns judges the move that was made."""
    asked = real.decision
    if asked and (
        len(asked.seats) > 1 or asked.first is not None
    ):  # sealed moves show nothing until the last reveals them all
        is_last = len(real.to_act) == 1
        return lambda _: "secret" if is_last else "nothing"

    if all(field.visibility is Visibility.PUBLIC for field in real.spec.fields.values()):
        return _open_game_test(real, seat)

    if real.stack.has_secrets():
        return lambda _: "secret"
    trial, private = guarded_copy(
        real, seat, lambda z: list(z) if info_of(z).open_to(seat) else FaceDownCards(len(z))
    )
    trial.decision, trial.stack.frames, values = asked, real.stack.frames, vars(trial.game)

    def judge(move: Move) -> Disclosure:
        try:
            # The checks run too, since a move's being legal says something about a hand.
            if referee.why_illegal(trial, seat, move):
                return "secret"
            referee.submit(trial, seat, move)
        except (SecretUsed, Exception):  # the real move worked, so a missing secret is the cause
            return "secret"
        replaced = any(values[name] is not private[name] for name in private)
        if replaced or _tells_another(trial.story, seat):
            return "secret"
        return "own" if any(field.used for field in private.values()) else "nothing"

    return judge


def guarded_copy(
    real: State, seat: Seat | None, contents: Callable[[Zone], Any]
) -> tuple[State, dict[str, PrivateField]]:
    """A copy of the fields that stops any rule which uses what a viewer can't see.

    Its private fields are returned too.
    """
    trial = State(real.spec, real.game.players, real.game.options, _NoChance(), ())
    trial.stack.follows_secrets = False
    object.__setattr__(trial.game, "__class__", with_hidden_fields_guarded(real.spec))
    for zone, original in zip(trial.zones, real.zones, strict=True):
        trial.zones.put(zone, contents(original))
    values, private = vars(trial.game), {}
    for name, field in real.spec.fields.items():
        if field.visibility is not Visibility.HIDDEN and not field.has_cards:
            values[name] = _copied(field, getattr(real.game, name), trial)
        if field.in_play:
            values[name] = field.clone(getattr(real.game, name), trial.zones, real.game.players)
        if field.is_private:
            viewers = real.sightlines[name]
            values[name] = private[name] = PrivateField(
                values[name], viewers, seat, field.has_cards
            )
    return trial, private


def _open_game_test(real: State, seat: Seat) -> Callable[[Move], Disclosure]:
    """In a game with no secrets the real move can be judged, so it need not be made twice."""
    chance, told = copy.copy(real.zones.chance), len(real.story)

    def judge(_: Move) -> Disclosure:
        used_chance = vars(chance) != vars(real.zones.chance)
        return "secret" if used_chance or _tells_another(real.story[told:], seat) else "nothing"

    return judge


def _tells_another(lines: list[StoryLine], seat: Seat) -> bool:
    return any(line.to not in (None, seat) for line in lines)


def _copied(field: Field, value: Any, trial: State) -> Any:
    if field.on_types:
        return field.clone(value, trial.zones, trial.game.players)
    return _plain_copy(value)


def _plain_copy(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return list(map(_plain_copy, value) if value and isinstance(value[0], list) else value)
