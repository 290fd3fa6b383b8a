"""Which tests a run of pytest includes, tried on a small suite with this folder's conftest.py."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.multiprocess

SUITE = """\
import pytest
@pytest.fixture
def network(): pass
def test_plain(): pass
def test_irc(network): pass
@pytest.mark.statistical
def test_sample(): assert False
"""


@pytest.fixture
def tests_run_by(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\ntestpaths = tests\n")
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_small.py").write_text(SUITE)
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path / "tests")

    def run(arguments):
        command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-rA"]
        done = subprocess.run([*command, *arguments.split()], cwd=tmp_path, capture_output=True)
        return " ".join(re.findall(r"(?:PASSED|FAILED) \S+::test_(\w+)", done.stdout.decode()))

    return run


@pytest.mark.parametrize(
    ("arguments", "tests"),
    [
        ("", "plain"),
        ("--all", "plain irc sample"),
        ("tests/test_small.py", "plain irc sample"),
        ("-k sample", "sample"),
        ("-m service", "irc"),
        ("-p xdist -n 1", "plain"),
        ("-p xdist -n 1 --all", "plain irc sample"),
    ],
)
def test_slow_tests_run_only_when_they_are_asked_for(tests_run_by, arguments, tests):
    assert tests_run_by(arguments) == tests


def test_a_slow_test_that_failed_is_run_again_by_last_failed(tests_run_by):
    tests_run_by("--all")
    assert tests_run_by("--lf") == "sample"
