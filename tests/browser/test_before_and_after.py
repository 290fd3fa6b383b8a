"""The front page, the lobby, and what follows a game."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

import kibitz
from kibitz.engine.loader.registry import built_in, built_in_names
from kibitz.web.app import STATIC

BIDS = "bidwar-blackjack"


@pytest.mark.parametrize("phone", [False, True])
def test_one_click_starts_a_game_and_my_tables_leads_back_to_it(person, phone):
    ann = person(phone=phone, dark=phone)
    ann.page.goto("/")
    ann.press("Play against bots: Bidwar Blackjack")
    ann.wait_to_move()
    ann.press("Rules")
    expect(ann.page.get_by_role("dialog")).to_contain_text("Ruling:")
    ann.check_page()
    ann.page.goto(f"/new/{BIDS}")
    expect(ann.button("Kibitz: 1 other table is waiting for you")).to_be_visible()
    expect(ann.button("Open the table")).to_be_visible()
    ann.check_page()
    ann.page.goto("/")
    expect(ann.page.locator(".my-tables li")).to_have_text(re.compile("Bidwar.*Your move"))
    ann.check_page()
    ann.touch(ann.page.locator(".my-tables a"))
    ann.wait_to_move()


def test_options_that_clash_are_explained_and_the_form_is_kept(person):
    ann = person()
    ann.page.goto(f"/new/{BIDS}")
    ann.page.get_by_label("Your name").fill("Ann")
    ann.page.get_by_label("Minimum", exact=True).fill("50")
    ann.page.get_by_role("radio", name="2").check()
    ann.press("Open the table")
    expect(ann.page.get_by_role("alert")).to_contain_text("maximum")
    expect(ann.page.get_by_label("Your name")).to_have_value("Ann")


def test_the_host_frees_a_seat_and_fills_it_with_a_bot(server, person):
    table = server.table(BIDS, 3, people=1)
    ann, bo = person(dark=True).sit(table, 0), person(phone=True)
    invitation = ann.page.get_by_role("textbox", name="Invitation link").input_value()
    assert invitation == f"{server.url}/t/{table.id}"
    bo.join(invitation, "Bo")
    ann.press("Remove, seat 2")
    expect(bo.page.get_by_role("alert")).to_contain_text("no longer have a seat")
    expect(bo.button("Take a seat")).to_be_visible()
    for each in (ann, bo):
        each.check_page()
    for seat in (2, 3):
        ann.press(f"Add a bot, seat {seat}")
        expect(ann.page.get_by_text(f"Bot {seat}").first).to_be_visible()
    expect(bo.action_bar).to_contain_text("You are watching")


def test_a_rating_the_replay_the_record_and_a_rematch(server, person):
    table = server.table(BIDS, 2, options={"hands": 1})
    table.play_on()
    ann, bo = person().sit(table, 0), person(phone=True).sit(table, 1)
    bo.press("Rate the game")
    bo.page.get_by_label("4 of 5").check()
    bo.page.get_by_label("A comment").fill("=Too short; 'fix' it.")
    bo.check_page()
    bo.touch(bo.page.get_by_role("dialog").get_by_role("button", name="Send"))
    expect(bo.button("Rated 4 of 5")).to_be_visible()
    with closing(sqlite3.connect(server.database)) as database:
        query = "SELECT data FROM kibitz_entries WHERE kind = 'rated' AND table_id = ?"
        ((stored,),) = database.execute(query, [table.id])
    assert json.loads(stored) == {"seat": 1, "stars": 4, "comment": "=Too short; 'fix' it."}
    assert "Too short" not in json.dumps([table.view(0), table.view(), table.record()])

    ann.press("Replay")
    expect(ann.page.locator(".fan .card:not(.back)")).to_have_count(4)
    ann.page.keyboard.press("ArrowRight")
    expect(ann.prompt).to_contain_text("Step 1 of")
    ann.check_page()
    with ann.page.expect_download() as download:
        ann.press("Download record")
    assert kibitz.replay(json.loads(download.value.path().read_text())).result

    ann.press("Back to the table")
    ann.press("Rematch")
    expect(ann.prompt).to_have_text("Waiting for 1 more player.")
    bo.page.goto(ann.page.url)
    bo.press("Join the rematch")
    for each, badge in [(ann, "2"), (bo, "1")]:
        expect(each.page.locator(".action-bar.mine")).to_be_visible()
        expect(each.page.locator(".panel.mine .badge")).to_have_text(badge)


def test_a_wrong_link_says_so(person):
    ann = person()
    ann.page.goto("/t/nothing")
    expect(ann.page.get_by_role("heading")).to_have_text("There is no such table. Check the link.")


def test_the_client_names_no_game_and_parses_no_html():
    source = "".join(f.read_text(encoding="utf-8") for f in STATIC.rglob("*.*")).lower()
    titles = [built_in(name).spec.title.lower().strip("!") for name in built_in_names()]
    unwanted = [*built_in_names(), *titles, "innerhtml", "insertadjacenthtml"]
    assert [word for word in unwanted if word in source] == []
