"""Which copy of a card moves, in what order, and what each seat then knows. All run both ways."""

import random

import pytest

from kibitz.engine.components.zones import info_of
from support import assert_card_trackers_agree, cases_game, play_both_ways, sampled_worlds

TOP = """
class Tree(Card):
    def grown(self):
        return self.age + 1
A, B, C, D = (Tree(name, age=age) for age, name in enumerate("ABCD"))
BOX = Cards({A: 6, B: 3, C: 3, D: 3})
"""
FIELDS = """
row: Pile = public()
other: Pile = public()
deck: Pile = hidden()
under: Pile = hidden()
hands: PerSeat[Hand] = private()
kept: Card | None = public()
count: int = public()
def setup(self):
    self.row.fill([A, B, A, C, A])
    self.deck.fill([D, A, C, B, A])
    self.deck.shuffle()
    self.hands[0].fill([B, C, D])
def take(self, card):
    self.row.move(card, self.other)
def bottom(self):
    return self.row[0]
"""

# The row runs ABACA from its bottom. Each case gives the row and the other pile afterwards.
MOVES = {
    "self.row.move(self.row.top, self.other)": ("ABAC", "A"),
    "self.row.move(self.row[0], self.other)": ("BACA", "A"),
    "self.row.move(self.row[2], self.other)": ("ABCA", "A"),
    "self.row.move(self.row[-3], self.other)": ("ABCA", "A"),
    "self.row.move(A, self.other)": ("ABAC", "A"),
    "card = self.row[0]; self.count = self.row.top.age; self.take(card)": ("BACA", "A"),
    "self.take(self.bottom())": ("BACA", "A"),
    "one, two = self.row[0], self.row[2]; self.take(one); self.take(two)": ("BCA", "AA"),
    "card = self.row[2]; self.take(B); self.take(card)": ("ACA", "BA"),
    "card = self.row[0]; self.take(card); self.take(card)": ("BAC", "AA"),
    "card = self.row.top; self.row.deal(self.other); self.take(card)": ("ABC", "AA"),
    "self.kept = self.row[0]; self.take(self.kept)": ("ABAC", "A"),
    "self.row.move(self.row[:3], self.other)": ("CA", "ABA"),
    "self.row.move(self.row[::-2], self.other)": ("BC", "AAA"),
    "self.row.move(self.row[3::-1], self.other)": ("A", "CABA"),
    "self.row.move([A, self.row.top], self.other)": ("ABC", "AA"),
    "self.row.move([C, A, B], self.other)": ("AA", "CAB"),
    "self.row.move((C, B), self.other)": ("AAA", "CB"),
    "self.row.move(Cards([C, B]), self.other)": ("AAA", "BC"),
    "self.row.move(self.row, self.other)": ("", "ABACA"),
    "self.row.move(reversed(self.row), self.other)": ("", "ACABA"),
    "self.row.move(list(self.row)[:1], self.other)": ("BACA", "A"),
    "self.row.move(self.row[0], self.row)": ("BACAA", ""),
    "self.row.move([], self.other)": ("ABACA", ""),
    "for card in self.row[:3]: self.take(card)": ("CA", "ABA"),
    "for card in self.row:\n  if card is A: self.take(card); break": ("BACA", "A"),
    "for at, card in enumerate(self.row):\n  if at in (0, 2): self.take(card)": ("BCA", "AA"),
    "self.take(next(card for card in reversed(self.row[:4]) if card == A))": ("ABCA", "A"),
    "self.take(min(self.row, key=lambda card: card.grown()))": ("BACA", "A"),
    "self.take({'low': self.row[0], 'high': self.row.top}['low'])": ("BACA", "A"),
    "self.other.fill([D, A])": ("ABACA", "DA"),
    "self.hands[0].move([D, B, C], self.other)": ("ABACA", "DBC"),
    "self.hands[0].move(sorted(self.hands[0], reverse=True), self.other)": ("ABACA", "DCB"),
}

# A card that was read from a pile is still just that card.
TRUTHS = [
    "self.row.top is A and A is self.row[0] and self.row.top is not B",
    "self.row.top == self.row[0] and self.row[1] != A and self.row[0] < self.row[1]",
    "self.row.top in [B, A] and A in self.row[2:] and self.row[1] in self.hands[0]",
    "len(set(self.row)) == 3 and self.row[:].count(A) == 3 and self.row[1:].index(A) == 1",
    "{A: 1, B: 2}[self.row.top] == 1 and {self.row[0]: 5}[self.row[2]] == 5",
    "Cards(self.row[:2]) == Cards([A, B]) and self.row.count(self.row.top) == 3",
    "self.row[:2] == [A, B] and (self.row[0], 1) == (A, 1) and isinstance(self.row.top, Tree)",
]

