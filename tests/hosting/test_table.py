"""A table's own rules: seats, clocks, stand-ins, undo and talk."""

import pytest

from hosts import INVISIBLE_NAMES, new_table
from kibitz import KibitzError
from kibitz.bots.background.learner import BackgroundLearner
from kibitz.hosting import limits
from kibitz.hosting.errors import NotAllowed, NotNow, Stale, TooMany, WrongToken
from kibitz.hosting.game.review import Review
from kibitz.hosting.table import actions, seating
from kibitz.hosting.util.rate_limit import RateLimit
from kibitz.terminal.seating import seat_players

BIDS, TRASH, SHOP = "bidwar-blackjack", "one-mans-trash", "christmas-shop-assistant"


def play(table, seat, move=None, **more):
    move = move or str(table.view(seat).moves[0])
    return actions.play(table, seat, move, f"r{table.length}", **more)


def play_scheduled(table):
    scheduled = table.scheduled_move()
    table.now = max(table.now, scheduled.due)
    actions.play_scheduled_move(
        table, scheduled, table.game.prepare_bot_move(scheduled.seat, "random")()
    )
    return scheduled


def finish(table):
    while table.to_act:
        play(table, table.to_act[0])
    return table


def notices(table):
    return [remark.text for remark in table.talk if remark.seat is None]


# Seats


def test_someone_who_leaves_the_lobby_loses_the_seat_and_its_key():
    table = new_table(TRASH, ["Ann", "Bo", None])
    seating.vacate(table, 0, 0)
    assert (table.host, seating.join(table, "Cy", "another")) == (1, 0)
    with pytest.raises(WrongToken):
        table.seat_of("Ann's key")


def test_only_the_host_changes_other_seats_and_only_before_play():
    table = new_table(TRASH, ["Ann", "Bo", None])
    with pytest.raises(NotAllowed):
        seating.vacate(table, 1, 0)
    with pytest.raises(NotAllowed):
        seating.add_bot(table, 1, 2, "easy")
    with pytest.raises(NotNow, match="taken"):
        seating.add_bot(table, 0, 1, "easy")
    with pytest.raises(KibitzError, match="no such seat"):
        seating.add_bot(table, 0, 3, "easy")
    seating.add_bot(table, 0, 2, "easy")
    assert table.status == "playing"
    with pytest.raises(NotNow, match="fixed"):
        seating.vacate(table, 0, 1)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("\ufeff  Ann\u00a0\tLee\r\n", "Ann Lee"),
        ("Ann\u202e\x1b\0", "Ann"),
        ("<b>'Ann\"</b>", "<b>'Ann\"</b>"),
        ("Zoe\u0308", "Zoë"),
        ("\U0001f469\u200d\U0001f680", "\U0001f469\u200d\U0001f680"),
        ("YOU", "YOU (2)"),
        ("You\ufe0f\u3164", "You\ufe0f\u3164 (2)"),
        ("\u2764\ufe0f", "\u2764\ufe0f"),
        ("\U0001fae8", "\U0001fae8"),  # an emoji that is newer than some Pythons
    ],
)
def test_a_name_is_kept_as_plain_text(typed, kept):
    assert new_table(BIDS, [typed, None]).occupants[0].name == kept


@pytest.mark.parametrize(("name", "why"), [(" \u200b\u200d", "blank"), ("x" * 41, "at most 40")])
def test_a_bad_name_is_refused(name, why):
    with pytest.raises(KibitzError, match=why):
        new_table(BIDS, [name, None])


@pytest.mark.parametrize("name", INVISIBLE_NAMES)
def test_a_name_that_draws_nothing_is_refused_at_a_table_and_in_the_terminal(name):
    with pytest.raises(KibitzError, match="blank"):
        new_table(BIDS, [name, None])
    with pytest.raises(KibitzError, match="blank"):
        seat_players([f"human:{name}"], 2)


def test_a_sitter_is_not_credited_with_what_the_last_one_said():
    table = new_table("nuke-nations", ["Ann", "Bo", None])
    actions.say(table, 1, "I will betray you all.")
    seating.vacate(table, 0, 1)
    seating.join(table, "Bo", "another Bo's key")
    assert [table.occupants[seat].since for seat in (0, 1)] == [0, 1]


