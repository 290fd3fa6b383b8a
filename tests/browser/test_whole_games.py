"""Separate browsers, one of them a phone, play each game to its end by clicking."""

import re

import pytest
from playwright.sync_api import expect

import kibitz
from browsing import ASKED
from serving import Table, eventually

GAMES = {
    "Bailout!": {"Max rounds": "2"},
    "Bidwar Blackjack": {"Hands": "2", "Splitting": True, "Maximum": "50"},
    "Christmas Shop Assistant": {"Rounds": "2"},
    "Nuke Nations": {"Turns": "2"},
    "One Man's Trash": {"Max turns": "2"},
}


def play_to_the_end(table, people):
    """Each page is checked in the middle of the game, and at its end."""
    checked = set()

    def next_up():
        for each in people.values():
            if each.button("Go on").is_visible():
                if (each, "reveal") not in checked:
                    checked.add((each, "reveal"))
                    each.check_page()
                each.press("Go on")
        view = table.view()
        seats = [seat for seat in view["to_act"] if seat in people]
        ready = [seat for seat in seats if people[seat].page.locator(ASKED).count()]
        over = all(each.page.locator(".action-bar.over").count() for each in people.values())
        return (view, ready) if ready or over else None

    while (found := eventually(next_up))[1]:
        view, (seat, *_) = found
        if view["moves_made"] > 1 and seat not in checked:
            checked.add(seat)
            people[seat].check_page()
        people[seat].move()
    for each in people.values():
        expect(each.prompt).to_contain_text("Game over")
        each.check_page()


def hold_reveals(each):
    each.press("Menu")
    each.page.get_by_label("Keep each reveal up").check()
    each.press("Close")


@pytest.mark.parametrize("title", GAMES)
def test_friends_play_a_game_from_the_front_page(server, person, title):
    dark = list(GAMES).index(title) % 2 == 0
    ann, bo = person(dark=dark), person(phone=True, dark=not dark)
    ann.page.goto("/")
    hold_reveals(ann)
    ann.press(f"Set up a table: {title}")
    ann.page.get_by_label("Your name").fill("Ann")
    ann.page.get_by_role("radio", name="3" if title == "One Man's Trash" else "2").check()
    if title == "One Man's Trash":  # it takes three
        ann.page.get_by_label("Seat 3").select_option("Easy bot")
    ann.page.get_by_label("Pace").select_option("Brisk")
    for option, value in GAMES[title].items():
        field = ann.page.get_by_label(option, exact=True)
        field.check() if value is True else field.fill(value)
    ann.press("Open the table")
    link = ann.page.get_by_role("textbox", name="Invitation link").input_value()
    bo.join(link, "Bo")
    hold_reveals(bo)

    table = Table(server, link.rpartition("/")[2])
    play_to_the_end(table, {0: ann, 1: bo})
    match = kibitz.replay(table.record())
    for seat, each in enumerate((ann, bo)):
        assert ("You" in each.prompt.inner_text().title()) is (seat in match.result.winners)
        assert each.page.locator(".story li").count() == len(match.observe(seat).log)


@pytest.mark.parametrize(("game", "skipped"), [("dice", 0), ("smugglers", 22), ("allotment", 24)])
def test_a_designers_game_needs_no_code_in_the_client(server, person, game, skipped):
    table = server.table(game, 2, pace=0)
    table.play_on(skipped)
    play_to_the_end(table, {0: person().sit(table, 0), 1: person(phone=True).sit(table, 1)})
    assert len(table.record()["moves"]) > skipped


def test_a_game_is_played_by_keyboard_alone(server, person):
    options = {"max_turns": 2}
    table = server.table(
        "one-mans-trash", 3, bots=[None, "random", "random"], pace=0, options=options
    )
    ann = person().sit(table, 0)
    keys, focused = ann.page.keyboard, ann.page.locator(":focus")
    spree = ann.page.locator(":focus", has_text=re.compile("^Spree"))
    eventually(lambda: keys.press("Tab") or spree.count())
    ann.wait_to_move()
    keys.press("Enter")
    expect(focused).to_have_accessible_name(re.compile("^Give "))
    keys.press("ArrowRight")
    second = focused.get_attribute("data-card")
    assert second == table.view(0)["legal_moves"][1].split()[1]
    while not table.play_on(0)["result"]:
        ann.wait_to_move()
        expect(focused).to_contain_class("playable")
        with ann.page.expect_response("**/moves"):
            keys.press("Enter")
    assert table.record()["moves"][1]["move"] == f"give {second}"
    expect(focused).to_have_text("Rematch")
