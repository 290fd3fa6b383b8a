"""The table shows the teams, and the result names the one that won."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("phone", [False, True])
def test_teams_are_shown_and_the_winning_one_is_named(server, person, phone):
    table = server.table("partners", 4)
    ann = person(phone=phone).sit(table, 0)
    expect(ann.page.locator(".team.ours")).to_have_text(["Team sun"] * 2)
    expect(ann.page.locator(".team:not(.ours)")).to_have_text(["Team moon"] * 2)
    for seat, move in enumerate(["give 3", "give 4", "give 1", "give 4"]):
        table.move(seat, move)
    expect(ann.prompt).to_contain_text("Team sun won: you and Cy.")
    ann.check_page()
    ann.press("Replay")
    ann.press("End")
    expect(ann.page.locator(".news")).to_contain_text("Team sun won: ")
