"""`kibitz play`, piped."""

import json
from pathlib import Path

import pytest

from kibitz.engine.loader.registry import built_in_names
from support import ALLOTMENT, FIXTURES, SMUGGLERS, TOWPATH, quick_sample

TRASH = "play one-mans-trash --seed 1 --bots random"


def moves_in(name):
    return [(m["seat"], m["move"]) for m in json.loads(Path(name).read_text())["moves"]]


@pytest.mark.parametrize(
    "game",
    quick_sample([*built_in_names(), SMUGGLERS], quick=["nuke-nations", SMUGGLERS]),
    ids=lambda game: game[-12:],
)
def test_a_whole_game_is_played_by_number_against_search_bots(kibitz_, game):
    code, out, _ = kibitz_(f"play {game} --players 3 --seed 1 --bots search:20", *["1"] * 900)
    assert code == 0
    assert "Game over" in out
    assert "\x1b" not in out
    assert max(len(line) for line in out.splitlines()[:-1]) <= 80


def test_teams_are_shown_and_the_winning_one_is_named(kibitz_):
    out = kibitz_(f"play {FIXTURES / 'partners.py'} --seed 1 --bots random", "give 3").out
    assert "You (Team sun)" in out
    assert "(Team moon)" in out
    assert "Team sun won: " in out


def test_a_mistake_is_explained_and_asked_again(kibitz_):
    out = kibitz_(f"{TRASH} --save g.json", "dive", "9", "", "[red]x", "SPR\r").out
    assert "the Bin has 4 cards and a dive takes 8" in out
    assert "a number from 1 to 3" in out
    assert "'[red]x' is not a move here" in out
    assert moves_in("g.json") == [(0, "spree")]


def test_help_hint_rules_and_story_make_no_move(kibitz_):
    out = kibitz_(f"{TRASH} --save g.json", "buy", "help", "hint", "rules", "story", "quit").out
    assert "discard CARD" in out
    assert "A strong bot would choose: discard" in out
    assert "have not learnt this game, so they can't compare moves" in out
    assert "ilta" in out
    assert out.count("You bought a card") == 2
    assert moves_in("g.json") == [(0, "buy")]


def test_undo_goes_back_past_the_bots_replies(kibitz_):
    out = kibitz_(f"{TRASH} --save g.json", "undo", "buy", "1", "undo", "undo", "hunt").out
    assert "no move to undo" in out
    assert moves_in("g.json") == [(0, "hunt")]


def test_undo_is_refused_among_people(kibitz_):
    out = kibitz_("play bailout --bots human,human --save g.json", "1", "undo").out
    assert "only when the other players are all bots" in out
    assert len(moves_in("g.json")) == 1


def test_a_resumed_game_goes_on_as_if_never_left(kibitz_):
    start = "play christmas-shop-assistant --seed 1 --bots easy,human:Ann,random"
    kibitz_(f"{start} --save whole.json", *["1"] * 6)
    kibitz_(start, *["1"] * 3, "save parts.json", "quit")
    assert "Ann>" in kibitz_("play --resume parts.json", *["1"] * 3).out
    assert Path("parts.json").read_text() == Path("whole.json").read_text()


def test_a_save_goes_on_under_an_edit_that_tells_the_same_story(kibitz_):
    kibitz_("new mine")
    kibitz_("play mine.py --seed 1 --bots random --save g.json", "1", "1")
    rules, saved = Path("mine.py").read_text(), Path("g.json").read_text()
    Path("mine.py").write_text(rules.replace("card.rank * 2", "0").replace("card.rank", "0"))
    assert "different rules" in kibitz_("play mine.py --resume g.json", "1").err
    assert Path("g.json").read_text() == saved
    Path("mine.py").write_text(f"# A comment.\n{rules}")
    made = len(moves_in("g.json"))
    assert kibitz_("play mine.py --resume g.json", "1").code == 0
    assert len(moves_in("g.json")) > made


