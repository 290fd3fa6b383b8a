"""The built-in bots: what they choose, what they know, and the worlds that they sample."""

from collections import Counter
from pathlib import Path

import pytest
from scipy.stats import chisquare

import kibitz
from kibitz import KibitzError
from kibitz.bots.registry import built_in_bot
from kibitz.bots.search.choose import problem_from
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.zones import info_of
from kibitz.engine.loader.registry import built_in_names, find_game
from kibitz.lab.run.bot_game import BotGame
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.run.variant import Variant
from kibitz.lab.simulation import Simulation
from support import HEARTS, SMUGGLERS, quick_sample, random_play, sampled_worlds


def choices(name, seen, count):
    return Counter(kibitz.new_bot(name, seed).choose(seen) for seed in range(count))


def test_random_is_uniform_over_the_legal_moves():
    counts = choices("random", kibitz.new_match("bidwar-blackjack", seed=1).observe(0), 2000)
    assert len(counts) == 10
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("name", ["random", " Easy ", "search: 50"])
def test_a_move_depends_on_the_observation_and_the_seed_alone(name):
    used = kibitz.new_bot(name, seed=3)
    for match in random_play(kibitz.new_match("christmas-shop-assistant", 2, 1)):
        for seat in match.to_act:
            seen = match.observe(seat)
            assert used.choose(seen) == kibitz.new_bot(name, seed=3).choose(seen)


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("strnog", "Did you mean strong"),
        ("oracle", "The bots are random, easy"),
        (None, "There is no bot"),
        *((f"search{n}", "N is from 1 to 10,000,000") for n in ("", ":0", ":x", ":10000001")),
    ],
)
def test_a_wrong_name_is_refused(name, why):
    with pytest.raises(KibitzError, match=why):
        kibitz.new_bot(name)


def test_a_bot_needs_an_observation_with_a_move_to_make():
    match = kibitz.new_match("one-mans-trash")
    with pytest.raises(KibitzError, match="owes no move"):
        kibitz.new_bot("easy").choose(match.observe(1))
    with pytest.raises(KibitzError, match="from an observation"):
        kibitz.new_bot("easy").choose(match)


@pytest.mark.parametrize("game", quick_sample(built_in_names(), quick=["christmas-shop-assistant"]))
def test_search_beats_random_play(game):
    options = {"bank": 12000} if game == "bailout" else {}
    plan = Simulation.create(game, 3, options, ["random", "random", "search:200"], seed=1)
    assert plan.tally(range(40)).win_share[2] > 0.55  # a third is fair


def test_search_keeps_a_box_set():
    position = {"hands": ["7H 8H 9H 2C KD", None, None], "store": "... 10H"}
    match = kibitz.new_match("one-mans-trash", 3, 1, position=position)
    match.play(0, "buy")
    assert set(choices("medium", match.observe(0), 5)) <= {"discard 2C", "discard KD"}


@pytest.mark.statistical
@pytest.mark.parametrize("name", ["search:2000", "strong"])
def test_a_longer_search_does_not_take_sealed_bidders_for_careless(name):
    position = {"shown": ["10S", "10H", "9D", "AC"], "hole": ["6H", None, None, None]}
    match = kibitz.new_match("bidwar-blackjack", 4, 1, position=position)
    assert choices(name, match.observe(0), 5)["fold"] >= 4


def test_only_strong_searches_less_at_a_crowded_table():
    assert [built_in_bot("strong").budget(n) for n in (2, 4, 8)] == [10_000, 10_000, 2500]
    assert [built_in_bot(name).budget(8) for name in ("medium", "search:10000")] == [64, 10_000]


def sealed_game(game_file, score):
    return game_file(f"""
        picks: PerSeat[int] = public()
        def start(self):
            self.ask_sealed(self.seats, then=self.reveal)
        @move(n=range(3))
        def pick(self, seat, n: int):
            self.picks[seat] = n
        def reveal(self):
            self.end("shown")
        def score(self, seat):
            mine, theirs = self.picks[seat], self.picks[1 - seat]
            return {score}
    """)


def test_sealed_play_is_mixed_in_rock_paper_scissors(game_file):
    match = kibitz.new_match(sealed_game(game_file, "int((mine - theirs) % 3 == 1)"))
    for seat in (0, 1):
        counts = choices("search:500", match.observe(seat), 150)
        assert min(counts[f"pick {n}"] for n in range(3)) > 30


