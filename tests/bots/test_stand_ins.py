"""A bot still moves when it has to make up what a waiting coroutine keeps."""

import pytest

import kibitz
from kibitz.bots.learn.play.decision import appraise_moves
from kibitz.bots.registry import built_in_bot
from kibitz.bots.search.doubtful_worlds import cannot_imagine, has_stand_ins
from kibitz.engine.errors import RulesError

# Seat 1 knows nothing of `size`, and the plainest number makes the rules fail.
UNKNOWN = """
    points: PerSeat[int] = public()
    async def start(self):
        for _ in range(3):
            size = 1 + await self.choose(0, range(4))
            call = await self.choose(1, range(1, 5))
            self.points[1] += 12 // size * (call == size) {more}
            self.points[0] += 3
        self.end("time")
    def score(self, seat):
        return self.points[seat]
"""
# Seat 1 knows what each might be, but not that they go together.
UNRELATED = """
    points: PerSeat[int] = public()
    async def start(self):
        first = await self.may(0, "Heads?")
        second = not first
        call = await self.may(1, "Was it?")
        self.points[call == first] += 1 // (first != second) {more}
        self.end("the call")
    def score(self, seat):
        return self.points[seat]
"""
NOT_COMPILED = "+ eval('0')"


def play_out(game, bot):
    match, doubted = kibitz.new_match(game, seed=1), 0
    while match.to_act:
        seen = match.observe(match.to_act[0])
        doubted += has_stand_ins(seen)
        match.play(seen.seat, kibitz.new_bot(bot, 1).choose(seen))
    return doubted


@pytest.mark.parametrize("more", ["", NOT_COMPILED], ids=["compiled", "interpreted"])
@pytest.mark.parametrize("body", [UNKNOWN, UNRELATED], ids=["unknown", "unrelated"])
def test_plain_search_moves_though_the_rules_fail_in_its_worlds(game_file, body, more):
    assert play_out(game_file(body.format(more=more), head="players=2"), "search:400") > 0


@pytest.mark.statistical
@pytest.mark.parametrize("body", [UNKNOWN, UNRELATED], ids=["unknown", "unrelated"])
def test_a_model_goes_by_its_policy_and_compares_no_moves(game_file, monkeypatch, body):
    monkeypatch.setenv("KIBITZ_EFFORT", "0.005")
    game = game_file(body.format(more=""), head="players=2")
    assert play_out(game, "strong") > 0
    match, bot = kibitz.new_match(game, seed=1), built_in_bot("strong", 0)
    match.play(0, match.legal_moves(0)[0])
    seen = match.observe(1)
    assert cannot_imagine(seen) == (body is UNKNOWN)
    model = bot.course(seen.view.spec, 2, seen.view.game.options).learn()
    assert appraise_moves(model, seen, 400, bot.chance_for(seen)) == []


def test_a_fault_in_a_world_with_no_stand_ins_is_still_reported(game_file):
    body = UNKNOWN.format(more="").replace("1 + await", "await")
    seen = kibitz.new_match(game_file(body, head="players=2")).observe(0)
    with pytest.raises(RulesError, match="divided by zero"):
        kibitz.new_bot("search:400", 1).choose(seen)
