"""A flaw that the bots show without search is put to bots that search."""

from dataclasses import replace

import pytest
from measuring import totals_of, variant_of

from kibitz.lab.measure.experiment import Experiment
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import share_of
from kibitz.lab.report.model import Finding, Recheck
from kibitz.lab.run.player import RANDOM_PLAYER, Player
from kibitz.lab.topics import fairness
from kibitz.lab.topics.judge import with_second_opinion


@pytest.mark.parametrize(
    ("hits", "games", "verdict", "text"),
    [
        (90, 100, "flaw", "it is so. Bots that search agree, with 90"),
        (500, 1000, "inconclusive", "it is so. But bots that search do not bear this out, with 50"),
        (5, 10, "flaw", "it is so"),
        (0, 1, "flaw", "it is so"),
    ],
)
def test_only_a_sure_disagreement_puts_a_flaw_in_doubt(hits, games, verdict, text):
    flaw = Finding(
        "kind", "flaw", "it is so", "", recheck=Recheck(share_of(hits, games), "", 0.5, 0.6)
    )
    found = with_second_opinion(flaw)
    assert (found.verdict, found.text[: len(text)]) == (verdict, text)
    assert ("search" in found.text) == ("search" in text)


# Random play gives the second seat few wins, but a search always finds its winning move.
RULES = """
    @move(n=range(4))
    def go(self, seat, n: int):
        if seat == 0:
            self.ask(1)
        else:
            self.end("done", winners=[int(n == 3)])
"""


@pytest.mark.statistical
def test_a_seat_that_is_favoured_only_without_search_is_reported_as_inconclusive(game_file):
    usual = Experiment(variant_of(game_file(RULES)), 1, RANDOM_PLAYER, block=50)
    main, searched = totals_of(usual, 200), totals_of(replace(usual, player=Player.plain(16)), 40)

    def verdicts(searched):
        findings = fairness.section(Results(main, None, False, searched=searched), 0.02).findings
        return [with_second_opinion(finding).verdict for finding in findings]

    assert [verdicts(one) for one in (None, main, searched)] == [
        ["flaw"],
        ["flaw"],
        ["inconclusive"],
    ]
