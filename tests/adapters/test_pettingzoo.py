"""Every game is a sound environment, whose actions are its moves and whose agents see no secret."""

import copy
import pickle
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import kibitz
from kibitz.adapters.actions import ActionEncoder, MoveBuilder
from kibitz.engine.loader.registry import built_in_names
from support import AMBUSH, EXAMPLES, HEARTS, SMUGGLERS, quick_sample, random_play

GAMES = [*built_in_names(), *sorted(map(str, EXAMPLES.glob("*.py"))), SMUGGLERS, AMBUSH]
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.rpartition("/")[2])


def started(game, seed=1, **given):
    env = kibitz.new_env(game, **given)
    env.reset(seed=seed)
    return env


def open_actions(env):
    return [env.action_names[n] for n in np.flatnonzero(env.last()[0]["action_mask"])]


def act(env, *names):
    for name in names:
        env.step(env.action_names.index(name))


def section(env, agent, name):
    return env.observe(agent)["observation"][env.observation_layout[name]].tolist()


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


@every_game
@pytest.mark.filterwarnings("error")
def test_it_passes_pettingzoos_own_tests(game):
    env = kibitz.new_env(game)
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(number)
    api_test(env, num_cycles=40)
    seed_test(lambda: kibitz.new_env(game), num_cycles=10)


@every_game
def test_the_masks_lead_to_each_legal_move_and_no_other(game):
    def reached(builder):
        for action in builder.legal_actions:
            move = (further := copy.copy(builder)).take(action)
            yield from [str(move)] if move else reached(further)

    match = kibitz.new_match(game, seed=2)
    actions = ActionEncoder(match.config.spec, match.players)
    for _, _ in zip(range(25), random_play(match), strict=False):
        for seat in match.to_act[:1]:
            builder = MoveBuilder(actions, match.observe(seat).moves)
            assert sorted(reached(builder)) == sorted(match.legal_moves(seat))


def test_a_game_for_points_pays_the_scores_and_leaves_a_record():
    env, picker, rewards, winners = started(HEARTS), random.Random(1), {}, []
    for agent in env.agent_iter():
        _, rewards[agent], over, _, info = env.last()
        winners += [int(agent[-1])] * info.get("won", False)
        env.step(None if over else env.action_names.index(picker.choice(open_actions(env))))
    result = kibitz.replay(env.match.record(), HEARTS).result
    assert tuple(rewards[agent] for agent in env.possible_agents) == result.scores
    assert tuple(sorted(winners)) == result.winners
    assert env.match.moves_made == 52


@pytest.mark.parametrize(
    ("winners", "paid"), [([0], [1, 0, 0]), ([0, 1], [0.5, 0.5, 0]), ([], [0, 0, 0])]
)
def test_any_other_game_pays_a_share_of_the_win_whatever_the_scores(game_file, winners, paid):
    body = f"""
        @move
        def finish(self, seat): self.end("over", winners={winners})
        def score(self, seat): return 12 + seat
    """
    env = started(game_file(body, head="players=3"))
    act(env, "finish")
    assert [env.rewards[agent] for agent in env.possible_agents] == paid


def test_nobody_is_paid_when_the_world_ends():
    env, picker = started("nuke-nations"), random.Random(1)
    while not env.match.result:
        actions = open_actions(env)
        warlike = [name for name in actions if name.startswith(("launch", "arm"))]
        act(env, picker.choice(warlike or actions))
    assert not env.match.result.winners
    assert any(env.match.result.scores)
    assert set(env.rewards.values()) == {0}


def test_an_unseen_card_changes_nothing_that_a_seat_observes():
    by_own_card = {}
    for seed in range(40):
        env = started(EXAMPLES / "leduc.py", seed)
        own, other = (hand[0] for hand in env.match.position()["hands"])
        by_own_card.setdefault(own, {})[other] = env.observe("player_0")
    firsts = []
    for by_other_card in by_own_card.values():
        first, *rest = by_other_card.values()
        assert rest
        assert all(same(first, one) for one in rest)
        assert not any(same(first, one) for one in firsts)
        firsts.append(first)


def test_a_sealed_move_shows_only_to_its_maker_until_all_are_in():
    low, high = (started(EXAMPLES / "goofspiel.py") for _ in range(2))
    act(low, "bid 2S")
    act(high, "bid KS")
    assert same(low.observe("player_1"), high.observe("player_1"))
    assert not same(low.observe("player_0"), high.observe("player_0"))
    for env in (low, high):
        act(env, "bid 5C")
    assert not same(low.observe("player_1"), high.observe("player_1"))


