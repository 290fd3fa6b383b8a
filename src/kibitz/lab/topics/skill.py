"""Does a better bot win more?"""

from dataclasses import replace

from kibitz.lab.measure.results import Results
from kibitz.lab.report.formatting import describe, percent
from kibitz.lab.report.model import Column, Finding, ReportTable, Section, TableRow
from kibitz.lab.topics.judge import judge

# These are shares of the way from a fair share to winning every game. In a game for points they are
# shares of the scores' spread, which for two seats comes to the same.
_HARMLESS, _SERIOUS = 0.25, 0.1
_SELDOM_WON = 0.3


def section(results: Results, alpha: float) -> Section:
    usual, rows = results.player.name, []
    if results.main.for_points:
        note = f"The change in a seat's score from what {usual} makes of the same deal."
        column = Column("Gain in score", "number")
    elif results.cooperative:
        note = f"Than {usual} does on the same deal. A tie counts a half."
        column = Column("Does better", baseline=results.fair_share)
    else:
        note = "The first bot moves one seat on each game. The line is a fair share."
        column = Column("Wins", baseline=results.fair_share)
    if results.main.experiment.sides and not results.cooperative:
        note += " Allies have the same bot, except for the one that searches most."
    for step in filter(None, [*results.ladder, results.top_rung]):
        against = "" if results.cooperative else f" against {step.others.name}"
        rows.append(TableRow(step.subject.name + against, [results.performance(step)]))
    table = ReportTable("ladder", "A ladder of bots", [column], rows, note)
    # Allies who hardly ever win, and have no score, show nothing of what skill is worth.
    is_blind = results.cooperative and not results.variant.spec.defines("score")
    is_blind &= results.main.mean("won") < _SELDOM_WON
    is_measured = results.performance(results.ladder[0]).games and not is_blind
    findings = [finding(results, alpha)] if is_measured else []
    return Section("skill", "Skill and luck", [table], findings)


def finding(results: Results, alpha: float) -> Finding:
    """In a game for points or a co-operative one, the subject is the one that plays at random."""
    treatment, fair = results.ladder[0], results.fair_share
    estimate = results.performance(treatment)
    if results.main.for_points:
        estimate = replace(estimate, value=-estimate.value)
        text = f"thinking scores {describe(estimate, 'a game', 'number')} more than random play"
        text += f", where scores vary by {results.scale:,.1f}"
        harmless, serious = _HARMLESS * results.scale, _SERIOUS * results.scale
    else:
        if results.cooperative:
            estimate = replace(estimate, value=1 - estimate.value)
            text = f"thinking does better than random play on {describe(estimate, 'of deals')}"
            text += ", by the win or else by the score" * results.variant.spec.defines("score")
        else:
            games = describe(estimate, results.wins_label(treatment))
            text = f"a bot that thinks wins {games} against random play"
        text += f"; luck alone gives {percent(fair)}"
        top = results.top_share
        text += f", and since allies split a win the most is {percent(top)}" * (top < 1)
        harmless, serious = (fair + part * (top - fair) for part in (_HARMLESS, _SERIOUS))
    verdict, severity = judge(estimate, harmless, serious, alpha)
    headlines = {"flaw": "skill counts for little", "sound": "skill counts"}
    text = f"{headlines.get(verdict, 'skill may count for little')}: {text}"
    tags = [(treatment, "won" if treatment.subject.is_random else "lost"), (treatment, "any")]
    return Finding("little-skill", verdict, text, "ladder", severity, tags)
