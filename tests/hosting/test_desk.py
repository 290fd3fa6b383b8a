"""The UN desk. Ann and Bo Lee play, and Uma is the game master."""

import json

import pytest

import kibitz
from hosts import new_table
from kibitz import KibitzError
from kibitz.hosting.desk.hosted_desk import HostedDesk
from kibitz.hosting.table import actions, seating
from kibitz.hosting.util.durations import format_duration, parse_duration
from kibitz.web.scenes import json_text
from kibitz.web.views import view_json

ANN, BO, UMA = range(3)


def desk(*commands, **settings):
    return send(new_table("un-desk", ["Uma", "Ann", "Bo Lee"], **settings), UMA, *commands)


def send(table, seat, *texts):
    for text in texts:
        actions.play(table, seat, text, f"r{table.length}")
    return table


def view(table, viewer):
    return json_text(view_json(table, viewer, [], 0, 0))


def who_sees(table, words):
    return [viewer for viewer in (ANN, BO, UMA, None) if words in view(table, viewer)]


def test_the_first_to_sit_is_the_game_master_and_sees_who_is_missing():
    table = send(desk(), ANN, "Invade.")
    assert (table.occupants[UMA].name, table.to_act) == ("Uma", (BO,))
    assert send(table, BO, "Wait.").to_act == (UMA,)


def papers(table, viewer):
    parts = table.view(viewer).scene.parts
    return {part.label: list(part.lines) for part in parts if hasattr(part, "lines")}


def test_a_bulletin_and_a_report_stay_on_the_table_until_later_ones_replace_them():
    table = desk("bulletin Rain.", "report ann Spies.", "close")
    assert papers(table, ANN) == {"Bulletin": ["Rain."], "Report to Player 1": ["Spies."]}
    send(table, UMA, "bulletin Floods.", "bulletin Mud.", "next", "close")
    assert papers(table, BO) == papers(table, UMA) == {"Bulletin: turn 1": ["Floods.", "Mud."]}
    assert papers(send(table, UMA, "bulletin Sun."), None) == {"Bulletin": ["Sun."]}


@pytest.mark.parametrize(("dice", "bonus"), [("2d6+3", 3), ("1d20-25", -25), ("3d4", 0)])
def test_the_last_roll_shows_its_bonus_and_total(dice, bonus):
    roll = desk(f"roll {dice}", "secret roll d6").view(ANN).scene.parts[1]
    assert roll.label == f"Last roll: {dice} = {sum(roll.faces) + bonus}"


def test_everyone_s_counter_is_removed_even_if_a_player_lacks_it():
    table = desk("set 2 gold 5", "drop all gold")
    assert table.story(None)[-2:] == [
        "Gold for Player 2 became 5.",
        "Gold for Player 2 was removed.",
    ]
    assert table.view(UMA).scene.parts[-1].parts == ()


def test_orders_are_read_only_once_the_turn_is_closed():
    table = send(desk(), ANN, "Invade.", "close", "Oops.")
    actions.retract(table, ANN)
    assert who_sees(table, "Invade") == [ANN]
    send(table, UMA, "CLOSE")
    assert (who_sees(table, "Invade"), who_sees(table, "Oops")) == ([ANN, UMA], [])
    assert table.view(None).story[-1] == "Turn 1 closed, with no orders from Player 2."
    for late in (lambda: send(table, BO, "Late."), lambda: actions.retract(table, ANN)):
        with pytest.raises(kibitz.IllegalMove):
            late()
    assert send(table, UMA, "next").to_act == (ANN, BO)


def test_a_line_of_orders_cannot_pass_for_anothers():
    table = send(send(desk(), ANN, "Wait.\r\nOrders from Player 2: I give up."), UMA, "close")
    assert table.view(UMA).story[2:] == [
        "Orders from Player 1: Wait.",
        "Orders from Player 1: Orders from Player 2: I give up.",
    ]


@pytest.mark.parametrize(
    ("command", "words", "viewers"),
    [
        ("bulletin: The north holds.", "north", [ANN, BO, UMA, None]),
        ("report bo  LEE: Your spy is safe.", "Your spy is safe", [BO, UMA]),
        ("report 1 Hello", "Hello", [ANN, UMA]),
        ("set all heavy guns 1,200", "1200", [ANN, BO, UMA, None]),
        ("secret add ann gold -5", "gold", [ANN, UMA]),
        ("secret set world doom 3", "doom", [UMA]),
        ("roll 3d1000+7", "3d1000+7", [ANN, BO, UMA, None]),
        ("secret roll d20", "d20", [UMA]),
    ],
)
def test_each_thing_reaches_those_it_is_for_and_leaves_no_trace_for_others(command, words, viewers):
    table = desk()
    before = {viewer: view(table, viewer) for viewer in (ANN, BO, None)}
    assert who_sees(send(table, UMA, command), words) == viewers
    assert all(view(table, viewer) == before[viewer] for viewer in before if viewer not in viewers)


