"""Bots play for the win, or for points where a game declares that, whether or not it compiles."""

import pytest

import kibitz
from kibitz.compiler.machine import why_not_compiled
from support import quick_sample

ME, THEM, BOTH, NOBODY = 1, 2, 3, 0  # winners, as bits

WAGER = """
    # The odds in 100 of each way, and then its lucky and unlucky endings: winners and two scores.
    ways: list[int] = public(size=21)
    tempted: bool = public()  # whether way 0 leads to a second choice, between itself and way 2
    delay: int = public()  # moves between the choice and the end
    ending: int = public()

    @move(way=range(2))
    def take(self, seat, way: int):
        if self.tempted and way == 0:
            self.ask(seat, self.retake)
        else:
            self.follow(way)

    @move(way=(0, 2))
    def retake(self, seat, way: int):
        self.follow(way)

    @move(how=range(2))
    def wait(self, seat, how: int):
        self.delay -= 1
        self.go_on(self.left_of(seat))

    def start(self):
        self.ask(0, self.take)

    def follow(self, way):
        self.ending = 7 * way + (1 if self.roll_die(100) <= self.ways[7 * way] else 4)
        self.go_on(self.seats[1])

    def go_on(self, seat):
        if self.delay:
            self.ask(seat, self.wait)
        else:
            self.end("over", winners=[s for s in self.seats if self.ways[self.ending] >> s & 1])

    def score(self, seat):
        return self.ways[self.ending + 1 + seat] if self.ending else 0
"""

STAKES = """
    lead: int = public()
    odds: int = public()

    @move(stake=range(10))
    def bet(self, seat, stake: int):
        self.lead += stake if self.roll_die(100) <= self.odds else -stake
        self.end("the bet")

    def score(self, seat):
        return 0 if seat else self.lead
"""

CLIMB = """
    base: int = public()
    step: int = public()
    secret: bool = public()  # whether the score is known only at the end
    own: bool = public()  # whether each seat scores only its own digits
    digits: PerSeat[int] = public()
    turn: int = public()

    @move(n=range(10))
    def add(self, seat, n: int):
        self.digits[seat] += n
        self.turn += 1
        if self.turn == 20:
            self.end("over", winners=self.seats if sum(self.digits) >= 150 else [])
        else:
            self.ask(self.left_of(seat))

    @move
    def give_up(self, seat):
        if self.turn > 1:
            raise IllegalMove("it is too late")
        self.end("given up", winners=[])

    def score(self, seat):
        if self.secret and self.turn < 20:
            return self.base
        return self.base + self.step * (self.digits[seat] if self.own else sum(self.digits))
"""

UNCOMPILABLE = """
    def setup(self):
        try:
            pass
        finally:
            pass
"""


COMPILED = ["compiled", "compiled with estimate"]
FORMS = [*COMPILED, "plain", "plain with estimate"]


@pytest.fixture(params=quick_sample(FORMS, quick=["compiled"]))
def match_of(request, game_file):
    """Starts a game from a position, in each form that a search treats differently."""

    def start(body, estimate, head, **position):
        body += UNCOMPILABLE * ("plain" in request.param)
        body += f"\n    def estimate(self, seat): return {estimate}" * ("with" in request.param)
        match = kibitz.new_match(game_file(body, head=head), seed=1, position=position)
        assert bool(why_not_compiled(match.config.spec)) == ("plain" in request.param)
        return match

    return start


@pytest.fixture
def prefers(match_of):
    """Whether `strong` takes the first way of two, with every seed. The estimate is the score."""

    def check(first, second, third=None, aim="win", **position):
        ways = [*first, *second, *(third or first)]
        head = f"players=2, aim={aim!r}"
        seen = match_of(WAGER, "self.score(seat)", head, ways=ways, **position).observe(0)
        return {kibitz.new_bot("strong", seed).choose(seen) for seed in range(4)} == {"take 0"}

    return check


def sure(*ending):
    return [100, *ending, *ending]


@pytest.mark.parametrize("delay", [0, 3, 9])
@pytest.mark.parametrize("odds", [80, 90, 95])
def test_a_sure_win_comes_before_a_gamble_for_a_wider_one(prefers, odds, delay):
    assert prefers(sure(ME, 101, 100), [odds, ME, 900, 100, THEM, 99, 100], delay=delay)