def test_a_secret_order_and_a_half_made_move_show_to_nobody_else():
    arming, spying = (started("nuke-nations", players=3) for _ in range(2))
    before = arming.observe("player_1")
    for env, order in ((arming, "arm"), (spying, "bank")):
        act(env, "build")
        assert env.agent_selection == "player_0"
        assert same(env.observe("player_1"), before)
        act(env, order, "build", "shield", "build", "shield")
    assert arming.match.moves_made == 3
    assert same(arming.observe("player_1"), spying.observe("player_1"))
    assert not same(arming.observe("player_0"), spying.observe("player_0"))


def test_numbers_go_by_digits_and_sets_by_cards(game_file):
    env = started(
        game_file(
            """
            pot: int = public(); hand: Hand = public(); last: Card | None = public()
            def setup(self): self.hand.fill(STANDARD_DECK.where(rank=2))
            def sums(self, seat): return [-7, 3, 300, 305, 1305]
            def pairs(self, seat): return self.hand.subsets(size=2)
            @move(amount=sums, cards=pairs)
            def bet(self, seat, amount: int, cards: Cards):
                self.pot, self.last = amount, max(cards)
                self.ask(1)
            """
        )
    )
    amounts = ["3", "300+", "1000+", "(minus)"]
    assert open_actions(env) == [f"bet amount {piece}" for piece in amounts]
    act(env, "bet amount 300+")
    assert open_actions(env) == ["bet amount 0", "bet amount 5"]
    act(env, "bet amount 5", "bet cards 2D")
    assert sum(section(env, "player_0", "(chosen)")) == 3
    act(env, "bet cards 2S")
    assert env.match.record()["moves"] == [{"seat": 0, "move": "bet 305 2D 2S"}]
    assert section(env, "player_1", "pot") == [305]
    assert np.flatnonzero(section(env, "player_1", "last")).tolist() == [0, 41]


def test_one_seed_fixes_a_run_of_different_games():
    def deals(env):
        for _ in range(3):
            yield env.match.position()["hands"]
            env.reset()

    first, second = (list(deals(started(HEARTS, seed=5))) for _ in range(2))
    assert first == second
    assert first[0] == kibitz.new_match(HEARTS, seed=5).position()["hands"] != first[1]


def test_the_story_can_be_read_or_printed(capsys):
    for mode in ("ansi", "human"):
        act(env := started(EXAMPLES / "leduc.py", render_mode=mode), "raise", "fold")
        told = env.render() or capsys.readouterr().out
        assert told.splitlines() == ["Player 1 raised to 3.", "Player 2 folded."]


def test_a_mistake_is_named_and_changes_nothing():
    with pytest.raises(kibitz.KibitzError, match=r"reset\(\) first"):
        kibitz.new_env(HEARTS).step(0)
    with pytest.raises(kibitz.KibitzError, match="ansi or human"):
        kibitz.new_env(HEARTS, render_mode="rgb_array")
    env = started(EXAMPLES / "leduc.py")
    for action, why in ((0, r"0 \(fold\) is not open"), (3, "from 0 to 2"), (None, "from 0 to 2")):
        with pytest.raises(kibitz.IllegalMove, match=why):
            env.step(action)
    with pytest.raises(kibitz.KibitzError, match="no agent"):
        env.observe("player_2")
    assert env.match.moves_made == 0
    act(env, "raise", "fold")
    with pytest.raises(kibitz.IllegalMove, match="game is over"):
        env.step(1)


def test_a_missing_extra_gets_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(kibitz.KibitzError, match=r"-m pip install .pettingzoo>=[\d.]+.$"):
        kibitz.new_env("bailout")


@pytest.mark.parametrize(
    "game", quick_sample(GAMES, quick=["nuke-nations", SMUGGLERS]), ids=lambda game: Path(game).name
)
@pytest.mark.parametrize("copy_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does_and_apart_from_it(game, copy_of):
    env, luck = copy_of(kibitz.new_env(game)), random.Random(1)
    env.reset(seed=1)
    for step, _ in enumerate(env.agent_iter(60)):
        if step % 7 == 0:
            copied = copy_of(env)
        (seen, *rest), (copied_seen, *copied_rest) = env.last(), copied.last()
        assert (env.agent_selection, rest) == (copied.agent_selection, copied_rest)
        assert all(np.array_equal(seen[key], copied_seen[key]) for key in seen)
        action = None if rest[1] else luck.choice(np.flatnonzero(seen["action_mask"]))
        env.step(action)
        copied.step(action)
    copied = copy_of(env)
    env.reset()
    copied.reset()
    assert env.match.record() == copied.match.record()


def test_a_pickle_takes_the_games_file_with_it(tmp_path):
    path = tmp_path / "hearts.py"
    path.write_bytes(Path(HEARTS).read_bytes())
    env = started(path)
    saved = pickle.dumps(env)
    path.unlink()
    assert open_actions(pickle.loads(saved)) == open_actions(env)
