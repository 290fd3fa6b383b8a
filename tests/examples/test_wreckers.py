"""Secret roles: who learns them, and what bots make of what they have learned."""

import kibitz
from kibitz.engine.components.zones import info_of
from support import WRECKERS, sampled_worlds

GALES = {"hands": ["Gale Mist Mist"] * 4, "wrecked": 2, "warden": 0}


def last_night(wrecker):
    """Seat 0 is the warden, and the third ship has just been wrecked."""
    roles = ["Wrecker" if seat == wrecker else "Keeper" for seat in range(4)]
    match = kibitz.new_match(WRECKERS, 4, seed=1, position=GALES | {"roles": roles})
    for seat in range(4):
        match.play(seat, "burn Gale")
    return match


def roles_known_to(match, seat):
    return [role for (role,) in match.observe(seat).to_json()["view"]["roles"]]


def test_only_the_warden_sees_a_questioned_role():
    match = last_night(wrecker=2)
    match.play(0, "question 3")
    assert roles_known_to(match, 0) == ["Keeper", None, "Wrecker", None]
    assert roles_known_to(match, 1) == [None, "Keeper", None, None]
    assert "Wrecker" not in str(match.observe(1).to_json())


def test_the_trial_decides_it_and_shows_every_role():
    for votes, winners in (("3343", (0, 1, 3)), ("3413", (0, 1, 3)), ("3443", (2,))):
        match = last_night(wrecker=2)
        match.play(0, "question 2")
        for seat, vote in enumerate(votes):
            match.play(seat, f"accuse {vote}")
        assert match.result.winners == winners
        assert roles_known_to(match, None) == ["Keeper", "Keeper", "Wrecker", "Keeper"]


def test_a_bot_accuses_the_wrecker_that_it_has_seen():
    for wrecker in (1, 2, 3):
        match = last_night(wrecker)
        match.play(0, f"question {wrecker + 1}")
        assert kibitz.new_bot("medium", 1).choose(match.observe(0)) == f"accuse {wrecker + 1}"


def test_a_bot_that_has_not_seen_the_wrecker_can_only_guess():
    matches = [last_night(wrecker) for wrecker in (2, 3)]
    for match in matches:
        match.play(0, "question 2")
    assert len({kibitz.new_bot("medium", 1).choose(match.observe(0)) for match in matches}) == 1
    places = [info_of(role).number for role in matches[0].state.game.roles]
    suspects = {
        next(seat for seat, place in enumerate(places) if world[place][0].name == "Wrecker")
        for world in sampled_worlds(matches[0].observe(0), 30)
    }
    assert suspects == {2, 3}
