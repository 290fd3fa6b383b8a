"""Scripts as the lab's bots and as challengers, and what follows when the bots are beaten."""

import json
from pathlib import Path

import pytest
from measuring import TINY_EFFORT, figures, kinds, report_on, variant_of

from kibitz.cli.app import run
from kibitz.lab.run.player import Player
from kibitz.lab.topics import trust

# Whoever says the password is nearly sure to win. If both do, or neither, the first seat wins.
RULES = """
    right: PerSeat[int] = public()
    @move(n=range({numbers}))
    def say_(self, seat, n: int):
        self.right[seat] = int(n == 7)
        if seat == 0:
            self.ask(1)
        else:
            self.end("both spoke", winners=[int(self.right[1] > self.right[0])])
"""


def script(name, answer):
    Path(name).write_text(f"class Bot:\n    def choose(self, seen):\n        return {answer}\n")
    return name


@pytest.fixture
def game(game_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return game_file(RULES.format(numbers=10), head="players=2")


def report_from(game, *flags):
    line = ["playtest", str(game), "--games", "60", "--jobs", "1", "--out", "out", *flags]
    assert run(line) == 0
    return json.loads(Path("out/report.json").read_text())


def test_a_script_can_play_every_seat(game):
    report = report_from(game, "--bots", script("knows.py", "'say 7'"))
    (study,) = report["studies"]
    assert (study["bots"], study["withheld"]) == ("knows.py", False)
    assert "seat-advantage" in [finding["kind"] for finding in report["findings"]]
    example = json.loads(Path("out/examples/2-players-game-1.json").read_text())
    assert [made["move"] for made in example["moves"]] == ["say 7"] * 2


def test_a_script_that_beats_the_bots_is_the_only_finding(game):
    bots, challenger = script("naive.py", "'say 0'"), script("knows.py", "'say 7'")
    report = report_from(game, "--bots", bots, "--challenger", challenger)
    assert [finding["kind"] for finding in report["findings"]] == ["weak-bots"]
    assert report["inconclusive"] == report["sound"] == []
    (study,) = report["studies"]
    assert study["withheld"]
    wins = {row["label"]: row["figures"]["Wins"] for row in study["tables"]["challengers"]["rows"]}
    assert wins["knows.py"]["value"] == 1
    assert Path("out", report["findings"][0]["example"]).exists()


def test_a_challenger_that_does_no_better_leaves_the_findings_standing(game):
    variant = variant_of(game)
    challenger = Player.named(script("knows.py", "'say 7'"), variant)
    report = report_on(variant, 60, "search:200", challengers=[challenger])
    assert figures(report, "challengers", "Wins") == {"knows.py": pytest.approx(0.5, abs=0.05)}
    assert "seat-advantage" in kinds(report)
    assert "weak-bots" not in kinds(report)


@pytest.mark.statistical
@pytest.mark.parametrize(("bots", "factor"), [(None, trust.MORE_EFFORT), ("learnt:0", 1)])
def test_bots_that_lose_badly_learn_more_unless_they_were_named(game, monkeypatch, bots, factor):
    """With this little learning, the bots have not tried the password among so many numbers."""
    monkeypatch.setenv("KIBITZ_EFFORT", str(TINY_EFFORT / 10))
    game.write_text(game.read_text().replace("range(10)", "range(5000)"))
    variant = variant_of(game)
    challenger = Player.named(script("knows.py", "'say 7'"), variant)
    report = report_on(variant, 24, bots, challengers=[challenger])
    assert report.results[0].player.effort == pytest.approx(factor * TINY_EFFORT / 10)


@pytest.mark.parametrize("flag", ["--bots", "--challenger"])
@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("1 / 0", "line 3"),
        ("'say 70'", "chose 'say 70'"),
        ("'dance'", "chose 'dance'"),
        ("None", "chose None. A move is text"),
        ("7", "chose 7. A move is text"),
        ("(", "line 3"),
    ],
)
def test_a_faulty_script_is_named_with_its_fault(game, capsys, flag, answer, why):
    line = ["playtest", str(game), "--games", "8", "--jobs", "1", "--out", "out"]
    assert run([*line, flag, script("faulty.py", answer)]) != 0
    error = " ".join(capsys.readouterr().err.split())
    assert "faulty.py" in error
    assert why in error
    assert not Path("out/report.json").exists()


@pytest.mark.parametrize("flag", ["--bots", "--challenger"])
def test_a_script_that_is_not_there_is_refused(game, capsys, flag):
    assert run(["playtest", str(game), flag, "missing.py"]) == 2
    assert "missing.py" in "".join(capsys.readouterr().err.split())
