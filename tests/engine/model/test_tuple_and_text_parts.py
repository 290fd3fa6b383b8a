"""A part of a move may be a tuple of single values, or a string."""

import pytest

import kibitz
from kibitz.adapters.actions import ActionEncoder
from kibitz.compiler.machine import why_not_compiled
from kibitz.engine.errors import RulesError
from kibitz.engine.notation.move_list import summarise_moves
from support import FIXTURES, finished, lockstep, play_both_ways, refusal

END = 'self.end("", winners=[])'
STONES = str(FIXTURES / "stepping_stones.py")


def test_a_named_tuple_plays_the_same_when_compiled_and_its_record_replays():
    match = lockstep(STONES, seed=3).play_at_random()
    assert kibitz.replay(match.record(), STONES).result == match.result


@pytest.mark.parametrize("typed", ["hop -1,-1 -1,0", "hop (-1, -1) [-1, 0]", "HOP -1 -1 -1 0"])
def test_a_tuple_is_typed_with_commas_spaces_or_brackets(typed):
    match = kibitz.new_match(STONES)
    match.play(0, typed)
    assert match.record()["moves"][0]["move"] == "hop -1,-1 -1,0"


def test_tuples_are_listed_and_refused_as_they_are_typed():
    match = kibitz.new_match(STONES)
    assert summarise_moves(match.observe(0).moves).startswith("hop -1,-1 -2,-1/0,-1/-1,-2/-1,0 |")
    assert "the frog must be (-1,-1) or (-1,1)" in refusal(match, 0, "hop 0,0 0,1")
    assert "2 values for `frog` and 2 values for `to`" in refusal(match, 0, "hop 0")


def test_a_tuple_may_hold_any_single_values(game_file):
    body = f"""
    got: int = public()
    def orders(self, seat):
        return [(self.left_of(seat), ACE, "far away", True), (seat, ACE, "near", False)]
    @move(order=orders, spot=[(1, 200), (1, 200), (0, -5)])
    def send(self, seat, order: tuple[Seat, Card, str, bool], spot: tuple[int, int]):
        to, card, where, is_quick = order
        self.got = to + card.rank + len(where) + is_quick + spot[1]
        {END}
    """
    path = game_file(body, top="ACE = STANDARD_DECK['AS']")
    match = kibitz.new_match(path)
    assert match.legal_moves(0)[::3] == [
        "send 2, AS, far away, on 1, 200",
        "send 1,AS,near,off 0,-5",
    ]
    assert play_both_ways(path, match.legal_moves(0)[0]).position()["got"] == 211
    actions = ActionEncoder(match.config.spec, 2)
    assert len({actions.encode(move) for move in match.observe(0).moves}) == 4


def test_a_string_is_read_as_the_range_has_it(game_file):
    body = f"""
    stock: dict[str, int] = public({{"Fire": 1, "dry wood": 2, "What now?": 3}})
    got: int = public()
    @move(good=stock, sign=["+", "-"])
    def trade(self, seat, good: str, sign: str):
        self.got = self.stock[good] * (1 if sign == "+" else -1)
        self.end("fire", winners=[])
    @move(good=stock)
    def burn(self, seat, good: str): {END}
    """
    path = game_file(body)
    assert play_both_ways(path, "trade What now? -").position()["got"] == -3
    seen = kibitz.new_match(path).observe(0)
    assert [seen.complete(text) for text in ("burn fire", "b dry")] == [
        "burn Fire",
        "burn dry wood",
    ]


def test_a_string_that_is_made_in_play_works_without_the_compiler(game_file):
    body = f"""
    def squares(self, seat): return [f"{{file}}{{seat + 1}}" for file in "ab"]
    @move(square=squares)
    def take(self, seat, square: str): {END}
    """
    match = kibitz.new_match(path := game_file(body))
    actions = ActionEncoder(match.config.spec, 2)
    assert len({actions.encode(move) for move in match.observe(0).moves}) == 2
    assert "line 5: text that is made during play" in why_not_compiled(match.config.spec)
    match.play(0, "take B1")
    assert kibitz.replay(finished(match).record(), path).record()["moves"][0]["move"] == "take b1"


def test_a_big_move_may_have_tuples(game_file):
    body = f"""
    @move(start=SPOTS, to=SPOTS)
    def fly(self, seat, start: tuple[int, int], to: tuple[int, int]):
        if start[0] != to[0]: raise IllegalMove("fly straight")
        {END}
    """
    path = game_file(body, top="SPOTS = [(x, y) for x in range(15) for y in range(15)]")
    assert lockstep(path).play_at_random().result
    match = kibitz.new_match(path)
    match.play(0, "fly 3,4 ...")
    assert match.legal_moves(0) == [f"fly 3,4 3,{y}" for y in range(15)]


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("@move\ndef go(self, seat, word: str)", "say what `word` may be"),
        ("@move(to=[()])\ndef go(self, seat, to: tuple[int, ...])", "up to 6 single values"),
        ("@move(to=[(1, 2, 3)])\ndef go(self, seat, to: tuple[int, int])", "a tuple of 2 items"),
    ],
)
def test_a_wrong_part_is_told_with_its_line(game_file, declared, message):
    with pytest.raises(RulesError, match=f"line [45]: .*{message}"):
        kibitz.new_match(game_file(f"{declared}: {END}")).legal_moves(0)
