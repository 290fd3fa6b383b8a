"""Choices among cells, and cells that are kept across an `await`."""

import pytest

import kibitz
from kibitz.engine.play.answers import typed_answer
from support import FIXTURES, finished, refusal

BEACONS = FIXTURES / "beacons.py"


def test_the_answer_to_a_choice_among_cells_is_a_cell():
    match = kibitz.new_match(BEACONS, 2)
    assert {type(move.values[0]) for move in match.observe(0).moves} == {kibitz.Cell}
    match.play(0, "choose A1")
    assert match.legal_moves(0) == ["choose b1", "choose a2", "skip"]
    assert refusal(match, 0, "choose c3") == "You can't choose c3: the cell must be b1 or a2."
    assert refusal(match, 0, "choose z9").endswith("there is no cell z9.")
    match.play(0, match.observe(0).complete("a2"))
    assert match.legal_moves(0) == ["choose 4", "choose 3"]
    assert typed_answer("3", match.observe(0).moves, []) == "choose 3"
    match.play(0, "choose 3")
    assert match.position() == {"fires": {"a1": 0, "a2": 0}, "scouts": ["3", "1"]}
    assert match.legal_moves(0) == ["choose rest", "choose watch"]
    assert match.observe(1).log[-1] == "Player 1 lit a1, a2."


def test_a_game_of_such_choices_replays():
    match = finished(kibitz.new_match(BEACONS, 3))
    assert kibitz.replay(match.record(), game=BEACONS).position() == match.position()


def test_a_field_on_a_board_is_not_a_list_of_options(game_file):
    body = """
        pieces: On[BOARD, int] = public()
        async def start(self):
            await self.choose(0, self.pieces)
    """
    with pytest.raises(kibitz.KibitzError, match="offer cells, such as its `occupied`"):
        kibitz.new_match(game_file(body, top="BOARD = Grid(2, 2)"))
