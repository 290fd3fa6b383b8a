"""A seat is shown exactly the teams that follow from what it can see."""

import pytest

import kibitz
from kibitz.engine.view.scene_text import SceneText, verdict_text
from kibitz.scene import Panel
from support import FIXTURES, WRECKERS, random_play

RULES = """
    colour: PerSeat[Literal["red", "blue"]] = private()
    buried: PerSeat[Literal["red", "blue"]] = hidden()
    traitor: Seat | None = hidden()
    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    def setup(self):
        self.colour[1], self.buried[1], self.traitor = "blue", "blue", self.seats[1]
        self.deck.fill([STANDARD_DECK["2H"], STANDARD_DECK["2S"], STANDARD_DECK["3S"]])
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)
    @move
    def stop(self, seat, reveal: bool):
        self.end("done", winners=[1], reveal=reveal)
    def side(self, seat):
        {side}
"""
UNKNOWN = (None, None)
CAUGHT = """try: return "red" if self.traitor != seat else "blue"
        except: return "red"
"""


@pytest.mark.parametrize(
    ("side", "known"),
    [
        ("return ['red', 'blue'][seat]", ("red", "blue")),
        ("return seat or None", ("", "2")),
        ("return len(self.hands[seat]) + seat", ("1", "2")),
        ("return self.colour[seat]", ("red", None)),
        ("return 'blue' if self.colour[seat] == 'blue' else 'red'", ("red", None)),
        ("return 'blue' if 'blue' in self.colour else 'red'", UNKNOWN),
        ("return self.buried[seat]", UNKNOWN),
        ("return 'red' if self.traitor is None else 'blue'", UNKNOWN),
        ("return 'red' if self.hands[seat].count(STANDARD_DECK['KS']) else 'blue'", ("blue", None)),
        ("return 'red' if STANDARD_DECK['2H'] in self.deck else 'blue'", UNKNOWN),
        ("return 'red' if any(self.deck) else 'blue'", UNKNOWN),
        (CAUGHT, UNKNOWN),
    ],
)
def test_a_team_that_rests_on_a_secret_is_unknown_until_it_is_revealed(game_file, side, known):
    path = game_file(RULES.format(side=side), head="players=2, cards=STANDARD_DECK, teams='side'")
    match = kibitz.new_match(path, seed=1)
    assert match.observe(0).teams == known
    assert match.observe(0).to_json()["teams"] == list(known)
    match.play(0, "stop on")
    assert None not in match.observe(None).teams


def test_the_result_names_a_secret_team_only_to_those_who_know_it(game_file):
    match = kibitz.new_match(
        game_file(RULES.format(side="pass"), head="players=2, cards=STANDARD_DECK, teams='colour'")
    )
    match.play(0, "stop off")
    assert [match.observe(seat).winning_team for seat in (0, 1, None)] == ["", "Team blue", ""]


def test_a_seat_knows_the_teams_of_the_roles_that_it_has_seen():
    names = {"Keeper": "keepers", "Wrecker": "wreckers", None: None}
    for match in random_play(kibitz.new_match(WRECKERS, 5, seed=2), 2):
        for viewer in (None, *range(5)):
            seen = match.observe(viewer)
            expected = [names[role] for (role,) in seen.to_json()["view"]["roles"]]
            assert list(seen.teams) == expected
            labels = [part.team for part in seen.scene().parts if isinstance(part, Panel)]
            assert labels == [f"Team {name}" if name else "" for name in expected]


def test_a_custom_scene_with_no_panels_shows_the_teams(tmp_path):
    path = tmp_path / "bare.py"
    scene = "\nfrom kibitz.scene import Scene\ndef scene(game, viewer): return Scene([])\n"
    path.write_text((FIXTURES / "partners.py").read_text() + scene)
    lines = SceneText(kibitz.new_match(path).observe(0).scene()).lines(0, full=False)
    assert list(lines)[:2] == ["You: Team sun.", "Player 2: Team moon."]


@pytest.mark.parametrize(
    ("head", "last", "verdict"),
    [
        ('teams="side"', "give 4", "Team sun won: Player 1 and Player 3."),
        ('teams="side"', "give 2", "Player 1, Player 2, Player 3 and Player 4 shared the win."),
        ("cooperative=True", "give 4", "Everyone won."),
    ],
)
def test_the_verdict_names_the_winning_team(tmp_path, head, last, verdict):
    path = tmp_path / "gifts.py"
    path.write_text((FIXTURES / "partners.py").read_text().replace('teams="side"', head))
    match = kibitz.new_match(path)
    for seat, move in enumerate(["give 3", "give 4", "give 1", last]):
        match.play(seat, move)
    assert verdict_text(match.result.winners, match.observe(None).winning_team) == verdict
