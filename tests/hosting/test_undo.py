"""Undo among friends: who must agree, and which moves show something hidden."""

import random
from dataclasses import replace

import pytest

from hosts import new_table
from kibitz import new_match
from kibitz.engine.components.seats import SEATS
from kibitz.engine.play.disclosure import disclosure_test
from kibitz.hosting.errors import NotNow, Stale
from kibitz.hosting.game.hosted_match import HostedMatch
from kibitz.hosting.table import actions, seating
from kibitz.hosting.table import journal as j
from kibitz.hosting.table.state import Table
from kibitz.web.views import view_json

BAILOUT, TRASH, NUKES = "bailout", "one-mans-trash", "nuke-nations"


def play(table, move=None):
    seat = table.to_act[0]
    actions.play(table, seat, move or str(table.view(seat).moves[0]), f"r{table.length}")
    return seat


def bot_plays(table, move=None):
    scheduled = table.scheduled_move()
    actions.play_scheduled_move(
        table, scheduled, move or table.game.prepare_bot_move(scheduled.seat, "random")()
    )


def answer(table, seat, agrees=True):
    actions.answer_undo(table, seat, table.undo.latest.number, agrees)


def undo_seen(table, seat):
    return view_json(table, seat, [])["undo"]


def restarted(table, change=lambda entry: entry):
    def restore_game(past):
        hosted_game = HostedMatch(table.game.config)
        hosted_game.restore(*past)
        return hosted_game

    again = Table(table.header, [(0, change(e)) for e in table.unsaved], restore_game, 0)
    again.unsaved += table.unsaved
    return again


def test_a_move_is_undone_once_every_other_person_agrees_even_across_a_restart():
    table = new_table(BAILOUT, ["Ann", "Bo", "Cy"])
    before, first = table.view(None), play(table, "cut taxes")
    second = play(table)
    third = table.to_act[0]
    actions.undo(table, first)
    answer(table, second)
    answer(table, second)  # a double click
    answer(table, first)  # asking was already agreeing
    table = restarted(table)
    assert (len(table.moves), undo_seen(table, None)["waiting"]) == (2, [third])
    answer(table, third)
    assert (table.moves, table.view(None)) == ([], before)
    seen = undo_seen(restarted(table), first)
    assert (seen["state"], seen["move"], seen["later"]) == ("done", "cut taxes", 1)
    play(table)
    assert undo_seen(table, first) is None


def test_one_no_ends_a_request_and_it_can_t_be_made_again_for_that_move():
    table = new_table(BAILOUT, ["Ann", "Bo"])
    asker = play(table)
    actions.undo(table, asker)
    answer(table, asker, agrees=False)  # withdrawn, so it may be made again
    actions.undo(table, asker)
    with pytest.raises(Stale):
        actions.answer_undo(table, 1 - asker, 1, True)
    answer(table, 1 - asker, agrees=False)
    assert (len(table.moves), undo_seen(table, asker)["declined_by"]) == (1, 1 - asker)
    with pytest.raises(NotNow, match="declined"):
        actions.undo(table, asker)


def test_a_request_lapses_when_a_person_plays_on():
    table = new_table(BAILOUT, ["Ann", "Bo"])
    asker = play(table)
    actions.undo(table, asker)
    with pytest.raises(NotNow, match="already waiting"):
        actions.undo(table, asker)
    play(table)
    assert undo_seen(table, asker)["state"] == "lapsed"
    with pytest.raises(Stale):
        answer(table, 1 - asker)


def test_bots_are_not_asked_and_their_replies_are_undone_too():
    table = new_table(TRASH, ["Ann", "Bo", "random"])
    for _ in range(3):
        play(table, "hunt" if not table.moves else None)
    actions.undo(table, 0)
    bot_plays(table)  # it seals its discard, which shows nothing
    assert (undo_seen(table, 1)["waiting"], undo_seen(table, 1)["later"]) == ([1], 1)
    answer(table, 1)
    assert (len(table.moves), table.to_act) == (2, (0,))


def test_a_request_lapses_when_a_bot_s_move_shows_something(game_file):
    body = """
        @move
        def wait(self, seat: Seat) -> None:
            self.ask(self.left_of(seat))

        @move
        def roll(self, seat: Seat) -> None:
            self.say(f"{self.roll_die()}")
            self.ask(self.left_of(seat))
    """
    table = new_table(BAILOUT, ["Ann", "random", "Cy"])
    table.game = HostedMatch(new_match(game_file(body, head="players=3")).config)
    play(table, "wait")
    actions.undo(table, 0)
    bot_plays(table, "roll")
    assert (undo_seen(table, 0)["state"], actions.can_undo(table, 0)) == ("lapsed", False)


def test_someone_who_is_away_must_still_agree():
    table = new_table(BAILOUT, ["Ann", "Bo"])
    asker = play(table)
    seating.stand_in(table, 1 - asker)
    actions.undo(table, asker)
    bot_plays(table)
    assert (len(table.moves), undo_seen(table, asker)["waiting"]) == (2, [1 - asker])


def test_a_drawn_card_and_a_sealed_move_can_t_be_undone():
    table = new_table(TRASH, ["Ann", "Bo", "Cy"])
    play(table, "buy")
    with pytest.raises(NotNow, match="chance or a secret"):
        actions.undo(table, 0)
    table = new_table(NUKES, ["Ann", "Bo"])
    play(table)
    with pytest.raises(NotNow, match="take it back"):
        actions.undo(table, 0)
    play(table)
    assert [actions.can_undo(table, seat) for seat in (0, 1)] == [False, False]


