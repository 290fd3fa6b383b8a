"""Games of unusual shapes get a whole report, with bots that learn and with plain search."""

import csv
import json

import pytest
from measuring import TINY_EFFORT

from kibitz.cli.app import run

pytestmark = pytest.mark.exhaustive

STOP = """
    @move(n=range(2))
    def stop(self, seat, n: int): self.end("done", winners=[self.roll_die(self.players) - 1])
"""
# Each has its class line, its rules, and the moves that every game takes.
GAMES = {
    "over before a move": (
        "players=2",
        STOP + "    def start(self): self.end('done', winners=[self.roll_die(2) - 1])",
        0,
    ),
    "no choices": ("players=3", "@move\ndef stop(self, seat): self.end('done', winners=[2])", 1),
    "solo for points": (
        "players=1, aim='score', cards=STANDARD_DECK",
        """
        deck: Pile = hidden()
        hand: Hand = public()
        def setup(self): self.deck.fill(STANDARD_DECK); self.deck.shuffle()
        @move
        def draw(self, seat, twice: bool):
            self.deck.deal(self.hand, 1 + twice)
            self.end("done")
        def score(self, seat): return len(self.hand.where(suit="hearts"))
        """,
        1,
    ),
    "numbered teams and a loner": (
        "players=5, teams='side'",
        STOP + "    def side(self, seat): return None if seat == 4 else seat % 2",
        1,
    ),
    "teams that form during play": (
        "players=3, teams='sides'",
        """
        sides: PerSeat[Literal["us"] | None] = public()
        @move
        def call(self, seat, partner: Seat):
            self.sides[seat] = self.sides[partner] = "us"
            self.end("done", winners=[self.roll_die(3) - 1])
        """,
        1,
    ),
    "piles in a list, and one for each seat": (
        "players=2, cards=STANDARD_DECK",
        """
        stacks: list[Pile] = hidden(size=2)
        decks: PerSeat[Pile] = hidden()
        shown: PerSeat[Pile] = public()
        def setup(self):
            self.stacks[0].fill(self.shuffled(STANDARD_DECK))
            self.stacks[0].deal(self.stacks[1], 20)
            self.stacks[1].shuffle()
            self.stacks[1].move(self.stacks[1][0], self.stacks[1])
            for deck in self.decks: self.stacks[1].deal(deck, 10)
            self.pass_around(self.hands)
        hands: PerSeat[Hand] = private()
        @move(n=range(2))
        def flip(self, seat, n: int):
            self.decks[seat].move(self.decks[seat][n], self.shown[seat])
            self.end("done", winners=[int(self.shown[seat].top.rank > 6)])
        """,
        1,
    ),
    "sixteen seats at once": (
        "players=16",
        """
        picks: PerSeat[int] = public()
        def start(self): self.ask_sealed(self.seats, then=self.finish)
        @move(n=range(-2, 3))
        def pick(self, seat, n: int): self.picks[seat] = n * self.roll_die()
        def finish(self): self.end("done")
        def score(self, seat): return self.picks[seat]
        """,
        16,
    ),
}


@pytest.mark.parametrize("effort", [0, TINY_EFFORT])
@pytest.mark.parametrize("name", GAMES)
def test_an_odd_game_gets_a_report(game_file, tmp_path, monkeypatch, name, effort):
    monkeypatch.setenv("KIBITZ_EFFORT", str(effort))
    (head, rules, moves), out = GAMES[name], tmp_path / "out"
    line = ["playtest", str(game_file(rules, head=head)), "--games", "20", "--jobs", "1"]
    assert run([*line, "--out", str(out), *["--bots", "search:4"] * (not effort)]) == 0
    report = json.loads((out / "report.json").read_text(), parse_constant=pytest.fail)
    assert [study["games"] for study in report["studies"]] == [20]
    with (out / "games.csv").open(newline="") as file:
        rows = [(row["ending"], row["moves"]) for row in csv.DictReader(file)]
    assert rows == [("done", str(moves))] * 20
