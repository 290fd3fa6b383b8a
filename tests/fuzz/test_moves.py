"""Any text is a legal move or is refused, at any point of any game."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kibitz
from kibitz import IllegalMove
from kibitz.engine.loader.registry import built_in_names
from kibitz.util.text import words
from support import SMUGGLERS, quick_sample, random_play

from .fuzzing import cases, done_or_refused, json_values, phrases

GAMES = quick_sample([*built_in_names(), SMUGGLERS], quick=["nuke-nations", SMUGGLERS])
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda g: g[-12:])


def under_way(data, game):
    """A match, a seat that owes a move, and texts made of the words of its moves."""
    match, said = kibitz.new_match(game, seed=1), {"and", "player"}
    for _ in itertools.islice(random_play(match), data.draw(st.integers(1, 12))):
        said.update(*(words(move) for seat in match.to_act for move in match.legal_moves(seat)[:9]))
    seat = (match.to_act or [0])[0]
    legal = match.legal_moves(seat)
    return match, seat, phrases({*said, *(word[:2] for word in said), *legal[:5]})


@every_game
@cases(25)
@given(data=st.data())
def test_a_move_is_played_or_changes_nothing(game, data):
    match, seat, typed = under_way(data, game)
    before, legal = (match.record(), match.position()), match.legal_moves(seat)
    for text in data.draw(st.lists(typed | json_values, min_size=1, max_size=5)):
        with done_or_refused(IllegalMove) as refused:
            match.play(seat, text)
        if not refused:
            assert match.record()["moves"][-1]["move"] in legal
            return
        assert (match.record(), match.position()) == before


@every_game
@cases(25)
@given(data=st.data())
def test_what_is_completed_or_drafted_is_a_move_spelt_in_full(game, data):
    match, seat, typed = under_way(data, game)
    seen = match.observe(seat)
    draft = seen.partial_move()
    for text in data.draw(st.lists(typed, min_size=1, max_size=5)):
        before = list(draft.given), draft.options
        with done_or_refused(IllegalMove):
            assert draft.spells(seen.complete(text))
        with done_or_refused(IllegalMove) as refused:
            whole = draft.take(text)
            assert draft.spells(whole) if whole else draft.options
        assert not refused or (draft.given, draft.options) == before
