"""What the bots learn, in small games that each call for one skill."""

from collections import Counter

import pytest
from courses import BOAST

import kibitz
from kibitz.bots.learn.play.decision import appraise_moves
from kibitz.bots.registry import built_in_bot

pytestmark = pytest.mark.statistical

# A mill pays only if it is paid for in full, which random play almost never does.
MILL = """
    bricks: PerSeat[int] = public()
    points: PerSeat[int] = public()
    turn: int = public()
    @move(where=range(6))
    def work(self, seat: Seat, where: int):
        self.bricks[seat] += where == 0
        self.points[seat] += (where == 1) + (where == 2) * self.bricks[seat] * self.bricks[seat]
        self.turn += 1
        self.end("time") if self.turn == 12 * self.players else self.ask(self.left_of(seat))
    def score(self, seat: Seat):
        return self.points[seat]
"""
# Rock that wins counts double, so the only safe mix has paper half of the time.
HANDS = """
    shown: PerSeat[int] = public()
    def start(self):
        self.ask_sealed(self.seats, then=self.finish)
    @move(sign=range(3))
    def throw(self, seat: Seat, sign: int):
        self.shown[seat] = sign
    def finish(self):
        self.end("a throw")
    def score(self, seat: Seat):
        mine, theirs = self.shown[seat], self.shown[1 - seat]
        return [0, 1, -1][(mine - theirs) % 3] * (2 if mine + theirs == 2 else 1)
"""
SECRET_CARD = """hands: PerSeat[Hand] = private()
    deck: Pile = hidden()
    def setup(self):
        self.deck.fill(FOUR)
        self.deck.shuffle()
        self.deck.deal(self.hands[0])
    def secret(self):
        return max(self.hands[0]).rank"""
SECRET_DIE = """dice: PerSeat[int] = private()
    def setup(self):
        self.dice[0] = self.roll_die(4) - 1
    def guess(self, seat: Seat):
        if seat:
            self.dice[0] = self.roll_die(4) - 1
    def secret(self):
        return self.dice[0]"""
SUM = """
    total: int = public()
    turn: int = public()
    @move(number=range(10))
    def add(self, seat: Seat, number: int):
        self.total += number
        self.turn += 1
        if self.turn == 16:
            self.end("over", winners=self.seats if self.total >= 135 else [])
        else:
            self.ask(self.left_of(seat))
    def score(self, seat: Seat):
        return self.total
"""
GAMBLE = """
    points: PerSeat[int] = public(100)
    @move
    def stop(self, seat: Seat):
        self.points[seat] += 1
        self.end("stopping")
    @move
    def gamble(self, seat: Seat):
        self.points[seat] += 50 if self.roll_die(10) > 1 else -2
        self.end("the gamble")
    def score(self, seat: Seat):
        return self.points[seat]
"""


@pytest.fixture(autouse=True)
def _short_courses(monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", "0.15")


def result_of(game, bots, seed=0):
    match = kibitz.new_match(game, len(bots), seed)
    while match.to_act:
        seat = match.to_act[0]
        match.play(seat, kibitz.new_bot(bots[seat], seed).choose(match.observe(seat)))
    return match.result


def appraised(seen):
    bot = built_in_bot("strong", 0)
    model = bot.course(seen.view.spec, seen.players, seen.view.game.options).learn()
    return appraise_moves(model, seen, 400, bot.chance_for(seen))


def test_a_plan_that_pays_late_is_found(game_file):
    assert result_of(game_file(MILL, head="players=1"), ["strong"]).scores == (8 * 8 * 4,)


def test_sealed_play_is_mixed_so_that_no_reply_gains_much(game_file):
    seen = kibitz.new_match(game_file(HANDS, head='players=2, aim="score"')).observe(0)
    counts = Counter(kibitz.new_bot("strong", seed).choose(seen) for seed in range(400))
    rock, paper, scissors = (counts[f"throw {sign}"] / 400 for sign in range(3))
    assert max(2 * scissors - paper, rock - scissors, paper - 2 * rock) < 0.2


@pytest.mark.parametrize("fields", [SECRET_CARD, SECRET_DIE], ids=["a card", "a die"])
def test_worlds_are_weighted_by_a_rivals_choice_but_not_to_certainty(game_file, fields):
    top = "FOUR = Cards(Card(f'N{n}', rank=n) for n in range(4))"
    game = game_file(
        BOAST.format(fields=fields), top=top, head='players=2, cards=FOUR, aim="score"'
    )
    for boast in range(4):
        match = kibitz.new_match(game, seed=1)
        match.play(0, f"claim {boast}")
        best, *others = appraised(match.observe(1))
        assert str(best.move) == f"name {boast}"
        assert 6 < best.outlook < 10  # Even odds would give 2.5.
        assert sum(other.outlook for other in others) > 0


@pytest.mark.parametrize("declared", ["", ", cooperative=True"])
@pytest.mark.parametrize("players", [1, 2, 16])
def test_a_shared_goal_that_random_play_never_reaches_is_reached(game_file, players, declared):
    game = game_file(SUM, head=f"players=(1, 16){declared}")
    assert len(result_of(game, ["strong"] * players).winners) == players


def test_a_sure_win_comes_before_a_wider_one(game_file):
    seen = kibitz.new_match(game_file(GAMBLE, head="players=2")).observe(0)
    assert {kibitz.new_bot("strong", seed).choose(seen) for seed in range(40)} == {"stop"}
    stop, gamble = appraised(seen)
    assert (str(stop.move), str(gamble.move)) == ("stop", "gamble")
    assert (stop.outlook, gamble.outlook) == pytest.approx((1, 0.9), abs=0.03)


def test_rules_that_do_not_compile_are_played_by_plain_search(game_file):
    game = game_file(GAMBLE.replace("+= 1", "+= len(open.__name__[:eval('1')])"), head="players=2")
    seen = kibitz.new_match(game).observe(0)
    assert built_in_bot("strong").course(seen.view.spec, 2, seen.view.game.options) is None
    assert kibitz.new_bot("strong", 1).choose(seen) == "stop"
