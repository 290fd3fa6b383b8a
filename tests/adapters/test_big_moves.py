"""An agent makes a big move with one action for each card."""

import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test

import kibitz
from support import FIXTURES

SWAP_MEET = str(FIXTURES / "swap_meet.py")


def open_actions(env):
    return np.flatnonzero(env.last()[0]["action_mask"]).tolist()


@pytest.mark.filterwarnings("error")
def test_it_passes_pettingzoos_own_test():
    api_test(kibitz.new_env(SWAP_MEET), num_cycles=60)


def test_cards_come_in_any_order_and_a_half_made_move_is_pickled():
    env, cards = kibitz.new_env(SWAP_MEET), []
    env.reset(seed=1)
    for taken in range(8):
        assert len(open_actions(env)) == 20 - taken
        cards.insert(0, env.action_names[open_actions(env)[-1]].split()[1])
        env.step(open_actions(env)[-1])
    env = pickle.loads(pickle.dumps(env))
    env.step(env.action_names.index("lay (done)"))
    assert env.match.observe(0).sealed_move == f"lay {' '.join(cards)}"
