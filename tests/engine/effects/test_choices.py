"""Choices inside an effect, and reactions, in a match and compiled."""

import copy
import pickle

import pytest

import kibitz
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.loader.registry import find_game
from support import assert_paths_agree, finished, play_both_ways, random_play

TOP = (
    "import itertools; from dataclasses import dataclass; "
    "NOPE, ZAP, DUD = Card('Nope', n=1), Card('Zap', n=2), Card('Dud', n=3); "
    "CARDS = Cards({NOPE: 4, ZAP: 4, DUD: 4})"
)
DEALT = """
deck: Pile = hidden()
hands: PerSeat[Hand] = private()
used: Pile = public()
log: list[int] = public(size=500)
def setup(self):
    self.deck.fill(CARDS)
    self.deck.shuffle()
    for hand in self.hands:
        self.deck.deal(hand, 3)
"""
FIRST_LINE = 4 + DEALT.count("\n") - 1


@pytest.fixture
def game(game_file):
    return lambda body, top="": game_file(
        DEALT + body.strip("\n"), top=TOP + top, head="players=3, cards=CARDS"
    )


def played(path, *moves, **position):
    match = kibitz.new_match(path, seed=0, position=position)
    for move in moves:
        match.play(match.to_act[0], move)
    return match


EVERYTHING = """
units: list[Unit] = public()
order: list[int] = public([0, 1, 2])
async def start(self):
    self.units = [Unit(ZAP), Unit(ZAP), Unit(DUD)]
    for turn in itertools.count(1):
        for seat in self.clockwise(turn):
            await self.turn(seat)
        votes = await self.may(self.seats, "Go on?")
        picks = await self.choose(self.seats, self.hands, "Pick one.", optional=True)
        self.log += [card.n for card in picks.values() if card]
        if turn == 3 or not any(votes.values()):
            self.end("the vote", winners=[0])
async def turn(self, seat):
    def doubled(n):
        return 2 * n + seat
    match await self.choose(seat, ["cards", "units", "numbers", "loops", "moves", "all"]):
        case "cards":
            cards = await self.choose_cards(seat, self.hands[seat], up_to=2)
            if thing := await self.choose(seat, [c for c in self.hands[seat] if c is not NOPE]):
                self.log.append(thing.n + len(cards))
        case "units":
            for unit in self.units:
                thing = await self.choose(seat, self.units)
                unit.damage += 1
                thing.damage += await self.choose(seat, range(2))
        case "numbers":
            bids = {s: await self.choose(s, [1, 1, 2]) for s in self.rivals(seat) if s != 1}
            total = doubled(sum(bids.values())) + await self.sum_of(seat, 2)
            self.log.append(total if await self.may(seat, "?") or await self.may(seat, "?") else 0)
        case "loops":
            before = self.order
            while (target := await self.choose_player(seat, optional=True)) is not None:
                self.order = [target, *self.order[:2]]
                if target == 0:
                    break
            else:
                self.log.append(doubled(before[0]))
        case "moves":
            self.log.append(await self.ask(seat, self.name_one))
            await self.ask_sealed(self.rivals(seat), self.nod)
        case _:
            given = await self.choose_cards(self.seats, self.hands, count=1)
            self.log.append(await EFFECTS[min(given[seat])](self, seat))
async def sum_of(self, seat, count):
    return count and await self.choose(seat, (3, 4)) + await self.sum_of(seat, count - 1)
@move(n=range(3))
async def name_one(self, seat: Seat, n: int):
    if n == 1:
        raise IllegalMove("not that")
    return n + await self.react(self.rivals(seat), self.nod)
@move
def nod(self, seat: Seat):
    self.log.append(seat)
"""
HELPERS = """
@dataclass
class Unit:
    card: Card
    damage: int = 0
async def dare(game, seat):
    return 5 + await game.may(seat, "Dare?")
EFFECTS = {NOPE: dare, ZAP: lambda game, seat: dare(game, game.left_of(seat)), DUD: lambda g, s: 9}
"""


