"""Telling whether compiled rules have played the same game as CPython."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from kibitz.compiler import cells as c
from kibitz.compiler.machine import Machine
from kibitz.engine.errors import RulesError
from kibitz.engine.play.referee import Referee


class Disagreement(RulesError):
    """The two ways of running the rules have parted."""

    @classmethod
    def over(cls, what: str, referee: Referee) -> Disagreement:
        return cls(
            f"{Path(referee.rules.file).name}: {what} not the same when the rules are compiled, so "
            "bots and simulations would play another game. Constants are frozen then: keep all "
            "that changes in fields. If it is, this is a fault in Kibitz."
        )


def compare_turn(machine: Machine, referee: Referee) -> None:
    """Quick enough for every move."""
    m = machine.memory
    if m[c.WAITING] != _bits(referee.to_act) or m[c.MOVES_MADE] != len(referee.moves):
        raise Disagreement.over("whose move it is, is", referee)


def compare_all(machine: Machine, referee: Referee) -> None:
    """Every field, whose move it is, and the result if there is one."""
    m, image = machine.memory, machine.image
    for name, field in referee.rules.fields.items():
        for at, run in image.runs(image.fields[name], field.kind, getattr(referee.game, name)):
            if m[at : at + len(run)].tolist() != run:
                raise Disagreement.over(f"`{name}` is", referee)
    compare_turn(machine, referee)
    if result := referee.result:
        scores = tuple(m[c.SCORES :][: referee.game.players])
        if (scores, m[c.WINNERS]) != (result.scores, _bits(result.winners)):
            raise Disagreement.over("the result is", referee)


def _bits(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in seats)