@pytest.mark.parametrize(("lead", "odds", "stake"), [(1, 90, 0), (-9, 10, 9)])
def test_one_sound_move_is_found_among_many_with_better_margins(match_of, lead, odds, stake):
    seen = match_of(STAKES, "self.score(seat)", "players=2", lead=lead, odds=odds).observe(0)
    assert {kibitz.new_bot("strong", seed).choose(seen) for seed in range(8)} == {f"bet {stake}"}


@pytest.mark.parametrize("match_of", FORMS, indirect=True)  # all of them, even in the quick run
def test_better_odds_come_before_a_wider_margin(prefers):
    assert prefers([85, ME, 101, 100, THEM, 0, 100], [60, ME, 900, 100, THEM, 99, 100])


@pytest.mark.parametrize("match_of", COMPILED, indirect=True)
def test_a_bot_expects_to_refuse_a_later_gamble(prefers):
    now, later = [96, ME, 900, 100, THEM, 99, 100], [90, ME, 900, 100, THEM, 99, 100]
    assert prefers(sure(ME, 101, 100), now, later, tempted=True)


@pytest.mark.parametrize("delay", [0, 9])
def test_a_long_shot_comes_before_a_narrow_loss(prefers, delay):
    assert prefers([5, ME, 101, 100, THEM, -900, 100], sure(THEM, 99, 100), delay=delay)


def test_a_shared_win_is_worth_its_share(prefers):
    shared = sure(BOTH, 900, 900)
    assert prefers(sure(ME, 1, 0), shared)
    assert prefers([70, ME, 1, 0, THEM, 0, 900], shared)
    assert prefers(sure(BOTH, 0, 0), [30, ME, 900, 0, THEM, 0, 1])


def test_the_win_counts_even_against_the_score(prefers):
    assert prefers(sure(ME, 0, 900), sure(THEM, 900, 0), delay=3)
    assert prefers([70, ME, 0, 900, THEM, 901, 900], [40, ME, 899, 900, THEM, 2000, 900], delay=3)


@pytest.mark.parametrize("winners", [ME, THEM, BOTH, NOBODY])
def test_the_score_breaks_a_tie(prefers, winners):
    theirs = {ME: 10, THEM: 30}.get(winners, 15)
    assert prefers(sure(winners, 21, theirs), sure(winners, 20, theirs))


def test_a_draw_is_between_a_loss_and_a_win(prefers):
    assert prefers(sure(NOBODY, 0, 0), sure(THEM, 899, 900))
    assert prefers(sure(NOBODY, 0, 0), [10, ME, 900, 0, THEM, 0, 1])
    assert prefers(sure(BOTH, 0, 0), sure(NOBODY, 900, 900))


def test_allies_take_a_long_shot_and_keep_a_sure_win(prefers):
    assert prefers([10, BOTH, 1, 2, NOBODY, -900, -800], sure(NOBODY, 0, 0))
    assert prefers(sure(BOTH, 1, 1), [95, BOTH, 900, 900, NOBODY, 0, 0], delay=3)


@pytest.mark.parametrize("delay", [0, 30])
def test_a_game_for_points_is_played_for_the_mean_score(prefers, delay):
    def for_points(first, second):
        return prefers(first, second, aim="score", delay=delay)

    assert for_points([10, ME, 900, -900, THEM, -1, 1], sure(ME, 20, -20))
    assert for_points(sure(THEM, -1, 1), [90, ME, 10, -10, THEM, -900, 900])
    assert for_points(sure(THEM, 11, 900), sure(ME, 10, 0))
    assert for_points([20, NOBODY, 900, 900, NOBODY, 0, 0], sure(BOTH, 50, 50))


@pytest.mark.parametrize("players", quick_sample([1, 3], quick=[3]))
@pytest.mark.parametrize(
    "scoring",
    [
        {"step": 1},
        {"step": 1, "base": 10**9},
        {"step": 10**6},
        {"step": 1, "base": -500},
        {"step": 1, "secret": True},
        {"step": 1, "own": True},
        {"step": 1, "own": True, "secret": True},
    ],
    ids=str,
)
def test_a_game_that_random_play_never_wins_is_won(match_of, players, scoring):
    match = match_of(CLIMB, "self.score(seat)", f"players={players}", **scoring)
    bot = kibitz.new_bot("search:500", 1)
    while match.to_act:
        match.play(match.to_act[0], bot.choose(match.observe(match.to_act[0])))
    assert match.result.winners
