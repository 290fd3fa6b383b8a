"""A short run of the differential fuzzer. `tests/differential` says how to make a long one."""

from collections import Counter

import pytest

from differential.running import Verdict, against_python, outcomes
from differential.shrinking import shrunk
from differential.writing import Program, written
from kibitz.compiler.frontend.emit import operators
from kibitz.engine.analysis.coroutines import hoisting


@pytest.mark.exhaustive
@pytest.mark.parametrize("waits", [False, True])
def test_random_programs_do_the_same_both_ways(tmp_path, waits):
    programs = [written(number, waits=waits) for number in range(20)]
    require_no_bug(programs, outcomes(programs, tmp_path), tmp_path)


@pytest.mark.parametrize("count", [3, pytest.param(40, marks=pytest.mark.exhaustive)])
def test_random_coroutines_do_what_pythons_own_do(tmp_path, count):
    programs = [written(number, waits=True) for number in range(count)]
    require_no_bug(programs, [against_python(one, tmp_path) for one in programs], tmp_path)


def require_no_bug(programs, found, tmp_path):
    for program, outcome in zip(programs, found, strict=True):
        if outcome.verdict.is_bug:
            short, (verdict, detail) = shrunk(program, outcome, tmp_path)
            text = f"{short.functions}\n{short.methods}"
            pytest.fail(f"Program {program.number} {verdict.value}. {detail}\n{text}")
    counts = Counter(outcome.verdict for outcome in found)
    print({verdict.value: count for verdict, count in counts.items()})
    assert counts[Verdict.SAME] >= 0.5 * len(programs)


@pytest.mark.exhaustive
def test_a_planted_difference_is_found_and_cut_short(tmp_path, monkeypatch):
    monkeypatch.setitem(operators._FOLDED, "*", pow)
    lines = ["self.tick()", "self.note(2 * 3)", "self.end('', winners=[])"]
    program = Program(0, "", "@move\ndef run_0(self, seat):\n    " + "\n    ".join(lines))
    (outcome,) = outcomes([program], tmp_path)
    assert outcome.verdict is Verdict.DIFFERENT
    short, _ = shrunk(program, outcome, tmp_path, rounds=1)
    assert ("tick" in short.methods, "2 * 3" in short.methods) == (False, True)


def test_a_planted_difference_from_pythons_coroutines_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(hoisting._Hoister, "_called_now", lambda self, node, out: node)
    lines = ["self.note(self.tick() * 10 + await self.ask(0, self.shrug))", "self.end('')"]
    program = Program(0, "", "@move\nasync def run_0(self, seat):\n    " + "\n    ".join(lines))
    assert against_python(program, tmp_path).verdict is Verdict.MISSPLIT
