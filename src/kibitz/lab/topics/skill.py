"""Does thinking harder win more?"""

from __future__ import annotations

from dataclasses import replace

from kibitz.bots.registry import bot_name
from kibitz.lab.measure.experiment import Treatment
from kibitz.lab.measure.plan import Results
from kibitz.lab.measure.statistics import judge
from kibitz.lab.report.model import (
    Column,
    Finding,
    ReportTable,
    Section,
    TableRow,
    describe,
    percent,
)

_HARMLESS, _SERIOUS = 0.25, 0.1  # of the way from a fair share to winning every game
# In a game for points they are of the scores' spread, which for two seats comes to the same.


def section(study: Results, alpha: float) -> Section:
    usual = bot_name(study.main.series.simulations)
    if study.for_points:
        note = f"The change in a seat's score from what {usual} makes of the same deal."
        column = Column("Gain in score", "number")
    elif study.together:
        note = f"Than {usual} does on the same deal. A tie counts a half."
        column = Column("Does better", mark=study.fair)
    else:
        note = "The first bot moves one seat on each game. The line is a fair share."
        column = Column("Wins", mark=study.fair)
    figure = study.edge if study.for_points else study.wins
    rows = [TableRow(_label(study, trial), [figure(trial)]) for trial in study.ladder]
    table = ReportTable("ladder", "A ladder of bots", [column], rows, note)
    findings = [finding(study, alpha)] if figure(study.ladder[0]).games else []
    return Section("skill", "Skill and luck", [table], findings)


def finding(study: Results, alpha: float) -> Finding:
    duel, fair = study.ladder[0], study.fair
    if study.for_points:
        edge = study.edge(duel)
        gain = replace(edge, value=-edge.value)
        text = f"thinking scores {describe(gain, 'a game', 'number')} more than random play"
        text += f", where scores vary by {study.stake:,.1f}"
        verdict, size, more = judge(gain, _HARMLESS * study.stake, _SERIOUS * study.stake, alpha)
    else:
        wins = study.wins(duel)
        if study.together:
            wins = replace(wins, value=1 - wins.value)
            text = f"thinking does better than random play on {describe(wins, 'of deals')}"
        else:
            games = describe(wins, study.counted_in(duel))
            text = f"a bot that thinks wins {games} against random play"
        text += f"; luck alone gives {percent(fair)}"
        harmless, serious = (fair + part * (1 - fair) for part in (_HARMLESS, _SERIOUS))
        verdict, size, more = judge(wins, harmless, serious, alpha)
    opening = {"flaw": "skill counts for little", "sound": "skill counts"}
    text = f"{opening.get(verdict, 'skill may count for little')}: {text}"
    example = [(duel, "lost" if duel.hero else "won"), (duel, "any")]
    return Finding("little-skill", verdict, text, "ladder", size, more, example)


def _label(study: Results, trial: Treatment) -> str:
    hero = bot_name(trial.hero)
    return hero if study.together else f"{hero} against {bot_name(trial.table)}"
