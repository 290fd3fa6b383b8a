import atexit
import os
import shutil
import signal
import tempfile
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

# One cache for all workers and their subprocesses, apart from the user's own.
os.environ["KIBITZ_CACHE_DIR"] = str(Path(__file__).parents[1] / ".pytest_cache" / "kibitz")

# Where this worker and its subprocesses write an internal error of the compiler.
BUG_LOG = Path(tempfile.mkdtemp(prefix="kibitz-tests-"), "bugs.txt")
os.environ["KIBITZ_BUG_LOG"] = str(BUG_LOG)
atexit.register(shutil.rmtree, BUG_LOG.parent, ignore_errors=True)

# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest.register_assert_rewrite("support", "serving", "browsing", "hosting", "chatting")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def plain_surroundings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def no_compiler_bugs():
    """A game whose compile goes wrong still plays in CPython, so the test itself may not notice."""
    yield
    if BUG_LOG.exists():
        text = BUG_LOG.read_text(encoding="utf-8")
        BUG_LOG.unlink()
        pytest.fail(f"The compiler had an internal error.\n{text}", pytrace=False)


@pytest.fixture
def game_file(tmp_path):
    """Writes a game with this class body. The body's first line is line 4 of the file."""

    def write(body, *, top="pass", head="players=2, cards=STANDARD_DECK", name="mine.py"):
        body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
        path = tmp_path / name
        imports = "from typing import *; from kibitz import *"
        path.write_text(f"{imports}\n{top}\nclass Mine(Game, {head}):\n{body}\n")
        return path

    return write


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One `kibitz serve`, for the tests that do not stop it."""
    from serving import Server
    from support import FIXTURES, HEARTS

    games = [*FIXTURES.glob("*.py"), HEARTS]
    with Server(tmp_path_factory.mktemp("server"), *games) as running:
        yield running
    assert "Traceback" not in running.log
