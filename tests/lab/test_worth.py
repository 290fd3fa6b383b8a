"""A card's worth, in games for points where each card adds a known number to its holder's score."""

from dataclasses import replace

import pytest
from measuring import AIMLESS, report_on, totals_of, variant_of

from kibitz.lab.measure.cards import card_rows, pick_rates
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.results import Results
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.topics import cards

pytestmark = pytest.mark.statistical

GAMES = 6_000
TOP = """
from enum import Enum
GOLD, LEAD = Card("Gold", points=6), Card("Lead", points=-3)
TINS = [Card(f"Tin {n}", points=0) for n in range(8)]
DECK = Cards([GOLD, LEAD, *TINS])
"""
WORTHS = {"Gold": 6, "Lead": -3} | {f"Tin {n}": 0 for n in range(8)}
FIELDS = """
    deck: Pile = hidden()
    spare: Pile = hidden()
    table: Pile = public()
    hands: PerSeat[Hand] = private()
    kept: PerSeat[Hand] = public()
    points: PerSeat[int] = public()
    turn: int = public()
    def score(self, seat):
        held = [*self.hands[seat], *self.kept[seat]]
        return self.points[seat] + sum(card.points for card in held)
    def go_on(self, seat, turns):
        self.turn += 1
        if self.turn < turns:
            self.ask(1 - seat)
        else:
            self.end("done")
"""
WAIT = """
    @move(n=range(2))
    def wait(self, seat, n: int): self.go_on(seat, 2)
"""
SHUFFLE = "self.deck.fill(DECK); self.deck.shuffle()"
DEAL = "for hand in self.hands: self.deck.deal(hand, 3)"


def setup(*lines):
    return "    def setup(self):\n" + "".join(f"        {line}\n" for line in lines)


@pytest.fixture
def measure(game_file):
    def results(rules, top=TOP, bot=AIMLESS, games=GAMES):
        path = game_file(FIELDS + rules, top=top, head="players=2, cards=DECK, aim='score'")
        experiment = Experiment(variant_of(path), 1, bot, block=1_000)
        pilot = totals_of(experiment, 200)
        baselines = tuple(pilot.mean(("result", seat)) for seat in range(2))
        experiment, rates = replace(experiment, seed=2, baselines=baselines), pick_rates(pilot)
        picks = totals_of(replace(experiment, seed=3, pick_rates=rates), games) if rates else None
        return Results(totals_of(experiment, games), None, False, picks=picks)

    return results


def rows_of(results):
    return {row.name: row for row in card_rows(results.main, results.picks)}


def assert_worths(results, worths, way):
    """Each is within its interval, give or take the error of the median card that sets the zero."""
    rows = rows_of(results)
    assert {name: rows[name].way for name in worths} == dict.fromkeys(worths, way)
    found = {name: rows[name].worth.value for name in worths}
    for name, worth in worths.items():
        assert rows[name].worth.error < 0.25
        assert abs(found[name] - worth) < 4 * rows[name].worth.error, found


def assert_no_false_worths(results, worths):
    rows = rows_of(results)
    found = {name: rows[name].worth for name in worths if rows[name].worth}
    assert not {n: one for n, one in found.items() if abs(one.value - worths[n]) > 4 * one.error}


DEALS = {
    "in one go": [SHUFFLE, DEAL],
    "round the table": [SHUFFLE, "for n in range(6): self.deck.deal(self.hands[n % 2])"],
    "by moving the top": [
        SHUFFLE,
        "for n in range(6): self.deck.move(self.deck.top, self.hands[n % 2])",
    ],
    "by moving a slice": [SHUFFLE, "for hand in self.hands: self.deck.move(self.deck[-3:], hand)"],
    "from a shuffled list": ["self.deck.fill(self.shuffled(DECK))", DEAL],
    "after a burn": [SHUFFLE, "self.deck.deal(self.spare, 2)", DEAL],
    "all of them": [SHUFFLE, "for hand in self.hands: self.deck.deal(hand, 5)"],
}


@pytest.mark.parametrize("deal", DEALS)
def test_a_dealt_card_is_worth_its_points(measure, deal):
    assert_worths(measure(setup(*DEALS[deal]) + WAIT), WORTHS, "dealt")


