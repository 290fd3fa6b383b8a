"""How many choices are there, and how many of them matter?"""

from __future__ import annotations

from kibitz.lab.measure.plan import Results
from kibitz.lab.measure.totals import BRANCHING_BANDS
from kibitz.lab.report.model import Column, ReportTable, Section, TableRow


def section(study: Results, _: float) -> Section:
    sums = study.main.sums
    rows = [
        TableRow("Choices in a game", [sums["choices"].ratio()], "by all the players together"),
        TableRow("Moves to choose from", [sums["width"].ratio()], "where there is more than one"),
    ]
    counts = ReportTable("choices", "How much there is to choose", [Column("Mean", "number")], rows)
    note = "A choice matters if the best move surely beats the worst, when both are tried afresh."
    rows = [TableRow("Choices that matter", [sums["matter"].share()])]
    mattering = ReportTable("mattering", "How much it matters", [Column("Choices")], rows, note)
    rows = [
        TableRow("Forced" if most == 1 else f"{label} moves", [sums["width", most].share()])
        for most, label in BRANCHING_BANDS.items()
        if sums["width", most].y
    ]
    widths = ReportTable("widths", "Moves on offer", [Column("Decisions")], rows)
    return Section("choices", "Choices", [counts, mattering, widths])
