"""The board games have the published numbers of lines of play, in a match and compiled."""

import copy

import pytest

import kibitz
from kibitz.compiler import cells
from kibitz.compiler.machine import Machine
from kibitz.engine.loader.registry import find_game
from support import EXAMPLES

LINES = {
    "reversi": [4, 12, 56, 244, 1396, 8200, 55092, 390216],
    "connect_four": [7, 49, 343, 2401, 16807, 117649, 823536],
    "breakthrough": [22, 484, 11132, 256036],
    "hex": [121, 14520],
}


def lines_in(match, depth):
    if depth == 1 or not match.to_act:
        return sum(len(match.legal_moves(seat)) for seat in match.to_act)
    total, (seat,) = 0, match.to_act
    for move in match.legal_moves(seat):
        after = copy.copy(match)
        after.play(seat, move)
        total += lines_in(after, depth - 1)
    return total


def count_compiled(machine, counts, depth=0):
    if not (waiting := int(machine.memory[cells.WAITING])):
        return
    seat, before = waiting.bit_length() - 1, machine.state.copy()
    rows = machine.legal(seat).tolist()
    counts[depth] += len(rows)
    for row in rows if depth + 1 < len(counts) else ():
        machine.submit(seat, row)
        count_compiled(machine, counts, depth + 1)
        machine.restore(before)


@pytest.mark.parametrize("name", LINES)
def test_a_match_has_the_published_counts(name):
    counts = [count for count in LINES[name] if count < 500]
    match = kibitz.new_match(EXAMPLES / f"{name}.py")
    assert [lines_in(match, depth + 1) for depth in range(len(counts))] == counts


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", LINES)
def test_compiled_rules_have_the_published_counts(name):
    spec = find_game(EXAMPLES / f"{name}.py").spec
    machine, counts = Machine(spec, 2, spec.checked_options({})), [0] * len(LINES[name])
    machine.run(cells.NEW_GAME)
    count_compiled(machine, counts)
    assert counts == LINES[name]


@pytest.mark.parametrize("name", LINES)
def test_each_is_at_most_sixty_lines(name):
    assert len((EXAMPLES / f"{name}.py").read_text(encoding="utf-8").splitlines()) <= 60