ERAS = {
    "piles": [
        "self.deck.fill([LEAD, *TINS[:4]]); self.deck.shuffle()",
        "self.spare.fill([GOLD, *TINS[4:]]); self.spare.shuffle()",
        "self.spare.move_all(self.deck)",
    ],
    "lists": [
        "self.deck.fill(self.shuffled([LEAD, *TINS[:4]]))",
        "self.deck.fill(self.shuffled([GOLD, *TINS[4:]]))",
    ],
}


@pytest.mark.parametrize("eras", ERAS)
def test_cards_in_stacked_eras_are_worth_their_points(measure, eras):
    deal = "for n in range(8): self.deck.deal(self.hands[n % 2])"
    assert_worths(measure(setup(*ERAS[eras], deal) + WAIT), WORTHS, "dealt")


def test_copies_of_a_card_are_each_worth_its_points(measure):
    top = TOP + "DECK = Cards({GOLD: 3, LEAD: 1} | dict.fromkeys(TINS, 2))"
    assert_worths(measure(setup(SHUFFLE, DEAL) + WAIT, top), WORTHS, "dealt")


def test_a_card_that_is_turned_up_is_worth_its_points_to_the_mover(measure):
    rules = """
    @move(n=range(2))
    def flip(self, seat, n: int):
        self.deck.deal(self.table)
        self.points[seat] += self.table.top.points
        self.go_on(seat, 6)
    """
    assert_worths(measure(setup(SHUFFLE) + rules), WORTHS, "turned up")


@pytest.mark.parametrize("deck", [[SHUFFLE], ERAS["lists"]], ids=["one deck", "two eras"])
def test_a_bought_card_is_worth_its_points(measure, deck):
    """Each market is cleared away, so that buying a card never takes it from a later turn."""
    rules = """
    @move(card=table)
    def buy(self, seat, card: Card):
        self.table.move(card, self.kept[seat])
        self.table.move_all(self.spare)
        if self.turn % 2: self.deck.deal(self.spare)
        if self.deck: self.deck.deal(self.table, 2)
        self.go_on(seat, 4)
    """
    results = measure(setup(*deck, "self.deck.deal(self.table, 2)") + rules)
    assert_worths(results, WORTHS, "taken")
    gold = rows_of(results)["Gold"]
    assert (gold.offered.value, gold.taken.value) == pytest.approx((0.8, 0.5), abs=0.03)


def test_a_drafted_card_is_worth_its_points(measure):
    rules = """
    def start(self): self.ask_sealed(self.seats, then=self.swap)
    @move(card=hands)
    def draft(self, seat, card: Card): self.hands[seat].move(card, self.kept[seat])
    def swap(self):
        self.turn += 1
        self.pass_around(self.hands)
        if self.turn < 2:
            self.start()
        else:
            for hand in self.hands: hand.move_all(self.spare)
            self.end("done")
    """
    results = measure(setup(SHUFFLE, "for hand in self.hands: self.deck.deal(hand, 4)") + rules)
    assert_worths(results, WORTHS, "taken")


def test_a_card_that_is_played_from_a_hand_is_judged_by_its_deal(measure):
    rules = """
    @move(card=hands)
    def play(self, seat, card: Card):
        self.hands[seat].move(card, self.table)
        self.points[seat] += card.points
        self.go_on(seat, 6)
    """
    results = measure(setup(SHUFFLE, DEAL) + rules)
    assert_worths(results, WORTHS, "dealt")
    gold = rows_of(results)["Gold"]
    assert gold.dealt.value == gold.played.value == pytest.approx(0.6, abs=0.03)
    assert gold.taken is None


def test_a_card_that_everyone_starts_with_is_judged_by_its_play(measure):
    rules = """
    @move(card=hands)
    def play(self, seat, card: Card):
        self.hands[seat].move(card, self.table)
        self.points[seat] += 2 * card.points  # It scored once while it was in the hand.
        self.go_on(seat, 2)
    """
    top = TOP + "ONE = DECK; DECK = ONE + ONE"
    results = measure(setup("for hand in self.hands: hand.fill(ONE)") + rules, top)
    assert_worths(results, WORTHS, "played")


# No card does anything in these games.
BLANKS = TOP.replace("points=6", "points=0").replace("points=-3", "points=0")
NOTHING = dict.fromkeys(WORTHS, 0)
STACKS = {
    "under a shuffled pile": [
        "self.spare.fill([LEAD, *TINS]); self.spare.shuffle()",
        "self.deck.fill([GOLD]); self.spare.move_all(self.deck)",
    ],
    "with bottom=True": [
        "self.deck.fill([LEAD, *TINS]); self.deck.shuffle()",
        "self.spare.fill([GOLD]); self.spare.deal(self.deck, bottom=True)",
    ],
    "at the head of a list": ["self.deck.fill([GOLD, *self.shuffled([LEAD, *TINS])])"],
}


