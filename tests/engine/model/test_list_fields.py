"""Assigning to a list field loses nothing, and means the same both ways."""

import pytest

import kibitz
from support import cases_game, play_both_ways

FIELDS = """
a: list[int] = public([1, 2], size=8)
b: list[int] = public([3], size=8)
grid: list[list[int]] = public([[1, 0], [6, 6], [4, 5]])
rows: PerSeat[list[int]] = public([7], size=4)
def empty_a(self):
    self.a = []
def hand_over(self, items):
    self.a = [9]
    self.b = items
"""
START = {"a": [1, 2], "b": [3], "grid": [[1, 0], [6, 6], [4, 5]], "rows": [[7], [7]]}
CASES = {
    "self.a, self.b = self.b, self.a": {"a": [3], "b": [1, 2]},
    "old = self.a; self.a = self.b; self.b = old": {"a": [3], "b": [1, 2]},
    "old = self.a; self.a = []; self.b = old": {"a": [], "b": [1, 2]},
    "old = self.a; self.empty_a(); self.b = old + self.a": {"a": [], "b": [1, 2]},
    "self.hand_over(self.a)": {"a": [9], "b": [1, 2]},
    "old, self.a = self.a, [5]; self.b.extend(old)": {"a": [5], "b": [3, 1, 2]},
    "for n in self.a: self.a = []; self.b.append(n)": {"a": [], "b": [3, 1, 2]},
    "both = [self.a, self.b]; self.a = both[1]; self.b = both[0]": {"a": [3], "b": [1, 2]},
    "old = self.a; self.a = [5]; old.append(4); self.a.append(len(old))": {"a": [5, 3]},
    "old = self.a; self.a = old; old.append(4)": {"a": [1, 2, 4]},
    "old = self.a; self.a += [3]; old.append(4)": {"a": [1, 2, 3, 4]},
    "old = self.a; self.a[:] = [5]; self.b = old": {"a": [5], "b": [5]},
    "self.b = self.a; self.a.append(4)": {"a": [1, 2, 4], "b": [1, 2]},
    "self.a = self.b = [0]; self.a.append(4)": {"a": [0, 4], "b": [0]},
    "for n in range(3): self.a = [*self.a, n]; self.a.append(n)": {"a": [1, 2, 0, 0, 1, 1, 2, 2]},
    "self.grid[0], self.grid[1] = self.grid[1], self.grid[0]": {"grid": [[6, 6], [1, 0], [4, 5]]},
    "self.grid[0], self.a = self.a, self.grid[0]": {"grid": [[1, 2], [6, 6], [4, 5]], "a": [1, 0]},
    "self.grid = self.grid[1:] + self.grid[:1]": {"grid": [[6, 6], [4, 5], [1, 0]]},
    "self.grid[:] = [self.grid[2], self.grid[1], [0]]": {"grid": [[4, 5], [6, 6], [0]]},
    "self.grid.reverse(); self.grid[0][0] = 9": {"grid": [[9, 5], [6, 6], [1, 0]]},
    "self.grid.sort(key=lambda row: -sum(row))": {"grid": [[6, 6], [4, 5], [1, 0]]},
    "self.grid[0] = [2]; self.grid = self.grid[::-1]; self.grid[1] = [3]; self.grid[1].append(4)": {
        "grid": [[4, 5], [3, 4], [2]]
    },
    "old = self.grid; self.grid = [[0]] * 3; self.grid[1].append(old[1][0]); old[2] = [8]": {
        "grid": [[0], [0, 6], [0]]
    },
    "self.rows[1].append(8); self.rows[0], self.rows[1] = self.rows[1], self.rows[0]": {
        "rows": [[7, 8], [7]]
    },
    "self.rows[1] = [2]; was = list(self.rows)\nfor s in self.seats: self.rows[s] = was[s - 1]": {
        "rows": [[2], [7]]
    },
}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return cases_game(tmp_path_factory.mktemp("lists"), CASES, fields=FIELDS, after="self.ask(0)")


@pytest.mark.parametrize(("number", "code"), list(enumerate(CASES)))
def test_an_assignment_keeps_every_item(game, number, code):
    assert play_both_ways(game, f"go {number}").position() == START | CASES[code]


def test_the_next_move_finds_the_lists_that_were_assigned(game):
    rotate = f"go {list(CASES).index('self.grid = self.grid[1:] + self.grid[:1]')}"
    assert play_both_ways(game, "go 0", rotate, rotate, "go 1", rotate).position() == START


@pytest.mark.parametrize("code", ["self.hands.reverse()", "self.hands.sort(key=len)"])
def test_hands_can_not_change_seats_as_items_of_a_list(game_file, code):
    body = f"""
        hands: PerSeat[Hand] = private()
        @move
        def go(self, seat):
            self.hands[0].fill(STANDARD_DECK); {code}
    """
    with pytest.raises(kibitz.KibitzError, match=r"line 7: `hands` can't be assigned; move its"):
        kibitz.new_match(game_file(body)).play(0, "go")