def test_my_own_card_can_be_taken_back_but_it_stays_seen():
    table = new_table(TRASH, ["Ann", "Bo", "Cy"])
    play(table, "hunt")
    play(table)
    actions.undo(table, 0)
    answer(table, 1)
    answer(table, 2)
    assert (table.moves, actions.can_undo(table, 0)) == ([(0, "hunt")], False)


def test_only_the_asker_is_sent_the_move_and_private_talk_changes_nothing():
    table = new_table(BAILOUT, ["Ann", "Bo", "Cy"])
    asker = play(table, "cut taxes")
    actions.say(table, (asker + 1) % 3, "Psst.", (asker + 2) % 3)
    actions.undo(table, asker)
    for viewer in (None, (asker + 1) % 3):
        seen = undo_seen(table, viewer)
        assert (seen["move"], seen["number"], "cut taxes" in seen["line"]) == (None, 1, True)


def test_a_move_stored_without_its_disclosure_can_t_be_undone_by_friends():
    table = new_table(BAILOUT, ["Ann", "Bo"])
    asker = play(table)
    default = j.Moved(0, "", "person", None, 0).disclosure
    older = restarted(
        table, lambda e: replace(e, disclosure=default) if isinstance(e, j.Moved) else e
    )
    assert (actions.can_undo(table, asker), actions.can_undo(older, asker)) == (True, False)


def test_there_is_no_undo_at_the_desk():
    table = new_table("un-desk", ["Uma", "Ann", "Bo"])
    actions.play(table, 0, "Invade.", "1")
    with pytest.raises(NotNow, match="game master"):
        actions.undo(table, 0)


# What a move shows

SECRETS = """
    deck: Pile = hidden()
    hands: PerSeat[Hand] = private()
    table: Pile = public()
    wolf: Seat | None = hidden()
    notes: PerSeat[int] = private()
    total: int = public()

    def setup(self) -> None:
        self.deck.fill(STANDARD_DECK)
        self.deck.shuffle()
        for zone in (*self.hands, self.table):
            self.deck.deal(zone, 3)
        self.wolf = self.shuffled(self.seats)[0]
        self.notes = [self.roll_die(2) for _ in self.seats]

    @move
    def act(self, seat: Seat) -> None:
        {}
        self.ask(1)
"""


def disclosure_of(match, seat, move):
    judge = disclosure_test(match.state, SEATS[seat])
    match.play(seat, move)
    return judge(match.state.moves[-1][1])


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ("self.total += len(self.deck) + len(self.hands[1])", "nothing"),
        ("self.table.deal(self.hands[1])", "nothing"),
        ("self.tell(seat, 'Well done.')", "nothing"),
        ("self.hands[seat].move_all(self.table)", "own"),
        ("self.total = self.notes[seat]", "own"),
        ("self.deck.deal(self.hands[seat])", "secret"),
        ("self.deck.deal(self.hands[1])", "secret"),
        ("self.say(f'{self.deck.top}')", "secret"),
        ("self.hands[1].show(to=seat)", "secret"),
        ("self.total = int(self.table.top in self.hands[1])", "secret"),
        ("self.pass_around(self.hands)", "secret"),
        ("self.table.shuffle()", "secret"),
        ("self.total = self.roll_die()", "secret"),
        ("self.total = self.shuffled([1, 2])[0]", "secret"),
        ("self.tell(1, 'Psst.')", "secret"),
        ("self.total = sum(self.notes)", "secret"),
        ("self.notes[1] = 2", "secret"),
        ("self.notes = [2, 2, 2]", "secret"),
        # Whether these do anything depends on a secret, and the answer must not.
        ("if self.wolf is self.seats[1]: self.tell(1, 'Howl.')", "secret"),
        ("if self.notes[2] == 1: self.total = self.roll_die()", "secret"),
        (
            "if self.hands[1] & STANDARD_DECK.where(suit=Suit.SPADES): self.tell(1, 'Dig.')",
            "secret",
        ),
    ],
)
def test_what_a_move_shows_is_the_same_in_every_deal(game_file, effect, expected):
    path = game_file(SECRETS.format(effect), head="players=3, cards=STANDARD_DECK")
    assert {disclosure_of(new_match(path, seed=seed), 0, "act") for seed in range(8)} == {expected}


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        ("self.total += 1; self.tell(seat, 'Well done.')", "nothing"),
        ("self.total = self.roll_die()", "secret"),
        ("self.tell(1, 'Psst.')", "secret"),
    ],
)
def test_in_a_game_with_no_secrets_only_chance_and_private_words_count(game_file, effect, expected):
    body = f"total: int = public()\n@move\ndef act(self, seat): {effect}; self.ask(1)"
    assert disclosure_of(new_match(game_file(body)), 0, "act") == expected


@pytest.mark.parametrize(
    ("game", "kinds"),
    [
        (BAILOUT, {"nothing"}),
        (TRASH, {"nothing", "own", "secret"}),
        ("bidwar-blackjack", {"nothing", "own", "secret"}),
        ("christmas-shop-assistant", {"nothing", "secret"}),
        (NUKES, {"nothing", "secret"}),
    ],
)
def test_a_move_that_may_be_undone_drew_no_chance_and_the_test_changes_no_game(game, kinds):
    match, plain = new_match(game, 3, seed=1), new_match(game, 3, seed=1)
    picker, found = random.Random(1), set()
    while match.to_act and match.moves_made < 150:
        seat = match.to_act[0]
        move = picker.choice(match.legal_moves(seat))
        chance = repr(vars(match.state.zones.chance))
        found.add(shown := disclosure_of(match, seat, move))
        assert shown == "secret" or chance == repr(vars(match.state.zones.chance))
        plain.play(seat, move)
    assert (match.record(), match.position(), found) == (plain.record(), plain.position(), kinds)
