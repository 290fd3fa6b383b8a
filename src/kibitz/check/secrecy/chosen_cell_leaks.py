"""Finds words that name the cell which a move chose and then kept in a secret field.

They need not do so every time, since the move is made again with another cell to be sure. A
sighting is no leak if a public field keeps it, because bots and the table then know of it too.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kibitz.check.faults import Fault, FaultKind
from kibitz.check.secrecy.board_leaks import (
    KEEP_THE_CELL,
    SPOKEN,
    cells_held,
    has_cells,
    is_needed_later,
    is_shown,
    parts_of,
)
from kibitz.check.secrecy.disclosures import DisclosureSource, disclosures, mentions
from kibitz.check.tracing import Step, TracedState
from kibitz.engine.components.boards.cells import Cell
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.fields import Field
from kibitz.engine.play import referee
from kibitz.engine.view.last_move import cells_named

_PROOF = 8  # statements of the cell by one line
_OTHER_MOVES = 3  # that are tried in place of each


class _Statement(NamedTuple):
    step: Step
    mover: int  # the index of the move in its step
    cell: Cell
    source: DisclosureSource


class ChosenCellLeakDetector:
    def __init__(self, loaded: LoadedGame) -> None:
        self._loaded = loaded
        self._fields = [field for field in loaded.spec.secret_values if has_cells(field)]
        self._statements: dict[object, list[_Statement]] = defaultdict(list)
        self._harmless = Counter[object]()  # times that the cell was named, and was no secret

    def inspect(self, step: Step) -> None:
        if not self._fields or step.after.result:
            return
        for one in _statements(step):
            seat, move = step.moves[one.mover]
            for field in self._fields:
                key = one.source[:2], move.type, seat, field.name
                if one.cell not in _held(step.after, field) or is_shown(step, one.cell):
                    self._harmless[key] += 1
                elif _took(step.before, step.after, field, one.cell):
                    self._statements[key].append(one)
                    count = len(self._statements[key])
                    if count == _PROOF and self._harmless[key] < count:
                        self._judge(field, self._statements[key])

    def _judge(self, field: Field, statements: list[_Statement]) -> None:
        sure = [one for one in statements if _follows_the_choice(one, field)]
        if 2 * len(sure) > len(statements) and any(_matters(one.step, field) for one in sure):
            first = min(sure, key=lambda one: one.step.start)
            text = (
                f"{first.source.line(self._loaded)}: {first.source} gives away the secret "
                f"`{field.name}`, by naming {first.cell} while the rules still use it. Leave it "
                f"out, or tell() it to one seat. If it is meant to be known, {KEEP_THE_CELL}."
            )
            raise Fault(FaultKind.LEAK, text, first.step.record())


def _statements(step: Step) -> Iterator[_Statement]:
    """The last cell of a move is where it ends."""
    for mover, (_, move) in enumerate(step.moves):
        for cell in cells_named(move)[-1:]:
            for source, text in disclosures(step.after, None).items():
                if source.channel in SPOKEN and mentions(text, cell):
                    yield _Statement(step, mover, cell, source)


def _held(state: TracedState, field: Field) -> set[Cell]:
    return {cell for part in parts_of(state, field) for cell in cells_held(part)}


def _took(before: TracedState, after: TracedState, field: Field, cell: Cell) -> bool:
    pairs = zip(parts_of(before, field), parts_of(after, field), strict=True)
    return any(cell in cells_held(new) and cell not in cells_held(old) for old, new in pairs)


def _follows_the_choice(statement: _Statement, field: Field) -> bool:
    """Whether the same words would have named another cell instead, had that been chosen."""
    step, mover, cell, source = statement
    seat, made = step.moves[mover]
    legal = referee.legal_moves(step.before, seat)
    ends = {end: one for one in legal if one.type is made.type for end in cells_named(one)[-1:]}
    for other in [end for end in ends if end is not cell][:_OTHER_MOVES]:
        moves = [*step.moves[:mover], (seat, ends[other]), *step.moves[mover + 1 :]]
        with contextlib.suppress(Exception):  # Random play reports a crash.
            after = step.before.copy().advance(moves)
            text = disclosures(after, None).get(source, "")
            is_named = mentions(text, other) and not mentions(text, cell)
            if is_named and _took(step.before, after, field, other):
                return True
    return False


def _matters(step: Step, field: Field) -> bool:
    """Whether the rest of the game would have gone otherwise, had the field not changed."""
    state = step.after.copy()
    setattr(state.game, field.name, getattr(step.before.copy().game, field.name))
    return is_needed_later(step, state)
