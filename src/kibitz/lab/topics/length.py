"""How long does a game take, how does it end, and can it fail to?"""

from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import share_of
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import describe
from kibitz.lab.report.model import Column, Finding, Recheck, ReportTable, Section, TableRow
from kibitz.lab.topics.judge import judge

KIND = "stalls"
_HARMLESS, SERIOUS = 0.005, 0.03  # shares of the games that hit a cap
_HARMLESS_EXTRA, _SERIOUS_EXTRA = 0.02, 0.15  # what one player's strategy may add to that
_IF_THROWN = 0.5, 0.7  # the harmless and the serious share, for a strategy that loses


def section(results: Results, alpha: float) -> Section:
    totals, sums = results.main, results.main.sums
    rows = [TableRow(name.capitalize(), [sums[name].ratio()]) for name in ("moves", "rounds")]
    note = "A round ends when the turn comes back to someone who has had one."
    means = ReportTable("length", "The mean game", [Column("Mean", "number")], rows, note)
    rows = [
        TableRow(f"Ends with “{reason}”", [share_of(count, totals.games)])
        for reason, count in totals.reasons.most_common()
    ]
    outcomes = {"tied": "The win is shared", "unwon": "Nobody wins", "capped": "It hits a cap"}
    rows += [TableRow(label, [sums[name].share()]) for name, label in outcomes.items()]
    note = (
        "A cap is an ending that is there to stop a long game, such as a turn limit. "
        f"The lab also stops any game at {totals.experiment.max_moves:,} moves."
    )
    tables = [means, ReportTable("endings", "How games end", [Column("Games")], rows, note)]
    findings = [
        finding(totals, alpha / 2, results.searched),
        *_stalling_strategy(results, alpha / 4),
    ]
    findings += _no_winner(results, alpha / 4)
    return Section("length", "Length and endings", tables, findings, lengths=totals.lengths)


def finding(totals: Totals, alpha: float, searched: Totals | None = None) -> Finding:
    capped = totals.sums["capped"].share()
    verdict, severity = judge(capped, _HARMLESS, SERIOUS, alpha)
    headlines = {"flaw": "games stall", "sound": "games seldom stall"}
    how = f"end only with “{totals.cap_reason}”" if totals.cap_reason else "hit a cap"
    text = f"{headlines.get(verdict, 'games may stall')}: {describe(capped, 'of them')} {how}"
    recheck = Recheck(searched.sums["capped"].share(), "", _HARMLESS, SERIOUS) if searched else None
    return Finding(KIND, verdict, text, "endings", severity, ["capped"], recheck=recheck)


def _no_winner(results: Results, alpha: float) -> list[Finding]:
    """Allies may be meant to lose often, but not always. A game for points needs no winner."""
    lost = results.main.sums["all lose"].share()
    harmless, serious = (0.9, 1.0) if results.cooperative else (0.35, 0.65)
    verdict, severity = judge(lost, harmless, serious, alpha)
    text = f"nobody wins {describe(lost, 'of games')}"
    searched = results.searched
    recheck = (
        Recheck(searched.sums["all lose"].share(), "", harmless, serious) if searched else None
    )
    found = Finding("no-winner", verdict, text, "endings", severity, ["unwon"], recheck=recheck)
    return [found] if verdict == "flaw" and not results.main.for_points else []


def _stalling_strategy(results: Results, alpha: float) -> list[Finding]:
    """Report the strategy that hits a cap most often, if any is surely worse than usual play.

    A player who throws the game away may leave a sure winner in no hurry to end it. So a strategy
    that loses counts only if it stalls most games.
    """
    found, usual = [], results.main.sums["capped"].share().interval()[1]
    for treatment in results.retested:
        totals = results.main.treatments[treatment]
        is_thrown = results.gain(treatment).value < -results.scale / 2
        is_thrown &= totals.wins.n > (1 - totals.capped.ratio().value / 2) * totals.rewards.n
        sizes = _IF_THROWN if is_thrown else (usual + _HARMLESS_EXTRA, usual + _SERIOUS_EXTRA)
        capped = totals.capped.share()
        verdict, severity = judge(capped, *sizes, alpha / len(results.retested))
        if verdict == "flaw" and capped.value > usual + _SERIOUS_EXTRA / 2:
            games, tags = describe(capped, "of games"), [(treatment, "capped")]
            text = f"a single player who {treatment.strategy} makes {games} hit a cap"
            found.append(Finding(KIND, verdict, text, "habits", severity, tags, "by habit"))
    return sorted(found, key=lambda one: -one.severity)[:1]
