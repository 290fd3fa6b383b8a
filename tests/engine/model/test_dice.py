"""Dice with any faces, and the `guess` that Kibitz writes for secret ones."""

from collections import Counter

import pytest

import kibitz
from kibitz import Die, KibitzError
from kibitz.compiler import cells
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.model.guessing import require_guess
from kibitz.engine.play.state import State
from kibitz.engine.view.scene_text import SceneText
from support import FIXTURES, assert_paths_agree, sampled_machines

LIARS_DICE, HARVEST = FIXTURES / "liars_dice.py", FIXTURES / "harvest.py"
DICE_BAG = FIXTURES / "dice_bag.py"
TOP = 'SKY = Die("sun", "sun", "rain"); D4 = Die(4); NAMES = ["ash", "elm"]; SIDES = 4'
GAME = """
    count: PerSeat[int] = public(2)
    secret: {field}
    def setup(self):
        self.count[1] = 3
        for seat in self.seats:
            {setup}
    @move
    def go(self, seat: Seat):
        {move}
        self.ask(seat)
    def some(self, n):
        dice = []
        for _ in range(n):
            dice.append(self.roll_die(4))
        return dice
    def one(self):
        return self.roll_die(sides=4)
"""
ONE, MANY = "PerSeat[int] = private()", "PerSeat[list[int]] = private()"
ROLL, FOUR = "self.roll_die(4)", {1, 2, 3, 4}
COUNTED = f"self.secret[seat] = [{ROLL} for _ in range(self.count[seat])]"
THREE = f"self.secret[seat] = [{ROLL} for _ in range(3)]"


@pytest.fixture
def match_of(game_file):
    def new(field, setup, move="pass", **stated):
        body = GAME.format(field=field, setup=setup, move=move)
        return kibitz.new_match(game_file(body, top=TOP, head="players=2"), seed=1, **stated)

    return new


def imagined(match, count=100):
    view = match.observe(0).view
    require_guess(view.spec)
    return [State.filled_in(view, [], FastRandom(seed)).game for seed in range(count)]


def test_a_die_with_faces_takes_the_same_luck_as_a_numbered_one(game_file):
    body = "shown: list[{}] = public()\ndef setup(self): self.shown = [{} for _ in range(30)]\n"
    body += "@move\ndef go(self, seat): self.ask(0)"
    numbers, words = (
        kibitz.new_match(game_file(body.format(*how), top=TOP, name=name), seed=5).state.game.shown
        for name, how in [
            ("a.py", ("int", "self.roll_die(3)")),
            ("b.py", ("SKY", "self.roll_die(SKY)")),
        ]
    )
    assert words == [("sun", "sun", "rain")[number - 1] for number in numbers]
    assert set(words) == {"sun", "rain"}


def test_a_stated_roll_is_the_face_that_the_die_shows_and_it_replays():
    rolls = ["rain", "sun", "rain", "no pest", *["green"] * 4, 2, "\N{BLACK STAR}", 1, 0]
    match = kibitz.new_match(HARVEST, 2, seed=1, rolls=rolls)
    match.play(0, "sow")
    assert match.position()["grain"] == [10, 0]
    assert kibitz.replay(match.record(), HARVEST).position() == match.position()


@pytest.mark.parametrize(
    ("roll", "stated", "why"),
    [
        ("SKY", "snow", "faces of the game"),
        ("SKY", 1, "which shows sun or rain"),
        (4, "sun", "a D4"),
    ],
)
def test_a_stated_roll_must_be_on_the_die(match_of, roll, stated, why):
    with pytest.raises(KibitzError, match=why):
        match_of(ONE, f"self.roll_die({roll})", rolls=[stated])


@pytest.mark.parametrize(
    "faces", [(), (1,), ("sun",), (["sun", "rain"],), (1.5, 2), ("", "sun"), (None, 1), (10**9,)]
)
def test_a_die_refuses_faces_that_it_cannot_have(faces):
    with pytest.raises(KibitzError, match="Die"):
        Die(*faces)


def test_a_field_holds_only_what_its_die_can_show(match_of):
    with pytest.raises(KibitzError, match="`secret` must be sun or rain"):
        match_of("SKY = public()", "self.secret = 'snow'")


@pytest.mark.parametrize(
    ("field", "setup", "text"),
    [
        ("SKY = public('rain')", "pass", "Secret [rain]."),
        ("list[D4] = public([1, 4])", "pass", "Secret [1] [4]."),
        ("Annotated[int, D4] = public(2)", "pass", "Secret [2]."),
        (
            "list[int] = public([0, 0])",
            "self.secret[seat] = self.roll_die(2) * 0 + 7",
            "Secret 7, 7.",
        ),
        (
            "list[int] = public([0, 0, 0])",
            "self.secret[seat] = self.roll_die(1)",
            "Secret [1] [1].",
        ),
    ],
)
def test_the_table_draws_dice_that_are_declared_or_come_straight_from_a_roll(
    match_of, field, setup, text
):
    assert next(SceneText(match_of(field, setup).observe(0).scene()).lines(0, full=True)) == text


def test_a_fields_name_does_not_make_it_dice():
    scene = kibitz.new_match(LIARS_DICE, 2, rolls=[5, 1, 2]).observe(0).scene()
    assert "You: Cup [1] [2] [5], Dice left 3." in SceneText(scene).lines(0, full=True)


