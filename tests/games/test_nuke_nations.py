"""Nuke Nations, rule by rule. Nations that a test gives no order send `build; bank`."""

import itertools
import json
import random

import pytest

import kibitz
from kibitz.compiler import cells
from support import VARIANTS, random_play, refusal, sampled_machines

GAME = "nuke-nations"
SECRETS = ("missiles", "shield", "reserve")


def world(players=3, options=None, **position):
    return kibitz.new_match(GAME, players, 1, options, position=position)


def turn(match, *orders):
    for seat, order in itertools.zip_longest(match.to_act, orders, fillvalue="build"):
        match.play(seat, order if ";" in order else f"{order}; bank")
    return match


def state(match, *keys):
    values = [match.position()[key] for key in keys]
    return values if keys[1:] else values[0]


def test_the_two_turns_in_the_rules():
    match = turn(world(4), "build; arm", "build; arm", "build; arm", "build; bank")
    turn(match, "build; arm", "build; shield", "build; arm", "build; bank")
    turn(
        match,
        "strike Brisk 3; bank",
        "build; arm",
        "strike Dunmar 3; shield",
        "inspect Corvo; spy Aurel",
    )
    assert state(match, "power", *SECRETS, "fallout") == [
        [11, 19, 11, 18], [1, 2, 3, 0], [False, False, True, False], [2, 0, 0, 7], 3
    ]  # fmt: skip
    turn(
        match,
        "strike Brisk 1; arm",
        "trade Corvo; shield",
        "strike Brisk 3; bank",
        "clean; spy Brisk",
    )
    assert state(match, "power", *SECRETS, "fallout", "launched", "turn") == [
        [8, 15, 20, 19], [2, 0, 0, 0], [False, True, True, False], [2, 0, 2, 7], 7, [4, 0, 3, 0], 5
    ]  # fmt: skip


def test_the_start_and_the_370_orders():
    match = world(8)
    assert state(match, "power", *SECRETS, "fallout") == [
        [10] * 8,
        [0] * 8,
        [False] * 8,
        [0] * 8,
        0,
    ]
    assert len(match.legal_moves(0)) == 160
    assert len(world(8, missiles=[6] * 8).legal_moves(7)) == 370


@pytest.mark.parametrize(
    "typed", ["STRIKE brisk 2;spy  CORVO", "spy Corvo, strike Brisk 2", "strike 2 2 and spy 3"]
)
def test_orders_are_read_as_people_type_them(typed):
    match = world(missiles=[2, 0, 0])
    match.play(0, typed)
    assert match.observe(0).sealed_move == "strike Brisk 2; spy Corvo"


@pytest.mark.parametrize(
    ("order", "why"),
    [
        ("strike Brisk 3; arm", "must be 1 or 2"),
        ("strike Brisk 0; arm", "must be 1 or 2"),
        ("trade Aurel; arm", "another nation"),
        ("build; spy Aurel", "another nation"),
        ("build", "could be 'build; bank', 'build; arm'"),
        ("build; clean", "Your secret order can be bank"),
        ("trade Hask; arm", "trade NATION"),
    ],
)
def test_a_bad_order_is_refused_with_the_reason(order, why):
    assert why in refusal(world(missiles=[2, 0, 0]), 0, order)


@pytest.mark.parametrize(
    ("orders", "power"),
    [
        (["trade Brisk", "trade Corvo", "clean"], [12, 12, 11]),
        (["trade Brisk", "trade Aurel", "trade Aurel"], [14, 14, 12]),
        (["inspect Brisk"], [10, 12, 12]),
    ],
)
def test_what_open_orders_earn(orders, power):
    assert state(turn(world(), *orders), "power") == power


def test_secret_orders():
    match = turn(
        world(4, missiles=[0, 5, 0, 0]),
        "build; bank",
        "build; arm",
        "build; shield",
        "build; spy Aurel",
    )
    assert state(match, *SECRETS) == [[0, 6, 0, 0], [False, False, True, False], [2, 0, 0, 3]]
    turn(match, "build; spy Brisk", "build; arm", "build; shield", "build; spy Corvo")
    assert state(match, *SECRETS) == [[0, 6, 0, 0], [False, False, True, False], [2, 0, 0, 3]]


def test_a_spy_reports_after_every_secret_order_and_to_its_sender_alone():
    match = turn(world(), "build; spy Brisk", "build; spy Corvo", "build; bank")
    assert (
        "Your spy reported: Brisk had 0 Missiles, its Shield down and 3 Reserve."
        in match.observe(0).log
    )
    assert "spy" not in " ".join(match.observe(2).log + match.observe(None).log)