def test_a_rematch_moves_everyone_on_and_waits_for_them():
    last = new_table(TRASH, ["Ann", "Bo", "random"])
    table = new_table(TRASH, [None] * 3)
    seating.seat_for_rematch(table, last, proposer=1)
    assert [table.occupants[seat].name for seat in range(3)] == ["Bot 1", "Ann", "Bo"]
    assert (table.status, table.host) == ("waiting", 2)
    with pytest.raises(NotNow):
        seating.join(table, "Cy", "a stranger's")
    seating.accept(table, table.seat_of("Ann's key"))
    assert table.status == "playing"


# Bots and clocks


def test_a_bot_waits_for_its_pace_and_longer_after_a_reveal():
    table = new_table(BIDS, ["Ann", "random"], pace=2)
    play(table, 0, "fold")
    assert play_scheduled(table).due == 4  # the first deal, and then its own pause
    (reveal,) = table.game.reveals(0)
    assert reveal.seconds >= 3
    assert table.asked_at >= 4 + 2 * reveal.seconds
    assert table.scheduled_move().due == 0  # its next bid is sealed, and not the last


def test_a_reveal_shows_what_the_rules_then_cleared_away():
    table = new_table(SHOP, ["Ann", "Bo"])
    move = table.view(0).moves[0]
    play(table, 0, str(move))
    play(table, 1, "pass")
    (reveal,) = table.game.reveals(1)
    _, hand, played = reveal.scene.parts[-2].parts
    assert (list(played.cards), set(hand.cards)) == (list(move.values[0]), {None})
    assert table.view(1).story[reveal.story_length - 1] == "Player 1 won the shopper."
    assert len(table.view(1).scene.parts[-2].parts) == 2


def test_a_bots_move_is_dropped_if_the_table_moved_on():
    table = new_table(TRASH, ["Ann", "Bo", "Cy"], clock=60)
    scheduled = table.scheduled_move()
    play(table, 0, "buy")
    actions.play_scheduled_move(table, scheduled, "spree")
    assert table.moves == [(0, "buy")]


def test_the_clock_moves_once_and_then_calls_in_a_bot():
    table = new_table(TRASH, ["Ann", "Bo", "Cy"], clock=60, pace=0)
    assert [play_scheduled(table).due for _ in range(2)] == [60, 120]
    assert "If you miss the next one too, a bot stands in." in table.talk_for(0)[1].text
    assert [remark.text for remark in table.talk_for(1)] == [
        *["Ann ran out of time, so a move was made for them."] * 2,
        "A bot is standing in for Ann.",
    ]
    assert table.occupants[0].away


def test_the_clock_moves_only_for_those_who_have_not():
    table = new_table(BIDS, ["Ann", "Bo", "Cy"], clock=60, pace=0)
    table.now = 50
    play(table, 0, "bet 9")
    play(table, 2, "bet 8")
    assert play_scheduled(table)[:3] == (60, 1, "clock")


def test_someone_who_left_takes_the_seat_back_by_asking_or_by_moving():
    table = new_table(TRASH, ["Ann", "Bo", "Cy"])
    seating.stand_in(table, 0)
    assert table.scheduled_move().by == "bot"
    seating.come_back(table, 0)
    assert table.scheduled_move() is None
    seating.stand_in(table, 0)
    play(table, 0, "buy")
    assert (table.scheduled_move(), notices(table)[-1]) == (None, "Ann is back.")


# Undo and hints


def test_undo_goes_back_to_before_my_last_move_under_a_new_number():
    table = new_table(TRASH, ["Ann", "random", "random"])
    with pytest.raises(NotNow, match="no move"):
        actions.undo(table, 0)
    play(table, 0, "buy")
    before, decision = table.view(0), table.decision
    play(table, 0)
    play_scheduled(table)
    actions.undo(table, 0)
    assert (table.view(0), table.moves) == (before, [(0, "buy")])
    with pytest.raises(Stale):
        play(table, 0, decision=decision)


