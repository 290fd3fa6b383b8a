"""A mistake in a game's file gives the designer their file, a line and a sentence."""

import pytest

import kibitz
from kibitz import KibitzError
from support import finished

STOP = "\n@move\ndef stop(self, seat): self.end('done', winners=[])"


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("x: int = public(" + STOP, r"line \d: .*(never closed|invalid syntax)"),
        ("x: bytes = public()" + STOP, "field `x`: bytes can't be used here"),
        ("x = public()" + STOP, "field `x` needs a type"),
        ("x: int = private()" + STOP, "make it PerSeat"),
        ("x: list[Pile] = public()" + STOP, "say how many"),
        ("x: int = public(9, between=(0, 5))" + STOP, "`x` must be a whole number from 0 to 5"),
        ("players: int = public()" + STOP, "`players` is part of every Game"),
        ("x: int = public()", "methods marked @move"),
        ("@move\ndef bid(self, seat, n: int): pass", r"line 5: say what `n` may be"),
        ("@move(m=range(3))\ndef bid(self, seat, n: int): pass", "has no part named m"),
        ("@move(step=range(3))\ndef go(self, seat, step: int): pass", "call the part `steps`"),
        ("@move\ndef bid(self): pass", "takes the seat"),
        ("def setup(self): self.y = 1" + STOP, "line 4: `y` is not a field"),
        ("def setup(self): self.ask(0)" + STOP, r"ask for the first move in start\(\)"),
        ("def start(self): self.ask(0, self.start)" + STOP, "line 4: ask for methods marked @move"),
    ],
)
def test_a_faulty_declaration_is_refused(game_file, body, why):
    with pytest.raises(KibitzError, match=rf"^mine\.py.*{why}"):
        kibitz.new_match(game_file(body))


def test_a_fault_in_a_move_leaves_the_match_as_it_was_and_keeps_its_traceback(game_file):
    path = game_file("""
        x: int = public()
        @move(n=range(2))
        def go(self, seat, n: int):
            self.x += 10
            self.x //= n
            self.ask(seat)
    """)
    match = kibitz.new_match(path)
    match.play(0, "go 1")
    with pytest.raises(KibitzError, match=r"mine\.py, line 8: ZeroDivisionError") as caught:
        match.play(0, "go 0")
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert (match.position(), match.moves_made, match.to_act) == ({"x": 10}, 1, (0,))


def test_a_check_may_use_names_that_the_engine_also_uses(game_file):
    body = """
        def fill(self): return 3
        @move
        def go(self, seat):
            if self.fill() > ROAD.end: raise IllegalMove("too far")
    """
    path = game_file(body, top="ROAD = Card('Road', end=5)")
    assert kibitz.new_match(path).legal_moves(0) == ["go"]


def test_a_variant_extends_a_built_in_game(tmp_path):
    path = tmp_path / "misere.py"
    path.write_text(
        "from kibitz.games.bailout import Bailout\n"
        "class Misere(Bailout, players=2):\n"
        "    def score(self, seat): return -super().score(seat)\n"
    )
    misere = finished(kibitz.new_match(path, seed=1, options={"max_rounds": 2}))
    usual = finished(kibitz.new_match("bailout", 2, seed=1, options={"max_rounds": 2}))
    assert misere.position() == usual.position()
    assert [-score for score in misere.result.scores] == list(usual.result.scores) != [0, 0]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "one class that extends"),
        (b"\xff\xfe\x00", r"line 1|UTF-8"),
        (b"#" * 1_000_001, "1 MB"),
    ],
    ids=["empty", "binary", "huge"],
)
def test_a_file_that_is_no_game_is_refused(tmp_path, content, why):
    (tmp_path / "odd.py").write_bytes(content)
    with pytest.raises(KibitzError, match=why):
        kibitz.new_match(tmp_path / "odd.py")
