"""Do the bots play this game well enough to judge it?"""

from kibitz.lab.measure.bots import own_challenger
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate
from kibitz.lab.report.formatting import describe, percent
from kibitz.lab.report.model import Column, Finding, ReportTable, Section, TableRow
from kibitz.lab.topics.judge import Judgement, judge
from kibitz.util.text import counted

KIND = "weak-bots"
# These are shares of the way from a fair share to winning every game. In a game for points they are
# shares of the scores' spread, and for allies they are shares of all the games.
_HARMLESS, _SERIOUS = 0.4, 0.8
_HARMLESS_FOR_ALLIES, _SERIOUS_FOR_ALLIES = 0.15, 0.45
_OUTPLAYED = 0.5  # A loss of this share of those sizes is worth a warning.
MORE_EFFORT = 3  # Bots that lose badly learn for this many times as long.


def section(results: Results, alpha: float) -> Section:
    challengers = results.challengers
    rows = [TableRow(_name(one, capital=True), [_shown(results, one)]) for one in challengers]
    if results.main.for_points:
        column, note = Column("Gain in score", "number"), "Over the usual bot, on the same deal."
    elif results.cooperative:
        column = Column("Games won", baseline=results.main.mean("won"))
        note = "The challenger has every seat. The line is what the usual bots win."
    else:
        column = Column("Wins", baseline=results.fair_share)
        note = "The challenger moves one seat on each game. The line is a fair share."
    tables = [ReportTable("challengers", "Attempts to beat the bots", [column], rows, note)]
    found = finding(results, alpha)
    note = "" if rows else "Nothing was entered against these bots. --challenger enters a script."
    return Section(
        "trust",
        "How well the bots play",
        tables * bool(rows),
        [found] if found else [],
        note,
        entered(results),
    )


def entered(results: Results) -> list[str]:
    """Say how each of the designer's own challengers fared."""
    challengers = results.challengers
    own = own_challenger(results.player, results.variant)
    players = counted(results.variant.players, "player")
    theirs = (one for one in challengers if one.subject != own and _shown(results, one).games)
    return [f"With {players}, {_evidence(results, one)}." for one in theirs]


def finding(results: Results, alpha: float) -> Finding | None:
    """A habit that beats the bots badly is a challenger too."""
    challengers = results.challengers
    tried = [one for one in (*challengers, *results.retested) if _shown(results, one).games]
    judged = {one: _judge(results, one, alpha / len(tried)) for one in tried}
    beaten = [one for one in tried if judged[one].verdict == "flaw"]
    if not (candidates := beaten or [one for one in challengers if one in judged]):
        return None
    best = max(candidates, key=lambda one: judged[one].severity)
    verdict, severity = judged[best]
    evidence = _evidence(results, best)
    if verdict == "flaw":
        text = f"the bots play this game poorly: {evidence}. "
        text += "What their games show may be their own doing, so no other finding is given"
    elif _judge(results, best, alpha / len(tried), _OUTPLAYED).verdict == "flaw":
        verdict = "inconclusive"
        text = f"the bots can be outplayed, so trust the other findings less: {evidence}"
    else:
        headline = "hold their own" if verdict == "sound" else "may play this game poorly"
        text = f"the bots {headline}: {evidence}"
    tags, table = [(best, "won"), (best, "any")], "habits" if best.strategy else "challengers"
    return Finding(KIND, verdict, text, table, severity, tags, remedy=_remedy(results))


def _remedy(results: Results) -> list[str]:
    if results.player.effort and not results.player.learns_briefly:
        return ["train", "--effort", f"{MORE_EFFORT * results.player.effort:g}"]
    return [] if results.variant.compile_error else ["playtest", "--bots", "learnt:0"]


def _judge(results: Results, challenger: Treatment, alpha: float, share: float = 1) -> Judgement:
    estimate, base = _shown(results, challenger), results.fair_share
    room, sizes = results.top_share - base, (_HARMLESS, _SERIOUS)
    if results.main.for_points:
        base, room = 0, results.scale
    elif results.cooperative:
        base, room, sizes = results.main.mean("won"), 1, (_HARMLESS_FOR_ALLIES, _SERIOUS_FOR_ALLIES)
    return judge(estimate, base + share * sizes[0] * room, base + share * sizes[1] * room, alpha)


def _shown(results: Results, challenger: Treatment) -> Estimate:
    if results.cooperative and not results.main.for_points:
        return results.totals_with(challenger).treatments[challenger].won.share()
    return results.performance(challenger)


def _name(challenger: Treatment, *, capital: bool = False) -> str:
    if challenger.strategy:
        return f"a player who {challenger.strategy}"
    name = challenger.subject.name
    return name.capitalize() if capital and challenger.subject.aimed_effort else name


def _evidence(results: Results, challenger: Treatment) -> str:
    name, estimate = _name(challenger), _shown(results, challenger)
    if results.main.for_points:
        return f"{name} changes a seat's score by {describe(estimate, 'a game', 'number')}"
    if results.cooperative:
        usual = percent(results.main.mean("won"))
        return f"{name} wins {describe(estimate, 'of games')}, where they win {usual}"
    wins = describe(estimate, results.wins_label(challenger))
    return f"{name} wins {wins}; fair is {percent(results.fair_share)}"