def test_a_hint_is_for_my_own_move_at_a_table_that_allows_it():
    table = new_table(TRASH, ["Ann", "Bo", "Cy"])
    learner = BackgroundLearner(pytest.fail)
    assert actions.prepare_hint(table, 0, learner)().move in ("buy", "spree", "hunt")
    with pytest.raises(NotNow):
        actions.prepare_hint(table, 1, learner)
    with pytest.raises(NotAllowed):
        actions.prepare_hint(new_table(TRASH, ["Ann", "Bo", "Cy"], hints=False), 0, learner)


# Afterwards


def test_a_rating_waits_for_the_end_and_the_last_one_counts():
    table = new_table(SHOP, ["Ann", "Bo"], {"rounds": 1})
    with pytest.raises(NotNow):
        actions.rate(table, 0, 5, "")
    finish(table)
    for stars, comment, why in [(0, "", "1 to 5"), (6, "", "1 to 5"), (3, "x" * 2001, "2,000")]:
        with pytest.raises(KibitzError, match=why):
            actions.rate(table, 0, stars, comment)
    actions.rate(table, 0, 2, "")
    actions.rate(table, 0, 4, " Good.\r\n\r\nToo short. ")
    assert (table.ratings[0].stars, table.ratings[0].comment) == (4, "Good.\n\nToo short.")


def test_a_review_shows_every_card_and_the_same_in_either_direction():
    table = finish(new_table(SHOP, ["Ann", "Bo", "Cy"], {"rounds": 3}))
    review = Review(table.game.match)
    frames = [review.frame(step) for step in range(7)]  # the deal, then a reveal and a deal each
    assert frames[0].steps == 7
    assert frames[::-1] == [review.frame(step) for step in reversed(range(7))]
    assert [event.text for frame in frames for event in frame.events] == table.view(0).story
    assert all(all(panel.parts[1].cards) for frame in frames for panel in frame.scene.parts[-3:])
    with pytest.raises(KibitzError, match="0 to 6"):
        review.frame(7)


# Limits


def test_talk_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "REMARKS", 1)
    table = new_table(BIDS, ["Ann", "Bo"])
    with pytest.raises(KibitzError, match="at most 500"):
        actions.say(table, 0, "x" * 501)
    actions.say(table, 0, "x" * 500)
    with pytest.raises(TooMany):
        actions.say(table, 1, "y")


def test_a_full_journal_still_takes_moves(monkeypatch):
    table = new_table(BIDS, ["Ann", "Bo"], {"hands": 1})
    monkeypatch.setattr(limits, "ENTRIES", table.length)
    play(table, 0)
    with pytest.raises(TooMany):
        actions.retract(table, 0)
    assert finish(table).status == "finished"


def test_an_allowance_takes_a_burst_and_then_refills():
    now = 1000.0
    allowance = RateLimit(6, 60, "things a minute", lambda: now)

    def spendable(user):
        for count in range(99):
            try:
                allowance.spend(user)
            except TooMany:
                return count
        return None

    assert (spendable("Ann"), spendable("Ann"), spendable("Bo")) == (6, 0, 6)
    now += 20
    assert spendable("Ann") == 2
    now += 999
    assert spendable("Ann") == 6


# Private words


def test_private_talk_goes_on_after_the_game():
    table = finish(new_table(SHOP, ["Ann", "Bo", "Cy"], {"rounds": 1}))
    actions.say(table, 0, "Cy was lucky.", to=1)
    assert [len(table.talk_for(viewer)) for viewer in (0, 1, 2, None)] == [1, 1, 0, 0]


def test_a_private_message_is_heard_by_two_seats():
    table = new_table("nuke-nations", ["Ann", "Bo", "Cy", "random"])
    table.now = 50
    actions.say(table, 0, "Peace?", to=1)
    assert [len(table.talk_for(viewer)) for viewer in (0, 1, 2, None)] == [1, 1, 0, 0]
    assert table.active_at == 0
    for to, why in [(0, "another person"), (3, "Bots do not read"), (4, "no such seat")]:
        with pytest.raises(KibitzError, match=why):
            actions.say(table, 0, "Peace?", to=to)
    with pytest.raises(NotNow):
        actions.say(new_table(TRASH, ["Ann", "Bo", None]), 0, "Hello.", to=1)