def test_every_kind_of_choice_plays_the_same_compiled_and_replays(game):
    path = game(EVERYTHING, HELPERS)
    assert why_not_compiled(find_game(path).spec) is None
    for seed in range(12):
        assert_paths_agree(path, 3, {}, seed)
    match = finished(kibitz.new_match(path, seed=1), 1)
    assert kibitz.replay(match.record(), path).position() == match.position()


def test_a_bot_can_search_from_every_await(game):
    path = game(EVERYTHING, HELPERS)
    bot = kibitz.new_bot("search:20", seed=0)
    for seed in range(3):
        for match in random_play(kibitz.new_match(path, seed=seed), seed):
            for seat in match.to_act:
                assert bot.choose(match.observe(seat)) in match.legal_moves(seat)


def test_a_copy_that_is_waiting_goes_its_own_way(game):
    path = game("""
async def start(self):
    mine = []
    for seat in self.seats:
        mine.append(await self.choose(seat, [4, 5]))
    self.log = mine
    self.end("done", winners=[])
""")
    match = played(path, "choose 4")
    copies = copy.copy(match), pickle.loads(pickle.dumps(match)), match
    for one, number in zip(copies, (5, 4, 5), strict=True):
        one.play(1, f"choose {number}")
        one.play(2, "choose 4")
    assert [one.position()["log"] for one in copies] == [[4, 5, 4], [4, 4, 4], [4, 5, 4]]


def test_a_choice_with_no_options_asks_nobody_unless_it_may_be_declined(game):
    path = game("""
async def start(self):
    assert await self.choose(0, []) is None
    assert await self.choose(0, self.used, optional=True) is None
    await self.choose(1, [c for c in self.hands[1] if c.n > 5], optional=True)
    self.end("done", winners=[])
""")
    match = played(path)
    assert (match.to_act, match.legal_moves(1)) == ((1,), ["skip"])


def test_a_player_who_has_too_few_cards_chooses_them_all(game):
    path = game("""
async def start(self):
    await self.choose_cards(0, self.hands[0], "Discard five.", count=5)
    self.end("done", winners=[])
""")
    match = played(path, hands=["Nope Zap Zap", None, None])
    assert match.legal_moves(0) == ["choose Nope, Zap, Zap"]
    assert match.observe(0).prompt == "Discard five."


def test_cards_in_play_that_look_alike_are_numbered(game):
    path = game(
        """
units: list[Unit] = public()
async def start(self):
    self.units = [Unit(ZAP), Unit(DUD), Unit(ZAP)]
    (await self.choose(0, self.units)).damage += 1
    self.end("done", winners=[])
""",
        HELPERS,
    )
    match = played(path)
    assert match.legal_moves(0) == ["choose Zap #1", "choose Dud", "choose Zap #2"]
    assert match.observe(0).complete("dud") == "choose Dud"
    match.play(0, "choose zap 2")
    assert [unit["damage"] for unit in match.position()["units"]] == [0, 0, 1]


def test_nothing_runs_after_an_effect_has_ended_the_game(game):
    path = game("""
async def start(self):
    while True:
        await self.turn()
        self.log.append(1)
async def turn(self):
    if await self.may(0, "Stop?"):
        self.end("stopped", winners=[])
""")
    assert play_both_ways(path, "no", "yes").position()["log"] == [1]


REACTIONS = """
def start(self):
    self.ask(0, self.zap)
@move
async def zap(self, seat: Seat):
    self.log.append(not await self.react(self.rivals(seat), self.nope, prompt="Stop it?"))
    self.end("done", winners=[])
@move
async def nope(self, seat: Seat):
    if NOPE not in self.hands[seat]:
        raise IllegalMove("you have no Nope")
    self.hands[seat].move(NOPE, self.used)
    self.say(f"{seat} said no.")
    return not await self.react(self.rivals(seat), self.nope)
"""


