"""Matches a report's findings to the cards and named choices that they are about."""

from kibitz.lab.findings import Report, ReportedFinding
from kibitz.lab.measure.cards import CardRow
from kibitz.lab.measure.results import Results
from kibitz.lab.report.model import Verdict


def card_findings(
    report: Report, results: Results, verdict: Verdict
) -> dict[CardRow, ReportedFinding]:
    """Two moves may each have a choice of one name, so the row's item must match as well."""
    rows = {("item", row.item): row for row in results.cards}
    return {
        rows[tag[:2]]: found
        for found in report.findings(verdict)
        if found.card and found.results is results
        for tag in found.finding.example_tags
        if isinstance(tag, tuple) and tag[:2] in rows
    }
