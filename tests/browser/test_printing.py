"""The front page offers each game's printable files."""

import pypdfium2
from playwright.sync_api import expect


def test_a_visitor_downloads_a_games_cards_on_their_own_paper(person):
    ann = person(phone=True)
    ann.page.goto("/")
    ann.press("Print: Food Fight")
    ann.page.get_by_label("Paper").select_option("a4")
    expect(ann.button("rules.pdf")).to_be_visible()
    ann.check_page()
    with ann.page.expect_download() as started:
        ann.press("cards.pdf")
    assert started.value.suggested_filename == "food-fight-cards.pdf"
    assert round(pypdfium2.PdfDocument(started.value.path())[0].get_height()) == 842


def test_each_fault_that_stops_a_print_is_shown_as_text(person):
    ann = person()
    refusal = {"code": "bad-request", "detail": "The card <b>A</b> is bad.\nThe card B is too."}
    ann.page.route("**/prints", lambda route: route.fulfill(status=400, json=refusal))
    ann.page.goto("/")
    ann.press("Print: Food Fight")
    expect(ann.page.locator("dialog [role=alert] p")).to_have_text(refusal["detail"].split("\n"))
    expect(ann.button("Try again")).to_be_visible()
