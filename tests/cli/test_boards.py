"""Boards in `kibitz play` and `kibitz replay`."""

import pytest

from support import FIXTURES

QUEENS = """
    queens: On[B, Seat | None] = public({"a4 d1 g1 j4": 0, "a7 d10 g10 j7": 1})
    def mine(self, seat):
        return self.queens.where(seat)
    def reach(self, seat, source):
        return source.rays(through=self.queens.empty)
    @move(source=mine, target=reach)
    def slide(self, seat: Seat, source: Cell, target: Cell):
        self.queens.move(source, target)
        self.ask(self.left_of(seat))
"""


@pytest.mark.parametrize("columns", [40, 80])
def test_a_19_by_19_board_and_its_menu_fit_the_screen(kibitz_, monkeypatch, tmp_path, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    game = FIXTURES / "five_in_a_row.py"
    out = kibitz_(
        f"play {game} --bots human:Ann,human:Bo --save game.json", "place s19", "quit"
    ).out
    row = f"19{' .' * 18}>X"
    assert row in out
    assert out.count("Cell: any empty cell.") == 2
    assert len(out.splitlines()) < 80
    assert row in kibitz_(f"replay game.json --game {game}").out


def test_a_cell_alone_lists_the_moves_from_it(kibitz_, game_file):
    game = game_file(QUEENS, top="B = Grid(10, 10, diagonals=True)", head="players=2")
    out = kibitz_(f"play {game} --bots human:Ann,human:Bo", "j4", "slide j4 j2", "quit").out
    menu, listed, after = out.split("Ann> ")
    assert "Source: d1, g1, a4, j4." in menu
    assert ") slide j4 b4" in listed
    assert "slide a4" not in listed
    assert "Last move: j4, j2." in after


def test_a_piece_that_can_go_almost_anywhere_has_its_moves_summarised(kibitz_, game_file):
    body = QUEENS.replace("source.rays(through=self.queens.empty)", 'self.queens.empty - B["e5"]')
    game = game_file(body, top="B = Grid(10, 10)", head="players=2")
    out = kibitz_(f"play {game} --bots human:Ann,human:Bo", "j4", "quit").out
    assert "Then any empty cell but e5, as in `slide j4 " in out


CROWN = """
    @move(announced=True)
    def wait(self, seat: Seat):
        self.say(f"{seat} dawdled.")
        self.ask(self.left_of(seat))
    @move(announced=True)
    async def crown(self, seat: Seat):
        await self.choose(seat, ["archer", "lord"])
        self.ask(self.left_of(seat))
"""


def test_two_people_are_not_told_the_story_again_after_a_choice(kibitz_, game_file):
    game = game_file(CROWN, head="players=2")
    out = kibitz_(f"play {game} --bots human:Ann,human:Bo", "wait", "crown", "lord", "quit").out
    assert out.count("Ann dawdled.") == 1
