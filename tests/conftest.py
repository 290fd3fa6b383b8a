"""Which tests run by default, and the settings and fixtures that all tests share."""

import atexit
import gc
import os
import shutil
import signal
import tempfile
import textwrap
from pathlib import Path

import pytest
from hypothesis import settings

# All workers and their subprocesses share one compile cache, which is not the user's own.
os.environ["KIBITZ_CACHE_DIR"] = str(Path(__file__).parents[1] / ".pytest_cache" / "kibitz")

# Bots use plain search, as they do while they are learning. A test of learning sets its own effort.
os.environ["KIBITZ_EFFORT"] = "0"

# This worker and its subprocesses log any internal error of the compiler here.
BUG_LOG = Path(tempfile.mkdtemp(prefix="kibitz-tests-"), "bugs.txt")
os.environ["KIBITZ_BUG_LOG"] = str(BUG_LOG)
atexit.register(shutil.rmtree, BUG_LOG.parent, ignore_errors=True)

# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest.register_assert_rewrite("support", "serving", "browsing", "chatting", "fuzz.fuzzing")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The quick run leaves out a test that has one of these markers.
SLOW_MARKERS = {
    "browser": "drives Chromium or WebKit",
    "service": "starts an IRC server, PostgreSQL or a Dask cluster",
    "multiprocess": "starts, kills or waits for Kibitz processes of its own",
    "statistical": "needs a large sample of games or searches",
    "exhaustive": "tries further cases of something that the quick run samples",
}
# A test that uses one of these fixtures gets the marker without asking for it.
MARKER_OF_FIXTURE = {
    "browser": "browser",
    "webkit": "browser",
    "network": "service",
    "network_with_accounts": "service",
    "cluster": "service",
}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="Run the slow tests too, as CI does.")


def pytest_configure(config):
    for name, meaning in SLOW_MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def is_quick_run(config):
    """Whoever chooses tests, by a path, `-k` or `-m`, gets all that they chose."""
    named_paths = config.args_source is pytest.Config.ArgsSource.ARGS
    return not (config.option.all or named_paths or config.option.keyword or config.option.markexpr)


@pytest.hookimpl(tryfirst=True)  # so that `-m` sees the markers that are added here
def pytest_collection_modifyitems(config, items):
    for item in items:
        for fixture in MARKER_OF_FIXTURE.keys() & item.fixturenames:
            item.add_marker(MARKER_OF_FIXTURE[fixture])
    if is_quick_run(config):
        failed = config.cache.get("cache/lastfailed", {}) if config.getoption("lf", False) else {}
        quick, slow = [], []
        for item in items:
            is_slow = any(marker.name in SLOW_MARKERS for marker in item.iter_markers())
            (slow if is_slow and item.nodeid not in failed else quick).append(item)
        config.hook.pytest_deselected(items=slow)
        items[:] = quick


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keeps the garbage collector from walking through the imported libraries again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_terminal_summary(terminalreporter, config):
    if is_quick_run(config):
        terminalreporter.write_line("This was the quick run. Add --all to run the slow tests too.")


@pytest.fixture(autouse=True)
def isolated_environment(tmp_path, monkeypatch):
    """Keeps a test away from the user's own data, and from their terminal's size and colours."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def no_compiler_bugs():
    """Fails a test during which the compiler had an internal error.

    The game then plays in CPython, so the test itself might not notice.
    """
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
    """One `kibitz serve`, shared by the tests that do not stop it."""
    from serving import Server
    from support import EXAMPLES, FIXTURES, HEARTS

    games = [*FIXTURES.glob("*.py"), HEARTS, EXAMPLES / "food_fight.py"]
    with Server(tmp_path_factory.mktemp("server"), *games) as running:
        yield running
    assert "Traceback" not in running.log
