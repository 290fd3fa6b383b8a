"""Two histories that differ only in what a seat has not seen must look the same to it."""

import copy
import gc
import random
import types

import pytest

import kibitz
from kibitz.check.secrecy.card_leaks import CardLeakDetector
from kibitz.check.tracing import steps_of
from kibitz.engine.components.chance import SecureRandom
from kibitz.engine.play.match import Match
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.state import State
from support import CASES, GAMES, MARCHES, QUICK_CASES, quick_sample, random_play


def every_case_in(cases):
    quick = [case for case in cases if case in QUICK_CASES]
    return pytest.mark.parametrize("case", quick_sample(cases, quick=quick), ids=str)


def everything_in(seen):
    given = [seen.to_json(), seen.scene(), seen.view.doubts]
    if seen.legal_moves:
        given += [kibitz.new_bot(name, seed=1).choose(seen) for name in ("random", "search:20")]
    return given


def everything_given_to(match, seat):
    return everything_in(match.observe(seat))


def observed(step, position, viewer):
    """What a match would give the viewer, had the step led to this position."""
    return Observation(step.match.config.loaded, position, viewer)


@every_case_in([case for case in CASES if case.game not in ("bailout", "nuke-nations", MARCHES)])
def test_an_unseen_change_of_cards_does_not_show(case):
    match, picker, compared = case.run(1).play_at_random(), random.Random(0), 0
    detector = CardLeakDetector(match.config.loaded)
    for step in steps_of(match):
        if step.after.result or (step.start >= 4 and picker.random() > 0.04):
            continue
        detector.inspect(step)
        for viewer in (None, step.after.to_act[-1]):
            worlds = (make() for make in detector.counterfactuals(step, viewer).generators)
            if world := next(filter(None, worlds), None):
                real, other = (observed(step, p, viewer) for p in (step.after, world.state))
                assert everything_in(other) == everything_in(real)
                compared += 1
    assert compared >= 2
    assert not detector.hints


SEALING = [
    case
    for case in CASES
    if case.game
    in ("one-mans-trash", "bidwar-blackjack", "christmas-shop-assistant", "nuke-nations")
    and case.options.get("plays") != "open"
]


@every_case_in(SEALING)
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
    real = {id(match.state.game), *map(id, match.state.zones)}
    reached, waiting = set(), [match.observe(0)]
    while waiting:
        thing = waiting.pop()
        if id(thing) in reached or isinstance(thing, type | types.ModuleType | types.FunctionType):
            continue
        reached.add(id(thing))
        assert not isinstance(thing, Match | State | SecureRandom)
        assert id(thing) not in real
        assert not (type(thing) is int and thing == 2**100 + 7)
        waiting += gc.get_referents(thing)
