"""Each kind of fault, planted in a sound game, is found and told in the designer's terms."""

from contextlib import nullcontext
from pathlib import Path

import pytest

import kibitz
from kibitz.check import checker as checking
from kibitz.check.checker import Checker, check
from kibitz.check.faults import Fault, FaultKind
from kibitz.check.watchdog import watchdog
from kibitz.engine import limits
from kibitz.engine.loader.registry import find_game

SOUND = """\
import random
from kibitz import *

class Settings(Options):
    dealt: int = option(3, between=(1, 9))

class Mine(Game, players=(2, 3), cards=STANDARD_DECK):
    options: Settings
    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    buried: Pile = hidden()
    luck: PerSeat[int] = private()
    clue: Card | None = public()
    turn: int = public()

    def setup(self):
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, self.options.dealt)
        # dealt

    @move
    def draw(self, seat: Seat):
        # may draw
        card = self.deck.top
        self.deck.deal(self.hands[seat])
        # drew
        self.go_on(seat)

    @move(card=hands)
    def bury(self, seat: Seat, card: Card):
        self.hands[seat].move(card, self.buried)
        # buried
        self.go_on(seat)

    @move
    def roll(self, seat: Seat):
        self.luck[seat] = die = self.roll_die()
        # rolled
        self.go_on(seat)

    def go_on(self, seat):
        self.turn += 1
        if self.turn == 12:
            # ending
            self.end("dusk")
        else:
            self.ask(self.left_of(seat))

    def guess(self, seat):
        for other in self.seats:
            if other != seat:
                self.luck[other] = self.roll_die()

    def score(self, seat):
        return self.luck[seat] + len(self.hands[seat])
"""
ASK, END = "self.ask(self.left_of(seat))", "self.turn == 12"


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr(checking, "GAMES", 30)
    monkeypatch.setattr(limits, "CHECKED_MOVES", 300)


@pytest.fixture
def planted(tmp_path):
    """The game with one change, and the line of that change."""

    def plant(old, new):
        assert SOUND.count(old) == 1
        (tmp_path / "mine.py").write_text(SOUND.replace(old, new))
        return find_game(tmp_path / "mine.py"), SOUND[: SOUND.index(old)].count("\n") + 1

    return plant