PEEK = "self.deck.show(self.deck[1:4], to=0); "
# What seat 0 then knows of the deck and of the pile under it, by the places of the real deck.
KNOWLEDGE = {
    PEEK + "self.deck.deal(self.under)": (".123", "."),
    PEEK + "self.deck.move(self.deck.top, self.under)": (".123", "."),
    PEEK + "self.deck.move(self.deck[0], self.under)": ("123.", "."),
    PEEK + "self.deck.move(self.deck[2], self.under)": (".13.", "2"),
    PEEK + "self.deck.move(self.deck[2:], self.under)": (".1", "23."),
    PEEK + "card = self.deck.top; self.deck.move(card, self.under, face_up=True)": (".123", "4"),
    PEEK + "self.deck.move(self.deck[-self.roll_die(1) - 1 :], self.under)": (".12", "3."),
    PEEK + "self.deck.move(D, self.under)": ("....", "."),
    PEEK + "self.deck.move(max(self.deck), self.under)": ("....", "."),
    PEEK + "self.deck.move(self.shuffled(self.deck[1:4]), self.under)": ("..", "..."),
    "self.deck.show(self.deck[0], to=0)": ("0....", ""),
    "self.deck.show(self.deck[0], to=1)": (".....", ""),
}
# And of that pile, when cards that it can see go there face down.
ORDERS = {
    "self.hands[0].move([D, B, C], self.under)": "DBC",
    "self.row.move([C, B], self.under)": "CB",
    "self.under.fill([D, A])": "DA",
    "self.under.fill(self.shuffled([D, A]))": "..",
    "self.hands[0].move(self.shuffled(self.hands[0]), self.under)": "...",
    "self.row.move(self.shuffled(self.row), self.under)": ".....",
    "self.row.move(sorted([B, C], key=lambda _: self.roll_die()), self.under)": "..",
}
CASES = [*MOVES, *(f"self.count = int({truth})" for truth in TRUTHS), *KNOWLEDGE, *ORDERS]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("places")
    head, after = "players=2, cards=BOX", "self.ask(0)"
    return cases_game(folder, CASES, fields=FIELDS, top=TOP, head=head, after=after)


def played(game, code, seed=0):
    match = play_both_ways(game, f"go {CASES.index(code)}", seed=seed)
    assert_card_trackers_agree(match)
    return match


def spelt(cards):
    return "".join(card or "." for card in cards)


@pytest.mark.parametrize("code", MOVES)
def test_the_card_that_is_named_moves_and_a_list_keeps_its_order(game, code):
    match = played(game, code)
    for fields in (match.position(), match.observe(1).to_json()["view"]):
        assert (spelt(fields["row"]), spelt(fields["other"])) == MOVES[code]


@pytest.mark.parametrize("truth", TRUTHS)
def test_a_card_from_a_pile_equals_its_copies(game, truth):
    assert played(game, f"self.count = int({truth})").position()["count"] == 1


@pytest.mark.parametrize("code", KNOWLEDGE)
def test_what_a_seat_knows_follows_from_the_place(game, code):
    for seed in range(4):
        deck = play_both_ways(game, seed=seed).position()["deck"]
        view = played(game, code, seed).observe(0).to_json()["view"]
        known = [[None if at == "." else deck[int(at)] for at in one] for one in KNOWLEDGE[code]]
        assert [view["deck"], view["under"]] == known


@pytest.mark.parametrize("code", ORDERS)
def test_the_order_of_cards_put_face_down_is_known_unless_chance_chose_it(game, code):
    match = played(game, code)
    seen = match.observe(0)
    assert spelt(seen.to_json()["view"]["under"]) == ORDERS[code]
    under = info_of(match.state.game.under).number
    orders = {spelt(map(str, world[under])) for world in sampled_worlds(seen, 40)}
    assert {"".join(sorted(order)) for order in orders} == {
        spelt(sorted(match.position()["under"]))
    }
    assert (len(orders) > 1) == ("." in ORDERS[code])


