"""The lab's limit on moves stops an endless game, and leaves room for one that is merely long."""

import pytest
from measuring import AIMLESS, totals_of, variant_of

from kibitz.lab.measure.sizing import RunSize
from kibitz.lab.run.player import RANDOM_PLAYER
from kibitz.lab.topics import length

RULES = """
    made: int = public()
    @move(n=range(2))
    def plod(self, seat, n: int):
        {count}
        if self.made == {last}:
            self.end("home", winners=[n])
        else:
            self.ask(1 - seat)
    def score(self, seat): return 0
"""
COUNTS = {"compiles": "self.made += 1", "does not": "try: self.made += 1\n        finally: pass"}


@pytest.mark.statistical
@pytest.mark.parametrize(
    ("bot", "count"),
    [(AIMLESS, "compiles"), (RANDOM_PLAYER, "compiles"), (RANDOM_PLAYER, "does not")],
)
@pytest.mark.parametrize(("last", "moves", "stalls"), [(2_400, 2_400, False), (-1, 2_000, True)])
def test_only_an_endless_game_stalls(game_file, bot, count, last, moves, stalls):
    variant = variant_of(game_file(RULES.format(count=COUNTS[count], last=last)))
    totals = totals_of(RunSize(bot, 4, 1).experiment(variant, 1), 4)
    assert totals.lengths == {moves: 4}
    assert totals.reasons == {"the lab's limit of 2,000 moves" if stalls else "home": 4}
    assert (length.finding(totals, 0.003).verdict == "flaw") == stalls
