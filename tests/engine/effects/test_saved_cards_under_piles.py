"""A bot's stand-in for a saved card stays with that card when cards go under its pile."""

import pytest

import kibitz
from kibitz.engine.effects.stand_ins import stand_ins_of

GAME = """
deck: Pile = hidden()
hands: PerSeat[Hand] = private()
async def start(self):
    self.deck.fill(STANDARD_DECK)
    self.deck.shuffle()
    for hand in self.hands:
        self.deck.deal(hand, 3)
    %s
    await self.may(1, "Well?")
    self.end(f"{x}", winners=[])
"""
UNDER = "self.hands[0].move_all(self.deck, bottom=True)"
TURN = "self.deck.deal(self.deck, 2, bottom=True)"


@pytest.mark.parametrize(
    "lines",
    [
        f"x = self.deck.top; {UNDER}",
        f"x = self.deck[2:4]; {TURN}",
        f"{UNDER}; x = self.deck[4]; self.hands[1].move_all(self.deck, bottom=True)",
        f"x = self.deck[-2:]; self.deck.move(x, self.deck, bottom=True); {UNDER}",
        f"x = self.deck[-2:]; {TURN}",
        f"x = self.deck[-4:-2]; {UNDER}; self.deck.show(x, to=0); {TURN}",
        "x = max(self.hands[0]); self.hands[0].move(x, self.deck, bottom=True)",
    ],
)
def test_a_saved_card_keeps_its_place_when_cards_go_under_its_pile(game_file, lines):
    match = kibitz.new_match(game_file(GAME % lines), seed=1)
    (frame,), deck = match.state.stack.frames, list(match.state.game.deck)
    real = frame.values[frame.coroutine.saved[frame.site].index("x")]
    seen = match.observe(1)
    unknown = [at for at, card in enumerate(seen.to_json()["view"]["deck"]) if card is None]
    found = [deck[unknown[one.number]] for one in stand_ins_of(seen.view.frames)]
    assert found == (real if isinstance(real, list) else [real])
