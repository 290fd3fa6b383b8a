"""Tracks how far back an undo may go, and the latest request for one."""

from dataclasses import dataclass
from typing import Literal

from kibitz.hosting.table import journal as j


@dataclass
class Undo:
    """An undo of one seat's last move, and of every move after it."""

    number: int  # Undos and requests are numbered, so that an answer can name its request.
    seat: int
    index: int  # This is an index into the table's moves.
    move: str  # It may be a secret, so only `seat` is shown it.
    line: str  # This is the first thing that everyone was told about the move.
    waiting: list[int]  # These people have yet to agree.
    later_moves: int = 0
    state: Literal["asked", "declined", "lapsed", "done"] = "asked"
    declined_by: int | None = None


class UndoState:
    def __init__(self) -> None:
        self.latest: Undo | None = None  # It is kept until a person next moves.
        self.earliest = 0  # This is the index of the first move that friends may still undo.
        self.declined: set[int] = set()  # The moves at these indexes may not be asked about again.
        self.sealed: set[int] = set()  # These seats' last moves are still sealed.
        self._count = 0

    @property
    def request(self) -> Undo | None:
        """Returns the request that is waiting for answers, if there is one."""
        return self.latest if self.latest and self.latest.state == "asked" else None

    def begin(self, seat: int, index: int, move: str, line: str, waiting: list[int]) -> Undo:
        self._count += 1
        self.latest = Undo(self._count, seat, index, move, line, waiting)
        return self.latest

    def on_answer(self, answer: j.UndoAnswered) -> None:
        request = self.request
        assert request is not None
        if answer.agrees:
            request.waiting.remove(answer.seat)
        elif answer.seat == request.seat:  # The request is withdrawn.
            self.latest = None
        else:
            request.state, request.declined_by = "declined", answer.seat
            self.declined.add(request.index)

    def on_move(self, moved: j.Moved, index: int) -> None:
        """A request outlasts a bot's move, unless that move shows something."""
        if moved.disclosure != "nothing":
            self.earliest = index if moved.disclosure == "own" else index + 1
        self.sealed = self.sealed | {moved.seat} if moved.reading is None else set()
        if request := self.request:
            if moved.by == "person" or moved.seat == request.seat or self.earliest > request.index:
                request.state = "lapsed"
        elif moved.by == "person":
            self.latest = None

    def on_undone(self, undo: Undo, moves_made: int) -> None:
        undo.state, undo.waiting, undo.later_moves = "done", [], moves_made - undo.index - 1
        self.declined, self.sealed = {p for p in self.declined if p < undo.index}, set()
