"""Dice with any faces."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, Union

from kibitz.engine import limits
from kibitz.engine.errors import RulesError


class Die:
    """A die with these faces, as in `Die("sun", "sun", "rain")`. `Die(6)` is numbered from 1 to 6.

    A face is a whole number, a word, a symbol or a member of an Enum. A die is also a type, so a
    field that is declared as `list[WEATHER]` holds what such dice show.
    """

    faces: tuple[Any, ...]

    def __init__(self, *faces: Any) -> None:
        if len(faces) == 1 and type(faces[0]) is int and faces[0] <= limits.LIST:
            faces = tuple(range(1, faces[0] + 1))
        if not 2 <= len(faces) <= limits.LIST:
            examples = 'as in Die(6) or Die("sun", "rain"); for a list of faces, write Die(*faces)'
            raise RulesError(f"a Die has from 2 to {limits.LIST:,} faces, {examples}")
        for face in faces:
            is_number = type(face) is int and abs(face) <= limits.NUMBER
            if not (is_number or isinstance(face, Enum) or (type(face) is str and face.strip())):
                raise RulesError(
                    "a face of a Die is a whole number, a word, a symbol or a member of an Enum, "
                    f'not {face!r}; for an empty face, write "blank"'
                )
        vars(self)["faces"] = faces

    def __setattr__(self, name: str, value: object) -> None:
        raise RulesError("a Die cannot change; keep what it shows in a field of the game")

    def __or__(self, other: Any) -> Any:
        return Union[self, other]  # noqa: UP007 (this is what `|` gives)

    def __repr__(self) -> str:
        return f"Die({', '.join(map(repr, self.faces))})"

    def __deepcopy__(self, memo: object) -> "Die":
        return self


def faces_of(die: int | Die) -> Sequence[Any]:
    """The faces of what `roll_die` was given."""
    if isinstance(die, Die):
        return die.faces
    if not isinstance(die, int):
        raise RulesError('roll_die() takes a number of sides, or a Die such as Die("sun", "rain")')
    if not 1 <= die <= limits.NUMBER:
        raise RulesError(f"a die has from 1 to {limits.NUMBER:,} sides")
    return range(1, die + 1)
