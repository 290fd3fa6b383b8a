"""Teams and roles are reported by their own names, in games where a die settles who wins."""

import pytest
from measuring import AIMLESS, figures, report_on, totals_of, variant_of

from kibitz.lab.measure.sizing import RunSize
from kibitz.lab.measure.survey import survey_of
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.topics import fairness, teams

# `lucky` is true in three games out of four.
RULES = """
    sides: PerSeat[Literal["sun", "moon"]] = {sides}("moon")
    def setup(self): {setup}
    def guess(self, seat):
        {guess}
    @move(n=range(2))
    def toss(self, seat, n: int):
        lucky = self.roll_die(4) > 1
        self.end("the toss", winners={winners})
    def score(self, seat): return 0
"""
SUN = "[one for one in self.seats if (self.sides[one] == 'sun') == lucky]"
EVEN = "[one for one in self.seats if (self.sides[one] == 'sun') == (n == 1)]"
GUESS = "for one in self.seats: self.sides[one] = self.sides[seat]"
OPPOSITE, FIRST = "self.sides[0] = self.sides[2] = 'sun'", "self.sides[0] = 'sun'"
ANYONE = "self.sides[self.roll_die(4) - 1] = 'sun'"


@pytest.fixture(
    params=[
        pytest.param(RANDOM_PLAYER, id="match"),
        pytest.param(AIMLESS, id="compiled", marks=pytest.mark.exhaustive),
    ]
)
def judged(request, game_file):
    def judge(setup, winners, sides="public", head="players=4, teams='sides'"):
        guess = GUESS if sides == "private" else "pass"
        rules = RULES.format(sides=sides, setup=setup, winners=winners, guess=guess)
        path = game_file(rules, head=head)
        totals = totals_of(RunSize(request.param, 0, 0.001).experiment(variant_of(path), 1), 400)
        tables = {
            table.title: {row.label: row.estimates[0].value for row in table.rows}
            for table in teams.tables(totals)
        }
        found = fairness.findings(totals, 0.02)
        return tables, {one.kind: one.text for one in found if one.verdict == "flaw"}

    return judge


def about(**shares):
    return pytest.approx(shares, abs=0.07)


@pytest.mark.parametrize("sides", ["public", "private"])
def test_fixed_teams_are_reported_by_team_and_not_by_seat(judged, sides):
    tables, flaws = judged(OPPOSITE, SUN, sides)
    shares = {"Team sun (seats 1 and 3)": 0.75, "Team moon (seats 2 and 4)": 0.25}
    assert tables["Wins by team"] == about(**shares)
    assert list(flaws) == ["team-advantage"]
    assert flaws["team-advantage"].startswith("a team is favoured: Team sun (seats 1 and 3) wins")


def test_partners_are_found_though_the_rules_declare_none(judged):
    tables, flaws = judged(OPPOSITE, SUN, head="players=4")
    shares = {"The team in seats 1 and 3": 0.75, "The team in seats 2 and 4": 0.25}
    assert tables["Wins by team"] == about(**shares)
    assert list(flaws) == ["team-advantage"]


def test_one_against_three_is_fair_if_each_side_wins_half(judged):
    tables, flaws = judged(FIRST, EVEN)
    shares = {"Team sun (seat 1)": 0.5, "Team moon (seats 2, 3 and 4)": 0.5}
    assert tables["Wins by team"] == about(**shares)
    assert not flaws


def test_secret_teams_that_are_dealt_are_reported_by_name(judged):
    tables, flaws = judged(ANYONE, SUN, "private")
    assert tables["Wins by team"] == about(**{"Team sun": 0.75, "Team moon": 0.25})
    assert list(flaws) == ["team-advantage"]


def test_a_role_is_judged_by_how_its_holder_fares(judged):
    setup = "self.sides[self.roll_die(2) - 1] = 'sun'"
    tables, flaws = judged(setup, SUN, "private", "players=2")
    assert tables == {"Wins by role: sides": about(Sun=0.75, Moon=0.25)}
    assert list(flaws) == ["role-advantage"]


def test_a_rare_feat_is_not_a_role(game_file):
    body = """
        jackpot: PerSeat[bool] = public()
        @move(n=range(2))
        def spin(self, seat, n: int):
            winner = self.roll_die(2) - 1
            self.jackpot[winner] = self.roll_die(80) == 1
            self.end("the spin", winners=[winner])
    """
    report = report_on(variant_of(game_file(body, head="players=2")), 400)
    assert not [key for key in report.to_json()["studies"][0]["tables"] if key.startswith("role")]


def test_seats_that_never_lose_are_not_partners(game_file):
    body = """
        @move(n=range(2))
        def draw(self, seat, n: int):
            loser = self.roll_die(2) - 1
            self.end("the short straw", winners=[other for other in self.seats if other != loser])
    """
    assert survey_of(variant_of(game_file(body, head="players=4"))).sides == ()


def test_fixed_partners_whose_name_goes_by_lot_are_one_team(game_file):
    body = """
        attackers: int = public()
        def setup(self): self.attackers = self.roll_die(2) - 1
        def side(self, seat): return "attack" if seat % 2 == self.attackers else "defence"
        @move(n=range(2))
        def fight(self, seat, n: int): self.end("the battle", winners=[self.roll_die(2) - 1])
    """
    report = report_on(variant_of(game_file(body, head="players=4, teams='side'")), 40)
    assert list(figures(report, "team", "Wins")) == [
        "The team in seats 1 and 3",
        "The team in seats 2 and 4",
    ]
