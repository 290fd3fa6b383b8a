"""The tutorial is followed to the letter: each file saved, each change made, each command run."""

import io
import re
from pathlib import Path

import pytest

import kibitz
from kibitz.cli.app import run
from support import finished

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"
FILES = {"python": Path("divers.py"), "csv": Path("sea.csv")}


def change(text, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines()
        old, new = ("".join(f"{line[1:]}\n" for line in lines if line[:1] != no) for no in "+-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


@pytest.mark.statistical
def test_the_tutorial(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    blocks = re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL)
    for language, block in blocks:
        if language == "console":
            for command, *shown in map(str.splitlines, block.split("$ kibitz ")[1:]):
                assert run(command.split()) == ("A leaked secret" in shown)
                printed = capsys.readouterr().out
                assert [line for line in shown if line not in printed] == [], printed
            continue
        if language == "diff":
            language, block = "python", change(FILES["python"].read_text(encoding="utf-8"), block)
        FILES[language].write_text(block, encoding="utf-8")
        assert max(finished(kibitz.new_match("divers.py", 2, seed=1)).result.scores) >= 20
    assert "def scene" in FILES["python"].read_text(encoding="utf-8")