def test_search_does_not_expect_a_sealed_move_to_be_seen(game_file):
    # Seat 0 hides behind 0 or 1 and wins unless found there; 2 is a draw that favours seat 1.
    # An opponent who saw the pick would always find it, and 2 would be the only hope.
    score = "(0 if self.picks[0] == 2 else (1 if mine != theirs else -1) * (1 - 2 * seat))"
    match = kibitz.new_match(sealed_game(game_file, score))
    counts = choices("search:1000", match.observe(0), 60)
    assert counts["pick 0"] + counts["pick 1"] > 20


def test_a_win_alone_is_worth_more_than_a_shared_one_and_that_more_than_none(game_file):
    path = game_file(
        """
        shift: int = public()
        @move(n=range(2))
        def end_with(self, seat, n: int):
            self.end("chosen", winners=WINNERS[n + self.shift])
        """,
        top="WINNERS = [[], [0, 1, 2], [0, 1], [0]]",
        head="players=3",
    )
    for shift in range(3):
        seen = kibitz.new_match(path, position={"shift": shift}).observe(0)
        assert set(choices("easy", seen, 5)) == {"end with 1"}


def test_a_draw_is_better_than_a_loss_and_a_win_is_better_sooner(game_file):
    path = game_file("""
        winning: bool = public()
        @move
        def resign(self, seat):
            self.end("resigned", winners=[1])
        @move
        def finish(self, seat):
            self.end("finished", winners=[0] if self.winning else [])
        @move
        def dally(self, seat):
            if not self.winning:
                raise IllegalMove("no time")
            self.ask(0, self.finish)
    """)
    for winning in (False, True):
        seen = kibitz.new_match(path, position={"winning": winning}).observe(0)
        assert set(choices("easy", seen, 8)) == {"finish"}


def test_a_secret_number_needs_a_guess(game_file):
    path = game_file("code: int\n@move\ndef stop(self, seat, now: bool): self.end('', winners=[])")
    with pytest.raises(
        KibitzError, match=r"secret `code`, .*; make it public\(\), or define guess"
    ):
        kibitz.new_bot("easy").choose(kibitz.new_match(path).observe(0))


def test_sampled_worlds_are_uniform_over_those_that_fit():
    """Three hands that each lack a suit: one world is reached from another only by a 3-cycle."""
    hands = ["2C", "2D", "2H", "2S"]
    rest = [str(card) for card in kibitz.STANDARD_DECK if str(card) not in hands]
    match = kibitz.new_match(HEARTS, position={"hands": hands, "taken": [rest, "", "", ""]})
    game = match.state.game
    for seat, card in ((1, "2H"), (2, "2S"), (3, "2D")):
        game.hands[seat].show_none_of(kibitz.Cards([kibitz.STANDARD_DECK[card]]))
    worlds = sampled_worlds(match.observe(0), 4000)
    counts = Counter(
        " ".join(str(world[info_of(h).number][0]) for h in game.hands) for world in worlds
    )
    assert set(counts) == {"2C 2D 2H 2S", "2C 2S 2D 2H"}
    assert min(counts.values()) > 1600


@pytest.mark.statistical
def test_an_opponents_unknown_card_is_any_unseen_card_equally():
    match = kibitz.new_match("bidwar-blackjack", 2, 1)
    hole = info_of(match.state.game.hole[1]).number
    counts = Counter(world[hole][0] for world in sampled_worlds(match.observe(0), 5000))
    assert len(counts) == 49
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("game", [*built_in_names(), HEARTS, SMUGGLERS], ids=lambda g: Path(g).stem)
def test_the_labs_bots_know_only_what_an_observation_holds(game):
    """They read a compiled copy of the match, and must weigh each move as an observer would."""
    bot_game = BotGame(Variant.create(find_game(game), None, {}), seed=1, number=0)
    for turn in bot_game.turns(60):
        seen, moves = bot_game.match.observe(turn.seat), range(min(turn.count, 3))
        observed = problem_from(seen, 9, FastRandom(1)).simulate(moves, 3)
        assert (
            bot_game.compiled.search_problem(turn.seat, 9, FastRandom(1)).simulate(moves, 3)
            == observed
        ).all()
        turn.play(turn.choose(RANDOM_PLAYER))


def test_a_budget_too_small_for_every_move_still_weighs_each_kind(game_file):
    path = game_file("""
        @move(way=range(30))
        def lose(self, seat, way: int):
            self.end("lost", winners=[self.left_of(seat)])
        @move
        def win(self, seat):
            self.end("won", winners=[seat])
    """)
    assert set(choices("search:2", kibitz.new_match(path).observe(0), 20)) == {"win"}
