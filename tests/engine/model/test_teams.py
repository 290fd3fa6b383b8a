"""Declaring teams, and who wins with them, in CPython and compiled."""

import pytest

import kibitz
from kibitz.compiler import cells
from kibitz.compiler.machine import Machine
from kibitz.engine.loader.registry import find_game
from support import play_both_ways

SCORED = """
    points: PerSeat[int] = public()
    captain: PerSeat[Seat | None] = public()

    def side(self, seat):
        return None if seat >= 3 else "sun" if seat == 0 else "moon"

    def setup(self):
        self.captain = [None if seat >= 3 else self.seats[min(seat, 1)] for seat in self.seats]

    @move(a=range(9), b=range(9), c=range(9), d=range(2))
    def count(self, seat, a: int, b: int, c: int, d: int):
        self.points = [a, b, c, 8 * d, 0]
        self.end("counted")

    @move
    def crown(self, seat, winner: Seat):
        self.end("crowned", winners=[winner])

    @move
    def fail(self, seat):
        self.end("failed", winners=[])

    def score(self, seat):
        return self.points[seat]
"""
STOP = """
    @move
    def stop(self, seat):
        self.end("done", winners=[1])
"""


def compiled_allies(path):
    spec = find_game(path).spec
    machine = Machine(spec, spec.typical, spec.checked_options({}))
    machine.run(cells.NEW_GAME)
    return [machine.run(cells.ALLIES, seat) for seat in range(spec.typical)]


@pytest.mark.parametrize("source", ["side", "captain"])
def test_a_team_wins_together_and_by_its_mean_score(game_file, source):
    path = game_file(SCORED, head=f"players=5, teams={source!r}")
    assert compiled_allies(path) == [0b00001, 0b00110, 0b00110, 0b01000, 0b10000]
    winners = {
        "count 4 3 3 0": (0,),
        "count 4 1 8 0": (1, 2),
        "count 4 0 8 0": (0, 1, 2),
        "count 4 7 8 1": (3,),
        "crown 3": (1, 2),
        "crown 5": (4,),
        "fail": (),
    }
    assert {move: play_both_ways(path, move).result.winners for move in winners} == winners


def test_a_co_operative_game_is_one_team(game_file):
    path = game_file(SCORED, head="players=5, cooperative=True")
    assert compiled_allies(path) == [0b11111] * 5
    everyone = (0, 1, 2, 3, 4)
    winners = {"count 4 3 3 0": everyone, "crown 3": everyone, "fail": ()}
    assert {move: play_both_ways(path, move).result.winners for move in winners} == winners


def test_with_no_score_a_winners_allies_get_a_point_too(game_file):
    path = game_file(
        STOP + "    def side(self, seat): return seat % 2", head="players=4, teams='side'"
    )
    assert play_both_ways(path, "stop").result.scores == (0, 1, 0, 1)


def test_a_field_or_method_called_team_declares_nothing(game_file):
    path = game_file(
        STOP + "    teams: PerSeat[int] = public()\n    def team(self, seat): return 0"
    )
    assert compiled_allies(path) == [0b01, 0b10]
    assert play_both_ways(path, "stop").result.winners == (1,)


@pytest.mark.parametrize(
    ("head", "member", "message"),
    [
        ("teams=2", "", "names a method or a PerSeat field"),
        ("teams='sid'", "def side(self, seat): return 0", "Did you mean side?"),
        ("teams='stop'", "", "is neither"),
        ("teams='side'", "def side(self): return 0", "def side(self, seat)"),
        ("teams='side'", "side: int = public()", "make it PerSeat"),
        ("teams='side'", "side: PerSeat[bool] = public()", "a team is a name"),
        ("teams='side'", "def side(self, seat): return seat > 0", "line 7: a team is a name"),
        ("teams='side'", "def side(self, seat): return [seat]", "line 7: a team is a name"),
        ("teams='side'", "def side(self, seat): self.say('hi')", "can't change the game"),
        ("teams='side', cooperative=True", "side: PerSeat[int]", "all one team"),
        ("cooperative='yes'", "", "True or False"),
    ],
)
def test_a_bad_declaration_is_explained(game_file, head, member, message):
    path = game_file(f"{STOP}    {member}", head=f"players=2, {head}")
    with pytest.raises(kibitz.KibitzError) as error:
        kibitz.new_match(path).play(0, "stop")
    assert message in str(error.value)
