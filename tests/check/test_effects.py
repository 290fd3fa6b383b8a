"""What `kibitz check` finds in games that have nested fields, coroutines and reactions."""

import textwrap

import pytest

import kibitz
from kibitz.check.checker import Checker
from kibitz.check.faults import Fault, FaultKind
from kibitz.check.lint.typos import find_typos
from kibitz.engine.loader.registry import find_game
from kibitz.engine.model.guessing import guess_of, require_guess
from support import quick_sample

GAME = """\
from dataclasses import dataclass, field
from kibitz import *

@dataclass
class Note:
    card: Card | None = field(default=None, repr=False)
    number: int = 0

async def dare(game, seat):
    # dared
    return await game.may(seat, "Dare?")

class Mine(Game, players=3, cards=STANDARD_DECK):
    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    buried: Pile = hidden()
    table: Pile = public()
    pins: PerSeat[int] = private()
    vault: Note = hidden()
    marks: dict[Card, int] = public()
    named: set[Card] = public()
    pair: tuple[int, Card | None] = public()
    note: Note = public()
    row: list[int] = public()
    points: PerSeat[int] = hidden()

    def setup(self):
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 5)

    async def start(self):
        for turn in range(4):
            self.pins = [self.roll_die() for _ in self.seats]
            self.vault = Note(number=self.roll_die())
            await self.may(0, "Ready?")
            await self.turn(self.seats[turn % 3], self.left_of(turn % 3))
            self.points[0] += self.vault.number + sum(self.pins)
        self.end("dusk")

    async def turn(self, seat, rival):
        hand = self.hands[seat]
        # here

    @move
    def block(self, seat: Seat):
        if not self.hands[seat].where(rank=2):
            raise IllegalMove("you have no two")
        self.hands[seat].show(min(self.hands[seat].where(rank=2)))

    @move
    def suffer(self, seat: Seat):
        pass

    def score(self, seat):
        return self.points[seat]
"""
HERE = GAME[: GAME.index("# here")].count("\n") + 1
WAIT = "await self.may(rival, 'Well?')"


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr("kibitz.check.checker.GAMES", 10)


@pytest.fixture
def game(tmp_path):
    def write(*lines, old="# here"):
        text = textwrap.indent("\n".join(lines), " " * 8).lstrip()
        (tmp_path / "mine.py").write_text(GAME.replace(old, text))
        return find_game(tmp_path / "mine.py")

    return write


def notes_on(loaded):
    checker = Checker(loaded, None, None)
    matches = checker.play_random_games()
    checker.report.notes.clear()
    checker.inspect_steps(matches)
    return checker.report.notes


CHOOSE = "card = await self.choose(seat, hand)"
HOLDS = "if self.hands[rival].where(rank=2):"


LEAKS = [
    (["await self.may(seat, f'Take {self.deck.top}?')"], "this prompt gives away the"),
    (["card = self.deck.top", WAIT, "self.say(f'It is {card}.')"], r"say\(\) gives away the"),
    (["rank = self.deck.top.rank", WAIT, WAIT, "self.say(f'Rank {rank}.')"], "gives away the"),
    ([CHOOSE, "await self.may(rival, f'Is it {card}?')"], "this prompt gives away the"),
    ([CHOOSE, "hand.move(card, self.buried)", WAIT, "self.say(f'{card}!')"], "gives away the"),
    (["await self.choose(seat, self.deck[-3:])"], "what this choice offers gives away the"),
    (["await self.choose(seat, range(2 + len(self.hands[rival].where(colour='red'))))"], "offers"),
    (["await self.choose(seat, [0, self.vault.number])"], "offers gives away the secret `vault`"),
    (["await self.choose(seat, [0, self.pins[rival]])"], "offers gives away the secret `pins`"),
    (["await self.may(seat, f'{self.vault.number}?')"], "prompt gives away the secret `vault`"),
    (["self.marks[self.deck.top] = 1"], "`marks` gives away the"),
    (["self.named.add(self.deck.top)"], "`named` gives away the"),
    (["self.pair = 1, self.deck.top"], "`pair` gives away the"),
    (["self.note.card = self.deck.top"], "`note` gives away the"),
    ([f"self.note.number = self.vault.number; {WAIT}"], "`note` gives away the secret `vault`"),
    ([HOLDS, "    await self.may(rival, 'Block?')"], "asking tells everyone.*self.react"),
    ([HOLDS, "    await self.react(rival, self.block)"], "asking tells everyone"),
]


@pytest.mark.parametrize("case", quick_sample(LEAKS, quick=LEAKS[2::4]), ids=str)
def test_a_leak_is_found_at_its_line(game, case):
    lines, words = case
    with pytest.raises(Fault, match=f"line {HERE + len(lines) - 1}: .*{words}") as raised:
        notes_on(game(*lines))
    assert raised.value.kind is FaultKind.LEAK


def test_a_card_that_reaches_bots_in_a_saved_variable_is_found(game):
    lines = "self.pair = 1, self.deck.top", "card = self.pair[1]", "self.pair = 0, None"
    with pytest.raises(Fault, match=f"line {HERE + 3}: `card`, which bots are given.* gives away"):
        notes_on(game(*lines, WAIT, "self.points[seat] += card.rank"))


