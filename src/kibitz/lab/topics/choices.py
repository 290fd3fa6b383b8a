"""How many choices are there, and how many of them matter?"""

from __future__ import annotations

from kibitz.lab.sheets import Column, Row, Section, Table
from kibitz.lab.study import Study
from kibitz.lab.totals import WIDTHS


def section(study: Study, _: float) -> Section:
    sums = study.main.sums
    rows = [
        Row("Choices in a game", [sums["choices"].ratio()], "by all the players together"),
        Row("Moves to choose from", [sums["width"].ratio()], "where there is more than one"),
    ]
    counts = Table("choices", "How much there is to choose", [Column("Mean", "number")], rows)
    note = "A choice matters if the best move surely beats the worst, when both are tried afresh."
    rows = [Row("Choices that matter", [sums["matter"].share()])]
    mattering = Table("mattering", "How much it matters", [Column("Choices")], rows, note)
    rows = [
        Row("Forced" if most == 1 else f"{label} moves", [sums["width", most].share()])
        for most, label in WIDTHS.items()
        if sums["width", most].y
    ]
    widths = Table("widths", "Moves on offer", [Column("Decisions")], rows)
    return Section("choices", "Choices", [counts, mattering, widths])
