"""A move that is too big to list is put together by tapping, and can be taken back."""

import pytest
from playwright.sync_api import expect

from serving import eventually


def tap_cards(person, count, among=".slot.playable:not(.chosen)"):
    for _ in range(count):
        with person.page.expect_response("**/draft"):
            person.touch(person.page.locator(f"body:not(.ignoring-clicks) {among}").first)


def confirm(person):
    person.touch(person.page.locator("body:not(.ignoring-clicks) .confirm.playable"))


@pytest.mark.parametrize("phone", [False, True])
def test_a_sealed_set_and_a_trade_are_picked_a_card_at_a_time(server, person, phone):
    table = server.table("swap_meet", 2)
    ann = person(phone=phone).sit(table, 0)
    chosen = ann.page.locator(".slot.chosen")
    tap_cards(ann, 3)
    tap_cards(ann, 1, ".slot.chosen")
    ann.page.reload()
    expect(chosen).to_have_count(2)
    expect(ann.action_bar).to_contain_text("2 picked. Pick more.")
    ann.check_page()
    ann.press("Cancel")
    expect(chosen).to_have_count(0)
    tap_cards(ann, 8)
    confirm(ann)
    expect(ann.prompt).to_contain_text("Sealed: lay ")
    while table.view()["moves_made"] < 2:
        table.play_on(moves=1)

    ann.wait_to_move()
    tap_cards(ann, 2)
    confirm(ann)
    expect(ann.button("No cards for “get”")).to_be_visible()
    tap_cards(ann, 2)
    expect(ann.page.locator(".slot.playable:not(.chosen)")).to_have_count(0)
    ann.check_page()
    confirm(ann)
    expect(ann.prompt).to_contain_text("Waiting for Bo")
    table.move(1, "pass")
    assert len(table.record()["moves"][2]["move"].split()) == len(
        ["offer", "a", "b", "get", "c", "d"]
    )


def test_a_hint_replaces_the_cards_that_were_picked(server, person):
    table = server.table("swap_meet", 2)
    ann = person(phone=True).sit(table, 0)
    tap_cards(ann, 1)
    ann.press("Hint")
    expect(ann.action_bar).to_contain_text("Hint: Lay")
    eventually(lambda: not table.view(0)["draft"])
    confirm(ann)
    expect(ann.prompt).to_contain_text("Sealed: lay ")


def test_a_second_part_offers_only_what_goes_with_the_first(server, person):
    table = server.table("stepping_stones", 2)
    ann = person(phone=True).sit(table, 0)
    ann.press("Hop -1,1…")
    expect(ann.page.locator("button.move b")).to_have_text(["-2,1", "0,1", "-1,0", "-1,2"])
    ann.wait_to_move()
    expect(ann.page.locator(".part-name")).to_have_text("To?")
    ann.play("0,1")
    expect(ann.action_bar).to_contain_text("Your move was hop -1,1 0,1.")
