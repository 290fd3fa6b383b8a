"""The lab stops if a game that it plays both ways comes out differently."""

import pytest

from kibitz.cli.app import run

BODY = """
    points: int = public()
    def pay(self):
        self.points += 100
    @move(n=range(2))
    def go(self, seat, n: int):
        self.say(self.pay())
        self.end("done")
    def score(self, seat):
        return self.points
"""


@pytest.mark.parametrize(
    "command",
    [
        ["simulate", "--games", "5"],
        ["simulate", "--games", "5", "--bots", "easy"],
        ["playtest", "--games", "20", "--out", "report"],
    ],
    ids=" ".join,
)
def test_a_difference_stops_the_run(game_file, monkeypatch, capsys, tmp_path, command):
    """The compiler is made to leave out words that have an effect."""
    monkeypatch.setattr(
        "kibitz.compiler.frontend.emit.narration.may_change", lambda *_, **__: False
    )
    monkeypatch.chdir(tmp_path)
    assert run([*command, str(game_file(BODY)), "--jobs", "1"]) != 0
    printed = capsys.readouterr()
    assert "`points` is not the same when the rules are compiled" in " ".join(printed.err.split())
    assert not list(tmp_path.glob("report/*.html"))
