"""Does thinking harder win more?"""

from __future__ import annotations

from dataclasses import replace

from kibitz.bots.roster import bot_name
from kibitz.lab.series import Trial
from kibitz.lab.sheets import Column, Finding, Row, Section, Table, percent, said
from kibitz.lab.statistics import judge
from kibitz.lab.study import Study

_HARMLESS, _SERIOUS = 0.25, 0.1  # of the way from a fair share to winning every game


def section(study: Study, alpha: float) -> Section:
    usual = bot_name(study.main.series.simulations)
    if study.together:
        title, note = "Does better", f"Than {usual} does on the same deal. A tie counts a half."
    else:
        title, note = "Wins", "The first bot moves one seat on each game. The line is a fair share."
    rows = [Row(_label(study, trial), [study.wins(trial)]) for trial in study.ladder]
    table = Table("ladder", "A ladder of bots", [Column(title, mark=study.fair)], rows, note)
    findings = [finding(study, alpha)] if study.wins(study.ladder[0]).games else []
    return Section("skill", "Skill and luck", [table], findings)


def finding(study: Study, alpha: float) -> Finding:
    duel, fair = study.ladder[0], study.fair
    wins = study.wins(duel)
    if study.together:
        wins = replace(wins, value=1 - wins.value)
        text = f"thinking does better than random play on {said(wins, 'of deals')}"
    else:
        text = f"a bot that thinks wins {said(wins, study.counted_in(duel))} against random play"
    harmless, serious = (fair + part * (1 - fair) for part in (_HARMLESS, _SERIOUS))
    verdict, size, more = judge(wins, harmless, serious, alpha)
    opening = {"flaw": "skill counts for little", "sound": "skill counts"}
    text = f"{opening.get(verdict, 'skill may count for little')}: {text}"
    text += f"; luck alone gives {percent(fair)}"
    example = [(duel, "won" if study.together else "lost"), (duel, "any")]
    return Finding("little-skill", verdict, text, "ladder", size, more, example)


def _label(study: Study, trial: Trial) -> str:
    hero = bot_name(trial.hero)
    return hero if study.together else f"{hero} against {bot_name(trial.table)}"
