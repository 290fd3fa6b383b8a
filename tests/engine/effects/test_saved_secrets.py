"""A variable that a coroutine keeps across an `await` reaches only those who know it."""

import pytest

import kibitz
from kibitz.engine.effects.stand_ins import stand_ins_of
from kibitz.engine.model.spelling import to_json

HEAD = """
deck: Pile = hidden()
hands: PerSeat[Hand] = private()
facedown: Pile = hidden()
table: Pile = public()
pin: PerSeat[int] = private()
def setup(self):
    self.deck.fill(STANDARD_DECK)
    self.deck.shuffle()
    for seat in self.seats:
        self.deck.deal(self.hands[seat], 3)
        self.pin[seat] = self.roll_die(50)
def best(self, seat):
    return max(card.rank for card in self.hands[seat])
async def relay(self, value):
    await self.may(1, "Well?")
    return value
async def start(self):
"""
TAIL = """
    await self.may(1, "Well?")
    self.end(f"{x}", winners=[])
"""


def waiting(game_file, lines, seed):
    """A match in which the second seat is asked, with `x` saved. The first has chosen at random."""
    body = "\n".join(f"    {line}" for line in lines.split("\n"))
    match = kibitz.new_match(game_file(HEAD + body + TAIL), seed=seed)
    while match.to_act == (0,):
        moves = match.legal_moves(0)
        match.play(0, moves[seed % len(moves)])
    return match


def saved(match):
    return repr([frame.values for frame in match.observe(1).view.frames])


SECRETS = [
    "x = self.deck.top",
    "x = self.deck[-3:]",
    "x = self.best(0)",
    "x = self.pin[0]",
    "x = sum(self.pin)",
    "x = self.roll_die()",
    "x = self.shuffled([1, 2, 3])",
    "x = [c for c in self.hands[0] if c.rank > 6]",
    "x = next((c for c in self.hands[0] if c.rank > 9), None)",
    "x = 0\nfor card in self.hands[0]:\n    if card.rank > 6:\n        x += 1",
    "x = 0\nwhile x < 5:\n    if self.deck[x].rank > 6:\n        break\n    x += 1",
    "x = 'low'\nif self.best(0) > 10:\n    x = 'high'",
    "x = 'low'\nmatch self.deck.top.colour:\n    case 'red':\n        x = 'red'",
    "x = y = []\ny.append(self.best(0))",
    "x = await self.choose(0, self.hands[0])",
    "x = await self.choose(0, self.hands[0], optional=True)",
    "x = await self.choose(0, self.hands[0])\nself.hands[0].move(x, self.facedown)",
    "x = await self.choose(0, range(5))",
    "x = min(await self.choose(0, range(5)), 2)",
    "x = await self.may(0, 'Bluff?')",
    "x = await self.choose_cards(0, self.hands[0])",
    "x = await self.choose_cards(0, self.hands[0], count=2)",
    "x = await self.choose([0], self.hands)",
    "x = await self.relay(self.best(0) + 1)",
    "x = self.roll_die()\nself.tell(0, f'You rolled {x}.')",
]


@pytest.mark.parametrize("lines", SECRETS)
def test_what_a_seat_is_given_does_not_depend_on_a_secret(game_file, lines):
    matches = [waiting(game_file, lines, seed) for seed in range(8)]
    assert len({repr([f.values for f in match.state.stack.frames]) for match in matches}) > 1
    assert len(set(map(saved, matches))) == 1


@pytest.mark.parametrize(
    "lines",
    [
        "x = len(self.hands[0])",
        "x = self.best(1)",
        "x = self.pin[1]",
        "x = self.roll_die()\nself.say(f'The die showed {x}.')",
        "x = self.deck.top\nself.deck.show(x, to=1)",
        "x = self.deck.top\nself.deck.deal(self.table)",
        "x = self.deck.top\nself.deck.move(x, self.hands[1])",
        "card = await self.choose(0, self.hands[0])\nx = card.rank\n"
        "self.hands[0].move(card, self.table)",
        "x = await self.choose_cards(0, self.hands[0], at_least=1)\n"
        "self.hands[0].move(x, self.table)",
        "x = await self.choose_player(0)\nawait self.may(x, 'You?')",
    ],
)
def test_a_seat_is_given_what_it_has_seen(game_file, lines):
    match = waiting(game_file, lines, 3)
    frames = match.observe(1).view.frames
    assert not list(stand_ins_of(frames))
    assert to_json(frames[0].values) == to_json(match.state.stack.frames[0].values)


def test_a_bot_deals_a_saved_card_afresh_with_the_place_where_it_lies(game_file):
    path = game_file(
        """
        hands: PerSeat[Hand] = private()
        deck: Pile = hidden()
        def setup(self):
            self.deck.fill([*STANDARD_DECK.where(suit="hearts"), STANDARD_DECK["AC"]])
            self.deck.shuffle()
            self.deck.deal(self.hands[0], 3)
        async def start(self):
            card = await self.choose(0, self.hands[0])
            colour = await self.choose(1, ["black", "red"], "Guess its colour.")
            self.hands[0].move(card, self.deck)
            self.end("the guess", winners=[int(card.colour == colour)])
        """
    )
    match = kibitz.new_match(path, seed=0, position={"hands": ["AC 2H 3H", None]})
    match.play(0, "choose AC")
    assert kibitz.new_bot("search:400", seed=0).choose(match.observe(1)) == "choose red"


def test_the_card_that_is_asking_is_shown_only_to_those_who_know_it(game_file):
    path = game_file(
        """
        hands: PerSeat[Hand] = private()
        table: Pile = public()
        def setup(self):
            self.hands[0].fill(STANDARD_DECK.where(rank=5))
            with unseen(self.hands):
                self.hands[0].move(STANDARD_DECK["5C"], self.hands[1])
        @move(card=hands)
        async def play(self, seat: Seat, card: Card):
            await self.may(1, "Before?")
            self.hands[seat].move(card, self.table)
            await self.may(1, "After?")
            self.end("done", winners=[])
        """
    )
    match = kibitz.new_match(path, seed=0)
    match.play(0, "play 5H")
    assert [str(match.observe(seat).view.asking) for seat in (0, 1, None)] == ["5H", "None", "None"]
    match.play(1, "yes")
    assert [str(match.observe(seat).view.asking) for seat in (0, 1, None)] == ["5H"] * 3


def test_a_seat_knows_each_of_several_copies_that_it_was_shown(game_file):
    path = game_file(
        """
        deck: Pile = hidden()
        def setup(self):
            self.deck.fill(COPIES)
            self.deck.shuffle()
        async def start(self):
            top = self.deck[-3:]
            self.deck.show(top, to=0)
            while top:
                card = await self.choose(0, top, "Strike one out.")
                top.remove(card)
            self.end("done", winners=[])
        """,
        top="COPIES = Cards({Card('Coin'): 3, Card('Gem'): 1})",
        head="players=2, cards=COPIES",
    )
    match = kibitz.new_match(path, seed=1)
    match.play(0, "choose Coin")
    assert match.observe(0).view.frames[0].values == match.state.stack.frames[0].values


def test_a_bot_can_imagine_choosing_from_a_hand_that_is_shown_in_an_uncompiled_game(game_file):
    lines = """await self.may(1, "Look?")
    try:
        self.hands[0].show(to=1)
    finally:
        pass
    x = await self.choose(1, self.hands[0], "Pick.")"""
    match = kibitz.new_match(game_file(f"{HEAD}    {lines}{TAIL}"), seed=1)
    assert kibitz.new_bot("search:500").choose(match.observe(1)) in ("yes", "no")
