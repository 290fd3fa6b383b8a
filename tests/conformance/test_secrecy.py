"""Two histories that differ only in what a seat has not seen must look the same to it."""

import copy
import gc
import random
import types
from dataclasses import replace

import pytest

import kibitz
from kibitz.engine.chance import GENERATORS, Secure
from kibitz.engine.journal import Shuffled
from kibitz.engine.match import Match
from kibitz.engine.referee import Referee
from support import CASES, GAMES, Case, random_play, sightings

with_secrets = pytest.mark.parametrize(
    "case", [c for c in CASES if c.game not in ("bailout", "nuke-nations")], ids=str
)


def everything_given_to(match, seat):
    seen = match.observe(seat)
    given = [seen.to_json(), seen.scene(), seen._doubts]
    if seen.legal_moves:
        given += [kibitz.new_bot(name, seed=1).choose(seen) for name in ("random", "search:20")]
    return given


def with_another_deal(match, viewer, picker, monkeypatch):
    """The same moves, after a shuffle that swapped two cards which the viewer then never saw."""
    journal = match._referee.layout.journal
    hidden = [i for i, e in enumerate(journal) if type(e) is Shuffled and not e.place.public]
    at = picker.choice(hidden)
    order, seen = journal[at].cards, set(sightings(journal[at:], viewer))
    unseen = sorted(set(order) - seen)
    if len(unseen) < 2:
        return None
    one, other = (order.index(card) for card in picker.sample(unseen, 2))

    class Swapping(Secure):
        def shuffle(self, items):
            super().shuffle(items)
            if items == order:
                items[one], items[other] = items[other], items[one]

    monkeypatch.setitem(GENERATORS, "swapping", Swapping)
    twin = Match(replace(match._opening, generator="swapping"))
    try:
        for seat, move in match._referee.moves:
            twin.play(seat, str(move))
    except kibitz.IllegalMove:  # the swap changed what somebody else could do
        return None
    alike = twin.result == match.result and twin.to_act == match.to_act
    same_sights = list(sightings(twin._referee.layout.journal, viewer)) == list(
        sightings(journal, viewer)
    )
    return twin if alike and same_sights and twin.position() != match.position() else None


def compare_deals(case, monkeypatch):
    picker, compared = random.Random(0), 0
    for match in random_play(case.match(1)):
        if match.moves_made < 4 or picker.random() < 0.04:
            for viewer in (None, *match.to_act[-1:]):
                if twin := with_another_deal(match, viewer, picker, monkeypatch):
                    assert everything_given_to(twin, viewer) == everything_given_to(match, viewer)
                    compared += 1
    return compared


@with_secrets
def test_an_unseen_change_of_deal_does_not_show(case, monkeypatch):
    assert compare_deals(case, monkeypatch) >= 2


def test_that_comparison_catches_a_leak(game_file, monkeypatch):
    path = game_file("""
        deck: Pile
        def setup(self):
            self.deck.fill(STANDARD_DECK)
            self.deck.shuffle()
            self.say(f"The deck is {self.deck}.")
        @move
        def stop(self, seat):
            self.end("done", winners=[])
    """)
    with pytest.raises(AssertionError):
        compare_deals(Case(str(path), 2, {}), monkeypatch)


SEALING = [
    case
    for case in CASES
    if case.game
    in ("one-mans-trash", "bidwar-blackjack", "christmas-shop-assistant", "nuke-nations")
    and case.options.get("plays") != "open"
]


@pytest.mark.parametrize("case", SEALING, ids=str)
def test_a_sealed_move_shows_to_its_owner_alone(case):
    compared = 0
    for match in random_play(case.match(2)):
        if len(match.to_act) > 1 and len(moves := match.legal_moves(match.to_act[0])) > 1:
            owner, other = match.to_act[:2]
            one, two = copy.deepcopy(match), copy.deepcopy(match)
            one.play(owner, moves[0])
            two.play(owner, moves[-1])
            assert one.position() == two.position() == match.position()
            assert one.observe(owner).sealed_move == moves[0]
            for viewer in (None, other):
                assert everything_given_to(one, viewer) == everything_given_to(two, viewer)
            compared += 1
            if compared == 8:
                break
    assert compared


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game[-12:])
def test_an_observation_has_no_way_back_to_the_match(game):
    match = kibitz.new_match(game, seed=2**100 + 7)
    real = {id(match._referee.game), *map(id, match._referee.layout.holders)}
    reached, waiting = set(), [match.observe(0)]
    while waiting:
        thing = waiting.pop()
        if id(thing) in reached or isinstance(thing, type | types.ModuleType | types.FunctionType):
            continue
        reached.add(id(thing))
        assert not isinstance(thing, Match | Referee | Secure)
        assert id(thing) not in real
        assert not (type(thing) is int and thing == 2**100 + 7)
        waiting += gc.get_referents(thing)
