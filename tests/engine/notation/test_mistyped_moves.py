"""A refusal says what is wrong with a mistyped move."""

import pytest

import kibitz

TOP = """LAND = Map({"Saltby": "Mill", "Mill": "Tarn"}); TRACK = Route(5)
FIELD = Grid(3, 3, holes="b2"); TILES = Cards([Card("Forest"), Card("Lake")])"""
BODY = """
    @move(road=LAND.links)
    def build(self, seat: Seat, road: Cell):
        self.ask(seat)
    @move(source=LAND, target=LAND, amount=range(1, 3))
    def ship(self, seat: Seat, source: Cell, target: Cell, amount: int):
        self.ask(seat)
    @move(source=FIELD, target=FIELD)
    def go(self, seat: Seat, source: Cell, target: Cell):
        self.ask(seat)
    @move(tile=TILES, at=FIELD)
    async def lay(self, seat: Seat, tile: Card, at: Cell):
        await self.choose(seat, ["archer", "lord"])
        self.ask(seat)
"""


@pytest.fixture
def match(game_file):
    return kibitz.new_match(game_file(BODY, top=TOP, head="players=2, cards=TILES"))


def why(match, seat, text):
    with pytest.raises(kibitz.IllegalMove) as error:
        match.play(seat, match.observe(seat).complete(text))
    return str(error.value)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("lay forrest a1", "Did you mean Forest?"),
        ("build Saltby Tarn", "no link joins Saltby and Tarn."),
        ("build Saltby", "the road must be a link, and Saltby is a place."),
        ("b1 b2", "there is no cell b2."),
        ("b2 b1", "there is no cell b2."),
        ("ship saltby 3 1", "the target must be a place, and 3 is a space."),
    ],
)
def test_the_mistake_is_named(match, text, reason):
    assert why(match, 0, text).endswith(reason)


@pytest.mark.parametrize("text", ["lrod", "choose lrod"])
def test_a_choices_options_are_named_only_to_the_seat_that_has_it(match, text):
    match.play(0, "lay Forest a1")
    assert why(match, 0, text).endswith("You can choose archer or choose lord.")
    assert "archer" not in why(match, 1, text)
