"""How many choices are there, and how many of them matter?"""

from kibitz.engine.effects.asking_lines import asking_lines
from kibitz.lab.measure.recording.recorder import BRANCHING_BANDS
from kibitz.lab.measure.results import Results
from kibitz.lab.measure.totals import Totals
from kibitz.lab.report.formatting import percent
from kibitz.lab.report.model import Column, ReportTable, Section, TableRow

_ANSWERS_SHOWN = 3


def section(results: Results, _: float) -> Section:
    sums = results.main.sums
    rows = [
        TableRow("Choices in a game", [sums["choices"].ratio()], "by all the players together"),
        TableRow(
            "Moves to choose from", [sums["branching"].ratio()], "where there is more than one"
        ),
    ]
    counts = ReportTable("choices", "How much there is to choose", [Column("Mean", "number")], rows)
    note = "A choice matters if the best move surely beats the worst, when both are tried afresh."
    rows = [
        TableRow(
            "Choices that matter", [(results.searched or results.main).sums["mattered"].share()]
        )
    ]
    mattering = ReportTable("mattering", "How much it matters", [Column("Choices")], rows, note)
    rows = [
        TableRow("Forced" if top == 1 else f"{label} moves", [sums["branching", top].share()])
        for top, label in BRANCHING_BANDS.items()
        if sums["branching", top].y
    ]
    branching = ReportTable("widths", "Moves on offer", [Column("Decisions")], rows)
    asked = [_questions(results.main)] if results.main.answers else []
    return Section("choices", "Choices", [counts, mattering, branching, *asked])


def _questions(totals: Totals) -> ReportTable:
    rows = []
    for index, line in enumerate(asking_lines(totals.variant.spec)):
        if counts := totals.answers.get(index):
            commonest = counts.most_common(_ANSWERS_SHOWN)
            shares = ", ".join(f"{text} {percent(n / counts.total())}" for text, n in commonest)
            label = f"“{line.prompt}”" if line.prompt else f"{line.method}()"
            times = totals.sums["asked", index].ratio()
            rows.append(TableRow(label, [times], f"{line.location}: {shares}"))
    note = "Each line that gave a player more than one answer to choose from, with the commonest."
    return ReportTable(
        "questions", "What the rules ask", [Column("Times a game", "number")], rows, note
    )
