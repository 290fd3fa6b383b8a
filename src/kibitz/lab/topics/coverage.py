"""Does everything that the rules describe ever happen?"""

from kibitz.lab.measure.events import declared_events
from kibitz.lab.measure.option_dependent import option_dependent, random_coverage
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.statistics import Estimate, share_of
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import percent
from kibitz.lab.report.model import Column, Finding, ReportTable, Section, TableRow
from kibitz.lab.topics.judge import judge
from kibitz.util.text import counted, listed

_RARE = 0.02  # a share of the games
_MAX_QUOTES = 3


def section(results: Results, alpha: float) -> Section:
    totals, events = results.main, declared_events(results.variant.spec)
    if len(events) < 2:
        return Section("events", "Events", [], note="The rules say nothing but how the game ends.")
    rows, rare, unsettled = [], [], []
    for index in sorted(range(len(events)), key=lambda index: _share(totals, index).value):
        event, share, note = events[index], _share(totals, index), ""
        verdict = judge(share, _RARE, 0, alpha / len(events)).verdict
        if verdict == "sound" or event.is_cap or event.counts_turns:
            pass
        elif _needs_other_cards(results, index):
            note = "; it goes with choices that bots seldom make"
        elif not share.value and index in option_dependent(results.variant).events:
            note = "; it may need another option"
        elif verdict == "flaw":
            rare.append(index)
        elif share.value <= _RARE / 2:
            unsettled.append(index)
        label = f"{'Ends with ' * event.ends_game}“{event.text}”"
        rows.append(TableRow(label, [share], event.location + note))
    note = "Each place where the rules call say(), tell() or end(), rarest first."
    table = ReportTable(
        "events", "Games in which each event happens", [Column("Games")], rows, note
    )

    found = rare or unsettled
    if not found:
        return Section("events", "Events", [table])
    commonest = max((_share(totals, index) for index in found), key=lambda one: one.interval()[1])
    quotes = [f"“{events[index].text}” ({events[index].location})" for index in found[:_MAX_QUOTES]]
    quotes += [f"{len(found) - _MAX_QUOTES} more"] * (len(found) > _MAX_QUOTES)
    how_often = (
        "rarely happened"
        if any(_share(totals, index).value for index in found)
        else "never happened"
    )
    most = max(commonest.interval()[1], 0.001)  # Any less would be shown as zero.
    text = (
        f"the rules have {counted(len(found), 'event')} that {how_often} in "
        f"{counted(commonest.games, 'game')} (a rate of {percent(most)} "
        f"at most): {listed(quotes)}"
    )
    tags = [("event", index) for index in found]
    finding = Finding("rare-event", "flaw" if rare else "inconclusive", text, "events", 1, tags)
    return Section("events", "Events", [table], [finding])


def _share(totals: Totals, index: int) -> Estimate:
    """An ending with a reason of its own is counted in every game, and not only in a sample."""
    events = declared_events(totals.variant.spec)
    event, texts = events[index], [other.text for other in events]
    if event.ends_game and event.text in totals.reasons and texts.count(event.text) == 1:
        return share_of(totals.reasons[event.text], totals.games)
    return share_of(totals.events[index], totals.matches)


def _needs_other_cards(results: Results, event: int) -> bool:
    """Whether it comes up when cards are picked by lot. The cards' own rows say which are idle."""
    if not (picks := results.picks):
        return False
    if results.main.events[event]:
        return picks.events[event] > _RARE * picks.matches
    return bool(picks.events[event]) or event in random_coverage(results.variant).events
