"""How many choices are there, and how many of them matter?"""

from kibitz.lab.measure.recording.recorder import BRANCHING_BANDS
from kibitz.lab.measure.results import Results
from kibitz.lab.report.model import Column, ReportTable, Section, TableRow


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
    return Section("choices", "Choices", [counts, mattering, branching])
