"""A sealed move that the rules never tell must not show in where the cards have gone."""

from contextlib import nullcontext

import pytest

import kibitz
from kibitz.check.checker import Checker, check
from kibitz.check.faults import Fault
from kibitz.engine.components.zones import info_of
from kibitz.engine.loader.registry import find_game
from support import assert_card_trackers_agree, play_both_ways, quick_sample, sampled_worlds

TOP = 'ROLES = Cards([Card("Fox"), Card("Hen"), Card("Owl"), Card("Pig"), Card("Yak")])'
BODY = """
    bag: Pile = hidden()
    spare: Pile = hidden()
    roles: PerSeat[{held}
    def setup(self):
        self.spare.fill(ROLES)
        self.spare.shuffle()
        for seat in self.seats:
            self.spare.deal(self.roles[seat])
            self.roles[seat].show(to=seat)
    def start(self):
        self.ask_sealed(self.seats, self.meddle, then=self.dawn)
    def swap(self, one, other):
        one.move_all(self.bag)
        other.move_all(one)
        self.bag.move_all(other)
    @move
    def meddle(self, seat, one: Seat, other: Seat):
        if one >= other:
            raise IllegalMove("name the earlier seat first")
        mine, theirs = self.roles[one], self.roles[other]
        {night}
    def dawn(self):
        {dawn}
        self.ask(1, self.point)
    @move
    def point(self, seat, who: Seat):
        self.end("the pointing", winners=[who])
"""
SWAP = "if seat == 0: self.swap(mine, theirs)"
HIDDEN = """with unseen(self.roles, self.bag, by=seat):
            if seat > 0: return
            self.swap(mine, theirs)"""
FACE_DOWN, IN_HAND = "Pile] = hidden()", "Hand] = private()"


@pytest.fixture
def farmyard(game_file):
    def write(night, held=FACE_DOWN, dawn="pass"):
        body = BODY.format(night=night, held=held, dawn=dawn)
        return game_file(body, top=TOP, head="players=4, cards=ROLES")

    return write


def after_night(game, choice):
    return play_both_ways(game, f"meddle {choice}", *["meddle 1 2"] * 3, seed=3)


@pytest.mark.parametrize(
    "planted",
    [
        (SWAP,),
        (SWAP, IN_HAND),
        (SWAP, FACE_DOWN, "for s in self.seats: self.roles[s].show(to=s)"),
        ("if seat == 0 and one == 1: self.swap(mine, self.spare)",),
        ("if seat == 0 and other == 2:\n            with unseen(self.roles, self.bag): pass",),
        ("with unseen(mine, theirs, self.bag):\n            " + SWAP,),
    ],
)
def test_check_reports_a_view_that_betrays_a_sealed_move(farmyard, planted):
    checks = Checker(find_game(farmyard(*planted)), None, None)
    with pytest.raises(Fault, match=r"line 19: .* chose `meddle .* `with unseen\(\.\.\.\):`"):
        checks.inspect_steps(checks.play_random_games())


@pytest.mark.parametrize("held", quick_sample([FACE_DOWN, IN_HAND], quick=[FACE_DOWN]))
@pytest.mark.parametrize("night", [HIDDEN, SWAP + "; self.say(f'{one} and {other} swapped.')"])
def test_a_swap_that_is_hidden_or_told_is_no_leak(farmyard, night, held):
    checks = Checker(find_game(farmyard(night, held)), None, None)
    checks.inspect_steps(checks.play_random_games())
    assert checks.report.passed[-1] == "No secret was given away."


@pytest.mark.parametrize("hidden", [False, True])
def test_a_sealed_choice_is_followed_to_the_later_move_that_acts_on_it(game_file, hidden):
    block = "with unseen(self.roles, self.bag)" if hidden else "if True"
    body = BODY.format(held=FACE_DOWN, night="if seat == 0: self.pair = [one, other]", dawn="pass")
    body = body.replace("self.ask(1, self.point)", "self.ask(2, self.wake)")
    body += f"""
    pair: list[Seat] = hidden()
    @move
    def wake(self, seat):
        {block}: self.swap(self.roles[self.pair[0]], self.roles[self.pair[1]])
        self.ask(1, self.point)
    """
    checks = Checker(find_game(game_file(body, top=TOP, head="players=4, cards=ROLES")), None, None)
    with nullcontext() if hidden else pytest.raises(Fault, match="chose `meddle"):
        checks.inspect_steps(checks.play_random_games())
    assert ("No secret was given away." in checks.report.passed) == hidden


@pytest.mark.statistical
def test_a_game_with_unseen_moves_passes_every_check(farmyard):
    report = check(find_game(farmyard(HIDDEN)))
    assert (report.faults, report.notes, len(report.passed)) == ([], [], 4)


def test_an_unseen_swap_looks_the_same_to_the_others_and_their_bots(farmyard):
    game = farmyard(HIDDEN)
    matches = [after_night(game, choice) for choice in ("2 3", "2 4", "3 4")]
    assert len({str(match.position()) for match in matches}) == 3
    for viewer in (1, 2, None):
        views = [match.observe(viewer) for match in matches]
        assert len({str((seen.to_json(), seen.view.doubts)) for seen in views}) == 1
        assert views[0].to_json()["view"]["roles"] == [[None]] * 4
    for match in matches:
        assert_card_trackers_agree(match)

    # Seat 1 knows only that its old role is with one of the four, and so is not the spare one.
    old_role = play_both_ways(game, seed=3).position()["roles"][1][0]
    worlds = sampled_worlds(matches[0].observe(1), 60)
    places = {at for world in worlds for at, cards in world.items() if old_role in map(str, cards)}
    assert places == {info_of(role).number for role in matches[0].state.game.roles}


def test_the_one_who_moves_cards_unseen_follows_them(farmyard):
    game = farmyard(f"with unseen(self.roles, self.bag, by=0):\n            {SWAP}")
    own = play_both_ways(game, seed=3).position()["roles"][0]
    match = after_night(game, "1 3")
    assert match.observe(0).to_json()["view"]["roles"] == [[None], [None], own, [None]]
    assert_card_trackers_agree(match)


def test_a_seat_sees_what_its_own_hand_holds_afterwards(farmyard):
    match = after_night(farmyard(HIDDEN, IN_HAND), "2 3")
    new_role = match.position()["roles"][1]
    assert match.observe(1).to_json()["view"]["roles"] == [[None], new_role, [None], [None]]
    assert_card_trackers_agree(match)


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("self.spare.move_all(self.bag)", "only among the hands and piles that it names"),
        ("mine.move_all(self.bag, face_up=True)", "can't go face up"),
        ("mine.show(to=1)", "only the seat that is named as `by`"),
        ("self.linger()", "linger.. after it"),
        ("with unseen(mine): pass", "can't be inside another"),
    ],
)
def test_what_would_give_an_unseen_move_away_is_an_error(farmyard, code, why):
    match = kibitz.new_match(farmyard(f"with unseen(self.roles, self.bag):\n            {code}"))
    for seat in (1, 2, 3):
        match.play(seat, "meddle 1 2")
    with pytest.raises(kibitz.KibitzError, match=f"line 25: .*{why}"):
        match.play(0, "meddle 1 2")
