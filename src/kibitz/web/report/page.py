"""Fills in the report's template."""

from collections.abc import Mapping

import jinja2

from kibitz.engine.loader.pictures import folder_of
from kibitz.engine.play.match import Match
from kibitz.lab.digest.summary import Summary
from kibitz.lab.findings import CAVEATS, ExampleGame, Report
from kibitz.lab.report.formatting import format_estimate
from kibitz.lab.report.human_games import HumanGames
from kibitz.util.text import counted
from kibitz.web.card_designs import report_designs_json
from kibitz.web.games import box_json
from kibitz.web.report import assets, charts, cost_chart
from kibitz.web.report.board_map import BoardMap
from kibitz.web.report.card_table import rounded
from kibitz.web.report.outline import Outline

_ENTRY = "js/pages/report.js"


def report_page(
    report: Report, examples: Mapping[ExampleGame, Match], people: HumanGames | None
) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("kibitz.web", "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update({f.__name__: f for f in (format_estimate, counted, rounded, BoardMap)})
    templates.globals.update(charts=charts, cost_chart=cost_chart)
    games = {
        example.name: {"about": example.caption, "packed": assets.pack_game(match, example.bots)}
        for example, match in examples.items()
    }
    loaded = report.variant.loaded
    game = box_json(loaded) | report_designs_json(loaded.spec, folder_of(loaded))
    return templates.get_template("report.html").render(
        report=report,
        summary=Summary(report),
        outline=Outline(report),
        people=people,
        caveats=CAVEATS,
        styles=assets.styles(),
        entry=_ENTRY,
        imports={"imports": assets.modules(_ENTRY)},
        contents={"game": game, "examples": games},
    )
