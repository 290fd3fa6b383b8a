"""Finds where the rules give away what lies on a secret board, or where a hidden pawn is."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from kibitz.check.faults import Fault, FaultKind
from kibitz.check.secrecy.disclosures import DisclosureSource, disclosures, mentions
from kibitz.check.secrecy.legality import legality, legality_leak
from kibitz.check.secrecy.sampling import StepSampler
from kibitz.check.tracing import Step, TracedState, leaves
from kibitz.engine.components.boards.cells import Cell, Cells
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.seats import Seat
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.guessing import guess_of
from kibitz.engine.model.on_board import On
from kibitz.engine.model.types import CellsType, CellType, ListType, OnType, types_in
from kibitz.engine.play import referee
from kibitz.engine.play.state import State
from kibitz.engine.view.value_tokens import cells_in

_PROOF = 16  # Chance would not explain this many statements of the cell in a row.
_GUESSES = 4
SPOKEN = "say", "history"
KEEP_THE_CELL = "also keep the cell in a public() field, so that the table and the bots know it"


class _Placing(NamedTuple):
    """Something that a step put on a cell of a secret board, where there was nothing."""

    step: Step
    owner: int
    cell: Cell


class BoardLeakDetector:
    def __init__(self, loaded: LoadedGame) -> None:
        self._loaded, self._spec = loaded, loaded.spec
        secrets = self._spec.secret_values
        self._with_cells = [field for field in secrets if has_cells(field)]
        self._boards = [field for field in secrets if is_board_or_set(field)]
        self._sampler = StepSampler(8, bits=3)
        self._steps = Counter[object]()  # of each kind, by its moves
        self._statements: dict[object, list[_Placing]] = defaultdict(list)

    def inspect(self, step: Step) -> None:
        if not self._with_cells:
            return
        verbs = frozenset(move.type for _, move in step.moves)
        self._steps[verbs] += 1
        if self._sampler.pick(verbs):
            for seat in step.before.to_act:
                self._check_legality(step, seat)
        if not step.after.result:
            for field in self._boards:
                self._check_placings(step, field, verbs)

    def _check_legality(self, step: Step, seat: Seat) -> None:
        """A seat's moves must be the same in every world that it could imagine."""
        if not guess_of(self._spec):
            return
        real, view = legality(step.before, seat), step.before.view(seat)
        unknown = list(self._spec.cards)  # Only the other secrets are taken from these worlds.
        for seed in range(_GUESSES):
            try:
                world = State.filled_in(view, unknown, FastRandom(step.start * _GUESSES + seed))
            except Exception:  # The check with bots explains this.
                return
            for field in self._with_cells:
                other = step.before.copy()
                setattr(other.game, field.name, getattr(world.game, field.name))
                imagined = legality(other, seat)
                for line in (line for line in real if real[line] != imagined[line]):
                    secret = f"values in `{field.name}` that they can't see"
                    known = "keep what everyone knows in a public() field, and use that"
                    raise legality_leak(step, seat, line, secret, known)

    def _check_placings(self, step: Step, field: Field, verbs: object) -> None:
        """It is a leak if every move of some kind names the cell that it secretly fills."""
        placings = list(self._placings(step, field))
        if not placings:
            return
        for source, text in disclosures(step.after, None).items():
            named = [
                one for one in placings if source.channel in SPOKEN and _tells(text, one, field)
            ]
            if named:
                statements = self._statements[source[:2], field.name, verbs]
                statements += [] if statements and statements[-1].step is step else named[:1]
                if len(statements) == _PROOF == self._steps[verbs]:
                    self._judge(source, field, statements)

    def _placings(self, step: Step, field: Field) -> Iterator[_Placing]:
        pairs = zip(parts_of(step.before, field), parts_of(step.after, field), strict=True)
        for owner, (old, new) in enumerate(pairs):
            for cell in sorted(cells_held(new) - cells_held(old)):
                yield _Placing(step, owner, cell)

    def _judge(self, source: DisclosureSource, field: Field, statements: list[_Placing]) -> None:
        if len({one.cell for one in statements}) > 1 and any(
            _matters(field, s) for s in statements
        ):
            first = min(statements, key=lambda one: one.step.start)
            text = (
                f"{source.line(self._loaded)}: {source} gives away what the secret `{field.name}` "
                f"has on {first.cell}, while the rules still use it. Leave it out, or tell() it to "
                "one seat. If it is meant to be known, keep it in a public() field and use that."
            )
            raise Fault(FaultKind.LEAK, text, first.step.record())


