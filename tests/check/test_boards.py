"""Leaks and first-draft mistakes in games with boards."""

import pytest

from kibitz.check import checker
from kibitz.check.faults import Fault
from kibitz.check.lint.typos import find_typos
from kibitz.engine.loader.registry import find_game
from support import EXAMPLES, FIXTURES

slow = pytest.mark.exhaustive


@pytest.fixture
def leak_in(tmp_path, monkeypatch):
    """Gives the leak that is found in a shared game after these replacements, or else ''."""
    monkeypatch.setattr(checker, "GAMES", 20)

    def leak_in(name, *replacements):
        text = (FIXTURES / f"{name}.py").read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "game.py").write_text(text)
        one = checker.Checker(find_game(tmp_path / "game.py"), None, None)
        matches = one.play_random_games()
        try:
            one.inspect_steps(matches)
        except Fault as fault:
            return str(fault)
        return ""

    return leak_in


@pytest.mark.parametrize(
    "name",
    ["manhunt", *(pytest.param(one, marks=slow) for one in ("banners", "fleets", "beacons"))],
)
def test_a_sound_game_raises_no_alarm(leak_in, name):
    assert leak_in(name) == ""


RIVALS_BOATS = "values in `boats` that they can't see"
WEAKER = "Cells(c for c in source.neighbours - self.mine(seat) if not self.guarded(seat, c))"
GUARDED = """def guarded(self, seat, cell):
        theirs = self.pieces[self.left_of(seat)][cell]
        return bool(theirs) and theirs.top.rank == 0

    def mine("""


@pytest.mark.parametrize(
    ("name", "replacements", "leak"),
    [
        ("fleets", [("hid a boat.", "hid a boat on {cell}.")], "say() gives away the secret"),
        ("fleets", [("cell=open_water", "cell=open_water, announced=True")], "announcing this"),
        ("fleets", [("[seat].empty", "[seat].empty & self.boats[1 - seat].empty")], RIVALS_BOATS),
        ("manhunt", [("{seat} moved.", "{seat} moved to {cell}.")], "gives away the secret `den`"),
        ("manhunt", [("cell=trails", "cell=trails, announced=True")], "away the secret `den`"),
        ("manhunt", [("reach(2)", "reach(2) | self.den[FOX]")], "values in `den` that they can't"),
        ("banners", [("{seat} marched", "{seat}'s {ours.top} marched")], "say() gives away the"),
        pytest.param(
            "banners",
            [
                ("def mine(", GUARDED),
                (
                    "return source.neighbours - self.mine(seat)",
                    "return " + WEAKER + " or source.neighbours",
                ),
            ],
            "depends on cards that they can't see",
            marks=slow,
        ),
    ],
)
def test_a_planted_leak_is_found(leak_in, name, replacements, leak):
    assert leak in leak_in(name, *replacements)


MOVED, UNKEPT = 'self.say(f"{seat} moved.")', ("self.sighting = cell\n", "pass\n")
SOMETIMES = """self.say(f"{seat} moved{f' to {cell}' * (self.turns % 3 == 1)}.")"""
RAN = 'self.say(f"{seat} ran to {cell}.")'
SCENTED = '\n        if self.turns % 2: self.say(f"The fox is on {self.den[FOX]}.")'
ONE_MOVE_FOR_BOTH = [
    ("@move(cell=trails)", "@move(cell=trails, announced=True)"),
    (
        "self.den[seat].neighbours - self.hound",
        "self.runs(seat) if seat else self.den[0].neighbours",
    ),
    (
        "        self.den[seat] = cell\n",
        "        if seat == HOUND: return self.pursue(seat, cell)\n        self.den[seat] = cell\n",
    ),
    ("HOUND, self.chase", "HOUND, self.slink"),
    ("    @move(cell=runs, announced=True)\n    def chase", "    def pursue"),
]


@pytest.mark.parametrize(
    ("replacements", "leak"),
    [
        ([(MOVED, SOMETIMES)], "line 28: this say() gives away the secret `den`"),
        (
            [UNKEPT, ("on {self.sighting}", "on {cell}")],
            "line 31: this say() gives away the secret `den`",
        ),
        ([(RAN, RAN + SCENTED)], "line 42: this say() gives away the secret `den`"),
        ([(RAN, RAN + SCENTED.replace("% 2", "== 3"))], "line 42: this say() gives away the"),
        (ONE_MOVE_FOR_BOTH, "announcing this move gives away the secret `den`"),
    ],
)
def test_a_hidden_pawn_that_is_given_away_by_only_some_moves_is_found(leak_in, replacements, leak):
    found = leak_in("manhunt", *replacements)
    assert leak in found
    assert "also keep the cell in a public() field" in found