def random_step(picker):
    """One statement that moves or shows cards, guarded so that it can't fail."""
    piles = ["self.row", "self.deck", "self.own[0]", "self.own[1]"]
    here, there = picker.choice(piles), picker.choice([*piles, "self.hands[0]", "self.hands[1]"])
    hand, seat = picker.choice(["self.hands[0]", "self.hands[1]"]), picker.randrange(2)
    cards = picker.choice(
        [
            *(f"{here}.top", f"{here}[0]", f"{here}[1]", f"{here}[:2]", f"{here}[::-2]", here),
            *(f"max({here})", f"sorted({here})[:2]", f"self.shuffled({here}[-2:])"),
            *(f"[max({here}), {here}[0]][: 1 + ({here}[0] != max({here}))]", f"Cards({here}[:2])"),
        ]
    )
    face_up = picker.random() < 0.2
    under, how = picker.choice(piles), f"face_up={face_up}, bottom=True"
    maybe = f"bottom=len({here}) > 2"
    return picker.choice(
        [
            *[f"if len({here}) > 1: {here}.move({cards}, {there}, face_up={face_up})"] * 4,
            f"if len({here}) > 1: {here}.show({cards}, to={picker.choice([None, seat])})",
            f"if len({here}) > 2: held = {here}[1]; {here}.move({here}[0], self.box); "
            f"{here}.move(held, {there}); self.box.move_all({here})",
            f"{hand}.move(sorted({hand}, reverse=True)[:2], {there})",
            f"{here}.shuffle()",
            *[f"if len({here}) > 1: {here}.move({cards}, {under}, {how})"] * 2,
            f"{here}.deal({under}, min(len({here}), {picker.randrange(4)}), {how})",
            f"{picker.choice([here, hand])}.move_all({under}, {maybe})",
            f"if {hand}: {hand}.move({picker.choice([hand, f'max({hand})'])}, {under}, {how})",
            f"if len({here}) > 2: held = {here}[1]; {here}.deal({here}, bottom=True); "
            f"{here}.move(held, {there})",
            f"with unseen({here}, {under}, by={picker.choice([None, seat])}):\n"
            f"  if len({here}) > 1: {here}.move({cards}, {under}, {maybe})",
            f"with unseen({here}, {there}, by={picker.choice([None, seat])}):\n"
            f"  if len({here}) > 1: {here}.move({cards}, {there})",
        ]
    )


@pytest.mark.exhaustive
def test_random_moves_of_cards_are_remembered_alike_both_ways_and_truly(tmp_path):
    picker = random.Random(1)
    fields = """
        row: Pile = public()
        deck: Pile = hidden()
        box: Pile = hidden()
        own: PerSeat[Pile] = private()
        hands: PerSeat[Hand] = private()
        def setup(self):
            self.deck.fill(self.shuffled(BOX))
            self.deck.deal(self.row, 3)
            self.deck.deal(self.own[0], 2)
    """
    top = "BOX = Cards({Card('A'): 4, Card('B'): 3, Card('C'): 2, Card('D'): 1})"
    steps = [random_step(picker) for _ in range(60)]
    head, after = "players=2, cards=BOX", "self.ask(0)"
    game = cases_game(tmp_path, steps, fields=fields, top=top, head=head, after=after)
    for seed in range(60):
        match = play_both_ways(game, *(f"go {picker.randrange(60)}" for _ in range(25)), seed=seed)
        assert_card_trackers_agree(match)
        real = match.position()
        for seat in (0, 1):
            view = match.observe(seat).to_json()["view"]
            assert (view["row"], view["own"][seat]) == (real["row"], real["own"][seat])
            for known, cards in zip(
                [view["deck"], *view["own"]], [real["deck"], *real["own"]], strict=True
            ):
                assert all(one in (None, card) for one, card in zip(known, cards, strict=True))
        (world,) = sampled_worlds(match.observe(0), 1)
        guessed = map(str, world[info_of(match.state.game.deck).number])
        known = match.observe(0).to_json()["view"]["deck"]
        assert all(one in (None, card) for one, card in zip(known, guessed, strict=True))
        assert sorted(str(card) for cards in world.values() for card in cards) == list("AAAABBBCCD")


# What a move's range offers from the row ABACA, and what is left when the move takes an A.
OFFERS = {
    "slice": ("self.row[:2]", "BACA"),
    "list": ("[self.row[2]]", "ABCA"),
    "generator": ("(card for card in self.row[1:4])", "ABCA"),
    "dict": ("{card: 1 for card in self.row[:2]}", "BACA"),
    "pile": ("self.row", "ABAC"),
    "cards": ("Cards(self.row[:2])", "ABAC"),
}


@pytest.mark.parametrize("source", OFFERS)
def test_a_move_takes_the_copy_that_its_range_offered(game_file, source):
    body = """
        row: Pile = public()
        got: Hand = public()
        def setup(self):
            self.row.fill([A, B, A, C, A])
    """
    for name, (offered, _) in OFFERS.items():  # one game for all, so that it compiles once
        body += f"""
        def offer_{name}(self, seat):
            return {offered}
        @move(card=offer_{name})
        def take_{name}(self, seat, card: Card):
            self.row.move(card, self.got)
            self.end("", winners=[])
        """
    path = game_file(
        body, top="A, B, C = map(Card, 'ABC')", head="players=2, cards=[A, A, A, B, C]"
    )
    assert play_both_ways(path, f"take {source} A").position()["row"] == list(OFFERS[source][1])
