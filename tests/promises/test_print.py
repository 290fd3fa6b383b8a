"""A folder that an earlier Kibitz printed into is still known, file by file and card by card."""

import shutil
from pathlib import Path

from kibitz.cli.app import run

SAMPLE = Path(__file__).parent / "0.2" / "printed"


def test_an_earlier_print_says_what_has_changed_and_which_files_are_stale(tmp_path, capsys):
    folder = shutil.copytree(SAMPLE, tmp_path / "printed")
    game, out = folder / "farm.py", folder / "out"
    game.write_text(game.read_text().replace(': 2, Card("Fox", text="Pounce."): 1', ": 5"))
    flags = ["--format=png", "--backs=none", f"--out={out}", f"--changed-since={out}"]
    assert run(["print", str(game), *flags]) == 0
    said = capsys.readouterr().out.splitlines()
    assert said[:2] == ["Extra copies: Goose ×3.", "Removed: Fox ×1."]
    assert [path.name for path in out.glob("*.png")] == ["card-goose.png"]
