import io
from typing import NamedTuple

import pytest

from kibitz.cli.app import run


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def kibitz_(capsys, monkeypatch, tmp_path):
    """Runs a `kibitz` command in this process, in a temporary folder, with `typed` as its input."""
    monkeypatch.chdir(tmp_path)

    def command(line, *typed):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{text}\n" for text in typed)))
        return Outcome(run(line.split()), *capsys.readouterr())

    return command