@pytest.mark.parametrize("stack", STACKS)
def test_a_card_that_is_stacked_at_the_bottom_gets_no_false_worth(measure, stack):
    """Whoever has the good luck to be dealt last is bound to get it."""
    deal = "last = self.roll_die(2) - 1; self.points[last] = 10"
    deals = [f"self.deck.deal(self.hands[{seat}], 5)" for seat in ("1 - last", "last")]
    assert_no_false_worths(measure(setup(*STACKS[stack], deal, *deals) + WAIT, BLANKS), NOTHING)


@pytest.mark.parametrize(
    ("look", "elsewhere"),
    [("self.deck.show(self.deck.top, to=0)", "self.hands[1 - ahead]"), ("pass", "self.spare")],
)
def test_a_card_that_is_routed_by_peeking_gets_no_false_worth(measure, look, elsewhere):
    """The seat that is ahead is given the top card only if it is the gold."""
    lines = [
        "ahead = self.roll_die(2) - 1; self.points[ahead] = 10",
        look,
        f"self.deck.deal(self.hands[ahead] if self.deck.top == GOLD else {elsewhere})",
    ]
    assert_no_false_worths(measure(setup(SHUFFLE, *lines, DEAL) + WAIT, BLANKS), NOTHING)


def test_twins_get_no_worth_and_no_finding_however_unfair_the_seats_are(measure):
    lines = "self.points[1] = 10 + self.roll_die()", "self.deck.deal(self.hands[1], 2)"
    results = measure(setup(SHUFFLE, *lines, DEAL) + WAIT, BLANKS)
    assert_worths(results, NOTHING, "dealt")
    assert [table.key for table in cards.section(results, 0.01).tables] == ["cards"]


def test_a_pair_that_is_strong_only_together_is_named(measure):
    bonus = "for seat in self.seats: self.points[seat] = 12 * (Cards(TINS[:2]) <= self.hands[seat])"
    results = measure(setup(SHUFFLE, DEAL, bonus) + WAIT)
    _, pairs = cards.section(results, 0.01).tables
    assert [row.label for row in pairs.rows] == ["Tin 0 and Tin 1"]


def test_cards_that_only_add_up_are_no_pair(measure):
    top = TOP.replace("points=-3", "points=6")
    results = measure(setup(SHUFFLE, DEAL) + WAIT, top)
    assert [table.key for table in cards.section(results, 0.01).tables] == ["cards"]


@pytest.mark.parametrize("bot", [AIMLESS, RANDOM_PLAYER], ids=["compiled", "match"])
def test_named_choices_are_worth_their_points(measure, bot):
    top = TOP + "class Crop(Enum): OATS = 'oats'; RYE = 'rye'; HOPS = 'hops'"
    rules = """
    @move
    def farm(self, seat, tool: Literal["hoe", "spade", "plough"], crop: Crop):
        self.points[seat] += 4 * (tool == "plough") - 2 * (crop == Crop.RYE)
        self.go_on(seat, 4)
    """
    results = measure(rules, top, bot, 1_500)
    worths = {"hoe": 0, "spade": 0, "plough": 4, "oats": 0, "rye": -2, "hops": 0}
    assert_worths(results, worths, "taken")
    assert rows_of(results)["Gold"].group is None


def test_the_report_says_so_if_cards_are_taken_by_position_and_go_unmeasured(game_file):
    body = """
        deck: Pile = hidden()
        row: Pile = public()
        won: PerSeat[Hand] = public()
        def setup(self):
            self.deck.fill(FISH)
            self.deck.shuffle()
            self.deck.deal(self.row, 4)
        @move(place=range(2))
        def take(self, seat, place: int):
            self.row.move(self.row[place], self.won[seat])
            self.ask(1) if seat == 0 else self.end("the catch")
        def score(self, seat): return sum(card.size for card in self.won[seat])
    """
    top = "FISH = Cards(Card(f'Fish {n}', size=n) for n in range(6))"
    report = report_on(variant_of(game_file(body, top=top, head="players=2, cards=FISH")), 30)
    (doubt,) = (one for one in report.findings("inconclusive") if one.finding.kind == "card-worth")
    assert "the worth of 6 of the 6 cards was not measured" in doubt.text
