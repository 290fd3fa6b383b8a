"""Whatever `new_match` is given, it starts a match that can be recorded, or refuses."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kibitz
from kibitz.engine.loader.registry import built_in_names, find_game
from support import SMUGGLERS, quick_sample

from .fuzzing import cases, done_or_refused, json_values, mutated, phrases, scalars

GAMES = quick_sample([*built_in_names(), SMUGGLERS], quick=["nuke-nations", SMUGGLERS])
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda g: g[-12:])


def assert_starts_or_refuses(game, **arguments):
    with done_or_refused() as refused:
        match = kibitz.new_match(game, **{"seed": 1} | arguments)
    if not refused:
        record = json.loads(json.dumps(match.record()))
        assert kibitz.replay(record, game).position() == match.position()


@cases(100)
@given(
    st.sampled_from(built_in_names()),
    st.dictionaries(
        st.sampled_from(["players", "seed", "options", "position", "rolls"]),
        json_values,
        max_size=2,
    ),
)
def test_any_arguments(game, arguments):
    assert_starts_or_refuses(game, **arguments)


@cases(40)
@given(phrases(built_in_names(), 2) | json_values)
def test_any_name_of_a_game(game):
    assert_starts_or_refuses(game)


@cases(150)
@given(st.sampled_from(built_in_names()), st.data())
def test_any_options(game, data):
    names = st.sampled_from(list(find_game(game).spec.options))
    values = st.integers(0, 30) | scalars | json_values
    assert_starts_or_refuses(game, options=data.draw(st.dictionaries(names, values, max_size=3)))


@every_game
@cases(30)
@given(data=st.data())
def test_any_position(game, data):
    usual = kibitz.new_match(game, seed=2).position()
    names = data.draw(st.sets(st.sampled_from(list(find_game(game).spec.fields)), min_size=1))
    stated = {name: usual[name] for name in sorted(names)[:3]}
    assert_starts_or_refuses(game, position=data.draw(mutated(stated)))
