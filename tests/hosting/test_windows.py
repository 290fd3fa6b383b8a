"""A window for reactions never shows who could have reacted."""

import asyncio
import threading

import pytest

from hosts import new_host
from kibitz import new_match
from kibitz.engine.errors import IllegalMove
from kibitz.engine.loader.registry import find_game
from kibitz.engine.play.config import MatchConfig
from kibitz.hosting.errors import NotNow
from kibitz.hosting.game.hosted_match import HostedMatch
from kibitz.hosting.game.review import Review
from kibitz.hosting.storage.table_store import _derived_columns
from kibitz.hosting.table import actions, seating, window
from kibitz.hosting.table.downtime import Downtime
from kibitz.hosting.table.journal import Settings, TableHeader
from kibitz.hosting.table.state import Table
from kibitz.web.live import Feed
from kibitz.web.views import view_json
from support import EXAMPLES, FIXTURES, finished

FOOD_FIGHT, QUIZ = str(EXAMPLES / "food_fight.py"), str(FIXTURES / "quiz_night.py")
PEOPLE = ["Ann", "Bo", "Cy"]
ANN, BO, CY = range(3)
BUNS, WHISTLE = ["Bun", "Bun"], ["Bun", "Whistle"]


def table_with(hands, occupants=PEOPLE, game=FOOD_FIGHT, **settings):
    pile = {"kitchen" if game == FOOD_FIGHT else "deck": ["..."]}
    config = MatchConfig.checked(find_game(game), 3, 1, None, position={"hand": hands} | pile)
    header = TableHeader("t", "match", "game", 3, {"options": {}}, Settings(pace=0, **settings))
    table = Table(header, [], lambda _: HostedMatch(config), 0)
    for seat, name in enumerate(occupants):
        if name == "random":
            seating.seat_bot(table, seat, name)
    for name in occupants:
        if name != "random":
            seating.join(table, name, name)
    return table


def play(table, seat, move):
    actions.play(table, seat, move, f"r{table.length}")


def thrown(bo=BUNS, cy=BUNS, occupants=PEOPLE, **settings):
    table = table_with([WHISTLE, bo, cy], occupants, **settings)
    play(table, ANN, "play Bun")
    return table


def run_until(table, time, bot_move="pass"):
    """Does what a room would. It gives the table after each change."""
    while (due := table.scheduled_move()) and due.due <= time and not due.stopped:
        table.now = max(table.now, due.due)
        actions.play_scheduled_move(table, due, bot_move)
        yield table
    table.now = time


def wait(table, time, bot_move="pass"):
    list(run_until(table, time, bot_move))


class Bystander:
    """Keeps all that reaches a seat or a spectator, and when."""

    def __init__(self, key):
        self.watchers, self.learning, self.received = {}, [], []
        self._feed = Feed(self, key, None)

    def look(self, table):
        if message := self._feed.next_message(table):
            self.received.append(message)
        if (summary := _derived_columns(table)["summary"]) not in self.received:
            self.received.append(summary)


def overheard(table, first_move, asked, answer, watchers):
    bystanders = list(map(Bystander, watchers))

    def look():
        for bystander in bystanders:
            bystander.look(table)

    play(table, ANN, first_move)
    look()
    for second in range(1, 20):
        for _ in run_until(table, second):
            look()
        if second == 2 and answer and table.is_asked(asked) and table.window:
            play(table, asked, answer)
            look()
            actions.retract(table, asked)
            look()
            play(table, asked, answer)
        look()
    return [bystander.received for bystander in bystanders]


@pytest.mark.parametrize("answer", ["pass", None])
@pytest.mark.parametrize("clock", [None, 60])
@pytest.mark.parametrize("bo", ["Bo", "random", "away"])
def test_bystanders_receive_the_same_whether_a_seat_could_not_react_or_would_not(answer, clock, bo):
    heard = []
    for hand in (BUNS, WHISTLE):
        table = table_with([WHISTLE, hand, BUNS], ["Ann", bo, "Cy"], clock=clock)
        if bo == "away":
            seating.stand_in(table, BO)
        heard.append(overheard(table, "play Bun", BO, answer, ["Ann", "Cy", None]))
        assert table.view(ANN).prompt == "Who gets it?"
    assert heard[0] == heard[1]


@pytest.mark.parametrize("answer", ["skip", None])
def test_an_optional_choice_hides_that_there_was_nothing_to_choose(answer):
    tables = [table_with([[card], ["Dud"], ["Dud"]], game=QUIZ) for card in ("Ace", "Dud")]
    had, had_not = (overheard(table, "begin", ANN, answer, ["Bo", None]) for table in tables)
    assert had == had_not
    assert [table.view(ANN).prompt for table in tables] == ["Take a prize."] * 2


def test_a_choice_whose_options_can_be_counted_has_no_window():
    table = table_with([["Soup"], BUNS, BUNS])
    play(table, ANN, "play Soup")
    wait(table, 6)
    assert (table.window, table.to_act, table.deadline) == (None, (BO,), None)


