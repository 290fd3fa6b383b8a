"""Games with one planted flaw each. The lab must find it, and must not find what is not there."""

import pytest

from kibitz.engine.loader.registry import find_game
from kibitz.lab.playtest import playtest
from kibitz.lab.run.scheduler import Scheduler
from kibitz.lab.run.variant import Variant
from support import MARKET


def report_on(game, games=250, players=None, **options):
    variant = Variant.create(find_game(game), players, options)
    with Scheduler(1) as scheduler:
        return playtest([variant], 1, scheduler, games=games, bots="search:12")


def kinds(report, verdict="flaw"):
    return {item.finding.kind for item in report.findings(verdict)}


def only(report, kind):
    (item,) = (item for item in report.findings("flaw") if item.finding.kind == kind)
    return item


def test_a_fair_game_has_no_flaw():
    report = report_on(MARKET)
    assert kinds(report) == set()
    assert kinds(report, "sound") >= {"little-skill", "runaway-leader", "dead-move", "stalls"}


@pytest.mark.statistical
def test_a_favoured_seat():
    report = report_on(MARKET, players=3, flaw="seat-advantage")
    assert kinds(report) == {"seat-advantage"}
    assert only(report, "seat-advantage").text.startswith("With 3 players the first seat wins")
    assert only(report, "seat-advantage").example.replay().result.winners == (0,)


@pytest.mark.statistical
def test_games_that_hit_cap():
    report = report_on(MARKET, flaw="stalls")
    assert kinds(report) == {"stalls"}
    assert only(report, "stalls").example.replay().result.reason == "the turn limit"


@pytest.mark.statistical
def test_choices_that_change_nothing():
    assert kinds(report_on(MARKET, 500, flaw="little-skill", days=4)) == {"little-skill"}


@pytest.mark.statistical
def test_a_lead_that_feeds_itself():
    assert kinds(report_on(MARKET, flaw="runaway-leader")) == {"runaway-leader"}


def test_a_move_that_is_never_worth_making():
    report = report_on(MARKET, flaw="dead-move")
    assert kinds(report) == {"dead-move"}
    assert "“sulk” is dead weight" in only(report, "dead-move").text


@pytest.mark.statistical
def test_a_move_that_is_always_right():
    report = report_on(MARKET, 600, flaw="dominant", days=4)
    assert kinds(report) == {"dominant-strategy", "dead-move"}
    assert "always chooses “apples”" in only(report, "dominant-strategy").text


@pytest.mark.statistical
def test_a_small_sample_is_inconclusive():
    doubts = report_on(MARKET, 30, head_start=1).findings("inconclusive")
    assert "seat-advantage" in {item.finding.kind for item in doubts}


RACE = """
    steps: PerSeat[int] = public()
    def start(self):
        self.ask(self.roll_die(2) - 1)
    @move
    def walk(self, seat):
        self.steps[seat] += 1
        if self.steps[seat] > 9:
            self.say("Off the end!")
        if self.steps[seat] == 3:
            self.end("home", winners=[seat])
        else:
            self.ask(1 - seat)
    @move
    def fly(self, seat):
        if self.steps[seat] < 50:
            raise IllegalMove("not yet")
        self.ask(seat)
"""


def test_an_opener_who_is_drawn_by_lot_and_parts_of_the_rules_that_never_come_up(game_file):
    report = report_on(game_file(RACE, head="players=2"), 400)
    assert "whoever moves first wins 100" in only(report, "seat-advantage").text
    assert "“Off the end!” (mine.py, line 11)" in only(report, "rare-event").text
    assert "“fly” never comes up" in only(report, "dead-move").text


def test_a_game_that_nobody_can_win(game_file):
    body = "@move(n=range(2))\ndef shrug(self, seat, n: int): self.end('a draw', winners=[])"
    report = report_on(game_file(body, head="players=2"), 40)
    assert kinds(report) == {"no-winner"}
    assert "little-skill" not in kinds(report, "inconclusive")


