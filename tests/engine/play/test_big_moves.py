"""Moves that are too big to list are chosen a step at a time, and bots get a sample of them."""

import copy
import pickle

import pytest

import kibitz
from kibitz.engine import limits
from kibitz.engine.model.big_moves import SAMPLE
from support import FIXTURES, finished, lockstep, refusal

SWAP_MEET = str(FIXTURES / "swap_meet.py")
CLUBS = "AC 2C 3C 4C 5C 6C 7C 8C"
END = 'self.end("", winners=[])'
HAND = """
    hand: Hand = public()
    def setup(self): self.hand.fill(list(STANDARD_DECK)[:20])
"""
TRADE = f"""
    stock: PerSeat[Hand] = public()
    def setup(self):
        for seat in self.seats: self.stock[seat].fill(list(STANDARD_DECK)[13 * seat :][:7])
    def mine(self, seat): return self.stock[seat].subsets()
    def theirs(self, seat): return [s for o in self.seats[1:] for s in self.stock[o].subsets()] * 2
    @move(give=mine, get=theirs)
    def offer(self, seat, give: Cards, get: Cards): {END}
"""
FOUR = "players=4, cards=STANDARD_DECK"


def swap_meet():
    cards = [str(card) for card in kibitz.STANDARD_DECK]
    return kibitz.new_match(SWAP_MEET, seed=1, position={"hands": [cards[:20], cards[20:40]]})


def endings(match):
    """Every whole move that the steps lead to. It fails at a step that leads nowhere."""
    whole, seen, waiting = set(), set(), match.legal_moves(0)
    while waiting:
        move = waiting.pop()
        if not move.endswith(" ..."):
            whole.add(move)
        elif move not in seen:
            seen.add(move)
            match.play(0, move)
            assert match.legal_moves(0)
            waiting += match.legal_moves(0)
    return whole


def test_a_trade_is_chosen_a_card_at_a_time(game_file):
    match = kibitz.new_match(game_file(TRADE, head=FOUR))
    assert match.legal_moves(0) == [f"offer {card} ..." for card in CLUBS.split()[:7]]
    match.play(0, "offer 2C ...")
    assert match.legal_moves(0)[-2:] == ["offer 2C 7C ...", "offer 2C get ..."]
    match.play(0, "offer 2C get AH ...")
    more = [f"offer 2C get AH {rank}H ..." for rank in range(2, 8)]
    assert match.observe(0).legal_moves == [*more, "offer 2C get AH"]
    assert (match.to_act, match.moves_made) == ((0,), 0)
    match.play(0, "offer 2C get AH")
    assert match.record()["moves"] == [{"seat": 0, "move": "offer 2C get AH"}]


def test_the_steps_lead_to_every_legal_move_and_to_nothing_else(game_file, monkeypatch):
    body = f"""
    def some(self, seat): return Cards([A, A, B, C])
    def prices(self, seat, give): return range(len(give))
    @move(give=some, price=prices, get=some)
    def offer(self, seat, give: Cards, price: int, get: Cards):
        if C in give or len(get) != price + give.count(A): raise IllegalMove("no")
        {END}
    """
    top = "A, B, C = Card('Ant'), Card('Bee'), Card('Done Deal')"
    path = game_file(body, top=top, head="players=2, cards=[A, A, B, C]")
    listed = kibitz.new_match(path).legal_moves(0)
    monkeypatch.setattr(limits, "SUBSETS", 4)
    match = kibitz.new_match(path)
    assert match.legal_moves(0) == ["offer Ant ...", "offer Bee ..."]
    assert endings(match) == set(listed)


def test_a_check_on_size_keeps_a_move_small_enough_to_list(game_file):
    body = f"""
    @move(cards=hand)
    def drop(self, seat, cards: Cards):
        '''Drop one card, or keep two.'''
        if not cards or 1 < len(cards) != len(self.hand) - 2:
            raise IllegalMove(f"not {{cards}}")
        if cards.where(rank=13): raise IllegalMove("keep the king")
        {END}
    """
    path = game_file(HAND + body)
    assert len(lockstep(path).legal_moves(0)) == 19 + 19
    assert "not AC 2C" in refusal(kibitz.new_match(path), 0, "drop AC 2C")


def test_an_early_check_does_not_run_a_line_that_an_earlier_one_guards(game_file):
    body = f"""
    pile: Pile = public()
    @move(cards=STANDARD_DECK.where(rank=1))
    def match(self, seat, cards: Cards):
        if not cards & self.pile: raise IllegalMove("no match")
        if len(cards) > self.pile.top.rank: raise IllegalMove("too many")
        {END}
    @move
    def wait(self, seat): {END}
    """
    assert kibitz.new_match(game_file(body)).legal_moves(0) == ["wait"]