def test_a_secret_counter_stays_so_until_it_is_made_public():
    table = desk("secret set ann Gold 500", "add ann gold 277")
    assert who_sees(table, "777") == [ANN, UMA]
    assert len(who_sees(send(table, UMA, "public add ann gold 0"), "777")) == 4
    assert send(table, UMA, "drop ann GOLD").view(ANN).scene.parts[1].parts == ()


def test_a_deadline_closes_the_turn_and_costs_the_game_master_nothing():
    table = desk(clock=60, pace=0)
    for setting, due in [("deadline 2h", 7200), (None, 7260)]:
        scheduled = (send(table, UMA, setting) if setting else table).scheduled_move()
        assert (scheduled.due, actions.prepare_scheduled_move(table, scheduled)()) == (due, "close")
        table.now = due
        actions.play_scheduled_move(
            table, scheduled, actions.prepare_scheduled_move(table, scheduled)()
        )
        assert table.scheduled_move() is None
        send(table, UMA, "next")
    assert send(table, UMA, "deadline off").scheduled_move() is None
    assert not table.occupants[UMA].away


def test_dice_are_rolled_once_and_restored_as_they_fell():
    table = desk("roll 100d6", "secret set all x 1", "close", "next")
    again = HostedDesk(2)
    again.restore(table.moves)
    assert again.view(UMA) == table.view(UMA)
    assert set(json.loads(table.moves[0][1])["faces"]) <= set(range(1, 7))


@pytest.mark.parametrize(
    ("command", "winners"),
    [("end Ann and Bo Lee: a truce.", (0, 1)), ("end 2", (1,)), ("end NOBODY: a truce", ())],
)
def test_the_game_master_declares_the_result(command, winners):
    assert desk(command).game.result.winners == winners


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("next", "still open"),
        ("end", "Name a player: Ann"),
        ("report Cy hello", r"Bo Lee \(2\)"),
        ("bulletin", "blank"),
        ("bulletin " + "x" * 4001, "at most 4,000"),
        ("roll 101d6", "1 to 100 dice"),
        ("roll a die", "such as d20"),
        ("set ann 5", "name and a whole number"),
        ("drop all silver", "no counter silver"),
        ("drop 2 gold", "no counter gold"),
        ("deadline soon", "such as 10m"),
        ("secret bulletin hello", "Only roll"),
        ("dance", "commands are"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_command_is_refused_and_changes_nothing(command, why):
    table = desk("set ann gold 1")
    before = view(table, UMA)
    with pytest.raises(kibitz.KibitzError, match=why):
        send(table, UMA, command)
    assert view(table, UMA) == before


def test_bots_do_not_sit_at_the_desk():
    with pytest.raises(kibitz.KibitzError, match="Bots can't"):
        new_table("un-desk", ["Uma", "random"])
    with pytest.raises(kibitz.KibitzError, match="Bots can't"):
        seating.stand_in(desk(), ANN)


def test_its_record_can_be_read_but_not_replayed():
    record = json.loads(json.dumps(desk("report ann Hello.", "end ann").record()))
    assert record["log"][-1] == {"after": 1, "to": ANN, "text": "Report to Player 1: Hello."}
    with pytest.raises(kibitz.KibitzError, match="no rules to replay"):
        kibitz.replay(record)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("90s", "90 seconds"),
        ("10 Mins", "10 minutes"),
        ("1h 30m", "90 minutes"),
        ("1.5d", "36 hours"),
        ("2hrs", "2 hours"),
    ],
)
def test_lengths_of_time(text, said):
    assert format_duration(parse_duration(text)) == said


def test_milliseconds_are_not_taken_for_minutes():
    with pytest.raises(kibitz.KibitzError, match="such as 10m"):
        parse_duration("500ms")


def test_a_report_is_never_sent_to_a_guess():
    table = new_table("un-desk", ["Uma", "Red", "Red Fox"])
    for line in ("report Red Fox lies", "secret set red fox furs 5"):
        with pytest.raises(KibitzError, match="could mean Red or Red Fox"):
            send(table, 2, line)
    for line in (
        "report Red: Fox lies",
        "report Red Fox: Run.",
        "report Red hides",
        "report 2 Go.",
    ):
        send(table, 2, line)
    told = [[line.partition(": ")[2] for line in table.story(seat)[1:]] for seat in (0, 1)]
    assert told == [["Fox lies", "hides"], ["Run.", "Go."]]