@pytest.mark.parametrize(
    ("old", "new", "kind", "words"),
    [
        ("# drew", "self.say(f'{seat} drew {card}.')", FaultKind.LEAK, "say() gives away the"),
        ("# drew", "self.say(f'It has rank {card.rank}.')", FaultKind.LEAK, "show it first"),
        ("# drew", "self.tell(self.left_of(seat), f'{card}!')", FaultKind.LEAK, "who has not seen"),
        ("# drew", "self.clue = card", FaultKind.LEAK, "`clue` gives away"),
        ("# dealt", "self.say(f'First: {self.hands[0]}.')", FaultKind.LEAK, "to everyone"),
        ("# buried", "self.say(f'{seat} buried {card}.')", FaultKind.LEAK, "face_up=True"),
        (ASK, "self.ask(self.left_of(seat), prompt=f'{self.deck.top}?')", FaultKind.LEAK, "prompt"),
        ("# rolled", "self.say(f'{seat} rolled {die}.')", FaultKind.LEAK, "the secret `luck`"),
        (ASK, "self.ask(self.left_of(seat), self.bury)", FaultKind.NO_MOVE, "no `card` to choose"),
        ("# drew", "self.turn //= self.turn < 3", FaultKind.CRASH, "ZeroDivisionError"),
        ("# drew", "self.hands[seat].remove(card)", FaultKind.TYPO, "use move(card, to)"),
        pytest.param(
            "# drew",
            "while self.deck: pass",
            FaultKind.LOOP,
            "took 10,000,000 steps",
            marks=pytest.mark.exhaustive,
        ),
        ("# drew", "self.say(str(random.random()))", FaultKind.NO_REPLAY, "self.roll_die()"),
        ("# drew", "if self.turn > 99: self.trun = 0", FaultKind.TYPO, "Did you mean turn?"),
        ("# drew", "if self.turn > 99: print(crad)", FaultKind.TYPO, "Did you mean card?"),
        (
            "# drew",
            "if self.turn > 99: print(self.options.delt)",
            FaultKind.TYPO,
            "Did you mean dealt?",
        ),
        ("# buried", "if self.turn > 99: print(card.rnak)", FaultKind.TYPO, "Did you mean rank?"),
        ("# dealt", "self.deck.shuffle", FaultKind.TYPO, "add brackets"),
        ("# drew", "self.turn == 0", FaultKind.TYPO, "use one = sign"),
        ("def setup", "def set_up", FaultKind.TYPO, "Did you mean setup?"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_given_by_its_line(planted, old, new, kind, words):
    loaded, line = planted(old, new)
    (fault,) = check(loaded).faults
    assert (fault.kind, str(fault).partition(":")[0]) == (kind, f"mine.py, line {line}")
    assert words in str(fault)
    assert kind in (FaultKind.TYPO, FaultKind.NO_REPLAY) or len(fault.record["moves"]) <= 7


@pytest.mark.parametrize(
    ("old", "new", "kind", "words"),
    [
        (
            "# may draw",
            "if self.deck.top.rank > 6: raise IllegalMove('no')",
            FaultKind.LEAK,
            "line 23",
        ),
        (
            "# dealt",
            "self.deck.move_all(self.buried); self.buried._cards.pop()",
            FaultKind.LOST_CARD,
            "setup()",
        ),
        ("# buried", "self.buried._cards.clear()", FaultKind.LOST_CARD, "after bury(), "),
        (ASK, "pass", FaultKind.CRASH, "must finish with ask(), ask_sealed() or end()"),
        ("(1, 9)", "(-1, 9)", FaultKind.CRASH, "line 20: can't deal -1"),
        (
            "def guess",
            "def cheat(self, seat): self.luck[seat] += 1\n    def wonder",
            FaultKind.BOTS,
            "line 12: bots can't imagine the secret `luck`",
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_given_by_its_cause(planted, old, new, kind, words):
    (fault,) = check(planted(old, new)[0]).faults
    assert fault.kind is kind
    assert words in str(fault)


@pytest.mark.parametrize(
    ("old", "new", "noted"),
    [
        ("# drew", "self.tell(seat, f'You drew {card}.')", False),
        ("# drew", "self.hands[seat].show(card); self.say(f'{seat} drew {card}.')", False),
        ("# ending", "self.say(f'{self.hands} and {self.luck}')", False),
        ("# rolled", "self.say(f'{seat} rolled {die}.'); self.luck[seat] = 0", False),
        ("# rolled", "self.tell(seat, f'You rolled {die}.')", False),
        ("# drew", "self.say(f'It is {card.colour}.')", True),
        ("# drew", "self.say(f'They total {sum(c.rank for c in self.hands[seat])}.')", True),
    ],
    ids=lambda value: str(value)[:32],
)
def test_what_the_rules_may_mean_to_tell_is_no_leak(planted, old, new, noted):
    loaded, line = planted(old, new)
    checks = Checker(loaded, 2, None)
    checks.inspect_steps(checks.play_random_games())
    assert [note.partition(":")[0] for note in checks.report.notes] == [
        f"mine.py, line {line}"
    ] * noted


def test_the_record_of_a_crash_reproduces_it(planted):
    loaded, _ = planted("# buried", "self.turn //= self.turn != 9")
    (fault,) = check(loaded).faults
    assert len(fault.record["moves"]) == 10
    with pytest.raises(kibitz.KibitzError) as again:
        kibitz.replay(fault.record, loaded.file)
    assert str(again.value) == str(fault)


@pytest.mark.statistical
def test_a_crash_too_rare_for_cpython_is_found_compiled(planted):
    loaded, line = planted("# rolled", "self.turn //= self.roll_die(9_000) > 1")
    report = check(loaded)
    assert len(report.passed) == 2
    assert str(report.faults[0]).startswith(f"mine.py, line {line}: ZeroDivisionError")


def test_an_endless_game_is_recorded_until_it_comes_round(game_file):
    body = """
        turn: int = public()
        @move
        def wait(self, seat):
            self.turn = min(self.turn + 1, 5)
            self.ask(self.left_of(seat))
    """
    (fault,) = check(find_game(game_file(body))).faults
    assert (fault.kind, len(fault.record["moves"])) == (FaultKind.ENDLESS, 8)
    assert "all wait" in str(fault)


def test_a_loop_that_is_not_counted_is_stopped_by_the_clock(planted, monkeypatch):
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.5)
    loaded, line = planted("# drew", "while not __import__('threading').Event().wait(0.01): pass")
    with watchdog():
        (fault,) = check(loaded).faults
    assert (fault.kind, str(fault).partition(":")[0]) == (FaultKind.LOOP, f"mine.py, line {line}")


def test_cards_that_are_dealt_into_lists_are_counted(game_file):
    body = """
        pile: list[Card] = public()
        def setup(self):
            self.pile = list(STANDARD_DECK)
        @move
        def take(self, seat):
            self.pile.pop()
            self.end("done", winners=[seat])
    """
    (fault,) = check(find_game(game_file(body))).faults
    assert (fault.kind, "KS can't be found" in str(fault)) == (FaultKind.LOST_CARD, True)


def test_roles_that_are_filled_from_the_box_are_no_secret(game_file):
    body = """
        roles: PerSeat[Hand] = private()
        def setup(self):
            for seat, role in zip(self.seats, self.shuffled(STANDARD_DECK)):
                self.roles[seat].fill([role])
        @move
        def stop(self, seat):
            self.end("done", winners=[seat])
    """
    (fault,) = check(find_game(game_file(body))).faults
    assert str(fault).startswith("mine.py, line 5: everyone sees which cards fill() takes")


def test_a_game_that_cannot_be_compiled_is_sound_with_a_note(planted):
    loaded, line = planted("# rolled", "self.turn += eval('0')")
    report = check(loaded, 2, {"dealt": 1})
    assert (report.faults, len(report.passed)) == ([], 3)
    assert "can't be compiled" in report.notes[0]
    assert f"{Path(loaded.file).name}, line {line}: " in report.notes[0]


def test_a_difference_that_few_games_show_is_found(planted, monkeypatch):
    """The compiler is made to leave out words that have an effect, in about one game in ten."""
    monkeypatch.setattr(
        "kibitz.compiler.frontend.emit.narration.may_change", lambda *_, **__: False
    )
    rare = "self.say(setattr(self, 'clue', STANDARD_DECK['AS']) if self.turn + die == 17 else '')"
    loaded, _ = planted("# rolled", rare)
    (fault,) = check(loaded, 2, {"dealt": 3}).faults
    assert (fault.kind, "`clue` is not the same" in str(fault)) == (FaultKind.DISAGREEMENT, True)
    assert int(fault.record["seed"]) > 0


@pytest.mark.parametrize(
    ("code", "lost"),
    [
        ("row = self.a = []; row.append(seat)", True),
        ("row = [2, 1]; self.a = row; row.sort()", True),
        ("old = self.a; self.a, self.b = self.b, self.a; old.append(1)", True),
        ("row = self.grid[0]; self.grid.reverse(); row[0] = 5", True),
        ("row = [2, 1]; self.a = list(row); row.sort()", False),
        ("row = [1]; self.a = row; row[0] = 2; self.b = row", False),
        ("self.b = self.a; self.a.append(1); self.a = []", False),
    ],
)
def test_a_change_to_a_list_that_a_field_has_copied_is_a_fault(game_file, code, lost):
    body = f"""
        a: list[int] = public(); b: list[int] = public(); grid: list[list[int]] = public([[0], [1]])
        @move
        def go(self, seat):
            {code}
            self.end("done", winners=[])
    """
    checks = Checker(find_game(game_file(body)), None, None)
    with pytest.raises(Fault, match=r"line 7: `.*` keeps a copy") if lost else nullcontext():
        checks.inspect_steps(checks.play_random_games())
