"""Encodes an observation as a row of numbers of fixed length. It reads nothing else."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kibitz.adapters.actions import ActionEncoder, ActionSequence
from kibitz.adapters.encodings import BIT, Encoding, Encodings, Row, optional, padded
from kibitz.adapters.planes import PlaneEncoder, boards_by_key
from kibitz.adapters.questions import QuestionEncoder
from kibitz.engine import limits
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.types import ListType, OnType, ValueType, types_in
from kibitz.engine.play.observation import Observation


class _Visible(NamedTuple):
    field: Field
    type: ValueType  # of as much as is written
    only_own: bool


class ObservationEncoder:
    def __init__(self, spec: GameSpec, players: int, actions: ActionEncoder) -> None:
        self._visible, self._cells = list(_visible_fields(spec)), actions.cells
        self._fields = {
            one.field.name: _encoding(one, Encodings(spec, players), players)
            for one in self._visible
            if not any(isinstance(kind, OnType) for kind in types_in(one.type))
        }
        self._question = QuestionEncoder(spec, players)
        fields = [(one.field, one.type) for one in self._visible]
        self.planes = {
            key: PlaneEncoder(spec, players, board, fields)
            for key, board in boards_by_key(spec).items()
        }
        sections = {
            "(seat)": [BIT] * players,
            "(to act)": [BIT] * players,
            "(chosen)": [(0, limits.CARDS)] * len(actions.names),
            **{name: encoding.bounds for name, encoding in self._fields.items()},
            **self._question.sections,
            **{f"({key})": planes.bounds for key, planes in self.planes.items()},
        }
        edges = itertools.pairwise(itertools.accumulate(map(len, sections.values()), initial=0))
        self.layout = {name: slice(*at) for name, at in zip(sections, edges, strict=True)}
        bounds = np.array([*itertools.chain.from_iterable(sections.values())], np.float32)
        self.low, self.high = np.minimum(bounds[:, 0], 0), np.maximum(bounds[:, 1], 1)

    def encode(self, seen: Observation, chosen: ActionSequence, moves: Sequence[Move]) -> Row:
        """`moves` are those that the actions chosen so far have left open."""
        row, layout, values = np.zeros_like(self.low), self.layout, {}
        row[layout["(seat)"]][seen.seat] = 1
        row[layout["(to act)"]][list(seen.to_act)] = 1
        np.add.at(row[layout["(chosen)"]], list(chosen), 1)
        for field, _, only_own in self._visible:
            value = getattr(seen.view.game, field.name)
            values[field.name] = value[seen.seat] if only_own else value
        for name, encoding in self._fields.items():
            encoding.write(row[layout[name]], values[name], seen)
        for name in self._question.sections:
            self._question.write(name, row[layout[name]], seen, moves)
        cells = [self._cells[action] for action in chosen if action in self._cells]
        for key, planes in self.planes_in(row).items():
            self.planes[key].write(planes, values, cells, seen)
        return row

    def planes_in(self, row: Row) -> dict[str, Row]:
        """Each board's section of the row, in its own shape. They share the row's memory."""
        return {
            key: row[self.layout[f"({key})"]].reshape(planes.shape)
            for key, planes in self.planes.items()
        }


def _visible_fields(spec: GameSpec) -> Iterator[_Visible]:
    """Cards can be known wherever they lie. Any other secret is known only to its viewers."""
    for field in spec.fields.values():
        if field.visibility is Visibility.PUBLIC or field.has_cards:
            yield _Visible(field, field.type, only_own=False)
        elif field.visibility is Visibility.PRIVATE and isinstance(field.type, ListType):
            yield _Visible(field, field.type.item, only_own=True)
        elif field.is_private:
            yield _Visible(field, field.type, only_own=False)


def _encoding(visible: _Visible, encodings: Encodings, players: int) -> Encoding:
    field, kind, only_own = visible
    if field.is_private and not (field.has_cards or only_own) and isinstance(kind, ListType):
        return padded(optional(encodings.of(kind.item, field.visibility)), players, counted=False)
    return encodings.of(kind, field.visibility)