def test_a_secret_board_that_is_given_away_by_only_some_moves_is_found(leak_in):
    sometimes = "hid a boat{f' on {cell}' * (self.launched[seat] == 2)}."
    assert "gives away the secret `boats`" in leak_in("fleets", ("hid a boat.", sometimes))


def test_words_that_name_a_hidden_pawns_cell_by_chance_are_no_leak(leak_in):
    assert (
        leak_in("manhunt", ("{seat} moved.", "{seat} moved. The burrows are b1, a2 and b2.")) == ""
    )


SHOWN = [
    ("    hits:", "    buoys: On[SEA, int] = public()\n    hits:"),
    ("On[SEA, bool]", "On[SEA, int]"),
    ("[seat][cell] = True", "[seat][cell] = self.roll_die()\n        self.buoys[cell] += 1"),
    (
        "if self.boats[rival][cell]:",
        "if self.boats[rival][cell] > 3 or len(self.untried(seat)) < 4:",
    ),
]


@slow
def test_where_a_piece_is_seen_only_its_kind_is_a_secret(leak_in):
    assert leak_in("fleets", *SHOWN, ("hid a boat.", "hid a boat on {cell}.")) == ""
    told = "hid a {self.boats[seat][cell]} on {cell}."
    assert "what the secret `boats` has on" in leak_in("fleets", *SHOWN, ("hid a boat.", told))


@pytest.fixture
def typos(game_file):
    def typos(code):
        body = f"""
            pieces: On[BOARD, Seat | None] = public()
            armies: On[BOARD, int] = public()
            stacks: On[BOARD, list[Seat]] = public()
            pawns: PerSeat[Cell] = public()
            @move
            def go(self, seat: Seat, cell: Cell, r: bool, c: bool):
                {code.replace(";", chr(10) + " " * 15)}
        """
        path = game_file(body, top="BOARD = Grid(3, 3)")
        return " ".join(map(str, find_typos(find_game(path))))

    return typos


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("if self.pieces[cell]: pass", "line 10: `self.pieces[cell]` is false for seat 0"),
        ("x = r and not self.pieces[cell]", "Write `self.pieces[cell] is None`"),
        ("who = self.pieces[cell]; if r and who: pass", "`who` is false for seat 0"),
        ("if who := self.pieces[cell]: pass", "is false for seat 0"),
        ("x = [at for at, who in self.pieces.items() if who]", "`who` is false for seat 0"),
        ("x = all(self.pieces[at] for at in BOARD)", "is false for seat 0"),
        ("x = all(self.pieces)", "takes seat 0 for an empty cell"),
        ("for at in self.pieces: self.armies[at] = 1", "gives its values, not cells"),
        ("self.armies[r][c] = 1", "`self.armies` is not a list of rows"),
        ("x = BOARD[r][c]", "`BOARD` is not a list of rows"),
        ("x = cell == 'a1'", "`cell` is a cell, and never 'a1'"),
        ("x = self.pawns[seat] in (3, 4)", "is a cell, and never 3"),
        ("x = cell.neighbors", "has no `neighbors`. Did you mean neighbours?"),
        ("self.pieces.empty.add(cell)", "a set of cells has no `add`. It never changes"),
        ("x = self.pieces.ocupied", "a board's field has no `ocupied`. Did you mean occupied?"),
        ("x = BOARD.center", "Did you mean centre?"),
    ],
)
def test_a_first_draft_mistake_is_found_by_reading(typos, code, why):
    assert why in typos(code)


def test_what_is_right_is_left_alone(typos):
    lines = [
        "if self.armies[cell] and self.stacks[cell] and self.pieces[cell] is not None: pass",
        "who = self.pieces[cell.neighbours.first]",
        "x = '' if who is None else 'second' if who else 'first'",
        "for count in self.armies: x = count + self.stacks[cell][r] + self.armies[BOARD.top][0]",
        "x = cell.name == 'a1' or cell.index == 3 or cell in BOARD.top",
    ]
    assert typos("; ".join(lines)) == ""
    for name in ("marches", "lost_isle", "reversi"):
        assert find_typos(find_game(EXAMPLES / f"{name}.py")) == []
