"""`kibitz irc` and `kibitz discord`: how they refuse to start."""

import importlib.util
import subprocess
import sys

import pytest

from chatting import free_ports

IRC = "irc --server 127.0.0.1 --channel games"


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("irc --channel games", "--server"),
        (f"{IRC} --nick a:b", "can't be a nick"),
        (f"{IRC} --port 0", "1 to 65535"),
        (f"{IRC} --deadline 99d", "30 days"),
        (f"{IRC} --url games.example", "such as https://"),
        (f"{IRC} missing.py", "Can't read the game file"),
        ("discord", "Set KIBITZ_DISCORD_TOKEN"),
    ],
)
def test_a_bad_start_is_one_line(kibitz_, monkeypatch, line, why):
    monkeypatch.delenv("KIBITZ_DISCORD_TOKEN", raising=False)
    code, _, err = kibitz_(line)
    assert (code, err.count("\n"), why in err) == (2, 1, True)


def test_a_password_is_not_sent_in_the_clear(kibitz_, monkeypatch):
    monkeypatch.setenv("KIBITZ_IRC_PASSWORD", "secret")
    monkeypatch.setattr("kibitz.cli.chat._is_loopback", lambda server: False)
    assert "in the clear" in kibitz_(f"{IRC} --no-tls").err


@pytest.mark.parametrize(("line", "package"), [(IRC, "pydle[sasl]"), ("discord", "discord")])
def test_a_missing_extra_gets_the_command_that_installs_it(kibitz_, monkeypatch, line, package):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    command = kibitz_(line).err.splitlines()[-1]
    assert command.startswith("  uv pip install --python ")  # pip is missing too
    assert package in command.split()[-1]


@pytest.mark.multiprocess
def test_a_server_that_is_not_there_is_named():
    (port,) = free_ports(1)
    command = [sys.executable, "-m", "kibitz", *IRC.split(), "--port", str(port), "--no-tls"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith(f"Can't connect to 127.0.0.1:{port}")
