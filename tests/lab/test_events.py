"""Which calls are a game's events, and which endings are caps."""

import textwrap

import pytest

import kibitz
from kibitz.lab.measure.events import (
    declared_events,
    ending_event,
    event_at,
    events_reached,
    hit_cap,
    is_cap,
)

HEAD = "import functools, re\nfrom kibitz import *\n"


def played(folder, **files):
    """Write these modules, and make one move in the game in `main`."""
    for name, text in files.items():
        (folder / f"{name}.py").write_text(HEAD + textwrap.dedent(text))
    match = kibitz.new_match(folder / "main.py")
    match.play(0, "go")
    return match.state


def texts(state):
    events = declared_events(state.spec)
    assert events_reached(state) == list(range(len(events)))
    return {event.text for event in events}


@pytest.mark.parametrize(
    ("reason", "winners", "capped"),
    [
        ("the round limit", "[0]", True),
        ("sundown", "[]", True),
        ("sundown", "[0]", False),
        ("the last stall was sold", "[0]", False),
        ("a player is out of moves", "[0]", False),
    ],
)
def test_which_endings_are_caps(game_file, reason, winners, capped):
    body = f"""
        turn: int = public()
        @move
        def wait(self, seat):
            if self.turn == 0:
                self.end("{reason}", winners={winners})
            else:
                self.end("home", winners=[seat])
    """
    match = kibitz.new_match(game_file(body, head="players=2"))
    match.play(0, "wait")
    assert hit_cap(match.state, rivals=True) == capped
    assert hit_cap(match.state, rivals=False) == ("limit" in reason)


@pytest.mark.parametrize(
    ("reason", "cap", "capped"),
    [("sundown", True, True), ("the turn limit", False, False), ("the turn limit", None, True)],
)
def test_a_declared_cap_overrules_the_wording(game_file, reason, cap, capped):
    body = f"""
        turn: int = public()
        @move
        def wait(self, seat):
            if self.turn == 0:
                self.end("{reason}", winners=[], cap={cap})
            else:
                self.end("home", winners=[seat])
    """
    match = kibitz.new_match(game_file(body, head="players=2"))
    match.play(0, "wait")
    state, event = match.state, declared_events(match.state.spec)[0]
    assert state.ending.cap is cap
    assert hit_cap(state, rivals=True) == hit_cap(state, rivals=False) == event.is_cap == capped
    assert event.counts_turns == (cap is None)
    assert ending_event(state) == event_at(state.spec, event.file, event.lines[0]) == 0
    assert event_at(state.spec, event.file, 1) is None
    assert match.record()["result"].keys() == {"scores", "winners", "reason"}
    facts = {"reason": "dusk", "declared": None, "has_winners": False, "rivals": True}
    assert is_cap(state.spec, event=0, **facts) == (cap is None)
    assert not is_cap(state.spec, event=None, **facts)


def test_events_count_wherever_their_functions_are_held(tmp_path):
    beside = """
        def aside(table):
            table.tell(0, text="beside")
    """
    main = """
        import beside
        def in_dict(game):
            game.say("dict")
        def on_card(x):
            x.say("card")
        def partly(game, n):
            game.say(f"partial {n}")
        class Helper:
            def __init__(self, owner):
                self.owner = owner
            def run(self):
                self.owner.say("class")
        EFFECTS = {
            "a": in_dict,
            "b": lambda it: it.say("lambda"),
            "c": functools.partial(partly, n=1),
            "d": lambda g: g.say("one"), "e": lambda g: g.say("two"),
        }
        ACE = Card("Ace", effect=on_card)
        class Main(Game, players=2, cards=[ACE]):
            @move
            def go(self, seat):
                def inner():
                    self.say("nested")
                for effect in [*EFFECTS.values(), ACE.effect, beside.aside]:
                    effect(self)
                Helper(self).run()
                inner()
                say = self.say
                say("alias")
                self.end(winners=[0], reason="keyword")
    """
    assert texts(played(tmp_path, main=main, beside=beside)) == {
        *("beside", "dict", "card", "partial …", "class", "lambda", "one / two"),
        *("nested", "alias", "keyword"),
    }


def test_calls_on_other_objects_are_not_events(tmp_path):
    main = """
        class Auction:
            def end(self, why):
                return why
            def close(self):
                self.end("closed")
        def finish(sale):
            sale.end("finished")
        def win(table):
            table.end("won", winners=table.seats)
        class Main(Game, players=2):
            @move
            def go(self, seat):
                found = re.match("(?P<word>a)", "a")
                found.end("word"), found.end()
                Auction().end("sold")
                Auction().close()
                finish(Auction())
                win(self)
    """
    assert texts(played(tmp_path, main=main)) == {"won"}


def test_overridden_methods_count_only_if_they_are_still_called(tmp_path):
    base = """
        def old_helper(game):
            game.say("old helper")
        class Base(Game, players=2):
            @move
            def go(self, seat):
                self.greet(), self.wave(), self.bow()
                self.end("done", winners=[0])
            def greet(self):
                self.say("old greeting")
                old_helper(self)
            def wave(self):
                self.say("wave")
            def bow(self):
                self.say("bow")
    """
    main = """
        from base import Base
        class Main(Base):
            def greet(self):
                self.say("new greeting")
            def wave(self):
                super().wave()
            def bow(self):
                Base.bow(self)
    """
    found = texts(played(tmp_path, main=main, base=base))
    assert found == {"done", "new greeting", "wave", "bow"}