def is_board_or_set(field: Field) -> bool:
    """Whether it, or each seat's part of it, is a set of cells or has a value for each cell."""
    kind = field.type.item if isinstance(field.type, ListType) and field.per_seat else field.type
    return isinstance(kind, OnType | CellsType)


def has_cells(field: Field) -> bool:
    return any(isinstance(kind, OnType | CellType | CellsType) for kind in types_in(field.type))


def parts_of(state: TracedState, field: Field) -> list[Any]:
    value = getattr(state.game, field.name)
    return list(value) if field.per_seat else [value]


def cells_held(part: Any) -> set[Cell]:
    """The cells that have something, or else those that the value names."""
    if isinstance(part, On):
        return set(part.occupied)
    return {cell for one in leaves(part) for cell in cells_in(one)}


def _tells(text: str, placing: _Placing, field: Field) -> bool:
    """Where a public field shows that something is there, only what it is can be a secret."""
    step, owner, cell = placing
    if not mentions(text, cell):
        return False
    if not is_shown(step, cell):
        return True
    part = parts_of(step.after, field)[owner]
    values = () if isinstance(part, Cells) else leaves(part[cell])
    rest = text.replace(cell.name, "")
    return any(mentions(rest, one) for one in values if not isinstance(one, Seat | bool | None))


def is_public_place(step: Step, cell: Cell) -> bool:
    """Whether a public field now holds the cell, or has just changed what it says of it."""
    held = (cells_held(part) for one in _open_fields(step) for part in parts_of(step.after, one))
    return any(cell in cells for cells in held) or is_shown(step, cell)


def _open_fields(step: Step) -> list[Field]:
    fields = step.after.spec.fields.values()
    return [one for one in fields if one.visibility is Visibility.PUBLIC and has_cells(one)]


def is_needed_later(step: Step, altered: TracedState) -> bool:
    """Whether the rest of the game goes otherwise from an altered copy of the step's end.

    A pawn's place may do no more than decide where it can go next, so the moves must be legal too.
    """
    rest = step.match.state.moves[step.start + len(step.moves) :]
    real = step.after.copy().advance(rest)
    try:
        for seat, move in rest:
            if referee.why_illegal(altered, seat, move):
                return True
            altered.advance([(seat, move)])
    except Exception:
        return True
    return (altered.story, altered.result) != (real.story, real.result)


def is_shown(step: Step, cell: Cell) -> bool:
    """Whether the step changed what some public field says of this cell."""

    def said(value: Any) -> object:
        if isinstance(value, On):
            return str(value[cell]) if cell in value.board else None
        if isinstance(value, list):
            return [*map(said, value)]
        return [cell in Cells(one) for one in leaves(value) if isinstance(one, Cell | Cells)]

    before, after = vars(step.before.game), vars(step.after.game)
    return any(said(before[one.name]) != said(after[one.name]) for one in _open_fields(step))


def _matters(field: Field, placing: _Placing) -> bool:
    """Whether the rest of the game would have gone otherwise, had the cell stayed empty."""
    step, owner, cell = placing
    rest = step.match.state.moves[step.start + len(step.moves) :]
    real, state = step.after.copy().advance(rest), step.after.copy()
    part = parts_of(state, field)[owner]
    with contextlib.suppress(Exception):
        if not isinstance(part, Cells):
            part[cell] = part.nothing
        elif field.per_seat:
            getattr(state.game, field.name)[owner] = part - cell
        else:
            setattr(state.game, field.name, part - cell)
        state.advance(rest)
    return (state.story, state.result) != (real.story, real.result)
