"""A short run of the differential fuzzer. `tests/differential` says how to make a long one."""

from collections import Counter

import pytest

from differential.running import Verdict, outcomes
from differential.shrinking import shrunk
from differential.writing import Program, written
from kibitz.compiler.frontend.emit import operators


@pytest.mark.exhaustive
def test_random_programs_do_the_same_both_ways(tmp_path):
    programs = [written(number) for number in range(40)]
    found = outcomes(programs[:20], tmp_path) + outcomes(programs[20:], tmp_path)
    for program, outcome in zip(programs, found, strict=True):
        if outcome.verdict.is_bug:
            short, (verdict, detail) = shrunk(program, outcome, tmp_path)
            text = f"{short.functions}\n{short.methods}"
            pytest.fail(f"Program {program.number} {verdict.value}. {detail}\n{text}")
    counts = Counter(outcome.verdict for outcome in found)
    print({verdict.value: count for verdict, count in counts.items()})
    assert counts[Verdict.SAME] >= 0.6 * len(programs)


@pytest.mark.exhaustive
def test_a_planted_difference_is_found_and_cut_short(tmp_path, monkeypatch):
    monkeypatch.setitem(operators._FOLDED, "*", pow)
    lines = ["self.tick()", "self.note(2 * 3)", "self.end('', winners=[])"]
    program = Program(0, "", "@move\ndef run_0(self, seat):\n    " + "\n    ".join(lines))
    (outcome,) = outcomes([program], tmp_path)
    assert outcome.verdict is Verdict.DIFFERENT
    short, _ = shrunk(program, outcome, tmp_path, rounds=1)
    assert ("tick" in short.methods, "2 * 3" in short.methods) == (False, True)