@pytest.mark.parametrize(
    ("body", "count"),
    [
        (TRADE, SAMPLE),
        (
            f"""{HAND}
    def rest(self, seat, first): return self.hand - Cards([first])
    @move
    def wait(self, seat): {END}
    @move(first=hand, others=rest)
    def lead(self, seat, first: Card, others: Cards):
        if first.rank > 6: raise IllegalMove("too high")
        {END}
    """,
            1 + SAMPLE,
        ),
        (
            f"""
    def below(self, seat, a): return range(a)
    @move(a=range(300), b=below)
    def rare(self, seat, a: int, b: int):
        if (a, b) != (299, 7): raise IllegalMove("no")
        {END}
    @move(a=range(300), b=range(300))
    def never(self, seat, a: int, b: int):
        if seat == 0: raise IllegalMove("no")
        {END}
    """,
            1,
        ),
    ],
    ids=["lists of sets", "a pool that depends on a part", "one legal move"],
)
def test_compiled_rules_draw_the_same_sample(game_file, body, count):
    both = lockstep(game_file(body, head=FOUR))
    assert len(set(both.legal_moves(0))) == count
    assert both.play_at_random().result


def test_nobody_else_learns_of_a_step_and_it_can_be_taken_back():
    match = swap_meet()
    before = [match.observe(viewer).to_json() for viewer in (0, 1, None)], match.record()
    match.play(0, "lay AC 2C ...")
    assert [match.observe(viewer).to_json() for viewer in (1, None)] == before[0][1:]
    assert match.record() == before[1]
    for other in (copy.copy(match), pickle.loads(pickle.dumps(match))):
        assert other.legal_moves(0) == match.legal_moves(0) != before[0][0]["legal_moves"]
    match.retract(0)
    assert match.observe(0).to_json() == before[0][0]


def test_sealed_seats_take_their_steps_in_any_order():
    match = swap_meet()
    match.play(0, f"lay {CLUBS} ...")
    match.play(1, "lay 8D 9D 10D JD QD KD AH 2H")
    assert match.legal_moves(0)[-1] == f"lay {CLUBS}"
    match.play(0, f"lay {CLUBS}")
    assert match.legal_moves(0)[0] == "pass"
    assert kibitz.replay(finished(match).record(), SWAP_MEET).result == match.result


def test_a_step_that_leads_nowhere_is_refused_with_its_reason():
    match = swap_meet()
    assert "KS is not in your hand" in refusal(match, 0, "lay AC KS ...")
    assert "at least eight" in refusal(match, 0, "lay AC")
    match.play(0, f"lay {CLUBS}")
    match.play(1, "lay 8D 9D 10D JD QD KD AH 2H")
    assert "more cards than you give" in refusal(match, 0, "offer AC get 8D 9D ...")
    assert "play 'offer AC ...'" in refusal(match, 0, "offer AC")


def test_people_go_on_from_where_they_are(game_file):
    match = kibitz.new_match(game_file(TRADE, head=FOUR))
    for typed, meant in [
        ("off 2c", "offer 2C ..."),
        ("ac 3c", "offer AC 2C 3C ..."),
        ("done", "offer AC 2C 3C get ..."),
        ("offer 4c for", "offer 4C get ..."),
        ("ad", "offer 4C get AD ..."),
        ("2d done", "offer 4C get AD 2D"),
    ]:
        assert match.observe(0).complete(typed) == meant
        match.play(0, meant)
    assert match.result


def test_a_set_may_be_longer_to_spell_than_other_moves(game_file):
    body = f"""
    @move(cards=DECK)
    def keep(self, seat, cards: Cards): {END}
    """
    top = "DECK = Cards(Card(f'Quite Ordinary Card {n}') for n in range(30))"
    path = game_file(body, top=top, head="players=2, cards=DECK")
    match = kibitz.new_match(path)
    while match.to_act:
        match.play(0, match.legal_moves(0)[0])
    assert len(kibitz.replay(match.record(), path).record()["moves"][0]["move"]) > 600


@pytest.mark.parametrize("name", ["random", "search:40"])
def test_a_bot_chooses_a_listed_step_even_after_one_that_it_would_not_take(name):
    match, bot = swap_meet(), kibitz.new_bot(name, seed=1)
    match.play(0, "lay AC 2C 3C 4C 5C 7D 6D ...")
    while match.to_act:
        seen = match.observe(match.to_act[0])
        move = bot.choose(seen)
        assert move in seen.legal_moves
        match.play(seen.seat, move)
    assert match.result


def test_search_improves_on_the_sample(game_file):
    body = """
    kept: Hand = public()
    @move(cards=hand)
    def keep(self, seat, cards: Cards):
        self.hand.move(cards, self.kept)
        self.end("")
    def score(self, seat): return sum(card.rank % 2 * 2 - 1 for card in self.kept)
    """
    match = kibitz.new_match(
        game_file(HAND + body, head="players=1, cards=STANDARD_DECK, aim='score'")
    )
    match.play(0, kibitz.new_bot("search:600", seed=1).choose_with(None, match.observe(0)))
    assert match.result.scores == (11,)
