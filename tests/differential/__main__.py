"""A long run. It prints each failing program, cut short, and then how many came to each end."""

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from differential.running import Verdict, against_python, outcomes
from differential.shrinking import shrunk
from differential.writing import written

_AT_ONCE = 25  # LLVM takes longer for each program in a larger game

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--first", type=int, default=1000, help="the number of the first program")
parser.add_argument("--programs", type=int, default=2000)
parser.add_argument("--cuts", type=int, default=12, help="how many times to shorten a failure")
parser.add_argument("--reasons", action="store_true", help="count the refusals and the errors")
parser.add_argument("--coroutines", action="store_true", help="write programs that use `await`")
parser.add_argument(
    "--python", action="store_true", help="compare coroutines with Python's own, and not compiled"
)
given = parser.parse_args()

verdicts, reasons = Counter(), Counter()
with tempfile.TemporaryDirectory() as name:
    folder, end = Path(name), given.first + given.programs
    os.environ["KIBITZ_CACHE_DIR"] = name
    for first in range(given.first, end, _AT_ONCE):
        numbers = range(first, min(first + _AT_ONCE, end))
        programs = [written(number, waits=given.coroutines or given.python) for number in numbers]
        if given.python:
            found = [against_python(program, folder) for program in programs]
        else:
            found = outcomes(programs, folder)
        for program, outcome in zip(programs, found, strict=True):
            verdicts[outcome.verdict] += 1
            if outcome.verdict.is_bug:
                short, (verdict, detail) = shrunk(program, outcome, folder, given.cuts)
                print(f"Program {program.number} {verdict.value}. {detail}")
                print(f"{short.functions}\n{short.methods}\n".lstrip(), flush=True)
            elif outcome.detail:
                reason = re.sub(r"^.*?line \d+: |`[^`]*`|\d+", "", outcome.detail)
                reasons[f"{outcome.verdict.value}: {reason}"] += 1

for reason, count in reasons.most_common() if given.reasons else ():
    print(f"{count:6} {reason}")
for verdict in Verdict:
    print(f"{verdicts[verdict]:6} {verdicts[verdict] / given.programs:6.1%} {verdict.value}")
sys.exit(any(verdict.is_bug for verdict in verdicts))
