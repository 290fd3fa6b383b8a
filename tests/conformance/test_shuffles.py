"""Shuffles and dice are uniform. Compiled ones follow, since they match `FastRandom`."""

from collections import Counter

import pytest
from scipy.stats import chisquare

import kibitz
from kibitz.engine.components.card_events import Shuffled
from kibitz.engine.components.chance import FastRandom, SecureRandom
from support import GAMES, LOOKOUTS, MARCHES

both = pytest.mark.parametrize("generator", [SecureRandom, FastRandom])


def is_uniform(counts, outcomes):
    return len(counts) == outcomes and chisquare(list(counts.values())).pvalue > 0.001


@both
def test_every_order_is_as_likely_from_neighbouring_seeds(generator):
    counts = Counter()
    for seed in range(12_000):
        items = [0, 1, 2, 3, 4]
        generator(seed).shuffle(items)
        counts[tuple(items)] += 1
    assert is_uniform(counts, 120)


@both
def test_every_pair_of_rolls_is_as_likely(generator):
    dice = generator(1)
    assert is_uniform(Counter((dice.below(20), dice.below(20)) for _ in range(20_000)), 400)


@pytest.mark.statistical
@pytest.mark.parametrize(
    "game",
    [game for game in GAMES if game not in ("nuke-nations", LOOKOUTS, MARCHES)],
    ids=lambda game: game[-12:],
)
def test_any_card_is_as_likely_at_either_end_of_a_games_first_shuffle(game):
    journals = (kibitz.new_match(game, seed=seed).state.zones.events for seed in range(1000))
    orders = [next(e.cards for e in journal if type(e) is Shuffled) for journal in journals]
    copies = Counter(orders[0])
    for end in (0, -1):
        seen = Counter(order[end] for order in orders)
        expected = [len(orders) * count / copies.total() for count in copies.values()]
        assert chisquare([seen[card] for card in copies], expected).pvalue > 0.001


def test_splitmix64_gives_its_reference_stream():
    stream = FastRandom(1234567)
    assert [stream.next(), stream.next()] == [6457827717110365317, 3203168211198807973]


def test_a_match_with_no_seed_gets_a_large_secret_one():
    records = [kibitz.new_match("one-mans-trash").record() for _ in range(8)]
    assert len({record["seed"] for record in records}) == 8
    assert max(int(record["seed"]) for record in records) > 2**120
    assert {record["generator"] for record in records} == {"shake256"}
