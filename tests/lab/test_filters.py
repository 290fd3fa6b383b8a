"""Each simple strategy leaves its subject just the moves that it should, and the others free."""

import pytest
from measuring import AIMLESS, totals_of, variant_of

from kibitz.engine.model.spelling import spelling
from kibitz.lab.measure.experiment import Experiment, Treatment
from kibitz.lab.measure.recording.catalogue import catalogue_of
from kibitz.lab.measure.running import replay
from kibitz.lab.measure.strategies import Strategy
from kibitz.lab.run.player import RANDOM_PLAYER

TOP = """
AMOUNTS = [(1, 2, 3, 4), (1, 2, 3, 4, 5), (20, -3, 9, 1, 5), (20, -3, 9, 1, 2, 3), (1, 2, 20)]
HAND = Cards(STANDARD_DECK[name] for name in ("9C", "2H", "5S"))
class Menu(Options): amounts: int = option(0, between=(0, 4))
"""
SINGLE = """
    options: Menu
    hand: Hand = public()
    turn: int = public()
    def setup(self): self.hand.fill(HAND)
    def amounts(self, seat): return AMOUNTS[self.options.amounts]
    def sets(self, seat): return self.hand.subsets(size=range(2, 4))
    @move(n=amounts)
    def bid(self, seat, n: int): self.go_on(seat)
    @move(card=hand)
    def wave(self, seat, card: Card): self.go_on(seat)
    @move(cards=sets)
    def fan(self, seat, cards: Cards): self.go_on(seat)
    @move
    def paint(self, seat, colour: Literal["red", "blue"]): self.go_on(seat)
    def go_on(self, seat):
        self.turn += 1
        if self.turn < 300:
            self.ask(1 - seat)
        else:
            self.end("done", winners=[self.roll_die(2) - 1])
    def score(self, seat): return 0
"""
COMPOUND = """
    turn: int = public()
    @move(step="travel", miles=[3, 1])
    def march(self, seat, miles: int): pass
    @move(step="travel")
    def sail(self, seat): pass
    @move(step="camp", depth=[1, 2])
    def dig(self, seat, depth: int): pass
    @move(step="camp")
    def cook(self, seat, dish: Literal["fish", "soup"]): pass
    def start(self): self.ask_sealed(self.seats, then=self.night)
    def night(self):
        self.turn += 1
        if self.turn < 150:
            self.start()
        else:
            self.end("done", winners=[self.roll_die(2) - 1])
    def score(self, seat): return 0
"""
BIDS, PAINTS = {f"bid {n}" for n in range(1, 5)}, {"paint red", "paint blue"}
WAVES, PAIRS = {"wave 9C", "wave 2H", "wave 5S"}, {"fan 9C 2H", "fan 9C 5S", "fan 2H 5S"}
ALL = BIDS | PAINTS | WAVES | PAIRS | {"fan 9C 2H 5S"}
TRAVELS, CAMPS = ["march 1", "march 3", "sail"], ["dig 1", "dig 2", "cook fish", "cook soup"]


@pytest.fixture(
    params=[
        pytest.param(RANDOM_PLAYER, id="match"),
        pytest.param(AIMLESS, id="compiled", marks=pytest.mark.exhaustive),
    ]
)
def bot(request):
    return request.param


def strategy_for(variant, kind, text):
    """The text is a verb, or a clause if the strategy is about one."""
    catalogue, (verb, _, value) = catalogue_of(variant), text.partition(" ")
    if kind == "exactly":
        moves = variant.new_match(0).observe(0).moves
        clause = next(one for move in moves for one in move.clauses if str(one) == text)
        return Strategy(kind, verb, text, tuple(catalogue.layout.row(clause)[1:]))
    items = (item for group in catalogue.groups if group.name == verb for item in group.items)
    named = [item for item in items if spelling(catalogue.value_of(item)) == value]
    return Strategy(kind, verb, text, tuple(named))


def moves_made(variant, bot, kind, text):
    """Those of the subject, which is the second seat in game 1, and those of the other seat."""
    treatment = Treatment(bot, bot, strategy_for(variant, kind, text))
    moves = replay(Experiment(variant, 1, bot), 1, treatment).state.moves
    return [{str(move) for seat, move in moves if seat == wanted} for wanted in (1, 0)]


