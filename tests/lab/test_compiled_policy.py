"""In a compiled game, a bot picks its moves with the same chances as `choose_move` gives it."""

from collections import Counter

import pytest
from measuring import TINY_EFFORT, variant_of
from scipy import stats

from kibitz.bots.learn.play.decision import choose_move
from kibitz.engine.components.chance import FastRandom
from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording.compiled_games import CompiledGames
from kibitz.lab.run.player import Player

# The first seat's score is its last number. That decision comes after a move and a deal.
RULES = """
    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    picks: PerSeat[int] = public()
    def setup(self):
        self.deck.fill(STANDARD_DECK.where(rank=1))
    def start(self):
        self.ask(1, self.begin)
    @move(announced=True)
    def begin(self, seat):
        self.deck.deal(self.hands[0])
        {ask}
    @move(n=range(4))
    def pick(self, seat, n: int):
        self.picks[seat] = n
        {then}
    def finish(self):
        self.end("done", winners=[int(self.roll_die(20) > 9 + self.picks[0] - self.picks[1])])
    def score(self, seat):
        return self.picks[seat]
"""
ALONE = {"ask": "self.ask(0, self.pick)", "then": "self.finish()"}
SEALED = {"ask": "self.ask_sealed(self.seats, self.pick, then=self.finish)", "then": ""}
SAMPLE = 1_500


@pytest.mark.statistical
@pytest.mark.parametrize("asking", [ALONE, SEALED], ids=["alone", "sealed"])
@pytest.mark.parametrize("looseness", [1, 3])
def test_the_compiled_policy_samples_as_a_bot_with_no_search_does(game_file, asking, looseness):
    variant = variant_of(game_file(RULES.format(**asking)))
    player = Player("bot", 0, TINY_EFFORT, looseness)
    played = CompiledGames(Experiment(variant, 1, player), None).play(range(SAMPLE))
    compiled = Counter(played.scores[:, 0].tolist())
    match, model = variant.new_match(0), player.model(variant)
    match.play(1, "begin")
    seen, chance = match.observe(0), FastRandom(1)
    choices = (choose_move(model, seen, 0, chance, looseness=looseness) for _ in range(SAMPLE))
    usual = Counter(choice.move.values[0] for choice in choices)
    assert stats.chisquare([usual[n] for n in range(4)]).pvalue < 1e-6  # It has learnt something.
    table = [[compiled[n], usual[n]] for n in compiled | usual]
    assert stats.chi2_contingency(table).pvalue > 0.001
