"""Checking that compiled rules have played the same game as CPython."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from kibitz.compiler import cells as c
from kibitz.compiler.frontend.heap_image import HeapImage
from kibitz.compiler.machine import Machine
from kibitz.engine.errors import RulesError
from kibitz.engine.play.state import State


class Disagreement(RulesError):
    """The rules did one thing in CPython and another when compiled."""

    @classmethod
    def over(cls, what: str, state: State) -> Disagreement:
        return cls(
            f"{Path(state.spec.file).name}: {what} not the same when the rules are compiled, so "
            "bots and simulations would play another game. Constants are frozen then: keep all "
            "that changes in fields. If it is, this is a fault in Kibitz."
        )


def compare_turn(machine: Machine, state: State) -> None:
    """Compare whose move it is. This is quick enough to do after every move."""
    m = machine.memory
    if m[c.WAITING] != seat_bits(state.to_act) or m[c.MOVES_MADE] != len(state.moves):
        raise Disagreement.over("whose move it is, is", state)


def compare_all(machine: Machine, state: State) -> None:
    """Compare every field, whose move it is, and the result if there is one."""
    m, layout = machine.memory, machine.layout
    heap = HeapImage(layout)
    for name, typ in layout.field_types.items():
        runs = list(layout.field_cells(layout.fields[name], typ, getattr(state.game, name), heap))
        if any(
            m[at : at + len(run)].tolist() != run for at, run in [*runs, (layout.heap, heap.image)]
        ):
            raise Disagreement.over(f"`{name}` is", state)
    compare_turn(machine, state)
    if machine.waiting_at() != [(frame.coroutine, frame.site) for frame in state.stack.frames]:
        raise Disagreement.over("the `await` that the rules are waiting at is", state)
    if result := state.result:
        scores = tuple(m[c.SCORES :][: state.game.players])
        if (scores, m[c.WINNERS]) != (result.scores, seat_bits(result.winners)):
            raise Disagreement.over("the result is", state)


def seat_bits(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)
