"""Nested fields, strings and a coroutine's choices, as an agent sees them."""

import numpy as np

import kibitz
from support import AMBUSH


def played(*names):
    env = kibitz.new_env(AMBUSH)
    env.reset(seed=1)
    for name in names:
        env.step(env.action_names.index(name))
    return env


def section(env, name, agent="player_0"):
    return env.observe(agent)["observation"][env.observation_layout[name]]


def test_every_action_has_a_name_of_its_own():
    names = played().action_names
    assert len(set(names)) == len(names)
    assert {"choose card Imp", "choose option 0", "skip", "yes", "no", "pass"} <= set(names)


def test_a_dict_and_a_list_of_dataclasses_are_written_item_by_item():
    env = played("camp spot x 1", "camp spot y 0", "choose card Orc")
    assert section(env, "camps")[:7].tolist() == [1, 1, 0, 1, 0, 0, 0]
    card, owner, wounds = np.split(section(env, "troops")[1:8], [3, 6])
    assert (sorted(card), owner.tolist(), wounds.tolist()) == ([0, 0, 1], [1, 0, 0], [0])


def test_a_nested_secret_is_written_only_for_its_owner():
    env = played("camp spot x 1", "camp spot y 0")
    assert "buried" not in env.observation_layout
    assert section(env, "traps").any()
    assert not section(env, "traps", "player_1").any()


def test_the_line_that_asks_and_its_options_are_shown_to_the_seat_that_is_asked():
    asked = [played("camp spot x 1", "camp spot y 0"), played("trade"), played("raid")]
    assert [section(env, "(asked)").argmax() for env in asked] == [0, 1, 3]
    assert not section(asked[2], "(asked)", "player_1").any()
    options = section(played("trade", *["choose option 0"] * 3), "(options)").reshape(32, -1)
    assert options[:5, :3].tolist() == [[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1], [0, 0, 0]]


def test_a_part_that_is_a_dataclass_has_its_options_described():
    options = section(played("drill 1", "drill 0", "drill 0"), "(drill guard)").reshape(32, -1)
    assert options[:3, :2].tolist() == [[1, 0], [1, 1], [0, 0]]