SOUND = [
    [CHOOSE, WAIT, "hand.move(card, self.table)", "self.say(f'{seat} played {card}.')"],
    [CHOOSE, WAIT, "self.tell(seat, f'It was {card}.')", "hand.move(card, self.buried)"],
    [CHOOSE, WAIT, "if card in hand: self.say('It is still there.')"],
    ["card = self.deck.top", WAIT, "self.deck.deal(self.table)", "self.named.add(card)"],
    ["self.deck.show(self.deck[-3:], to=seat)", "await self.choose(seat, self.deck[-3:])"],
    ["card = await self.choose(seat, STANDARD_DECK)", "self.say(f'{seat} named {card}.')"],
    ["await self.choose(seat, range(1, 7))", "await self.choose(seat, [0, self.pins[seat]])"],
    ["await self.react(self.rivals(seat), self.block)"],
    ["await self.choose(rival, self.hands[rival].where(rank=2), optional=True)"],
    [
        "cards = await self.choose(self.seats, self.hands)",
        "for owner, card in cards.items(): self.hands[owner].move(card, self.buried)",
    ],
    ["self.note = note = Note()", WAIT, "note.number += 1"],
    ["marks = {}", "self.marks = marks", "self.marks[STANDARD_DECK['2C']] = 1", WAIT],
]


@pytest.mark.parametrize("lines", quick_sample(SOUND, quick=SOUND[:1]), ids=str)
def test_sound_rules_get_no_fault_and_no_note(game, lines):
    assert notes_on(game(*lines)) == []


def test_a_question_that_may_be_meant_to_tell_is_only_noted(game):
    (note,) = notes_on(game(HOLDS, "    await self.ask(rival, self.block, self.suffer)"))[:1]
    assert note.startswith(f"mine.py, line {HERE + 1}: whether a player is asked here")
    assert "self.react" in note


def test_a_variable_that_bots_cannot_imagine_is_noted(game):
    lines = "best = max(card.rank for card in hand)", WAIT, "self.points[seat] += best"
    (note,) = notes_on(game(*lines))
    assert note.startswith(f"mine.py, line {HERE + 1}: `best` is kept across this `await`")
    assert "Work it out after the `await`, or say() it" in note


@pytest.mark.parametrize(
    ("first", "store", "change", "kind"),
    [
        ("mine = {}", "self.marks = mine", "mine[STANDARD_DECK['2C']] = 1", "dict"),
        ("mine = set()", "self.named = mine", "mine.add(STANDARD_DECK['2C'])", "set"),
        ("mine = []", "self.row = mine", "mine.append(1)", "list"),
    ],
)
@pytest.mark.parametrize("between", [(), (WAIT, WAIT)])
def test_a_change_to_what_a_field_has_copied_is_lost(game, first, store, change, kind, between):
    with pytest.raises(Fault, match=f"line {HERE + 1}: .* keeps a copy of this {kind}"):
        notes_on(game(first, store, *between, change))


def test_built_in_moves_are_not_listed_as_untried(game):
    checker = Checker(game("await self.choose(seat, [1, 2])"), None, None)
    checker.play_random_games()
    assert checker.report.notes == ["No game made the move block or suffer, so it is untried."]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("print(rivl)", "Did you mean rival?"),
        ("self.tabel.shuffle()", "Did you mean table?"),
        ("self.note.nubmer += 1", "Did you mean number?"),
        ("self.named.ad(1)", "Did you mean add?"),
    ],
)
def test_a_typo_in_a_coroutine_is_found(game, line, words):
    (fault,) = find_typos(game(WAIT, line))
    assert f"line {HERE + 1}: " in str(fault)
    assert words in str(fault)


def test_a_typo_in_a_coroutine_outside_the_class_is_found(game):
    (fault,) = find_typos(game("game.dekc.shuffle()", old="# dared"))
    assert "Did you mean deck?" in str(fault)


def test_a_method_that_only_a_coroutine_calls_is_no_misspelt_hook(game_file):
    body = """
    def scores(self): return 1
    async def start(self):
        await self.may(self.scores(), "Well?")
        self.end("done", winners=[])
    """
    assert find_typos(find_game(game_file(body))) == []


DICE = """
    die: int = hidden()
    async def thrown(self):
        await self.may(0, "Ready?")
        return self.roll_die(4)
    async def start(self):
        self.die = await self.thrown()
        await self.may(0, "Well?")
        {}
        self.end("done", winners=[self.die % 2])
"""


def test_a_roll_that_a_coroutine_returns_can_be_imagined(game_file):
    path = game_file(DICE.format("pass"))
    match = kibitz.new_match(path, seed=0)
    match.play(0, "yes")
    assert guess_of(find_game(path).spec)
    assert kibitz.new_bot("search:10", seed=0).choose(match.observe(0)) in ("yes", "no")


@pytest.mark.parametrize(
    "line", ["fix(self)", "self.die = self.roll_die(4) + await self.choose(0, [1, 2])"]
)
def test_a_die_that_a_coroutine_changes_is_no_plain_roll(game_file, line):
    path = game_file(DICE.format(line), top="def fix(game): game.die = 2")
    with pytest.raises(kibitz.KibitzError, match="does not come straight from a roll"):
        require_guess(find_game(path).spec)
