import pytest
from playwright.sync_api import expect

from browsing import Person
from kibitz.cli.app import run


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    line = "playtest one-mans-trash --set max_turns=3 --games 30 --bots search:4 --jobs 1 --out"
    assert run([*line.split(), str(folder)]) == 0
    return (folder / "report.html").as_uri()


@pytest.mark.parametrize("device", [{}, {"phone": True, "dark": True}])
def test_a_finding_leads_to_its_chart_and_to_a_game_with_no_network(browser, report, device):
    designer = Person(browser, None, **device)
    designer.context.set_offline(True)
    page = designer.page
    page.goto(report)
    designer.check_page()
    finding = page.locator(".findings li").filter(has_text="games stall")
    finding.get_by_text("See the chart").click()
    expect(page.locator(":target")).to_contain_text("the turn limit")

    for _ in range(2):  # each time from the start
        finding.get_by_text("Watch a game").click()
        expect(designer.prompt).to_contain_text("Step 0 of")
        page.keyboard.press("ArrowRight")
        expect(designer.prompt).to_contain_text("Step 1 of")
        designer.action_bar.get_by_label("End").click()
        expect(designer.action_bar).to_contain_text("Nobody won.")
        designer.check_page()
        page.get_by_role("button", name="Close").click()
    designer.context.close()
    assert designer.faults == []
