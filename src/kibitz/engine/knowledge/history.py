"""The moves so far, and how much of each one a seat knows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from kibitz.engine.components.seats import Seat
from kibitz.engine.model.moves import CompoundMove, Decision, Move, MoveType

_Known = Move | str | None  # a whole move, some of its text, or nothing


class SeenMove(NamedTuple):
    """A move as one seat saw it."""

    seat: int
    move: str | None  # its text, its announced clauses, its verb alone, or None if it is secret


class SeatHistory(NamedTuple):
    """One viewer's share of a `History`. The lists are not copies, and may grow later."""

    length: int
    public: Sequence[tuple[Seat, _Known]]
    private: Sequence[tuple[int, _Known]]

    def moves(self) -> list[SeenMove]:
        more = dict(self.private)
        public = enumerate(self.public[: self.length])
        moves = ((seat, more.get(index, known)) for index, (seat, known) in public)
        return [SeenMove(int(seat), None if known is None else str(known)) for seat, known in moves]

    def whole_moves(self, start: int) -> list[tuple[int, Move | None]]:
        """Each move from this index on, with its seat. It is None unless all of it is known."""
        more = dict(takewhile(lambda entry: entry[0] >= start, reversed(self.private)))
        public = enumerate(self.public[start : self.length], start)
        moves = ((seat, more.get(index, known)) for index, (seat, known) in public)
        return [(int(seat), known if isinstance(known, Move) else None) for seat, known in moves]


class History:
    """What everyone knows is kept apart from what one seat knows, so a share of it has no secret.

    A move is added when it takes effect, which for a sealed move is once all are in.
    """

    def __init__(self, move_types: Sequence[MoveType], players: int) -> None:
        self._move_types = move_types
        self._public: list[tuple[Seat, _Known]] = []
        # For each seat, the index of each move of which it knows more, and what it knows.
        self._private: list[list[tuple[int, _Known]]] = [[] for _ in range(players)]

    def __len__(self) -> int:
        return len(self._public)

    def copy(self) -> History:
        duplicate = History(self._move_types, 0)
        duplicate._public = self._public.copy()
        duplicate._private = list(map(list.copy, self._private))
        return duplicate

    def add(self, seat: Seat, move: Move, *, verb_told: bool) -> None:
        """`verb_told` is whether the engine has told everyone the move's verb."""
        known: _Known = move
        if not move.type.announced:
            self._private[seat].append((len(self._public), move))
            verb = move.type.name
            is_plain = verb_told or _all_named(self._move_types, verb)
            known = announced_text(move) or (verb if is_plain else None)
        self._public.append((seat, known))

    def add_sealed(self, decision: Decision, chosen: Mapping[Seat, Move]) -> None:
        """Only the seats that were asked know what they were asked for."""
        verb = decision.move_types[0].name
        has_one_verb = _all_named(decision.move_types, verb)
        for seat in decision.seats:
            self.add(seat, chosen[seat], verb_told=False)
            if has_one_verb and self._public[-1][1] is None:
                entry = len(self._public) - 1, verb
                for other in decision.seats:
                    if other != seat:
                        self._private[other].append(entry)

    def seen_by(self, viewer: int | None) -> SeatHistory:
        private = () if viewer is None else self._private[viewer]
        return SeatHistory(len(self._public), self._public, private)


def announced_text(move: Move) -> str:
    """The clauses of a move that are announced. It is empty if none is."""
    if not isinstance(move.type, CompoundMove):
        return str(move) if move.type.announced else ""
    return "; ".join([str(clause) for clause in move.clauses if clause.type.announced])


def _all_named(move_types: Sequence[MoveType], name: str) -> bool:
    return move_types[-1].name == name and all(one.name == name for one in move_types)