def test_a_nation_is_sanctioned_once_and_its_strike_counts_for_nothing():
    match = world(missiles=[4, 2, 0], shield=[False, True, False])
    turn(match, "strike Brisk 3", "inspect Aurel", "inspect Aurel")
    assert state(match, "power", "missiles", "shield", "launched", "fallout") == [
        [7, 14, 14], [3, 2, 0], [False, True, False], [0, 0, 0], 0
    ]  # fmt: skip
    assert "The UN counted 4 Missiles in Aurel" in " ".join(match.observe(None).log)


def test_three_missiles_pass_an_inspection():
    match = turn(world(missiles=[3, 0, 0]), "strike Corvo 3", "inspect Aurel")
    assert state(match, "power") == [19, 10, 3]


def test_a_shield_stops_two_of_each_strike_and_then_goes_down():
    match = world(missiles=[3, 1, 0], shield=[False, False, True])
    turn(match, "strike Corvo 3", "strike Corvo 1")
    assert state(match, "power", "shield", "launched", "fallout") == [
        [13, 10, 9],
        [False] * 3,
        [3, 1, 0],
        1,
    ]


def test_a_shield_ordered_this_turn_is_too_late_for_it():
    match = turn(world(missiles=[1, 0, 0]), "strike Brisk 1", "build; shield")
    assert state(match, "power", "shield") == [[13, 9, 12], [False, True, False]]


def test_a_betrayal_passes_the_shield_and_is_not_answered():
    match = turn(
        world(missiles=[2, 6, 0], shield=[False, True, False]), "strike Brisk 2", "trade Aurel"
    )
    assert state(match, "power", "missiles", "shield") == [
        [16, 6, 12],
        [0, 6, 0],
        [False, True, False],
    ]


@pytest.mark.parametrize(("held", "each", "kept"), [(1, 0, 1), (5, 2, 1), (6, 3, 0)])
def test_retaliation_is_shared_equally_even_if_nothing_hit(held, each, kept):
    match = world(missiles=[1, 1, held], shield=[True, True, True])
    turn(match, "strike Corvo 1", "strike Corvo 1")
    assert state(match, "power", "missiles", "shield", "launched", "fallout") == [
        [10 - 3 * each] * 2 + [12 + 6 * each], [0, 0, kept], [True, True, False], [1, 1, 0],
        2 * each,
    ]  # fmt: skip


def test_retaliation_is_at_most_three_and_leaves_a_betrayer_out():
    match = turn(world(missiles=[1, 1, 6]), "strike Corvo 1", "strike Corvo 1", "trade Aurel")
    assert state(match, "power", "missiles") == [[13, 4, 15], [0, 0, 3]]


def test_two_nations_that_strike_each_other_answer_with_what_is_left():
    match = turn(world(missiles=[3, 1, 0]), "strike Brisk 1", "strike Aurel 1")
    assert state(match, "power", "missiles", "fallout") == [[16, 4, 12], [0, 0, 0], 4]


def test_accounts_are_summed_before_they_are_floored():
    match = turn(world(power=[0, 1, 0], missiles=[1, 0, 0]), "strike Brisk 1", "build", "clean")
    assert state(match, "power", "fallout") == [[3, 0, 1], 0]


@pytest.mark.parametrize(("fallout", "ends"), [(9, False), (10, True)])
def test_nobody_wins_when_fallout_reaches_its_limit(fallout, ends):
    match = turn(world(fallout=fallout, missiles=[1, 0, 0]), "strike Brisk 1")
    assert (match.result and (match.result.winners, match.result.scores)) == (
        ((), (15, 11, 14)) if ends else None
    )


def test_fallout_ends_the_last_turn_too_and_cleaning_can_save_it():
    def last(*others):
        return turn(world(turn=8, fallout=10, missiles=[1, 0, 0]), "strike Brisk 1", *others).result

    assert (last().winners, last("clean").winners) == ((), (0,))


@pytest.mark.parametrize(("launched", "winners"), [([2, 1, 0], (1,)), ([1, 1, 0], (0, 1))])
def test_a_tie_goes_to_fewer_launches_and_is_otherwise_shared(launched, winners):
    match = turn(world(turn=8, power=[10, 5, 9], reserve=[0, 5, 0], launched=launched))
    assert (match.result.scores, match.result.winners) == ((14, 14, 13), winners)


