"""Sealed moves, observations and records."""

import copy
import json
import pickle

import pytest

import kibitz
from kibitz import IllegalMove, KibitzError
from support import SMUGGLERS, finished

WAITING = """
    @move
    def wait(self, seat):
        self.ask(seat)
"""


def bidding():
    return kibitz.new_match("bidwar-blackjack", 3, 1)


def test_a_retracted_move_leaves_no_trace():
    match, plain = bidding(), bidding()
    match.play(0, "bet 5")
    match.play(1, "bet 6")
    match.retract(0)
    plain.play(1, "bet 6")
    assert match.to_act == (0, 2)
    assert match.record() == plain.record()


def test_a_sealed_move_is_made_once_and_is_final_when_the_last_is_in():
    match = bidding()
    with pytest.raises(IllegalMove, match="no sealed move"):
        match.retract(0)
    match.play(0, "bet 5")
    assert match.legal_moves(0) == []
    with pytest.raises(IllegalMove, match="already sealed"):
        match.play(0, "bet 6")
    match.play(2, "bet 6")
    match.play(1, "bet 7")
    with pytest.raises(IllegalMove, match="no sealed move"):
        match.retract(0)


def test_the_order_of_sealing_changes_nothing():
    one, other = bidding(), bidding()
    for match, seats in ((one, (0, 1, 2)), (other, (2, 0, 1))):
        for seat in seats:
            match.play(seat, f"bet {seat + 3}")
    assert one.observe(0).to_json() == other.observe(0).to_json()


def test_a_sealed_move_stands_though_another_has_since_made_it_illegal(game_file):
    path = game_file("""
        claims: int = public()
        def start(self):
            self.ask_sealed(self.seats, then=self.stop)
        @move
        def claim(self, seat):
            if self.claims:
                raise IllegalMove("it is taken")
            self.claims += 1
        def stop(self):
            self.end("claimed", winners=[])
    """)
    assert finished(kibitz.new_match(path)).position() == {"claims": 2}


def test_nothing_is_played_after_the_end():
    with pytest.raises(IllegalMove, match="The game is over"):
        finished(bidding()).play(0, "stand")


def test_an_observation_is_a_snapshot():
    match = bidding()
    seen = match.observe(0)
    before = copy.deepcopy(seen.to_json())
    seen.to_json()["view"]["chips"].clear()
    finished(match)
    assert seen.to_json() == before == json.loads(json.dumps(before))


def test_a_private_number_and_a_silent_moves_parts_reach_only_their_owner():
    one, other = (kibitz.new_match(SMUGGLERS, 2, 1) for _ in range(2))
    one.play(0, "stow 1")
    other.play(0, "stow 3")
    assert other.observe(0).to_json()["view"]["stowed"] == [3, None]
    assert other.observe(0).log == ["Player 1 chose to stow.", "Your move was stow 3."]
    assert one.observe(1).to_json() == other.observe(1).to_json()
    bots = [kibitz.new_bot("search:200", seed) for seed in range(5)]
    assert [b.choose(one.observe(1)) for b in bots] == [b.choose(other.observe(1)) for b in bots]


def test_a_field_is_hidden_unless_declared(game_file):
    path = game_file("    code: int = 7\n    shown: int = public(8)" + WAITING)
    assert kibitz.new_match(path).observe(0).to_json()["view"] == {"code": None, "shown": 8}


def test_a_stated_position_is_kept_in_the_record():
    match = kibitz.new_match("bailout", 2, 1, position={"stash": [900, None]}, rolls=[20, 3])
    position = kibitz.replay(json.loads(json.dumps(match.record()))).position()
    assert (position["stash"], position["dice"][1], position["dice"][3]) == ([900, 17550], 20, 3)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"format": 2}, "from a newer Kibitz"),
        ({"format": "one"}, "damaged: 'format'"),
        ({"game": "chess"}, "which Kibitz does not have"),
        ({"rules": "0"}, "different rules"),
        ({"players": 12}, "damaged"),
        ({"options": {"hands": 0}}, "damaged: The option hands"),
        ({"generator": "dice"}, "no generator 'dice'"),
        ({"seed": "2"}, "damaged"),
        ({"seed": None}, "damaged: 'seed'"),
        ({"moves": [{"seat": 0, "move": "hit"}]}, "move 1 does not replay. You can't hit"),
        ({"moves": [{"seat": 9, "move": "fold"}]}, "move 1 does not replay"),
        ({"moves": [[0, "fold"]]}, "damaged: 'moves.0'"),
        ({"moves": []}, "do not lead to its result"),
        ({"result": None}, "do not lead to its result"),
    ],
)
def test_a_damaged_or_newer_record_is_refused_with_its_cause(change, why):
    with pytest.raises(KibitzError, match=why):
        kibitz.replay(finished(bidding()).record() | change)


@pytest.mark.parametrize("record", [None, [], "{}", {}])
def test_what_is_no_record_is_refused(record):
    with pytest.raises(KibitzError, match="not a Kibitz record"):
        kibitz.replay(record)


def test_a_record_never_causes_a_file_to_be_run(tmp_path, monkeypatch):
    trap = tmp_path / "trap.py"
    trap.write_text("open('sprung', 'w').close()")
    monkeypatch.chdir(tmp_path)
    for name in ("trap.py", str(trap)):
        with pytest.raises(KibitzError, match="give the game's file"):
            kibitz.replay(bidding().record() | {"game": name})
    assert not (tmp_path / "sprung").exists()


def test_a_record_replays_only_under_the_file_it_was_made_with(game_file):
    path = game_file(WAITING)
    record = kibitz.new_match(path).record()
    assert record["game"] == "mine.py"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert kibitz.replay(record, game=path).to_act == (0,)
    with pytest.raises(KibitzError, match="different rules"):
        kibitz.replay(record, game=game_file(WAITING.replace("ask(seat)", "ask(0)")))


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
@pytest.mark.parametrize("game", ["bidwar-blackjack", SMUGGLERS], ids=["built in", "file"])
def test_a_copy_of_a_match_is_its_own(game, clone):
    match = kibitz.new_match(game)
    match.play(0, match.legal_moves(0)[0])
    copied = clone(match)
    assert copied.record() == match.record()
    finished(copied)
    assert match.moves_made == 1
