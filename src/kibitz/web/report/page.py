"""Filling in the report's template."""

from __future__ import annotations

from collections.abc import Mapping

import jinja2

from kibitz.bots.registry import bot_name
from kibitz.engine.play.match import Match
from kibitz.lab.people import People
from kibitz.lab.report import CAVEATS, Example, Report
from kibitz.lab.sheets import spelt
from kibitz.util.text import counted
from kibitz.web.games import box_json
from kibitz.web.report import bundle, charts

_ENTRY = "js/pages/report.js"


def report_page(report: Report, examples: Mapping[Example, Match], people: People | None) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("kibitz.web", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(charts=charts, spelt=spelt, counted=counted, bot_name=bot_name)
    games = {
        example.name: {"about": example.about, "packed": bundle.packed_game(match, example.bots)}
        for example, match in examples.items()
    }
    return templates.get_template("report.html").render(
        report=report,
        people=people,
        caveats=CAVEATS,
        styles=bundle.styles(),
        entry=_ENTRY,
        imports={"imports": bundle.modules(_ENTRY)},
        contents={"game": box_json(report.variant.listing), "examples": games},
    )