@pytest.mark.parametrize(
    ("moves", "goes_through"),
    [
        ("pass pass", 1),
        ("nope pass  pass pass", 0),
        ("nope pass  nope pass  pass pass", 1),
        ("nope pass  nope pass  pass nope  pass pass", 0),
    ],
)
def test_a_reaction_can_be_answered_by_another(game, moves, goes_through):
    hands = ["Nope Dud Dud", "Nope Zap Zap", "Nope Zap Dud"]
    match = played(game(REACTIONS), "zap", *moves.split(), hands=hands)
    assert match.position()["log"] == [goes_through]


def test_only_the_first_of_two_reactions_is_made_and_the_other_stays_secret(game):
    path, hands = game(REACTIONS), ["Dud Dud Dud", "Nope Zap Zap", "Nope Zap Dud"]
    both, one = (played(path, "zap", "nope", second, hands=hands) for second in ("nope", "pass"))
    assert both.position() == one.position()
    for viewer in (0, 1, None):
        assert both.observe(viewer).to_json() == one.observe(viewer).to_json()


def test_who_is_asked_to_react_does_not_depend_on_who_could(game):
    path, seen = game(REACTIONS), []
    for hands in (["Nope Zap Zap", "Zap Zap Dud"], ["Zap Zap Zap", "Nope Nope Dud"]):
        match = played(path, "zap", hands=["Dud Dud Dud", *hands])
        asked = match.observe(0).to_json()
        match.play(1, "pass")
        match.play(2, "pass")
        seen.append((asked, match.observe(0).to_json()))
    assert seen[0] == seen[1]


def test_reactions_play_the_same_compiled(game):
    for seed in range(20):
        assert_paths_agree(game(REACTIONS), 3, {}, seed)


def test_a_game_may_have_its_own_choose_and_rivals(game):
    path = game("""
rivals: int = public(2)
@move
def choose(self, seat: Seat):
    self.log.append(self.rivals)
    self.end("done", winners=[])
""")
    assert play_both_ways(path, "choose").position()["log"] == [2]


@pytest.mark.parametrize(
    ("lines", "blamed", "why"),
    [
        ("self.choose(0, [1])", 0, r"write `await self.choose\(...\)`"),
        ("self.other()", 0, r"write `await self.other\(...\)`"),
        ("with unseen(self.deck):\n        await self.other()", 0, "before the block"),
        ("any(await self.other() for _ in range(2))", 0, r"put it in \[...\]"),
        ("g = iter([1])\n    await self.other()\n    next(g)", 1, "`g` is needed after.*list"),
        ("await self.choose(0, self.hands[1])", 0, "can't see these cards; show"),
        ("await self.choose('Pick one.', [1])", 0, "first say who is asked"),
        ("await self.choose(0, 'Pick one.')", 0, "give a list"),
        ("await self.choose([0, 1], lambda seat: [seat])", 0, "write a method that takes the seat"),
        ("await self.choose(0, [1, None])", 0, "optional=True"),
        ("await self.ask_sealed([0], then=self.other)", 0, "leave out `then`"),
        ("await __import__('asyncio').sleep(0)", 0, "only choices"),
        ("async def inner(): pass", 0, "make it a method"),
        ("pass", -1, r"start\(\) must finish with ask"),
    ],
)
def test_a_mistake_has_its_line_and_a_remedy(game, lines, blamed, why):
    path = game(f"""
async def start(self):
    {lines}
async def other(self):
    return await self.may(0, "?")
""")
    with pytest.raises(kibitz.KibitzError, match=f"line {FIRST_LINE + 1 + blamed}: .*{why}"):
        played(path)


def test_a_move_cannot_be_refused_after_a_choice(game):
    path = game("""
@move
async def go(self, seat: Seat):
    if not await self.may(seat, "?"):
        raise IllegalMove("no")
""")
    with pytest.raises(kibitz.KibitzError, match=f"line {FIRST_LINE + 2}: .*before its first"):
        played(path)