@pytest.mark.parametrize(
    ("field", "setup", "move", "values"),
    [
        (ONE, f"self.secret[seat] = {ROLL}", "pass", FOUR),
        (ONE, "self.secret[seat] = self.one()", f"self.secret[seat] = {ROLL}", FOUR),
        (ONE, "roll = self.roll_die(SIDES); self.secret[seat] = roll", "pass", FOUR),
        (ONE, f"self.secret = [{ROLL} for _ in self.seats]", "pass", FOUR),
        (ONE, "self.secret[seat] = self.roll_die(2) + self.roll_die(2)", "pass", {2, 3, 4}),
        (
            "PerSeat[Literal['ash', 'elm']]",
            "self.secret[seat] = NAMES[self.roll_die(2) - 1]",
            "pass",
            {"ash", "elm"},
        ),
        ("PerSeat[SKY] = private()", "pass", "self.secret[seat] = 'rain'", {"sun", "rain"}),
    ],
)
def test_a_secret_that_is_rolled_is_imagined_by_the_same_roll(match_of, field, setup, move, values):
    assert {game.secret[1] for game in imagined(match_of(field, setup, move))} == values


@pytest.mark.parametrize(
    ("setup", "move"),
    [
        (COUNTED, "pass"),
        (f"self.secret[seat] = [{ROLL} for _ in 'abc']", "pass"),
        (THREE, "self.secret[seat][0] = self.one()"),
        (THREE, f"self.secret[seat] = [d if d > 2 else {ROLL} for d in self.secret[seat]]"),
        (THREE, "self.secret[seat].pop(); self.count[seat] -= 1"),
        (THREE, "del self.secret[seat][0]; self.count[seat] = len(self.secret[seat])"),
        (f"self.secret[seat] = [{ROLL} for _ in range(5)]", COUNTED),
        ("self.secret[seat] = self.some(self.count[seat])", "pass"),
        (f"self.secret = [[{ROLL} for _ in range(n)] for n in self.count]", "pass"),
        (f"for _ in range(self.count[seat]): self.secret[seat].append({ROLL})", "pass"),
        ("cup = self.secret[seat]; cup[:] = self.some(self.count[seat])", "pass"),
    ],
)
def test_an_imagined_cup_has_as_many_dice_as_is_public(match_of, setup, move):
    match = match_of(MANY, setup, move)
    games = imagined(match)
    assert {len(game.secret[1]) for game in games} == {3}
    assert {die for game in games for die in game.secret[1]} == FOUR
    assert all(game.secret[0] == match.state.game.secret[0] for game in games)


@pytest.mark.parametrize(
    ("field", "setup", "move", "why"),
    [
        (ONE, "pass", "pass", "it is never rolled"),
        (ONE, f"self.secret[seat] = {ROLL}", "self.secret[seat] += 1", "line 12 gives it a value"),
        (ONE, f"self.secret[seat] = {ROLL}", "self.secret[seat] = 0", "line 12 clears it"),
        (ONE, f"self.secret[seat] = {ROLL}", "self.secret[0] = self.roll_die()", "several ways"),
        (ONE, f"self.secret[seat] = {ROLL} + self.count[0]", "pass", "line 9 gives it a value"),
        (ONE, f"r = {ROLL}; self.secret[seat] = r * r", "pass", "line 9 gives it a value"),
        (MANY, f"self.secret[seat] = [{ROLL}] * 3", "pass", "line 9 gives it a value"),
        ("dict[Seat, int]", f"self.secret[seat] = {ROLL}", "pass", "a plain list of dice"),
        (MANY, THREE, "self.secret[seat].pop()", "line 12 changes its length"),
        (MANY, THREE, "for cup in self.secret: cup[0] = 4", "line 12 gives it a value"),
        (MANY, f"self.secret[seat] = self.some({ROLL})", "pass", "changes its length"),
        (MANY, THREE, "self.secret[seat] = self.some(2)", "both as 3 and as 2"),
    ],
)
def test_where_kibitz_cannot_tell_it_asks_for_guess_and_says_why(match_of, field, setup, move, why):
    with pytest.raises(
        KibitzError, match=rf"line 5: .*`secret`, because .*{why}.*define guess\(\)"
    ):
        imagined(match_of(field, setup, move))


def test_tuples_of_dice_and_a_die_that_an_option_sets_are_imagined():
    match = kibitz.new_match(DICE_BAG, 2, options={"sides": 3}, position={"points": [1, 2]})
    games = imagined(match)
    assert {game.prize for game in games} == {1, 2, 3}
    assert {len(game.cup[1]) for game in games} == {2}
    assert {die for game in games for die in game.pair[1]} == FOUR


def test_a_guess_of_the_games_own_is_used_instead(match_of):
    move = "self.ask(0)\n    def guess(self, seat): self.secret[1] = 9\n    def rest(self, seat):"
    match = match_of(ONE, f"self.secret[seat] = {ROLL}", move)
    assert {game.secret[1] for game in imagined(match)} == {9}


@pytest.mark.parametrize("game", [LIARS_DICE, HARVEST, DICE_BAG])
def test_dice_roll_alike_in_a_match_and_compiled(game):
    for seed in range(3):
        assert_paths_agree(game, 2, {}, seed)


def test_compiled_bots_imagine_sorted_cups_of_the_public_size():
    match = kibitz.new_match(LIARS_DICE, 3, position={"dice_left": [3, 1, 2]}, rolls=[5, 1, 2])
    faces, kind = Counter(), match.config.spec.fields["cup"].type
    for machine in sampled_machines(match.observe(0), 200):
        m, first = machine.memory, machine.layout.fields["cup"] + cells.ITEMS
        starts = (first + seat * machine.layout.stride(kind) for seat in range(3))
        cups = [m[start + cells.ITEMS :][: m[start]].tolist() for start in starts]
        assert (cups[0], len(cups[1]), cups[2]) == ([1, 2, 5], 1, sorted(cups[2]))
        assert len(cups[2]) == 2
        faces.update(cups[1])
    assert set(faces) == {1, 2, 3, 4, 5, 6}
