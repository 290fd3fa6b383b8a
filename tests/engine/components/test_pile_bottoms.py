"""Cards that go under a pile, in CPython and compiled."""

import pytest

import kibitz
from kibitz.bots.compiled_match import CompiledMatch
from kibitz.engine.components.zones import clues_of
from support import assert_card_trackers_agree, cases_game, lockstep, play_both_ways, sampled_worlds

TOP = """
    from dataclasses import dataclass
    A, B, C, D, E, F = map(Card, "ABCDEF")
    @dataclass
    class Unit:
        card: Card
"""
FIELDS = """
    row: Pile = public()
    other: Pile = public()
    deck: Pile = hidden()
    board: InPlay[Unit] = public()
    hands: PerSeat[Hand] = private()
    def setup(self):
        self.row.fill([A, B, A, C])
        self.other.fill([D])
        self.hands[0].fill([E, F])
        self.board.fill([B, C])
        self.deck.fill([D, E, F])
        self.deck.shuffle()
"""
# Each gives the row and the other pile, from the bottom.
MOVES = {
    "self.row.move(self.row.top, self.row, bottom=True)": ("CABA", "D"),
    "self.row.move([C, B], self.other, bottom=True)": ("AA", "CBD"),
    "self.row.move(Cards([C, B]), self.other, bottom=True)": ("AA", "BCD"),
    "self.row.move([], self.other, bottom=True)": ("ABAC", "D"),
    "self.row.move(C, self.other, bottom=seat == 1)": ("ABA", "DC"),
    "self.row.move(C, self.hands[0], bottom=seat == 1)": ("ABA", "D"),
    "self.row.move(C, self.hands[0] if seat else self.other, bottom=True)": ("ABA", "CD"),
    "self.row.move(C, self.board if seat else self.other, bottom=True)": ("ABA", "CD"),
    "self.row.move_all(self.other, bottom=True)": ("", "ABACD"),
    "self.row.move_all(self.row, bottom=True)": ("ABAC", "D"),
    "self.row.deal(self.row, 3, bottom=True)": ("BACA", "D"),
    "self.row.deal(self.other, 2, bottom=True)": ("AB", "ACD"),
    "for _ in range(2): self.row.deal(self.other, bottom=seat == 0)": ("AB", "ACD"),
    "self.hands[0].move(F, self.other, bottom=True)": ("ABAC", "FD"),
    "self.hands[0].move(self.hands[0], self.other, bottom=True)": ("ABAC", "EFD"),
    "self.hands[0].move_all(self.other, bottom=True)": ("ABAC", "EFD"),
    "self.board.move(self.board[0], self.other, bottom=True)": ("ABAC", "BD"),
    "self.board.move_all(self.other, bottom=True)": ("ABAC", "BCD"),
    "self.board.deal(self.other, 2, bottom=True)": ("ABAC", "BCD"),
    # A card that was read from a pile is still that copy after others have gone under it.
    "low = self.row[0]; self.hands[0].move_all(self.row, bottom=True); "
    "self.row.move(low, self.other)": ("EFBAC", "DA"),
}
GIVE = "self.hands[0].move(F, self.deck, bottom=True)"
SCRY = "self.deck.show(self.deck.top, to=0); self.deck.deal(self.deck, bottom=True)"
CLUE = f"self.deck.show_which(Cards([D])); {GIVE}"
MISTAKES = [
    "self.row.move(C, self.hands[0], bottom=seat == 0)",
    "self.row.deal(self.other if seat else self.hands[0], bottom=True)",
    "self.row.move_all(self.other if seat else self.board, bottom=True)",
]
CASES = [*MOVES, GIVE, SCRY, CLUE, *MISTAKES]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    head = "players=2, cards=Cards([A, B, C, D, E, F] * 2)"
    folder = tmp_path_factory.mktemp("bottoms")
    return cases_game(folder, CASES, fields=FIELDS, top=TOP, head=head, after="self.ask(0)")


def played(game, code):
    match = play_both_ways(game, f"go {CASES.index(code)}")
    assert_card_trackers_agree(match)
    return match


def deck_seen_by(match, seat):
    return match.observe(seat).to_json()["view"]["deck"]


@pytest.mark.parametrize("code", MOVES)
def test_cards_go_under_a_pile_in_the_documented_order(game, code):
    match = played(game, code)
    for fields in (match.position(), match.observe(1).to_json()["view"]):
        assert ("".join(fields["row"]), "".join(fields["other"])) == MOVES[code]


@pytest.mark.parametrize("code", [GIVE, SCRY])
def test_only_the_seat_that_saw_a_card_knows_it_at_the_bottom(game, code):
    match = played(game, code)
    bottom, *rest = match.position()["deck"]
    assert deck_seen_by(match, 0) == [bottom, *[None] * len(rest)]
    assert not any(deck_seen_by(match, 1))
    number = match.state.game.deck._info.number
    assert {world[number][0].name for world in sampled_worlds(match.observe(0), 20)} == {bottom}


def test_a_seat_that_scries_remembers_the_top_and_the_bottom(game_file):
    body = """
        deck: Pile = hidden()
        def setup(self):
            self.deck.fill(STANDARD_DECK)
            self.deck.shuffle()
        @move
        async def scry(self, seat: Seat):
            self.deck.show(self.deck[-2:], to=seat)
            chosen = await self.choose(seat, self.deck[-2:])
            card = next(one for one in self.deck[-2:] if one == chosen)
            self.deck.move(card, self.deck, bottom=True)
            self.ask(self.left_of(seat))
    """
    game = game_file(body)
    *rest, lower, top = play_both_ways(game).position()["deck"]
    match = play_both_ways(game, "scry", f"choose {lower}")
    assert_card_trackers_agree(match)
    assert deck_seen_by(match, 0) == [lower, *[None] * len(rest), top]
    assert not any(deck_seen_by(match, 1))


def test_clues_stay_with_their_cards(game):
    deck = played(game, CLUE).state.game.deck
    blank, *clues = clues_of(deck)
    assert not blank.ruled_out
    assert [len(clue.possible) == 1 for clue in clues] == [card.name == "D" for card in deck[1:]]


@pytest.mark.parametrize("code", MISTAKES)
def test_only_a_pile_has_a_bottom(game, code):
    with pytest.raises(kibitz.KibitzError, match="with bottom=True, cards must go to a Pile"):
        kibitz.new_match(game).play(0, f"go {CASES.index(code)}")
    both = lockstep(game)
    compiled = CompiledMatch(both.match.config.spec, 2, both.match.config.options)
    compiled.start(0)
    with pytest.raises(kibitz.KibitzError, match="wrong kind"):
        compiled.apply_move(0, both.legal_moves(0)[CASES.index(code)])
