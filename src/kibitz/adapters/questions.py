"""Encodes the choice that a seat has been asked to make: the lines that wait, and its options."""

import dataclasses
import zlib
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.engine import limits
from kibitz.engine.components.cards import Card
from kibitz.engine.components.seats import Seat
from kibitz.engine.effects.asking_lines import asking_line_at, asking_lines
from kibitz.engine.model.frozen import is_record
from kibitz.engine.model.items import ItemType
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.spelling import spelling
from kibitz.engine.play.observation import Observation

_OPTIONS, _NUMBERS, _WORDS = 32, 8, 32  # how many options are described, and the room in each
_BIT = (0, 1)


class QuestionEncoder:
    def __init__(self, spec: GameSpec, players: int) -> None:
        self._spec, self._players = spec, players
        self._faces = {card: index for index, card in enumerate(dict.fromkeys(spec.cards))}
        numbers = [(-limits.NUMBER, limits.NUMBER)] * _NUMBERS
        option = [_BIT, *numbers, *[_BIT] * (players + len(self._faces) + _WORDS)]
        self.sections: dict[str, list[tuple[int, int]]] = {}
        if lines := len(asking_lines(spec)):
            self.sections["(asked)"] = [_BIT] * (lines + len(self._faces))
        self._parts = {
            "(options)" if verb.is_built_in else f"({verb.name} {part.name})": (verb, index)
            for verb in spec.clauses
            for index, part in enumerate(verb.parts)
            if isinstance(part.type, ItemType)
        }
        self.sections |= dict.fromkeys(self._parts, option * _OPTIONS)

    def write(
        self, name: str, row: NDArray[np.float32], seen: Observation, moves: Sequence[Move]
    ) -> None:
        """A part's options depend on the parts before it, so they wait until those are settled."""
        if name == "(asked)":
            self._write_asked(row, seen)
            return
        verb, index = self._parts[name]
        given = [one.values for move in moves for one in move.clauses if one.type is verb]
        if len({values[:index] for values in given}) == 1:
            for item in {values[index] for values in given if values[index] < _OPTIONS}:
                self._write_option(row.reshape(_OPTIONS, -1)[item], item.thing)

    def _write_asked(self, row: NDArray[np.float32], seen: Observation) -> None:
        for frame in seen.view.frames[-1:]:
            if (line := asking_line_at(self._spec, frame.coroutine, frame.site)) is not None:
                row[line] = 1
        if seen.view.asking in self._faces:
            row[len(asking_lines(self._spec)) + self._faces[seen.view.asking]] = 1

    def _write_option(self, row: NDArray[np.float32], thing: Any) -> None:
        row[0], seats, numbers = 1, 1 + _NUMBERS, 0
        cards = seats + self._players
        for value in _single_values(thing):
            if isinstance(value, Seat):
                row[seats + value] = 1
            elif isinstance(value, Card) and value in self._faces:
                row[cards + self._faces[value]] = 1
            elif type(value) in (int, bool, float):
                if numbers < _NUMBERS:
                    row[1 + numbers] = min(max(value, -limits.NUMBER), limits.NUMBER)
                numbers += 1
            elif value is not None:
                word = getattr(value, "__name__", None) or spelling(value)
                row[cards + len(self._faces) + zlib.crc32(word.encode()) % _WORDS] = 1


def _single_values(thing: Any) -> Iterator[Any]:
    """Tuples and dataclasses are taken apart. Any other container counts as its size."""
    if is_record(thing):
        thing = tuple(getattr(thing, field.name) for field in dataclasses.fields(thing))
    if isinstance(thing, tuple):
        yield from (value for item in thing for value in _single_values(item))
    else:
        yield len(thing) if isinstance(thing, Collection) and not isinstance(thing, str) else thing