def test_no_text_of_a_game_s_reaches_the_terminal_as_an_escape_code(kibitz_, game_file):
    top = """class Choices(Options):
    laps: Literal["a\\x1b[2J", "b"] = option("a\\x1b[2J", "Laps.\\x1b]0;title\\x07")"""
    game_file('options: Choices\n@move\ndef go(self, seat):\n  "Go.\\x1b[2J\\x9b"', top=top)
    for outcome in (kibitz_("rules mine.py"), kibitz_("play mine.py --bots random", "help")):
        assert "[2J" in outcome.out
        assert not {"\x1b", "\x07", "\x9b"} & set(outcome.out)


def test_leaving_saves_the_game_and_says_how_to_go_on(kibitz_):
    command = kibitz_(TRASH, "buy").out.splitlines()[-1].strip()
    assert "Discard a card" in kibitz_(command.removeprefix("kibitz ")).out


def test_saving_never_replaces_another_file(kibitz_):
    Path("notes.txt").write_text("mine")
    assert "already exists" in kibitz_(TRASH, "save notes.txt").out
    assert kibitz_(f"{TRASH} --save notes.txt").code == 2
    assert Path("notes.txt").read_text() == "mine"


def test_bots_alone_can_be_watched(kibitz_):
    assert "Game over" in kibitz_("play bidwar-blackjack --bots random,easy").out


def test_the_ring_shows_owners_chips_and_links(kibitz_):
    out = kibitz_("play bailout --seed 1 --bots human,human --save g.json", "bail board").out
    boardwalk = [line for line in out.splitlines() if "39 j Boardwalk" in line][-1]
    assert boardwalk.split()[-4:] == ["+2", "$480", "15", "23"]


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_cards_are_coloured_unless_no_color_is_set(kibitz_, monkeypatch, no_color, coloured):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm-256color", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)
    assert ("48;" in kibitz_(TRASH).out) is coloured


def test_one_name_alone_names_the_person(kibitz_):
    assert "Ann, Bot 2 (medium), Bot 3" in kibitz_("play one-mans-trash --bots human:Ann").out


def test_a_hint_that_cannot_be_given_does_not_end_the_game(kibitz_, game_file):
    path = game_file("code: int\n@move\ndef stop(self, seat, now: bool): self.end('', winners=[])")
    code, out, _ = kibitz_(f"play {path} --bots random", "hint", "1")
    assert code == 0
    assert out.index("bots can't imagine") < out.index("Game over")


def test_a_pile_may_be_squared_up_for_one_seat_and_spread_for_another(kibitz_, game_file):
    body = """
        piles: PerSeat[Pile] = public()
        def setup(self):
            self.piles[0].fill(STANDARD_DECK)
            self.piles[0].deal(self.piles[1], 2)
        @move
        def stop(self, seat): self.end("", winners=[])
    """
    out = " ".join(kibitz_(f"play {game_file(body)} --bots random").out.split())
    assert "You Pile 50 (top J♠) Bot 2 Pile K♠ Q♠" in out


def test_a_designer_s_cards_are_explained_below_the_table(kibitz_):
    out = kibitz_(f"play {ALLOTMENT} --seed 1 --bots random", "look", "rules").out
    assert "[Carrot] root, points 2, water 1" in " ".join(out.split())
    assert "Bees & <Honey> ×4: visitor, points 1." in out


def test_pawns_stand_on_the_board_and_an_enum_is_told_as_it_is_typed(kibitz_):
    out = kibitz_(f"play {TOWPATH} --players 2 --seed 1 --bots random", "1").out
    assert " 0 (You x2 and Bot 2 x2)" in out
    assert " 4 Lock to 9" in out
    assert "You sailed the coal barge" in out


def test_the_card_that_is_asking_is_named_above_the_prompt(kibitz_):
    out = kibitz_(f"play {FIXTURES / 'toll_gate.py'} --bots human,random", "1").out
    assert "Toll Gate is asking (Pay a coin or turn back).\nYour move." in out
