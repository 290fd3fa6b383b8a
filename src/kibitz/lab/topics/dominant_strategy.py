"""Is there a simple way to play that does as well as the bots?"""

from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import ALPHA, Estimate
from kibitz.lab.measure.strategies import Strategy
from kibitz.lab.report.formatting import describe, percent
from kibitz.lab.report.model import Column, Finding, ReportTable, Section, TableRow
from kibitz.lab.topics import skill
from kibitz.lab.topics.judge import judge

KIND = "dominant-strategy"
_SERIOUS_GAIN, _HARMLESS_LOSS = 0.4, 0.25  # in units of `Results.scale`
# A strategy can replace search if it settles this share of choices, and search agrees this often.
_SETTLES, _AGREES = 0.5, 0.85


def section(results: Results, alpha: float) -> Section:
    retested, screening, rows = results.retested, results.screening, []
    for treatment in dict.fromkeys([*retested, *(screening.treatments if screening else ())]):
        was_retested, label = treatment in retested, str(treatment.strategy)
        totals = results.totals_with(treatment).treatments[treatment]
        if results.main.for_points:
            result: Estimate | None = totals.rewards.ratio()
        elif was_retested:
            result = results.wins(treatment)
        else:
            result = None if results.cooperative else totals.wins.share()
        figures = [result, totals.settled.share(), totals.capped.share()]
        rows.append(TableRow(label[0].upper() + label[1:], figures, "retested" * was_retested))
    wins = Column("Does better" if results.cooperative else "Wins", baseline=results.fair_share)
    first = Column("Mean score", "number") if results.main.for_points else wins
    columns = [first, Column("Choices settled"), Column("Hits a cap")]
    note = (
        "One bot keeps the habit, and thinks where the habit leaves it a choice. All were tried "
        "briefly; the likeliest to win or to stall were retested on fresh games."
    )
    table = ReportTable("habits", "A player with one habit", columns, rows, note)
    played = [treatment for treatment in retested if results.performance(treatment).games]
    found = [_finding(results, treatment, alpha / 2 / len(retested)) for treatment in played]
    found.sort(key=lambda one: (one.verdict != "flaw", one.verdict == "sound", -one.severity))
    return Section("habits", "Simple strategies", [table] if rows else [], found[:1])


def _evidence(results: Results, treatment: Treatment) -> str:
    player = f"a player who {treatment.strategy}"
    if results.main.for_points:
        change = describe(results.gain(treatment), "a game", "number")
        return f"{player} changes their score by {change} from {_usual(results)}'s"
    wins = describe(results.wins(treatment), results.wins_label(treatment))
    does = "does better on" if results.cooperative else "wins"
    fair = percent(results.fair_share)
    return f"{player} {does} {wins} against {_usual(results)}; fair is {fair}"


def _usual(results: Results) -> str:
    if results.player.script:
        return results.player.name
    return "the learnt bot" if results.player.effort else "search"


def _finding(results: Results, treatment: Treatment, alpha: float) -> Finding:
    """A strategy dominates if it beats search, or if it is all that search does anyway."""
    totals, gain = results.main.treatments[treatment], results.gain(treatment)
    settled, agreed = totals.settled.share(), totals.agreed.share()
    beats = judge(gain, 0, _SERIOUS_GAIN * results.scale, alpha)
    ties = judge(gain, -_HARMLESS_LOSS * results.scale, 0, alpha)
    evidence, tags = _evidence(results, treatment), [(treatment, "won"), (treatment, "any")]

    # Any good strategy helps a weak search, so it dominates only if a strong one does no better.
    top, own = results.top_rung, results.performance(treatment).value
    outdone = top and results.player.uses_plain_search and results.performance(top).value > own
    if beats.verdict == "flaw" and not outdone:
        text = f"a simple strategy beats thinking: {evidence}"
        return Finding(KIND, "flaw", text, "habits", beats.severity, tags)
    skill_counts = skill.finding(results, ALPHA).severity < 0.5
    simple = treatment.strategy != Strategy("greedy")  # Greedy play may weigh as much as search.
    enough = settled.value >= _SETTLES and agreed.value >= _AGREES and ties.verdict != "sound"
    if skill_counts and simple and enough:
        text = (
            f"a simple strategy {'is' if ties.verdict == 'flaw' else 'may be'} all that it takes: "
            f"{evidence}. The habit settles {describe(settled, 'of choices')}, "
            f"and {_usual(results)} agrees with {describe(agreed, 'of those')}"
        )
        return Finding(KIND, ties.verdict, text, "habits", settled.value, tags)
    if beats.verdict == "inconclusive" and beats.severity > 0:
        text = f"a simple strategy may beat thinking: {evidence}"
        return Finding(KIND, beats.verdict, text, "habits", beats.severity, tags)
    if beats.verdict == "inconclusive":
        text = f"no simple strategy has beaten thinking, but in few games. At best, {evidence}"
        return Finding(KIND, beats.verdict, text, "habits", 0, tags)
    headline = "more thought beats" if beats.verdict == "flaw" else "thinking holds its own against"
    text = f"{headline} each simple strategy that was tried. At best, {evidence}"
    return Finding(KIND, "sound", text, "habits", beats.severity, tags)
