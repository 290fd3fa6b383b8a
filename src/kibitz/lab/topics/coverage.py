"""Does everything that the rules describe ever happen?"""

from __future__ import annotations

from kibitz.lab.measure.events import declared_events
from kibitz.lab.measure.option_dependent import option_dependent
from kibitz.lab.measure.plan import Results
from kibitz.lab.measure.statistics import judge, share_of
from kibitz.lab.report.model import Column, Finding, ReportTable, Section, TableRow, percent
from kibitz.util.text import counted, listed

_RARE = 0.02  # of games
_QUOTED = 3


def section(study: Results, alpha: float) -> Section:
    totals, events = study.main, declared_events(study.variant.rules)
    if len(events) < 2:
        return Section("events", "Events", [], note="The rules say nothing but how the game ends.")
    rows, rare, doubts = [], [], []
    for number in sorted(range(len(events)), key=totals.events.__getitem__):
        event, share, note = events[number], share_of(totals.events[number], totals.games), ""
        verdict, _, more = judge(share, _RARE, 0, alpha / len(events))
        if verdict == "sound" or event.is_a_cap or event.counts_turns:
            pass
        elif not share.value and number in option_dependent(study.variant).events:
            note = "; it may need another option"
        elif verdict == "flaw":
            rare.append(number)
        elif share.value <= _RARE / 2:
            doubts.append((number, more))
        label = f"{'Ends with ' * event.ends}“{event.words}”"
        rows.append(TableRow(label, [share], event.place + note))
    note = "Each place where the rules call say(), tell() or end(), rarest first."
    table = ReportTable(
        "events", "Games in which each event happens", [Column("Games")], rows, note
    )

    found = rare or [number for number, _ in doubts]
    if not found:
        return Section("events", "Events", [table])
    most = share_of(max(totals.events[number] for number in found), totals.games)
    quotes = [f"“{events[number].words}” ({events[number].place})" for number in found[:_QUOTED]]
    quotes += [f"{len(found) - _QUOTED} more"] * (len(found) > _QUOTED)
    often = "rarely happened" if most.value else "never happened"
    text = (
        f"the rules have {counted(len(found), 'event')} that {often} in "
        f"{counted(totals.games, 'game')} (a rate of {percent(most.interval()[1])} at most): "
        f"{listed(quotes)}"
    )
    more = 1 if rare else max(more for _, more in doubts)
    example = [("event", number) for number in found]
    finding = Finding(
        "rare-event", "flaw" if rare else "inconclusive", text, "events", 1, more, example
    )
    return Section("events", "Events", [table], [finding])
