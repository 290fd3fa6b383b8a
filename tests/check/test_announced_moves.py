"""The check for leaks covers what a history tells, and the check for crashes covers teams."""

from kibitz.check.checker import check
from kibitz.engine.loader.registry import find_game

BURY = """
    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    def setup(self):
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 3)
    @move(card=hands, announced=True)
    def bury(self, seat, card: Card):
        self.say(f"{{seat}} buried a card.")
        self.hands[seat].move(card, self.deck, face_up={face_up})
        if self.hands[1]: self.ask(1 - seat)
        else: self.end("done", winners=[])
    def side(self, seat):
        return 6 // len(self.hands[seat])
"""


def faults(path):
    return [str(fault) for fault in check(find_game(path)).faults]


def test_announcing_a_card_that_moves_face_down_is_a_leak(game_file):
    (fault,) = faults(game_file(BURY.format(face_up=False)))
    assert "line 11: announcing this move gives away the" in fault
    assert faults(game_file(BURY.format(face_up=True), name="open.py")) == []


def test_teams_that_fail_in_the_middle_of_a_game_are_a_crash(game_file):
    head = "players=2, cards=STANDARD_DECK, teams='side'"
    (fault,) = faults(game_file(BURY.format(face_up=True), head=head))
    assert "line 18" in fault
