"""A state is cloned, viewed by a seat, and filled in for a bot."""

import copy
import gc
import random
import sys

import pytest

import kibitz
from kibitz.engine.components.card_events import CardEventLog
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import built_in_names
from kibitz.engine.play import referee
from kibitz.engine.play.state import State
from support import FIXTURES

ENDLESS = """
from kibitz import *

class Churn(Game, players=2, cards=STANDARD_DECK):
    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()

    def setup(self):
        self.deck.fill(STANDARD_DECK)

    @move
    def churn(self, seat):
        self.hands[seat].move_all(self.deck)
        self.deck.shuffle()
        self.deck.deal(self.hands[seat], 5)
        self.ask(self.left_of(seat))
"""


def play(match, picker, moves):
    for _ in range(moves):
        if match.to_act:
            seat = picker.choice(match.to_act)
            match.play(seat, picker.choice(match.legal_moves(seat)))


def everything(match):
    seen = [match.observe(viewer) for viewer in (None, *range(match.players))]
    return match.record(), match.position(), [(one.to_json(), one.view.doubts) for one in seen]


def calls_made_by(work):
    calls = []
    gc.disable()  # A collection would run other tests' finalisers, and they would be counted.
    sys.setprofile(lambda *_: calls.append(1))
    try:
        work()
    finally:
        sys.setprofile(None)
        gc.enable()
    return len(calls)


@pytest.mark.parametrize("game", built_in_names())
def test_a_copy_goes_on_as_a_replay_would_and_leaves_the_original_alone(game):
    match, picker = kibitz.new_match(game, seed=3), random.Random(1)
    for _ in range(6):
        play(match, picker, 5)
        match.observe(0)  # so that some viewers are tracked before the copy, and some only after
        record, position = match.record(), match.position()
        duplicate, replayed = copy.copy(match), kibitz.replay(record)
        play(duplicate, random.Random(2), 9)
        play(replayed, random.Random(2), 9)
        assert everything(duplicate) == everything(replayed)
        assert (match.record(), match.position()) == (record, position)
        play(match, picker, 3)
        assert everything(duplicate) == everything(replayed)
        assert everything(match) == everything(kibitz.replay(match.record()))
        match = copy.deepcopy(match)


def test_a_copy_has_its_own_stated_rolls(game_file):
    body = "@move\ndef roll(self, seat): self.say(f'{self.roll_die()}'); self.ask(0)"
    match = kibitz.new_match(game_file(body), rolls=[4, 2])
    for each in (copy.copy(match), match):
        each.play(0, "roll")
        assert each.observe(0).log == ["4"]


def test_copying_and_playing_on_is_as_much_work_late_as_early(tmp_path):
    (tmp_path / "churn.py").write_text(ENDLESS)
    match, work = kibitz.new_match(tmp_path / "churn.py", seed=1), []
    for moves in (10, 990):
        play(match, random.Random(0), moves)
        match.observe(0)
        copy.copy(match).observe(0)  # The first copy fills some caches.
        work.append(calls_made_by(lambda: copy.copy(match).observe(0)))
    assert work[0] == work[1]
    assert copy.copy(match).state.zones.events == []


def test_a_fork_of_the_event_log_shares_the_past_and_not_the_future():
    first = CardEventLog()
    first += "ab"
    second = CardEventLog(first)
    third = CardEventLog(second)
    first += "x"
    second += "c"
    third += "de"
    assert ["".join(log.since(0)) for log in (first, second, third)] == ["abx", "abc", "abde"]
    assert ["".join(third.since(n)) for n in range(5)] == ["abde", "bde", "de", "e", ""]


def test_a_state_filled_in_with_the_true_cards_is_the_true_state():
    match = kibitz.new_match("bidwar-blackjack", 3, seed=5)
    state, seat = match.state, match.state.to_act[0]
    view = state.view(seat)
    unknown = []
    for real, seen in zip(state.zones, view.zones, strict=True):
        unknown += [card for card, known in zip(real, seen, strict=True) if known is None]
    assert unknown
    filled = State.filled_in(view, unknown, FastRandom(0))
    assert filled.view(None, show_all=True).fields_json() == (
        state.view(None, show_all=True).fields_json()
    )
    assert referee.legal_moves(filled, seat) == referee.legal_moves(state, seat)


def test_a_view_cannot_be_changed():
    view = kibitz.new_match("bidwar-blackjack", seed=5).state.view(0)
    with pytest.raises(RulesError, match="can't change the game"):
        view.game.deck.shuffle()
    with pytest.raises(RulesError, match="can't change the game"):
        view.game.chips[0] = 1


@pytest.mark.parametrize("game", ["smugglers.py", "allotment.py", "towpath.py", "one-mans-trash"])
def test_what_is_cached_between_views_is_what_would_be_worked_out_afresh(game):
    game = FIXTURES / game if game.endswith(".py") else game
    match, picker = kibitz.new_match(game, seed=2), random.Random(0)
    while match.to_act and match.moves_made < 25:
        play(match, picker, 1)
        assert everything(match) == everything(kibitz.replay(match.record(), game))
