"""A compiled game's reason for ending, and whether that is a cap, are those of the match."""

import re

import pytest
from measuring import AIMLESS, variant_of

from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.recording.compiled_games import CompiledGames
from kibitz.lab.measure.recording.match_games import MatchGames
from kibitz.lab.run.player import RANDOM_PLAYER

pytestmark = pytest.mark.exhaustive

# The die is 1 or 2. Each case is a way to end, with the reason and the cap for each roll.
HOME, LIMIT = ("home", False), ("the turn limit", True)
CASES = {
    'self.end("home")': (HOME, HOME),
    'self.end("the turn limit")': (LIMIT, LIMIT),
    'self.end(f"{die} sheep")': [("… sheep", False)] * 2,
    'self.end(f"the limit of {die} turns")': [("the limit of … turns", True)] * 2,
    'self.end("home" if die == 1 else "the turn limit")': (HOME, LIMIT),
    'self.end(f"{die} sheep" if die == 1 else "the turn limit")': (("… sheep", False), LIMIT),
    'self.end(["home", "the turn limit"][die - 1])': (HOME, LIMIT),
    "self.end(REASONS[die])": (HOME, LIMIT),
    "self.end(self.reason(die))": (HOME, LIMIT),
    "self.end(self.noted_reason(die))": (HOME, LIMIT),
    'self.finish("home" if die == 1 else "the turn limit")': (HOME, LIMIT),
    'self.finish("home") if die == 1 else self.finish("the turn limit")': (HOME, LIMIT),
    'self.finish(f"{die} sheep") if die == 1 else self.finish(f"the turn limit of {die}")': (
        ("… sheep", False),
        ("the turn limit of …", True),
    ),
    'self.end(str(die) + " sheep" if die == 1 else "turn limit " + str(die))': (
        ("1 sheep", False),
        ("turn limit 2", True),
    ),
    'self.end("home", cap=True)': [("home", True)] * 2,
    'self.end("the turn limit", cap=False)': [("the turn limit", False)] * 2,
    'self.end("home", cap=die == 2)': (HOME, ("home", True)),
    'self.end("home", cap=die - 1)': (HOME, ("home", True)),
    'self.end("the turn limit", cap=None if die == 2 else False)': ((LIMIT[0], False), LIMIT),
}
TOP = f"""
REASONS = {{1: "home", 2: "the turn limit"}}
class Cases(Options): case: int = option(0, between=(0, {len(CASES)}))
"""
RULES = """
    options: Cases
    die: int = public()
    notes: int = public()
    def score(self, seat): return self.die * (seat == 0)
    def finish(self, reason): self.end(reason)
    def reason(self, die): return REASONS[die]
    def noted_reason(self, die):
        self.notes += 1
        return REASONS[die]
    @move(n=range(2))
    def stop(self, seat, n: int):
        die = self.die = self.roll_die(2)
""" + "".join(
    f"        if self.options.case == {number}:\n            {call}\n"
    for number, call in enumerate(CASES)
)


@pytest.mark.parametrize("call", CASES)
def test_an_ending_is_the_same_compiled_and_in_a_match(game_file, call):
    variant = variant_of(game_file(RULES, top=TOP), case=list(CASES).index(call))
    assert not variant.compile_error
    compiled = CompiledGames(Experiment(variant, 1, AIMLESS), None).play(range(12))
    matches = MatchGames(Experiment(variant, 1, RANDOM_PLAYER), None).play(range(12))
    dice = compiled.scores[:, 0].tolist()
    assert set(dice) == {1, 2}
    endings = list(zip(compiled.reasons.tolist(), compiled.capped.tolist(), strict=True))
    assert endings == [CASES[call][die - 1] for die in dice]
    assert compiled.capped.tolist() == matches.capped.tolist()
    for ours, theirs in zip(compiled.reasons, matches.reasons, strict=True):
        assert re.fullmatch(ours.replace("…", ".+"), theirs)
