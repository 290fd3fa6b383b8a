"""How hard a co-operative game is, for each level of bot and at each player count."""

import pytest
from measuring import kinds, report_on, variant_of

# One place in four is right. Even the right dig is spoilt unless a die with `sides` shows 1.
RULES = """
    options: Odds
    @move(n=range(4))
    def dig(self, seat, n: int):
        if n == 2 and self.roll_die(self.options.sides * (self.players - 1)) == 1:
            self.end("found", winners=self.seats)
        else:
            self.end("lost", winners=[])
"""
TOP = "class Odds(Options): sides: int = option(1, between=(1, 9))"


@pytest.fixture
def report(game_file):
    def play(games, bots="search:64", **options):
        path = game_file(RULES, top=TOP, head="players=(2, 4), typical=2, cooperative=True")
        return report_on(variant_of(path, **options), games, bots, at_every_count=games > 500)

    return play


def test_a_game_that_the_bots_always_win_is_too_easy(report):
    (found,) = (one for one in report(100).findings("flaw") if one.finding.kind == "too-easy")
    assert "the bots win 100" in found.text
    assert found.command.endswith("--win-rate 60")


def test_a_game_that_is_lost_half_the_time_is_not_too_easy(report):
    assert "too-easy" in kinds(report(100, sides=2), "sound")


@pytest.mark.statistical
def test_each_level_is_measured_at_each_player_count(report, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", "0.02")
    levels = report(4_000, None).levels
    assert [column.title for column in levels.columns] == ["random", "easy", "medium", "strong"]
    assert [row.label for row in levels.rows] == ["2 players", "3 players", "4 players"]
    for row, best in zip(levels.rows, (1, 1 / 2, 1 / 3), strict=True):
        random, *_, strong = row.estimates
        assert random.interval(0.001)[0] <= best / 4 <= random.interval(0.001)[1]
        assert strong.value == pytest.approx(best, abs=0.06)
