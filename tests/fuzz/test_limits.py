"""Input far past a limit is refused, with the limit named, in a process that has little memory."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from .fuzzing import assert_plain

HERE = Path(__file__).parent


@pytest.mark.skipif(sys.platform != "linux", reason="This needs a cap on memory that is enforced.")
def test_each_limit_holds_under_a_cap_on_memory(tmp_path):
    path = os.pathsep.join(filter(None, [str(HERE.parent), os.environ.get("PYTHONPATH")]))
    done = subprocess.run(
        [sys.executable, HERE / "oversized.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (done.returncode, done.stderr) == (0, "")
    answers = list(map(json.loads, done.stdout.splitlines()))
    assert answers
    assert [(what, said) for what, limit, said in answers if limit not in said] == []
    for _, _, said in answers:
        assert_plain(said)
