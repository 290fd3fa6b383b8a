"""What must hold of every game, at every player count and on varied options."""

import json
import random
from collections import Counter

import pytest

import kibitz
from kibitz.engine.components.card_events import Dealt, MovedAll, Picked, Shown
from kibitz.engine.components.zones import info_of
from kibitz.engine.loader.registry import find_game
from kibitz.lab.simulation import Simulation
from support import (
    CASES,
    QUICK_CASES,
    VARIANTS,
    assert_paths_agree,
    quick_sample,
    random_play,
    sampled_worlds,
)

every_case = pytest.mark.parametrize("case", quick_sample(CASES, quick=QUICK_CASES), ids=str)


def test_the_variants_try_every_option():
    for game in kibitz.engine.loader.registry.built_in_names():
        tried = {name for _, options in VARIANTS[game] for name in options}
        assert tried == set(find_game(game).spec.options)


@every_case
def test_it_ends_with_a_result(case):
    total = Simulation.create(*case, ["random"], seed=1).tally(range(500))
    assert sum(total.win_share) + total.unwon / 500 == pytest.approx(1)
    run = case.run(1)
    match = run.play_at_random()  # which counts the cards after each move
    run.require_replay()
    assert len(match.result.scores) == case.players
    assert match.result.reason
    assert all(match.legal_moves(seat) == [] for seat in range(case.players))


@pytest.mark.parametrize("case", [c for c in CASES if c.game == "bidwar-blackjack"], ids=str)
def test_chips_are_conserved(case):
    chips = set()
    for match in random_play(case.match(2)):
        position = match.position()
        assert min(*position["chips"], position["pot"]) >= 0
        chips.add(sum(position["chips"]) + position["pot"])
    assert len(chips) == 1


@every_case
def test_interpreted_and_compiled_agree_move_for_move(case):
    for seed in range(4):
        assert_paths_agree(*case, seed)


@every_case
def test_a_simulated_game_can_be_had_as_a_record(case):
    plan = Simulation.create(*case, ["random"], seed=3)
    total, match = plan.tally(range(7, 8)), plan.match(7)
    passes = sum(move.type.is_built_in and str(move) == "pass" for _, move in match.state.moves)
    assert (total.decisions, total.scores) == (match.moves_made - passes, list(match.result.scores))
    assert kibitz.replay(match.record(), case.game).result == match.result


@every_case
def test_records_replay_at_any_moment(case):
    picker = random.Random(0)
    for match in random_play(case.match(4)):
        if match.result or picker.random() < 0.01:
            copy = kibitz.replay(json.loads(json.dumps(match.record())), case.game)
            assert copy.record() == match.record()
            assert copy.position() == match.position()
            assert copy.observe(0).to_json() == match.observe(0).to_json()


@every_case
def test_listed_moves_are_distinct_and_are_the_only_ones_accepted(case):
    offered, picker = set(), random.Random(0)
    answers = {verb.name for verb in case.match(5).config.spec.clauses if verb.is_built_in}
    for match in random_play(case.match(5)):
        for seat in match.to_act[:1]:
            legal, before = match.legal_moves(seat), match.moves_made
            assert len(set(legal)) == len(legal) > 0
            others = sorted(offered - set(legal))
            for move in picker.sample(others, min(len(others), 2)):
                # An answer is no move at all while some other question is being asked.
                is_answer = move.split()[0] in answers
                refusal = "can't|not a" if is_answer else r"^You can't .+: .+\.$"
                with pytest.raises(kibitz.IllegalMove, match=refusal):
                    match.play(seat, move)
            assert match.moves_made == before
            offered.update(legal)


@every_case
def test_every_viewer_gets_a_scene_with_a_note_for_each_move(case):
    picker = random.Random(0)
    for match in random_play(case.match(6)):
        if match.result or picker.random() < 0.15:
            for viewer in (None, 0, *match.to_act[:1]):
                seen = match.observe(viewer)
                clauses = {one for move in seen.legal_moves for one in move.split("; ")}
                assert set(seen.scene().notes) == clauses


def certainties(journal, viewer):
    """Cards that a viewer saw go to a place, from which none has since left unseen."""
    sure = {}
    for entry in journal:
        if isinstance(entry, Dealt | Picked | MovedAll):
            source, target = (sure.setdefault(p.number, Counter()) for p in entry[:2])
            if entry.face_up or entry.source.open_to(viewer) or entry.target.open_to(viewer):
                source -= Counter(entry.cards)
                target += Counter(entry.cards)
            else:
                if isinstance(entry, MovedAll):
                    target += source
                source.clear()
        elif isinstance(entry, Shown) and entry.to in (None, viewer):
            sure.setdefault(entry.zone.number, Counter()).__ior__(Counter(entry.cards))
    return sure


@every_case
def test_sampled_worlds_keep_what_the_seat_knows(case):
    picker, checked = random.Random(0), 0
    for match in random_play(case.match(7)):
        if not match.to_act or (checked and picker.random() > 0.1):
            continue
        seat, zones = match.to_act[0], list(match.state.zones)
        sure = certainties(match.state.zones.events, seat)
        for world in sampled_worlds(match.observe(seat), 3):
            checked += 1
            dealt = Counter(card for cards in world.values() for card in cards)
            assert dealt == Counter(match.config.spec.cards - match.state.zones.box)
            for number, cards in world.items():
                real = zones[number]
                assert len(cards) == len(real)
                assert sure.get(number, Counter()) <= Counter(cards)
                if info_of(real).open_to(seat):
                    assert cards == list(real)


@every_case
def test_search_bots_choose_legal_moves_until_the_game_ends(case):
    """They play a compiled copy of the match, so their record is played again without one."""
    played = Simulation.create(*case, ["search:3"], seed=1).match(0)
    record, places = played.record(), set()
    match = kibitz.replay(record | {"moves": [], "result": None}, case.game)
    for made in record["moves"]:
        places.add(match.legal_moves(made["seat"]).index(made["move"]))
        match.play(made["seat"], made["move"])
    assert match.result
    assert match.result == played.result
    assert places != {0}, "The bots took the first legal move every time."
