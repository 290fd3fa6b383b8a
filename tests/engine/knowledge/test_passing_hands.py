"""Passing every hand round the table at once."""

import pytest

import kibitz
from support import assert_paths_agree

PASSING = """
    deck: Pile
    hands: PerSeat[Hand] = private()
    passes: int = public()
    def setup(self):
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 2)
    @move(steps=range(-4, 5))
    def pass_(self, seat, steps: int):
        self.pass_around(self.hands, steps)
        self.passes += 1
        if self.passes == 20:
            self.end("giddiness", winners=[])
        else:
            self.ask(0)
"""


@pytest.mark.parametrize("steps", [1, -1, 2, 4])
def test_a_hand_that_is_passed_is_known_to_its_last_holder_alone(game_file, steps):
    path = game_file(PASSING, head="players=4, cards=STANDARD_DECK")
    match = kibitz.new_match(path, seed=1)
    before = match.position()["hands"]
    match.play(0, f"pass {steps}")
    after = match.position()["hands"]
    assert after == [before[(seat - steps) % 4] for seat in range(4)]
    known = [after[seat] if seat in (0, steps % 4) else [None, None] for seat in range(4)]
    assert match.observe(0).to_json()["view"]["hands"] == known
    assert_paths_agree(path, 4, {}, seed=steps)
