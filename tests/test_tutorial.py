"""The tutorial is followed to the letter: each file saved, each change made, each command run."""

import io
import re
from pathlib import Path

import pytest

import kibitz
from kibitz.cli.app import run
from support import finished

DOCS = Path(__file__).parents[1] / "docs"


def change(text, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines()
        old, new = ("".join(f"{line[1:]}\n" for line in lines if line[:1] != no) for no in "+-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def follow(page, files, capsys):
    """Yields a finished match after each change to the game."""
    blocks = re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    for language, block in blocks:
        if language == "console":
            for command, *shown in map(str.splitlines, block.split("$ kibitz ")[1:]):
                assert run(command.split()) == ("A leaked secret" in shown)
                printed = capsys.readouterr().out
                assert [line for line in shown if line not in printed] == [], printed
            continue
        if language == "diff":
            language, block = "python", change(files["python"].read_text(encoding="utf-8"), block)
        files[language].write_text(block, encoding="utf-8")
        yield finished(kibitz.new_match(files["python"], 2, seed=1))


@pytest.fixture(autouse=True)
def _new_user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())


@pytest.mark.statistical
def test_the_tutorial(capsys):
    files = {"python": Path("divers.py"), "csv": Path("sea.csv")}
    for match in follow("tutorial.md", files, capsys):
        assert max(match.result.scores) >= 20
    assert "def scene" in files["python"].read_text(encoding="utf-8")


@pytest.mark.statistical
def test_the_board_tutorial(capsys):
    *earlier, last = follow("board-tutorial.md", {"python": Path("ice.py")}, capsys)
    assert [max(match.result.scores) for match in earlier] == [1, 1]
    assert max(last.result.scores) > 5