def test_a_game_that_never_ends_is_stopped_and_counted_as_a_stall(game_file, monkeypatch):
    monkeypatch.setattr("kibitz.lab.measure.survey.LEAST_MOVE_LIMIT", 30)
    body = "@move(n=range(2))\ndef dither(self, seat, n: int): self.ask(1 - seat)"
    report = report_on(game_file(body, head="players=2"), 24)
    assert kinds(report) == {"stalls"}
    assert only(report, "stalls").example.replay().moves_made == 30


@pytest.mark.statistical
@pytest.mark.parametrize(("players", "blind", "found"), [(2, 0, set()), (1, 1, {"little-skill"})])
def test_allies_and_solo_players_are_measured_against_themselves(game_file, players, blind, found):
    body = """
        options: Blind
        wanted: int = public()
        right: int = public()
        tries: int = public()
        @move(n=range(3))
        def name(self, seat, n: int):
            self.right += self.roll_die(3) == 1 if self.options.blind else n == self.wanted
            self.wanted, self.tries = self.roll_die(3) - 1, self.tries + 1
            if self.tries == 4:
                self.end("done", winners=self.seats)
            else:
                self.ask(self.left_of(seat))
        def score(self, seat):
            return self.right
    """
    path = game_file(body, top="class Blind(Options): blind: int = 0", head="players=(1, 2)")
    assert kinds(report_on(path, players=players, blind=blind)) == found


LOTTERY = """
    coins: PerSeat[int] = public()
    turn: int = public()
    @move
    def save(self, seat):
        self.gain(seat, 1)
    @move
    def stake(self, seat):
        self.gain(seat, 40 if self.roll_die(8) == 1 else -1)
    def gain(self, seat, coins):
        self.coins[seat] += coins
        self.turn += 1
        if self.turn == 2:
            self.end("both have chosen")
        else:
            self.ask(1)
    def score(self, seat):
        return self.coins[seat] + HEAD_START * (seat == 1)
"""


def lottery_report(game_file, aim, head_start=0):
    path = game_file(LOTTERY, top=f"HEAD_START = {head_start}", head=f"players=2, aim={aim!r}")
    with Scheduler(1) as scheduler:
        variant = Variant.create(find_game(path), None, {})
        return playtest([variant], 1, scheduler, games=1500, bots="search:200")


@pytest.mark.statistical
@pytest.mark.parametrize(
    ("aim", "needed", "idle"), [("win", "save", "stake"), ("score", "stake", "save")]
)
def test_a_move_is_judged_by_what_the_game_is_played_for(game_file, aim, needed, idle):
    """Saving wins more often, and staking scores more."""
    (results,) = lottery_report(game_file, aim).results
    bans = {t.strategy.banned: results.gain(t) for t in results.main.treatments if t.strategy}
    assert bans[needed].interval()[1] < 0
    assert bans[idle].value > bans[needed].value


@pytest.mark.statistical
def test_seats_in_a_game_for_points_are_judged_by_their_scores(game_file):
    """One coin of head start wins most games, and is little beside a prize of 40."""
    assert "seat-advantage" not in kinds(lottery_report(game_file, "score", head_start=1))
    found = only(lottery_report(game_file, "score", head_start=10), "seat-advantage")
    assert "beside the table's mean, the second seat scores" in found.text


@pytest.mark.statistical
def test_allies_who_lose_to_the_clock_have_not_stalled(game_file):
    body = """
        total: int = public()
        turn: int = public()
        @move(n=range(2))
        def add(self, seat, n: int):
            self.total, self.turn = self.total + n, self.turn + 1
            if self.total == 99:
                self.end("the summit", winners=self.seats)
            elif self.turn == 4:
                self.end("nightfall", winners=[])
            else:
                self.ask(self.left_of(seat))
        def score(self, seat):
            return self.total
    """
    found = kinds(report_on(game_file(body, head="players=2"), 120))
    assert "no-winner" in found
    assert "stalls" not in found
