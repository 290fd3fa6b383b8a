"""What both the page and the terminal say at the top of a report."""

from kibitz.lab.findings import Report, ReportedFinding
from kibitz.lab.topics import trust
from kibitz.util.text import counted, listed


class Summary:
    def __init__(self, report: Report) -> None:
        self._report, flaws = report, report.findings("flaw")
        self.weak_bots: list[ReportedFinding] = [x for x in flaws if x.finding.kind == trust.KIND]
        self.flaws: list[ReportedFinding] = [x for x in flaws if x.finding.kind != trust.KIND]
        self.judged = [results for results in report.results if results not in report.withheld]

    @property
    def headline(self) -> list[str]:
        """The table of levels is enough for the player counts that were not studied in full."""
        pairs = zip(self._report.cooperative_counts, self._report.headline, strict=True)
        return [line for results, line in pairs if results in self._report.results]

    @property
    def no_flaw(self) -> str:
        """Bots that play poorly can't clear a game, so this names the counts that it is true of."""
        if not self._report.withheld:
            return "The bots found no flaw."
        *others, last = (results.variant.players for results in self.judged)
        return f"The bots found no flaw with {listed([*others, counted(last, 'player')], 'or')}."

    @property
    def how_it_is_won(self) -> dict[int, list[str]]:
        """The lines for each player count that has any."""
        lines = {x.variant.players: list(self._report.how_it_is_won(x)) for x in self.judged}
        return {players: told for players, told in lines.items() if told}
