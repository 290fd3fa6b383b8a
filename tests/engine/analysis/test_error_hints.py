"""A mistake in a designer's Python is reported at its line, with what to write instead."""

import pytest

import kibitz

BODY = """
    deck: Pile
    hands: PerSeat[Hand] = private()
    points: PerSeat[int] = public()
    @move
    def go(self, seat):
        %s
"""


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("self.pionts[seat] += 1", "no field or method `pionts`. Did you mean points?"),
        ("points[seat] += 1", "Did you mean self.points?"),
        ("print(saet)", "Did you mean seat?"),
        ("self.deck.shufle()", "Did you mean shuffle?"),
        ("self.hands[seat].append(1)", "use move(card, to)"),
        ("self.hands.fill(STANDARD_DECK)", "as in self.hands[seat]"),
        ("self.hands[seat].top", "needs a field that is a Pile"),
        ("self.hands[seat][0]", "Only a Pile has an order"),
        ("STANDARD_DECK['AS'].value", "It has name, rank, suit and colour"),
        ("STANDARD_DECK['AS'] + 1", "A card is not a number"),
        ("self.points > 3", "Pick one of it"),
        ("self.options.goal", "the game has no option `goal`"),
        ("for n in iter(int, 1): pass", "took 10,000,000 steps"),
        ("self.end('done', winner=[0])", "It takes reason, winners, reveal and cap"),
        ("self.deck.move([], self.deck, under=True)", ": move() got an unexpected keyword"),
        ("self.hands[seat].move([])", "'to'. It takes cards, to, face_up and bottom."),
        ("self.deck.deal(self.deck, cards=2)", "It takes to, count, face_up and bottom."),
        ("self.deck.move_all(self.deck, True)", "too many arguments without a name. It takes to,"),
        ("self.deck.shuffle(3)", "It takes no arguments."),
        ("self.deck.where('hearts')", "It takes attributes by name."),
        ("STANDARD_DECK.subsets(2)", ": subsets() was given too many"),
        ("self.points[seat] += '1'", "Text and numbers do not mix"),
        ("self.hands[seat] - [1]", "wrap it in Cards([...])"),
        ("raise SystemExit", "call self.end(reason)"),
        ("input('Which card?')", "make the choice a move"),
        ("self.go(seat)", "lead back to each other"),
    ],
)
def test_in_a_move(game_file, line, advice):
    with pytest.raises(kibitz.KibitzError, match=r"^mine\.py, line 9: ") as error:
        kibitz.new_match(game_file(BODY % line)).play(0, "go")
    assert advice in str(error.value)
    assert "Zone" not in str(error.value)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("turn: int = public", "add brackets, as in public()"),
        ("turn: int = public('1')", "must be a whole number"),
        ("turn = public()", "needs a type"),
        ("def score(self): pass", "write it as `def score(self, seat)`"),
        ("def score(self, seat): return 1 / 2", "divide with //"),
    ],
)
def test_in_the_class(game_file, line, advice):
    path = game_file(f"{BODY % 'self.end(0)'}    {line}")
    with pytest.raises(kibitz.KibitzError, match=r"^mine\.py, line 10: ") as error:
        kibitz.new_match(path).play(0, "go")
    assert advice in str(error.value)


@pytest.mark.parametrize(
    ("scene", "advice"),
    [
        ("Scene([Row('Deck', 3)])", "line 2: the cards of a Row must be a list of cards"),
        ("Scene([Track('Score', None, 9)])", "line 2: the value of a Track must be a whole number"),
        ("Scene(['Hello'])", "line 2: the parts of a Scene must be"),
        ("Scene([Ring([Space('Go', colour='blue')])])", 'as in "#33aa77"'),
        ("[]", "must return a Scene"),
    ],
)
def test_in_a_scene(game_file, scene, advice):
    top = f"from kibitz.scene import *; scene = lambda game, viewer: {scene}"
    with pytest.raises(kibitz.KibitzError, match=r"^mine\.py") as error:
        kibitz.new_match(game_file(BODY % "pass", top=top)).observe(0).scene()
    assert advice in str(error.value)
