"""What each seat knows of the moves so far."""

import copy
import itertools
import pickle

import pytest

import kibitz
from support import WRECKERS, random_play

OPEN = """
    turns: int = public()
    @move(n=range(3), announced=True)
    def shout(self, seat, n: int):
        self.ask(1 - seat)
    @move(n=range(3), announced=True)
    def confide(self, seat, n: int):
        self.tell(seat, "Noted.")
        self.ask(1 - seat)
    @move(n=range(3))
    def mutter(self, seat, n: int):
        self.ask(1 - seat)
    @move(n=range(3))
    def sneak(self, seat, n: int):
        self.say("Something stirred.")
        self.ask(1 - seat, self.sneak)
"""
SEALED = """
    def start(self):
        self.ask_sealed([0, 1, 2], {asked}then=self.start)
    @move(n=range(3), announced=True)
    def bid(self, seat, n: int): pass
    @move(n=range(3))
    def hide(self, seat, n: int): pass
"""


def seen(match, viewer):
    return [move for _, move in match.observe(viewer).history]


def played(path, *moves, **settings):
    match = kibitz.new_match(path, **settings)
    for move in moves:
        match.play(match.to_act[0], move)
    return match


@pytest.mark.parametrize(
    ("move", "to_others", "story"),
    [
        ("shout 2", "shout 2", "Player 1 chose to shout 2."),
        ("confide 2", "confide 2", "Player 1 chose to confide 2."),
        ("mutter 2", "mutter", "Player 1 chose to mutter."),
        ("sneak 2", None, "Something stirred."),
    ],
)
def test_others_know_what_is_announced_or_narrated(game_file, move, to_others, story):
    match = played(game_file(OPEN), move)
    assert match.observe(0).history == [(0, move)]
    for viewer in (1, None):
        assert match.observe(viewer).to_json()["history"] == [{"seat": 0, "move": to_others}]
        assert match.observe(viewer).log == [story]


def test_what_one_seat_was_asked_for_is_not_known_to_the_rest(game_file):
    assert seen(played(game_file(OPEN), "sneak 1", "sneak 2"), 0) == ["sneak 1", None]


def test_seats_that_were_asked_for_one_verb_know_it_of_each_other(game_file):
    path = game_file(SEALED.format(asked="self.hide, "), head="players=4")
    match = played(path, "hide 0", "hide 1", "hide 2")
    assert seen(match, 1) == ["hide", "hide 1", "hide"]
    assert seen(match, 3) == seen(match, None) == [None] * 3


def test_sealed_moves_appear_together_and_in_seat_order(game_file):
    path, moves = game_file(SEALED.format(asked=""), head="players=3"), ["bid 2", "hide 1", "bid 0"]
    for first, second, last in itertools.permutations(range(3)):
        match = kibitz.new_match(path)
        match.play(first, "bid 1")
        match.play(second, moves[second])
        match.retract(first)
        match.play(first, moves[first])
        assert [seen(match, viewer) for viewer in (0, 1, 2, None)] == [[]] * 4
        match.play(last, moves[last])
        assert match.observe(None).history == [(0, "bid 2"), (1, None), (2, "bid 0")]
        assert match.observe(None).log == ["Player 1 chose to bid 2.", "Player 3 chose to bid 0."]
        assert seen(match, 1) == moves


def test_only_the_announced_clauses_of_a_move_show():
    match = played("nuke-nations", "trade 2; spy 2", "build; arm", players=2)
    own, other = (str(move) for _, move in match.state.moves)
    assert seen(match, 0) == [own, "build"]
    assert seen(match, 1) == [own.partition(";")[0], other]
    assert not any("chose to" in line for line in match.observe(None).log)


def test_a_part_may_be_called_announced(game_file):
    body = "@move(announced=range(3))\ndef go(self, seat, announced: int): self.ask(0)"
    assert seen(played(game_file(body), "go 2"), 1) == ["go"]


def test_announced_is_true_or_false(game_file):
    with pytest.raises(kibitz.KibitzError, match="line 5: `announced` is True or False"):
        kibitz.new_match(game_file("@move(announced='yes')\ndef go(self, seat): self.ask(0)"))


def test_a_history_survives_copies_undo_and_pickling_and_stays_as_it_was():
    match = kibitz.new_match(WRECKERS, 4, seed=1, position={"wrecked": 1})
    snapshots = {each.moves_made: each.observe(1) for each in random_play(match)}
    whole = match.observe(1).history
    assert len(whole) == match.moves_made
    for other in (copy.copy(match), pickle.loads(pickle.dumps(match))):
        assert other.observe(1).history == whole
    for made, snapshot in reversed(snapshots.items()):
        match.rewind(made)
        assert snapshot.history == match.observe(1).history == whole[: len(snapshot.history)]
        assert len(snapshot.history) == made - len(match.state.sealed)


def test_playing_on_a_copy_leaves_the_original_history_alone(game_file):
    match = played(game_file(OPEN), "shout 1")
    assert seen(match, 0) == ["shout 1"]
    other = copy.copy(match)
    other.play(1, "shout 2")
    assert (seen(other, 0), seen(match, 0)) == (["shout 1", "shout 2"], ["shout 1"])


def test_a_secret_move_leaves_no_trace_in_anothers_observation(game_file):
    path = game_file(OPEN)
    one, other = (played(path, move).observe(1) for move in ("sneak 1", "sneak 2"))
    assert one.to_json() == other.to_json()
    assert one._history == other._history
    assert one.history == [(0, None)]