def test_all_secrets_are_shown_at_the_end_and_none_before():
    match = turn(world(options={"turns": 2}), "build; arm")
    assert match.observe(1).to_json()["view"]["missiles"] == [None, 0, None]
    assert turn(match).observe(None).to_json()["view"]["missiles"] == [2, 0, 0]


def test_seat_order_never_matters():
    match, mirror = world(4), world(4)
    names = ["Aurel", "Brisk", "Corvo", "Dunmar"]
    picker = random.Random(3)
    while match.to_act:
        for seat in range(4):
            order = picker.choice(
                [m for m in match.legal_moves(seat) if "arm" in m or "strike" in m]
            )
            match.play(seat, order)
            words = order.replace(";", "").split()
            mirror.play(
                3 - seat, " ".join(names[3 - names.index(w)] if w in names else w for w in words)
            )
        assert state(match, "power", *SECRETS) == [
            row[::-1] for row in state(mirror, "power", *SECRETS)
        ]
    assert state(match, "fallout") > 0


# What bots know


def test_secret_orders_that_a_nation_did_not_see_change_nothing_for_it_or_its_bot():
    one = turn(
        turn(world(), "build", "clean; arm", "build; spy Aurel"), "trade Brisk", "build; shield"
    )
    other = turn(
        turn(world(), "build", "clean; bank", "build; arm"), "trade Brisk", "build; spy Corvo"
    )
    assert state(one, *SECRETS) != state(other, *SECRETS)
    for viewer in (0, None):
        assert json.dumps(one.observe(viewer).to_json()) == json.dumps(
            other.observe(viewer).to_json()
        )
        assert one.observe(viewer).scene() == other.observe(viewer).scene()
    assert imagined(one, 0, 20) == imagined(other, 0, 20)
    bot = kibitz.new_bot("easy", seed=1)
    assert bot.choose(one.observe(0)) == bot.choose(other.observe(0))


def imagined(match, seat, count):
    """For each world, each nation's Missiles, Shield and Reserve."""
    found = []
    for machine in sampled_machines(match.observe(seat), count, seed=1):
        rows = (machine.memory[machine.layout.fields[key] + cells.ITEMS :] for key in SECRETS)
        found.append(tuple(zip(*(row[: match.players].tolist() for row in rows), strict=True)))
    return found


def worlds_that_fit(match):
    """For two nations, by trying every run of Brisk's secret orders against what Aurel saw."""
    record, fits = match.record(), set()
    heard = match.observe(0).to_json()
    secrets = ["bank", "arm", "shield", "spy Aurel"]
    for run in itertools.product(secrets, repeat=state(match, "turn") - 1):
        twin, run = kibitz.replay(record | {"moves": []}), iter(run)
        try:
            for made in record["moves"]:
                opened = made["move"].partition(";")[0]
                twin.play(made["seat"], f"{opened}; {next(run)}" if made["seat"] else made["move"])
        except kibitz.IllegalMove:
            continue
        if twin.observe(0).to_json() == heard and not twin.result:
            fits.add(tuple(zip(*state(twin, *SECRETS), strict=True)))
    return fits


@pytest.mark.statistical
@pytest.mark.parametrize("seed", range(8))
def test_a_bot_imagines_exactly_the_worlds_that_fit(seed):
    match, picker = world(2, {"fallout_per_nation": 50}), random.Random(seed)
    for _ in range(4):
        for seat in (0, 1):
            legal = match.legal_moves(seat)
            warlike = [move for move in legal if "strike" in move] or [
                m for m in legal if "arm" in m
            ]
            match.play(seat, picker.choice(warlike if picker.random() < 0.6 else legal))
    assert set(imagined(match, 0, 4000)) == worlds_that_fit(match)


@pytest.mark.parametrize(("players", "options"), VARIANTS[GAME], ids=str)
def test_imagined_worlds_agree_with_a_fresh_spy_report(players, options):
    checked = 0
    for seed in range(2):
        for match in random_play(kibitz.new_match(GAME, players, 1, options), seed):
            if len(match.to_act) == players:
                position, truth = match.position(), list(zip(*state(match, *SECRETS), strict=True))
                for seat in range(players):
                    known = {seat, *[position["spied"][seat]] * (position["secret"][seat] == "spy")}
                    for each in imagined(match, seat, 3):
                        assert [each[nation] for nation in known] == [
                            truth[nation] for nation in known
                        ]
                    checked += len(known) - 1
    assert checked