def test_only_a_holder_is_asked_and_nobody_is_charged_for_silence():
    table = thrown(cy=WHISTLE, clock=60)
    bo, cy = (view_json(table, seat, []) for seat in (BO, CY))
    assert (bo["to_act"], bo["legal_moves"], bo["prompt"]) == ((), [], "")
    assert (cy["to_act"], cy["legal_moves"]) == ((CY,), ["whistle", "pass"])
    with pytest.raises(IllegalMove, match="not your move"):
        play(table, BO, "pass")
    with pytest.raises(NotNow):
        actions.ask_for_time(table, BO)
    wait(table, 6)
    assert (table.to_act, table.talk, table.occupants[CY].missed) == ((ANN,), [], 0)


def test_a_reaction_is_made_at_once_only_if_no_earlier_seat_could_have_one():
    first, second = thrown(bo=WHISTLE), thrown(cy=WHISTLE)
    play(first, BO, "whistle")
    assert first.story(None)[-1] == "Player 2 played a Whistle."
    play(second, CY, "whistle")
    wait(second, 5.9)
    assert second.story(None)[-1] == "Player 1 played a Bun."
    wait(second, 6)
    play(second, ANN, "whistle")
    wait(second, 12)
    assert second.story(None)[-1] == "The Whistle was cancelled."


def test_a_holder_may_ask_for_time_and_is_then_seen_thinking_until_the_clock_runs_out():
    table = thrown(cy=WHISTLE, clock=60)
    actions.ask_for_time(table, CY)
    wait(table, 65)
    assert (table.to_act, table.deadline) == ((CY,), 66)
    wait(table, 66)
    assert table.to_act == (ANN,)


def test_the_only_seat_that_might_react_need_not_wait_once_it_has_been_seen_thinking():
    table = thrown(bo=[], cy=WHISTLE)
    actions.ask_for_time(table, CY)
    play(table, CY, "pass")
    assert table.to_act == (ANN,)


def test_nobody_waits_when_everyone_knows_that_nobody_can_react():
    table = table_with([WHISTLE, [], []])
    play(table, ANN, "play Bun")
    wait(table, 0)
    assert table.to_act == (ANN,)


def test_a_card_whose_copies_are_all_in_plain_sight_is_not_waited_for():
    position = {"hand": [BUNS] * 3, "floor": ["Whistle"] * 6, "kitchen": ["..."]}
    game = HostedMatch(MatchConfig.checked(find_game(FOOD_FIGHT), 3, 1, None, position=position))
    game.repeat(ANN, "play Bun")
    assert game.offer.candidates == []


@pytest.mark.parametrize("hand", [BUNS, ["Tray"]])
def test_a_person_among_bots_is_never_hurried_or_kept_waiting_for_their_own_sake(hand):
    table = table_with([BUNS, hand, []], ["random", "Bo", "random"])
    for move in ("play Bun", "", "choose 2"):
        actions.play_scheduled_move(table, table.scheduled_move(), move)
    wait(table, 0)
    if hand == BUNS:
        assert table.story(None)[-1] == "Splat! That made 1 for Player 2."
        assert not actions.can_undo(table, BO)  # Being passed for is no move.
    else:
        assert (table.to_act, table.scheduled_move()) == ((BO,), None)


@pytest.mark.parametrize(
    ("settings", "seconds"), [({}, 6), ({"clock": 86_400}, 10_800), ({"reaction_time": 30}, 30)]
)
def test_a_slow_table_has_a_long_window(settings, seconds):
    assert thrown(**settings).deadline == seconds


def test_answers_outlast_a_restart_and_the_outage_is_not_counted():
    table = thrown(cy=WHISTLE)
    play(table, CY, "whistle")

    def restore(past):
        game = HostedMatch(table.game.config)
        game.restore(*past)
        return game

    again = Table(table.header, [(0, entry) for entry in table.unsaved], restore, 100)
    again.downtime = Downtime(((1, 100),))
    assert (again.deadline, again.view(CY).sealed_move) == (105, "whistle")
    wait(again, 105)
    assert again.story(None)[-1] == "Player 3 played a Whistle."


def test_a_replay_has_no_step_in_which_everyone_only_passes():
    match = finished(new_match(FOOD_FIGHT, 3, 1))
    review = Review(match)
    assert "pass" in [str(move) for _, move in match.state.moves]
    assert all(review.frame(step).events for step in range(1, review.frame(0).steps))


def test_a_hint_is_for_a_holder_alone():
    table = thrown(cy=WHISTLE)
    assert callable(actions.prepare_hint(table, CY, None))
    with pytest.raises(NotNow):
        actions.prepare_hint(table, BO, None)


def test_a_bot_that_is_still_thinking_does_not_hold_the_window_open(tmp_path, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(window, "bot_seconds", lambda bots: 0.2)
    monkeypatch.setattr(HostedMatch, "prepare_bot_move", lambda *_: lambda: released.wait() and "")
    host = new_host(tmp_path, FOOD_FIGHT)

    async def scenario():
        table = thrown(bo=WHISTLE, occupants=["Ann", "random", "random"])
        stored = host.new_table("food_fight", 3, None, table.settings)
        table.header, room = stored.header, host.room(stored.header.id)
        table.now = table.asked_at = stored.now + 1
        async with host.running(web=True), asyncio.timeout(60):
            await host.store.create(table, None)
            room._table = table  # Its stated hands are not in its header.
            room.wake()
            while not table.to_act:
                await asyncio.sleep(0.02)
            released.set()
        assert table.view(ANN).prompt == "Who gets it?"

    try:
        asyncio.run(scenario())
    finally:
        released.set()
