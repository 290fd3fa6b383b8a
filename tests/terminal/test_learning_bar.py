"""What a person is told while they wait for the bots to learn."""

import sys

import pytest

from kibitz.bots.learn import progress
from kibitz.terminal.progress import learning

TITLE = "[red]Snap\x1b"
NOTICE = "The bots are learning [red]Snap  (the first time only).\n"


def learn():
    with progress.current.get()(TITLE) as report:
        for share in (0.25, 0.5, 1.02):
            report(share)


def test_with_no_terminal_a_command_prints_one_line(capsys):
    with progress.showing(learning):
        learn()
    assert tuple(capsys.readouterr()) == ("", NOTICE)


def test_on_a_terminal_a_command_draws_a_bar(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress.showing(learning):
        learn()
    out, err = capsys.readouterr()
    assert not out
    assert "Learning [red]Snap " in err
    assert "100%" in err


@pytest.mark.parametrize(("is_terminal", "expected"), [(True, NOTICE), (False, "")])
def test_a_program_explains_the_wait_only_on_a_terminal(capsys, monkeypatch, is_terminal, expected):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    learn()
    assert tuple(capsys.readouterr()) == ("", expected)