@pytest.mark.parametrize(
    ("kind", "text", "left"),
    [
        ("never", "bid", ALL - BIDS),
        ("never take", "paint red", ALL - {"paint red"}),
        ("never take", "wave 2H", ALL - {"wave 2H"}),
        ("always", "paint", PAINTS),
        ("lowest", "bid", {"bid 1"}),
        ("highest", "bid", {"bid 4"}),
        ("lowest", "wave", {"wave 2H"}),
        ("highest", "wave", {"wave 9C"}),
        ("lowest", "fan", PAIRS),
        ("highest", "fan", {"fan 9C 2H 5S"}),
        ("exactly", "bid 3", {"bid 3"}),
        ("exactly", "fan 9C 5S", {"fan 9C 5S"}),
    ],
)
def test_a_strategy_narrows_only_the_subjects_moves(game_file, bot, kind, text, left):
    assert moves_made(variant_of(game_file(SINGLE, top=TOP)), bot, kind, text) == [left, ALL]


@pytest.mark.parametrize(
    ("amounts", "high"), list(enumerate([{3, 4}, {4, 5}, {9, 20}, {3, 9, 20}, set()]))
)
def test_the_higher_half_leaves_out_the_middle_and_needs_four_amounts(
    game_file, bot, amounts, high
):
    variant = variant_of(game_file(SINGLE, top=TOP), amounts=amounts)
    ours, theirs = moves_made(variant, bot, "never high", "bid")
    assert ours == theirs - {f"bid {n}" for n in high}
    assert len(theirs - ours) == len(high)


@pytest.mark.parametrize(
    ("kind", "text", "travels", "camps"),
    [
        ("never", "march", ["sail"], CAMPS),
        ("always", "dig", TRAVELS, ["dig 1", "dig 2"]),
        ("highest", "march", ["march 3"], CAMPS),
        ("lowest", "dig", TRAVELS, ["dig 1"]),
        ("exactly", "dig 2", TRAVELS, ["dig 2"]),
        ("never take", "cook fish", TRAVELS, ["dig 1", "dig 2", "cook soup"]),
    ],
)
def test_a_strategy_binds_one_step_of_a_compound_move(game_file, bot, kind, text, travels, camps):
    ours, _ = moves_made(variant_of(game_file(COMPOUND)), bot, kind, text)
    assert ours == {f"{travel}; {camp}" for travel in travels for camp in camps}


RARE = """
    points: PerSeat[int] = public()
    @move(n=range(4))
    def bid(self, seat, n: int): self.gain(seat, n)
    @move
    def fold(self, seat): self.gain(seat, 9)
    def gain(self, seat, points):
        self.points[seat] = points + self.roll_die(100)
        if seat == 0:
            self.ask(1)
        else:
            self.end("done")
    def score(self, seat): return self.points[seat]
"""


@pytest.mark.parametrize("ban", [Strategy("never", "fold"), Strategy("never high", "bid")], ids=str)
def test_a_ban_gives_the_same_whether_or_not_untouched_games_are_replayed(game_file, bot, ban):
    variant, treatment = variant_of(game_file(RARE)), Treatment(bot, bot, ban)
    skipping, replaying = (
        totals_of(Experiment(variant, 1, bot, (treatment,), has_control, block=7), 40)
        for has_control in (True, False)
    )
    assert 0 < skipping.treatments[treatment].overruled.n < 40
    assert skipping.treatments[treatment].scores == replaying.treatments[treatment].scores


def test_a_preferred_item_is_chosen_at_the_first_two_chances_only(game_file, bot):
    variant = variant_of(game_file(SINGLE, top=TOP))
    treatment = Treatment(bot, bot, strategy_for(variant, "prefer", "wave 2H"))
    for number in (1, 3, 5):
        moves = replay(Experiment(variant, 1, bot), number, treatment).state.moves
        waves = [str(move) for seat, move in moves if seat == 1 and move.type.name == "wave"]
        assert waves[:2] == ["wave 2H"] * 2
        assert set(waves) == WAVES
