"""What a match's first dice were stated to show. A record keeps each as a number or a word."""

from enum import Enum
from typing import Any

from kibitz.engine.components.dice import Die
from kibitz.engine.model.constants import Constants
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.spelling import spelling, to_json
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, quoted


def checked_rolls(spec: GameSpec, rolls: Any) -> tuple[int | str, ...]:
    if isinstance(rolls, list | tuple):
        stated = tuple(spelling(roll) if isinstance(roll, Enum) else roll for roll in rolls)
        unusual = [roll for roll in stated if type(roll) is not int or roll < 1]
        faces = _faces_in(spec) if unusual else []
        if all(type(roll) in (int, str) and roll in faces for roll in unusual):
            return stated
    wanted = "a list of numbers from 1, or of faces of the game's dice"
    raise KibitzError(f"Stated rolls are {wanted}, not {quoted(rolls)}.")


def stated_face(die: int | Die, stated: int | str) -> Any:
    if isinstance(die, Die):
        faces = {to_json(face): face for face in die.faces}
        if stated not in faces:
            shows = listed(map(str, faces), "or")
            raise KibitzError(f"The stated roll {stated} is not on this die, which shows {shows}.")
        return faces[stated]
    if isinstance(stated, str) or stated < 1:
        raise KibitzError(f"The stated roll {stated} is not on a D{die}.")
    if stated > die:
        raise KibitzError(f"The stated roll {stated} is too high for a D{die}.")
    return stated


def _faces_in(spec: GameSpec) -> list[int | str]:
    known = Constants(spec.cls, spec.cards).by_id.values()
    return [to_json(face) for die in known if isinstance(die, Die) for face in die.faces]
