"""What a table does for someone who is not there, and what it tells of that."""

from collections import Counter

import pytest

import kibitz
from hosts import new_table
from kibitz import KibitzError
from kibitz.engine.loader.registry import find_game
from kibitz.engine.play.config import MatchConfig
from kibitz.hosting.errors import NotNow, Stale
from kibitz.hosting.game.hosted_match import HostedMatch
from kibitz.hosting.table import actions, seating
from kibitz.web.views import view_json

BIDS, NUKES = "bidwar-blackjack", "nuke-nations"
PEOPLE = ["Ann", "Bo", "Cy"]


def play_scheduled(table):
    scheduled = table.scheduled_move()
    table.now = max(table.now, scheduled.due)
    actions.play_scheduled_move(
        table, scheduled, actions.prepare_scheduled_move(table, scheduled._replace(bot="random"))()
    )


def play(table, seat, move):
    actions.play(table, seat, move, f"r{table.length}")


def missed_turn(draft=""):
    """Ann runs out of time. The deal and everything else are the same each time."""
    table = new_table(NUKES, PEOPLE, clock=60, pace=0)
    actions.save_draft(table, 0, draft)
    for seat in (1, 2):
        play(table, seat, "clean; arm")
    play_scheduled(table)
    return table


def test_an_absent_nation_builds_and_only_it_learns_which_secret_order_was_drawn():
    drawn, seen_by_others = Counter(), set()
    for _ in range(150):
        table = missed_turn()
        (_, move) = table.moves[-1]
        drawn[move] += 1
        assert f"your move was {move}." in table.talk_for(0)[-1].text
        views = [view_json(table, viewer, []) | {"id": ""} for viewer in (1, 2, None)]
        seen_by_others.add(repr(views))
    assert set(drawn) == {"build; bank", "build; arm", "build; shield"}
    assert min(drawn.values()) >= 15  # a fair draw fails this less than once in a billion runs
    assert len(seen_by_others) == 1


@pytest.mark.parametrize(
    ("draft", "moves"),
    [
        ("trade cor", {"trade Corvo; bank", "trade Corvo; arm", "trade Corvo; shield"}),
        ("spy Brisk", {"build; spy Brisk"}),
    ],
)
def test_an_absent_nation_keeps_the_order_that_it_had_chosen(draft, moves):
    assert {missed_turn(draft).moves[-1][1] for _ in range(60)} == moves


def test_a_draft_is_secret_can_be_taken_back_and_lasts_for_one_question():
    table = new_table(NUKES, PEOPLE, clock=60, pace=0)
    before, table.now = [view_json(table, viewer, []) for viewer in (1, None)], 5
    actions.save_draft(table, 0, "clean")
    assert (view_json(table, 0, [])["draft"], table.active_at) == ("clean", 0)
    assert [view_json(table, viewer, []) for viewer in (1, None)] == before
    actions.save_draft(table, 0, "")
    actions.save_draft(table, 1, "clean")
    for _ in PEOPLE:
        play_scheduled(table)
    assert [move.split(";")[0] for _, move in table.moves] == ["build", "clean", "build"]
    assert [occupant.draft for occupant in table.occupants.values()] == [""] * 3


def test_a_draft_must_begin_a_move_that_is_owed():
    table = new_table(NUKES, PEOPLE)
    for text, why in [
        ("build; arm", "not the beginning of a move"),
        ("strike Brisk 3", "You can't strike"),
        ("nonsense", "not a move here"),
        ("trade", "could be trade Brisk or trade Corvo"),
    ]:
        with pytest.raises(KibitzError, match=why):
            actions.save_draft(table, 0, text)
    with pytest.raises(Stale):
        actions.save_draft(table, 0, "clean", decision=7)
    play(table, 0, "build; arm")
    with pytest.raises(NotNow):
        actions.save_draft(table, 0, "clean")


def test_a_stand_in_keeps_the_order_that_was_chosen_too():
    table = new_table(NUKES, PEOPLE)
    actions.save_draft(table, 0, "inspect Corvo")
    seating.stand_in(table, 0)
    play_scheduled(table)
    assert table.moves[0][1].startswith("inspect Corvo; ")


@pytest.mark.parametrize(
    ("absent", "moves"),
    [
        ('"pick 2"', {"pick 2"}),
        ('["pick 1", "pick 3", "pick 9", "jump"]', {"pick 1", "pick 3"}),
        ('"pick 9"', {None}),
    ],
)
def test_a_designer_names_one_move_or_several_and_a_bot_chooses_if_none_is_legal(
    game_file, absent, moves
):
    body = "@move(number=range(4))\ndef pick(self, seat, number: int): self.ask(0)"
    loaded = find_game(game_file(body, head=f"players=2, absent={absent}"))
    hosted_game = HostedMatch(MatchConfig.checked(loaded, 2, 1, None))
    assert {hosted_game.absent_move(0) for _ in range(60)} == moves


def test_absent_must_be_text(game_file):
    with pytest.raises(KibitzError, match="a move or a list of moves"):
        find_game(game_file("@move\ndef go(self, seat): pass", head="players=2, absent=[3]"))


def test_with_no_clock_the_table_waits():
    table = new_table(BIDS, PEOPLE, pace=0)
    table.now = 10**9
    assert (table.scheduled_move(), table.deadline) == (None, None)


def test_the_game_waits_while_every_person_is_away_and_the_clock_then_starts_again():
    table = new_table(NUKES, ["Ann", "Bo", "random"], clock=60, pace=0)
    while table.scheduled_move():
        play_scheduled(table)
    assert (len(table.moves), table.status, table.deadline) == (6, "playing", None)
    assert view_json(table, None, [])["deserted"]
    table.now = 9_000
    actions.resume(table, 1)
    assert (table.deadline, table.scheduled_move()[1:3]) == (9_060, (0, "bot"))


def test_a_record_says_which_moves_were_made_for_an_absent_person():
    table = new_table(NUKES, ["Ann", "Bo", "random"], {"turns": 4}, clock=60, pace=0)
    for _ in range(3):
        play(table, 1, "build; bank")
        play_scheduled(table)
        play_scheduled(table)
    play_scheduled(table)
    actions.resume(table, 0)  # which takes back what the stand-in has just sealed
    for seat in (0, 1):
        play(table, seat, "build; bank")
    play_scheduled(table)
    record = table.record()
    by = [[made.get("by") for made in record["moves"] if made["seat"] == seat] for seat in range(3)]
    assert by == [["clock", "clock", "stand-in", None], [None] * 4, [None] * 4]
    assert kibitz.replay(record).result == table.game.result
