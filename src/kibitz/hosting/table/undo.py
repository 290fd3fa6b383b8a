"""What a table's journal says about undoing: how far back it may go, and the latest request."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from kibitz.hosting.table import journal as j


@dataclass
class Undo:
    """An undo of one seat's last move, and of every move after it."""

    number: int  # counts the table's undos and requests, so that an answer can name its request
    seat: int
    place: int  # of the move, among the table's moves
    move: str  # it may be a secret, so only `seat` is shown it
    line: str  # the first thing that everyone was told about the move
    waiting: list[int]  # the people who have yet to agree
    later: int = 0  # how many moves followed it
    state: Literal["asked", "declined", "lapsed", "done"] = "asked"
    declined_by: int | None = None


class UndoState:
    def __init__(self) -> None:
        self.latest: Undo | None = None  # kept until a person next moves
        self.earliest = 0  # the place of the first move that friends may still undo
        self.declined: set[int] = set()  # the places of moves that may not be asked about again
        self.sealed: set[int] = set()  # the seats whose last move is still sealed
        self._count = 0

    @property
    def request(self) -> Undo | None:
        """The request that is waiting for answers, if there is one."""
        return self.latest if self.latest and self.latest.state == "asked" else None

    def begin(self, seat: int, place: int, move: str, line: str, waiting: list[int]) -> Undo:
        self._count += 1
        self.latest = Undo(self._count, seat, place, move, line, waiting)
        return self.latest

    def answered(self, answer: j.UndoAnswered) -> None:
        request = self.request
        assert request is not None
        if answer.agrees:
            request.waiting.remove(answer.seat)
        elif answer.seat == request.seat:  # withdrawn
            self.latest = None
        else:
            request.state, request.declined_by = "declined", answer.seat
            self.declined.add(request.place)

    def moved(self, moved: j.Moved, place: int) -> None:
        """A request outlasts a bot's move, unless that move shows something."""
        if moved.disclosure != "nothing":
            self.earliest = place if moved.disclosure == "own" else place + 1
        self.sealed = self.sealed | {moved.seat} if moved.reading is None else set()
        if request := self.request:
            if moved.by == "person" or moved.seat == request.seat or self.earliest > request.place:
                request.state = "lapsed"
        elif moved.by == "person":
            self.latest = None

    def undone(self, undo: Undo, moves_made: int) -> None:
        undo.state, undo.waiting, undo.later = "done", [], moves_made - undo.place - 1
        self.declined, self.sealed = {p for p in self.declined if p < undo.place}, set()
