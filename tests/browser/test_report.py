import shlex
from itertools import combinations

import pytest
from playwright.sync_api import expect

from bazaar import FOREIGN, STRONG, write_bazaar
from browsing import PHONE, Person
from kibitz.cli.app import run


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    line = "playtest one-mans-trash --set max_turns=3 --games 30 --bots search:4 --jobs 1 --out"
    assert run([*line.split(), str(folder)]) == 0
    return (folder / "report.html").as_uri()


def playtest_of_cards(folder, cards, games):
    game = write_bazaar(folder, cards)
    flags = f"--bots search:8 --games {games} --jobs 1 --out"
    assert run(["playtest", str(game), *flags.split(), str(folder / "out")]) == 0
    return (folder / "out" / "report.html").as_uri()


@pytest.fixture(scope="module")
def bazaar(tmp_path_factory):
    return playtest_of_cards(tmp_path_factory.mktemp("bazaar"), cards=12, games=500)


@pytest.fixture(params=[{}, {"phone": True, "dark": True}], ids=["desktop", "phone"])
def designer(browser, request):
    designer = Person(browser, None, **request.param)
    designer.context.set_offline(True)
    yield designer
    designer.context.close()
    assert designer.faults == []


def test_a_finding_leads_to_its_chart_and_to_a_game_with_no_network(designer, report):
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


def test_a_cards_finding_leads_to_its_face_and_gives_a_command_to_copy(designer, bazaar):
    page = designer.page
    page.goto(bazaar)
    designer.check_page()
    finding = page.locator(".findings li").filter(has_text=f"{STRONG} is too strong")
    designer.context.grant_permissions(["clipboard-read", "clipboard-write"])
    finding.get_by_role("button", name="Copy").click()
    expect(finding).to_contain_text("Copied")
    command = page.evaluate("navigator.clipboard.readText()")
    assert command == finding.locator("code").text_content()
    assert shlex.split(command)[-2:] == ["--card", STRONG]

    finding.get_by_text("See the chart").click()
    row = page.locator(":target")
    expect(row).to_contain_text("Too strong")
    expect(row.locator(".card.custom")).to_be_in_viewport(ratio=1)
    expect(row.locator(".card.custom")).to_contain_text("Three wishes")


def test_cards_sort_by_pointer_and_by_keyboard(designer, bazaar):
    page = designer.page
    page.goto(bazaar)
    table = page.locator(".card-table")
    sorted_by, costs = table.locator("[aria-sort]"), table.locator("[data-title=Cost]")
    expect(sorted_by).to_have_text("Worth")
    table.get_by_role("button", name="Cost", exact=True).click()
    expect(sorted_by).to_have_text("Cost")
    expect(sorted_by).to_have_attribute("aria-sort", "ascending")
    assert "".join(costs.all_text_contents()) == "111222233344"
    page.keyboard.press("Enter")
    expect(sorted_by).to_have_attribute("aria-sort", "descending")
    assert "".join(costs.all_text_contents()) == "443332222111"
    table.get_by_role("button", name="Worth").click()
    worths = [
        float(x.get_attribute("data-value")) for x in table.locator("[data-title=Worth]").all()
    ]
    assert worths == sorted(worths, reverse=True)


def test_no_names_collide_on_the_chart(designer, bazaar):
    designer.page.goto(bazaar)
    names = designer.page.locator(".cost-chart svg:visible .label text")
    assert STRONG in names.all_text_contents()
    boxes = names.evaluate_all("all => all.map((name) => name.getBoundingClientRect().toJSON())")
    assert len(boxes) >= 6
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 2  # A line of text has blank space above and below.


def test_the_cards_can_be_read_with_no_script(browser, bazaar):
    page = browser.new_page(java_script_enabled=False, **PHONE)
    page.goto(bazaar)
    expect(page.locator(".card-table tbody tr:visible")).to_have_count(12)
    expect(page.locator(".card-table").get_by_text("Three wishes")).to_be_visible()
    expect(page.get_by_role("button", name="Copy")).to_have_count(0)
    page.context.close()


def test_256_cards_are_folded_and_can_be_searched_on_a_phone(browser, tmp_path):
    designer = Person(browser, None, phone=True)
    page = designer.page
    page.goto(playtest_of_cards(tmp_path, cards=256, games=40))
    rows, search = page.locator(".card-table tbody tr:visible"), page.get_by_role("searchbox")
    assert 10 <= rows.count() < 20
    designer.check_page()
    search.fill("CAFÉ")
    expect(rows.locator("bdi")).to_have_text([FOREIGN])
    search.fill("wishes")
    expect(rows.locator("bdi")).to_have_text([STRONG])
    search.fill("")
    designer.press("Show all")
    expect(rows).to_have_count(256)
    designer.context.close()
    assert designer.faults == []
