"""Moves of several steps, given a clause at a time."""

import pytest

import kibitz
from support import assert_paths_agree

STEPS = """
    total: int = public()
    @move
    def stop(self, seat):
        self.end("stopped", winners=[seat])
    @move(step="gain", amount=range(1, 4))
    def add(self, seat, amount: int):
        if self.total + amount == 7:
            raise IllegalMove("seven is unlucky")
        self.total += amount
    @move(step="gain")
    def rest(self, seat):
        pass
    @move(step="handover")
    def keep(self, seat):
        if self.total % 2:
            raise IllegalMove("the total is odd")
        self.ask(seat)
    @move(step="handover")
    def hand(self, seat, to: Seat):
        self.ask(to)
"""


@pytest.fixture
def draft():
    return (
        kibitz.new_match("nuke-nations", 3, position={"missiles": [2, 0, 0]})
        .observe(0)
        .partial_move()
    )


def test_a_person_sees_one_step_at_a_time(draft):
    assert (draft.step, len(draft.options)) == ("open order", 10)
    assert draft.take("str bri 2") is None
    assert draft.step == "secret order"
    assert list(map(str, draft.options)) == ["bank", "arm", "shield", "spy Brisk", "spy Corvo"]
    assert draft.take("ARM") == "strike Brisk 2; arm"


def test_the_second_step_may_come_first_and_a_step_may_be_changed(draft):
    assert [draft.take(text) for text in ("arm", "shield", "clean")] == [
        None,
        None,
        "clean; shield",
    ]


def test_a_whole_move_is_taken_whatever_came_before(draft):
    draft.take("build")
    assert draft.take("clean; bank") == "clean; bank"


@pytest.mark.parametrize(
    ("texts", "why"),
    [
        (["trade"], "could be trade Brisk or trade Corvo"),
        (["build", "spy"], "could be spy Brisk or spy Corvo"),
        (["strike Brisk 3"], "You can't strike Brisk 3: you could strike Brisk 1, "),
        (["build", "dance"], "secret order can be bank"),
    ],
)
def test_half_a_clause_is_refused_and_the_draft_is_kept(draft, texts, why):
    for text in texts[:-1]:
        draft.take(text)
    with pytest.raises(kibitz.IllegalMove, match=why):
        draft.take(texts[-1])
    assert list(map(str, draft.given)) == texts[:-1]


def test_steps_and_plain_moves_mix_and_each_clause_has_its_own_checks(game_file):
    path = game_file(STEPS)
    match = kibitz.new_match(path, position={"total": 5})
    assert match.legal_moves(0)[:3] == ["stop", "add 1; hand 1", "add 1; hand 2"]
    for move, why in [("add 2; hand 1", "seven is unlucky"), ("rest; keep", "the total is odd")]:
        with pytest.raises(kibitz.IllegalMove, match=why):
            match.play(0, move)
    for seed in range(10):
        assert_paths_agree(path, 2, {}, seed)


def test_asking_for_half_a_move_is_a_fault_of_the_rules(game_file):
    path = game_file(STEPS + "    def start(self):\n        self.ask(0, self.add)")
    with pytest.raises(kibitz.KibitzError, match="at least one for each step"):
        kibitz.new_match(path)
