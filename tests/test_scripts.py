"""The checkout's launcher, with the programs that it runs only noted."""

import importlib.util
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def launcher(tmp_path):
    path = Path(__file__).parents[1] / "scripts" / "environment.py"
    spec = importlib.util.spec_from_file_location("environment", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.VENV, module.PYTHON, module.ran = tmp_path, tmp_path / "python", []

    def call(command, **_):
        module.PYTHON.touch()
        module.ran.append(" ".join(command[2:4]))

    module.subprocess = SimpleNamespace(call=call, DEVNULL=None)
    return module


def test_an_extra_is_added_once_and_the_environment_is_not_remade(launcher):
    for extra in ("", "postgres", "postgres", ""):
        launcher.set_up(extra)
    assert launcher.ran == [f"venv {launcher.VENV}", "pip install", "pip install"]


def test_the_print_command_needs_its_extra(launcher):
    assert launcher.extras_for(["print", "bailout", "--out", "paper"]) == ["print"]
    assert launcher.extras_for(["simulate", "bailout", "--out", "print"]) == []


def test_an_environment_whose_python_has_gone_is_made_afresh(launcher):
    launcher.set_up("")
    launcher.PYTHON.unlink()
    launcher.set_up("")
    assert launcher.ran[2:] == ["venv --clear", "pip install"]


def test_on_windows_ctrl_c_is_left_to_the_command(launcher, monkeypatch):
    def interrupted(command):
        signal.raise_signal(signal.SIGINT)
        return 130

    launcher.set_up("")
    launcher.os, launcher.subprocess.call = SimpleNamespace(name="nt"), interrupted
    monkeypatch.setattr("sys.argv", ["environment.py", "kibitz", "play"])
    before = signal.getsignal(signal.SIGINT)
    try:
        with pytest.raises((SystemExit, KeyboardInterrupt)) as ended:
            launcher.main()
    finally:
        signal.signal(signal.SIGINT, before)
    assert ended.value.args == (130,)
