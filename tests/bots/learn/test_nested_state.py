"""What the bots learn from nested fields, from where coroutines wait, and from their options."""

import pytest
from courses import BOAST

import kibitz
from kibitz.bots.learn.play.decision import appraise_moves
from kibitz.bots.registry import built_in_bot

pytestmark = pytest.mark.statistical

TOP = """
from dataclasses import dataclass
class Spot(NamedTuple):
    x: int
    y: int
@dataclass
class Chest:
    gold: int
    owner: Seat
@dataclass
class Beast:
    card: Card
    wounds: int = 0
SPOTS = [Spot(x, y) for x in range(2) for y in range(2)]
NAMES = ["ash", "elm", "oak", "yew"]
PAIR = Cards([Card("Gem"), Card("Rat")])
"""
# Each game is ten puzzles for each seat. The hidden pile keeps the bots from trying their moves.
FRAME = """
    unused: Pile = hidden()
    points: PerSeat[int] = public()
    async def start(self):
        for _ in range(10):
            for seat in self.clockwise(0):
                await self.puzzle(seat)
        self.end("time")
    def score(self, seat):
        return self.points[seat]
"""
PUZZLES = {
    "a dict's values": """
    fires: dict[str, int] = public()
    async def puzzle(self, seat):
        self.fires = {name: self.roll_die(2) for name in NAMES}
        self.fires[NAMES[self.roll_die(4) - 1]] = 3
        await self.ask(seat, self.douse)
    @move(number=range(4))
    def douse(self, seat: Seat, number: int):
        self.points[seat] += self.fires[NAMES[number]] == 3
""",
    "a private set": """
    wanted: PerSeat[set[Spot]] = private()
    def guess(self, seat):
        pass
    async def puzzle(self, seat):
        self.wanted[seat] = {SPOTS[self.roll_die(4) - 1]}
        await self.ask(seat, self.dig)
    @move(number=range(4))
    def dig(self, seat: Seat, number: int):
        self.points[seat] += SPOTS[number] in self.wanted[seat]
""",
    "the line that asks": """
    async def puzzle(self, seat):
        if self.roll_die(2) == 1:
            card = await self.choose(seat, PAIR, "Gain one.")
            self.points[seat] += card.name == "Gem"
        else:
            card = await self.choose(seat, PAIR, "Trash one.")
            self.points[seat] += card.name == "Rat"
""",
    "an option's attributes": """
    async def puzzle(self, seat):
        best = self.roll_die(4) - 1
        chests = [Chest(5 if n == best else self.roll_die(3), seat) for n in range(4)]
        chest = await self.choose(seat, chests)
        self.points[seat] += chest.gold == 5
""",
    "a seat at an option's key": """
    owners: dict[Spot, Seat] = public()
    async def puzzle(self, seat):
        self.owners = {spot: self.left_of(seat) for spot in SPOTS}
        self.owners[SPOTS[self.roll_die(4) - 1]] = seat
        spot = await self.choose(seat, SPOTS)
        self.points[seat] += self.owners[spot] == seat
""",
    "the state of a card in play that a move names": """
    board: InPlay[Beast] = public()
    def setup(self):
        self.board.fill(PAIR)
    async def puzzle(self, seat):
        weak = self.roll_die(2) - 1
        self.board[weak].wounds, self.board[1 - weak].wounds = 1, 0
        await self.ask(seat, self.strike)
    @move(beast=board)
    def strike(self, seat: Seat, beast: Beast):
        self.points[seat] += beast.wounds
""",
    "its own earlier answer": """
    async def puzzle(self, seat):
        card = await self.choose(seat, [list(PAIR)[self.roll_die(2) - 1]])
        is_gem = await self.may(seat, "Was it the Gem?")
        self.points[seat] += is_gem == (card.name == "Gem")
""",
}
SECRET_NOTES = """notes: PerSeat[dict[str, list[int]]] = private({"rolls": []})
    def setup(self):
        self.notes[0]["rolls"].append(self.roll_die(4) - 1)
    def guess(self, seat: Seat):
        if seat:
            self.notes[0]["rolls"].append(self.roll_die(4) - 1)
    def secret(self):
        return self.notes[0]["rolls"][0]"""


def mean_points(game, seeds=range(10)):
    """Of the policy alone, with no search."""
    total = 0
    for seed in seeds:
        match = kibitz.new_match(game, 2, seed)
        while match.to_act:
            seat = match.to_act[0]
            match.play(seat, kibitz.new_bot("learnt:0", seed).choose(match.observe(seat)))
        total += sum(match.result.scores)
    return total / len(seeds) / 2


@pytest.mark.parametrize("clue", PUZZLES)
def test_the_policy_solves_a_puzzle_whose_only_clue_is(game_file, monkeypatch, clue):
    monkeypatch.setenv("KIBITZ_EFFORT", "0.03")
    game = game_file(FRAME + PUZZLES[clue], top=TOP, head='players=2, cards=PAIR, aim="score"')
    assert mean_points(game) > 9  # Without the clue, it would be 5 at most.


def test_worlds_are_weighted_by_what_a_choice_shows_of_a_nested_secret(game_file, monkeypatch):
    monkeypatch.setenv("KIBITZ_EFFORT", "0.15")
    game = game_file(BOAST.format(fields=SECRET_NOTES), head='players=2, aim="score"')
    for boast in range(4):
        match = kibitz.new_match(game, seed=1)
        match.play(0, f"claim {boast}")
        seen, bot = match.observe(1), built_in_bot("strong", 0)
        model = bot.course(seen.view.spec, 2, seen.view.game.options).learn()
        best, *_ = appraise_moves(model, seen, 400, bot.chance_for(seen))
        assert str(best.move) == f"name {boast}"
        assert best.outlook > 6  # Even odds would give 2.5.
